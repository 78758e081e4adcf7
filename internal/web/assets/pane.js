// Everything about one run. Comparing puts two panes side by side.

import { Chart, chartsOf } from "#charts";
import { el, explained, fill, rem } from "#dom";
import { bytes, counted, largest, millis } from "#format";
import { unpack } from "#frames";
import { Legend } from "#legend";
import { HeapMap } from "#map";
import { panels } from "#panels";
import { caption } from "#scene";

/** @import {Colouring, Detail, Frame, Phase, Run, Total} from "#types" */
/** @typedef {{runs: Run[], glossary: Record<string, string>, seek: (clock: number) => void}} Surroundings */

// Laying out the tables costs as much as the map, so they wait for a scrub to rest.
const panelDelayMillis = 60;

export class Pane {
  #map = new HeapMap();
  #heading = el("h2");
  #caption = el("p", { class: "caption" });
  #legend = new Legend();
  #story = el("section", { class: "card story" });
  #panels = el("div", { class: "panels" });
  /** @type {Frame | undefined} */
  #frame;
  /** @type {Detail | undefined} */
  #detail;
  /** The detail that the text and panels show. @type {Detail | undefined} */
  #told;
  #panelTimer = 0;

  /**
   * @param {Run} run
   * @param {Surroundings} surroundings
   */
  constructor(run, { runs, glossary, seek }) {
    this.run = run;
    this.glossary = glossary;
    const extent = { end: Math.max(1, largest(runs, (each) => each.allocated)), pauses: largest(runs, (each) => each.points.length) };
    this.charts = chartsOf(run, runs).map((spec) => new Chart(spec, extent, seek));
    this.element = el("article", { class: "pane" },
      overview(run, runs),
      el("section", { class: "card heap" }, this.#heading, this.#caption, this.#map.canvas, this.#legend.element),
      this.#story,
      el("div", { class: "charts" }, ...this.charts.map((chart) => chart.element)),
      this.#panels,
    );
  }

  /** Draws what depends on the window and the theme, but not on the position. */
  layOut() {
    this.#story.style.minHeight = "";
    this.#legend.reset();
    // The map takes the height that the first screen has left after its legend, the player and a
    // glimpse of what lies below.
    const { canvas } = this.#map;
    const room = innerHeight - (canvas.getBoundingClientRect().top + scrollY) - 10 * rem();
    canvas.style.setProperty("--room", `${room}px`);
    for (const chart of this.charts) chart.draw();
  }

  /**
   * Unpacks a frame for the next call of show.
   * @param {Frame | undefined} frame
   */
  async load(frame) {
    if (frame === this.#frame) return;
    const detail = frame && (await unpack(frame));
    [this.#frame, this.#detail] = [frame, detail];
  }

  /**
   * @param {number} clock
   * @param {Phase} phase
   * @param {Colouring} colouring
   */
  show(clock, phase, colouring) {
    const [run, frame, detail] = [this.run, this.#frame, this.#detail];
    for (const chart of this.charts) chart.mark(clock);
    if (!frame || !detail) return this.#showNoPause();
    const scene = { run, detail, phase, colouring };
    this.#showHeading(frame, clock);
    fill(this.#caption, el("strong", {}, `${phase[0].toUpperCase()}${phase.slice(1)}: `), caption(scene));
    this.#legend.show(scene);
    if (detail !== this.#told) this.#tell(detail);
    this.#map.show(scene);
  }

  /**
   * @param {Frame} frame
   * @param {number} clock
   */
  #showHeading(frame, clock) {
    const fatal = this.run.outOfMemory && frame === this.run.frames.at(-1);
    const trouble = fatal ? "out of memory" : frame.trouble;
    fill(this.#heading,
      `Pause ${frame.id}: ${frame.kind.replace("-", " ")}`,
      el("span", { class: "note" }, millis(frame.ms)),
      trouble !== undefined && el("span", { class: "badge" }, trouble),
      frame.clock < clock && el("span", { class: "note" }, `${bytes(clock - frame.clock)} of allocation ago`),
    );
  }

  /** @param {Detail} detail */
  #tell(detail) {
    this.#told = detail;
    fill(this.#story,
      el("h3", {}, "What happened, and why"),
      ...detail.sentences.map((sentence) => el("p", {}, sentence)),
    );
    clearTimeout(this.#panelTimer);
    const showPanels = () => fill(this.#panels, ...panels(this.run, detail, this.glossary));
    if (this.#panels.hasChildNodes()) this.#panelTimer = setTimeout(showPanels, panelDelayMillis);
    else showPanels();
    // Growing but never shrinking keeps the charts below from jumping while the run plays.
    this.#story.style.minHeight = `${this.#story.offsetHeight}px`;
  }

  #showNoPause() {
    const never = this.run.pauses === 0;
    this.#told = undefined;
    clearTimeout(this.#panelTimer);
    fill(this.#heading, never ? "No pause" : "No pause yet");
    fill(this.#caption, never ? "The run ended before its first collection. A smaller heap or eden, or a longer workload, gives it some." : "Eden is still filling.");
    for (const part of [this.#legend.element, this.#story, this.#panels]) fill(part);
    this.#map.show(undefined);
  }
}

/**
 * Names the run, and gives its totals and notices.
 * @param {Run} run
 * @param {Run[]} runs
 */
function overview(run, runs) {
  const other = runs.find((each) => each !== run);
  const size = bytes(run.regions * run.regionSize);
  const heap = `${run.resizes ? `heap of up to ${size}` : `${size} heap`} in ${counted(run.regions, "region")}`;
  /** @type {(total: Total, i: number) => boolean} */
  const telling = (total, i) =>
    total.name === "peak_committed_bytes" ? runs.some((each) => each.resizes) : runs.some((each) => each.totals[i].value > 0);
  const totals = run.totals.flatMap((total, i) => (telling(total, i) ? [figure(total, other?.totals[i])] : []));
  return el("header", { class: "overview" },
    el("p", { class: "facts" },
      other && el("strong", { class: "side" }, "AB"[runs.indexOf(run)]),
      other && el("strong", {}, differences(run, other)),
      el("span", {}, `${run.title}, ${heap}`),
      run.outOfMemory && el("span", { class: "badge" }, `out of memory after ${bytes(run.allocated)}`),
    ),
    el("dl", { class: "totals" }, ...totals),
    ...run.notices.map((notice) => el("p", { class: "notice" }, notice)),
  );
}

/**
 * A total stands out when it is at least half as large again in one run as in the other.
 * @param {Total} total
 * @param {Total | undefined} other
 */
function figure(total, other) {
  const differs = other && Math.max(total.value, other.value) >= 1.5 * Math.min(total.value, other.value);
  return explained(el("div", { class: differs ? "differs" : "" }, el("dt", {}, total.label), el("dd", {}, total.text)), total.help);
}

/**
 * @param {Run} run
 * @param {Run} other
 */
function differences({ controls = [] }, other) {
  const changed = controls.filter(({ key, value }) => other.controls?.some((theirs) => theirs.key === key && theirs.value !== value));
  const spelled = changed.map(({ label, options, value }) => `${label}: ${options.find((option) => option.value === value)?.label}`);
  return spelled.join(", ") || "The same settings";
}
