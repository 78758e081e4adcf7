// The head of a pane: what ran, its totals and its notices.

import { el, explained, oneTabStop } from "#dom";
import { bytes, counted } from "#format";

/** @import {Run, Total} from "#types" */

const wholeRun = "Whole run";
export const clairvoyantNote =
  "* Has a clairvoyant policy, which looks at the future or knows what is alive. No real collector can.";

/**
 * @param {Run} run
 * @param {Run[]} runs
 * @param {(pause: number) => void} goTo
 */
export function overview(run, runs, goTo) {
  const other = runs.find((each) => each !== run);
  const size = bytes(run.regions * run.regionSize);
  const heap = `${run.resizes ? `heap of up to ${size}` : `${size} heap`} in ${counted(run.regions, "region")}`;
  // The totals of a run that was cut short cannot be held against those of another.
  const rival = runs.every((each) => extentOf(each) === wholeRun) ? other : undefined;
  const totals = run.totals.map((total, i) =>
    total.text !== "" && isTelling(total.name, runs) && figure(total, rival?.totals[i], () => goTo(run.longest)),
  );
  return el("header", { class: "overview" },
    el("p", { class: "facts" },
      other && el("strong", { class: "side" }, "AB"[runs.indexOf(run)]),
      other && el("strong", {}, differences(run, other)),
      el("span", {}, `${run.title}${run.clairvoyant ? " *" : ""}, ${heap}`),
      run.outOfMemory && el("span", { class: "badge" }, `out of memory after ${bytes(run.allocated)}`),
      run.partial && el("span", { class: "badge" }, `stopped after ${bytes(run.allocated)}`),
    ),
    run.clairvoyant && el("p", { class: "fit" }, clairvoyantNote),
    run.fittedTo !== null && fitted(run.fittedTo, run.fit),
    el("div", { class: "figures" },
      runs.some((each) => !other || extentOf(each) !== wholeRun) && el("span", { class: "extent" }, extentOf(run)),
      oneTabStop(el("dl", { class: "totals" }, ...totals)),
    ),
    ...run.notices.map((notice) => el("p", { class: "notice" }, notice)),
  );
}

/**
 * Reports whether a total says something about one of the runs that the others do not say.
 * @param {string} name
 * @param {Run[]} runs
 * @returns {boolean}
 */
function isTelling(name, runs) {
  if (name === "peak_committed_bytes") return runs.some(({ resizes }) => resizes);
  if (name === "mean_footprint_bytes") return runs.some(({ concurrent }) => concurrent);
  if (name === "longest_stop_ms") return isTelling("allocation_stalls", runs);
  return runs.some(({ totals }) => totals.some((total) => total.name === name && total.value > 0));
}

/**
 * Says what the totals cover.
 * @param {Run} run
 */
function extentOf({ outOfMemory, partial }) {
  if (outOfMemory) return "Until memory ran out";
  return partial ? "Part of the run" : wholeRun;
}

/**
 * @param {string[]} logs
 * @param {string | undefined} report how well the model matches them
 */
function fitted(logs, report) {
  const warning = `This is a model fitted to the log ${logs.join(", ")}`.trimEnd() + ", not the log itself.";
  if (report === undefined) return el("p", { class: "fit" }, warning);
  return el("details", { class: "fit" },
    el("summary", {}, `${warning} How close is it?`),
    el("pre", { class: "scroll", tabindex: "0" }, report),
  );
}

/**
 * A total stands out when it is at least half as large again in one run as in the other.
 * @param {Total} total
 * @param {Total | undefined} other
 * @param {() => void} goToLongest
 */
function figure(total, other, goToLongest) {
  const differs = other?.text && Math.max(total.value, other.value) >= 1.5 * Math.min(total.value, other.value);
  const jump = total.name === "pause_max_ms" && total.value > 0 &&
    el("button", { "aria-label": `Go to the longest pause, of ${total.text}` }, total.text);
  const element = el("div", { class: differs ? "differs" : "", "data-figure": total.name },
    el("dt", {}, total.label),
    el("dd", {}, jump || total.text),
  );
  if (jump) element.addEventListener("click", goToLongest);
  return explained(element, jump ? `${total.help} Click to go to it.` : total.help);
}

/**
 * @param {Run} run
 * @param {Run} other
 */
function differences({ controls = [] }, other) {
  const theirs = new Map(other.controls?.map(({ key, value }) => [key, value]));
  const changed = controls.filter(({ key, value }) => theirs.has(key) && theirs.get(key) !== value);
  const spelled = changed.map(({ label, options, value }) =>
    `${label}: ${options.find((option) => option.value === value)?.label}`,
  );
  return spelled.join(", ") || "The same settings";
}
