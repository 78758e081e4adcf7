// The figures of one pause: where survivors went, the TGC or age table, PLABs and NUMA.

import { el, explained, oneTabStop } from "#dom";
import { bytes, counted, largest, percent, sum } from "#format";
import { flows } from "#scene";

/** @import {Buffers, Detail, Matrix, Run, TableRow, Tenuring} from "#types" */

/** @param {Detail} detail */
export function panels(detail) {
  const small = el("div", {},
    ...(detail.numa ?? []).map(numaMatrix),
    survivors(detail),
    detail.tenuring && ageTable(detail.tenuring),
    detail.plabs && plabTable(detail.plabs),
  );
  return small.hasChildNodes() && oneTabStop(small);
}

/** @param {Detail} detail */
function survivors(detail) {
  const routes = flows(detail);
  const shown = routes.slice(0, routes.length > 7 ? 6 : 7);
  const rest = routes.slice(shown.length);
  if (rest.length > 0) shown.push([counted(rest.length, "smaller move"), sum(rest, ([, size]) => size)]);
  const most = largest(shown, ([, size]) => size);
  return routes.length > 0 && panel("flows", "Where the survivors went", "The bytes that this pause took to be alive.",
    el("table", { class: "bars" }, ...shown.map(([route, size]) => barRow(route, size, most))),
  );
}

/**
 * @param {Node | string} label
 * @param {number} size
 * @param {number} most the size of a full bar
 */
function barRow(label, size, most, style = "") {
  const bar = el("span", { class: `bar ${style}` });
  bar.style.width = size > 0 ? `max(2px, ${(100 * size) / most}%)` : "0";
  return el("tr", {}, el("th", { scope: "row" }, label), el("td", { class: "track" }, bar), el("td", {}, bytes(size)));
}

/**
 * @param {string} name a class for the panel
 * @param {string} title
 * @param {string} note
 * @param {import("#dom").Child[]} children
 */
function panel(name, title, note, ...children) {
  return el("section", { class: `card ${name}` }, el("h3", {}, title), el("p", { class: "note" }, note), ...children);
}

/**
 * The JVM prints the groups of all allocation contexts in one long row. Here each context that
 * holds regions gets rows of its own, under the ages that they belong to.
 * @param {Run} run
 * @param {TableRow[]} table
 * @param {Record<string, string> | undefined} glossary the rows' tips, unless their meaning is shown elsewhere
 * @param {(row: string) => void} onPoint is told the row that is pointed at, or ""
 */
export function tgcTable(run, table, glossary, onPoint) {
  const ages = run.maxAge + 1;
  const contexts = largest(table, (row) => row.cells.length) / ages;
  const sections = [tgcSection("age", table.filter((row) => row.cells.length === ages), glossary, onPoint)];
  for (let context = 0; contexts > 1 && context < contexts; context++) {
    const rows = table.map(({ label, cells }) => ({ label, cells: cells.slice(context * ages, (context + 1) * ages) }));
    const own = rows.filter((_, i) => table[i].cells.length > ages);
    if (inUse(own, "RgCtB").includes(true)) sections.push(tgcSection(`context ${context}`, own, glossary, onPoint));
  }
  return panel("tgc", "TGC table", "One column for each age; underlined ages were collected. Point at a row for its meaning and its regions.",
    el("div", { class: "scroll" }, oneTabStop(el("table", {}, ...sections))),
  );
}

/**
 * Reports for each age whether a row's cell is not 0.
 * @param {TableRow[]} rows
 * @param {string} label
 */
function inUse(rows, label) {
  return rows.find((row) => row.label === label)?.cells.map((cell) => cell !== "0") ?? [];
}

/**
 * @param {string} name
 * @param {TableRow[]} rows
 * @param {Record<string, string> | undefined} glossary
 * @param {(row: string) => void} onPoint
 */
function tgcSection(name, rows, glossary, onPoint) {
  const styles = inUse(rows, "RcRgB").map((collected) => (collected ? "collected" : ""));
  return el("tbody", {},
    el("tr", {}, el("th", {}, name), ...rows[0].cells.map((_, age) => el("th", { scope: "col", class: styles[age] ?? "" }, `${age}`))),
    ...rows.map(({ label, cells }) => {
      const values = cells.map((cell, age) => el("td", { class: `${styles[age] ?? ""} ${cell === "0" ? "zero" : ""}` }, cell));
      const row = el("tr", { class: "explained" }, el("th", { scope: "row" }, label), ...values);
      for (const event of ["mouseenter", "focusin"]) row.addEventListener(event, () => onPoint(label));
      for (const event of ["mouseleave", "focusout"]) row.addEventListener(event, () => onPoint(""));
      return glossary ? explained(row, `${label}: ${glossary[label]}`) : row;
    }),
  );
}

/** @param {Tenuring} tenuring */
function ageTable({ bytes: byAge, threshold, desired, overflow }) {
  const most = Math.max(desired, overflow, ...byAge);
  const rows = byAge.flatMap((size, age) => (size > 0 ? [barRow(`age ${age}`, size, most)] : []));
  const early = explained(el("span", {}, "promoted early"), "Below the threshold, but survivor space was full.");
  const aim = explained(el("span", {}, "desired total"), "When the ages add up to more than this, the next pause lowers the threshold.");
  return panel("ages", "Age table", `Survivor space after the pause. The tenuring threshold was ${threshold}.`,
    el("table", { class: "bars" }, ...rows, overflow > 0 && barRow(early, overflow, most, "lost"), barRow(aim, desired, most, "aim")),
  );
}

/** @type {[part: Exclude<keyof Buffers, "name">, label: string, style: string, help: string][]} */
const plabParts = [
  ["used", "in buffers", "", "Objects copied into a worker's private buffer."],
  ["direct", "direct", "", "Objects too large for a buffer, placed straight into a region. Workers must take turns for these."],
  ["padding", "padding", "lost", "Gaps left to align survivors."],
  ["wasted", "wasted", "lost", "The ends of buffers that were retired because the next object did not fit."],
  ["unused", "unused", "lost", "What was left in each worker's last buffer when the pause ended."],
  ["regionEnd", "region ends", "lost", "The ends of regions that were too short for the next buffer."],
];

/** @param {Buffers[]} plabs */
function plabTable(plabs) {
  const most = largest(plabs, (plab) => largest(plabParts, ([part]) => plab[part]));
  return panel("plabs", "PLABs", "Each worker copies into a private buffer. Chequered bars are lost space.",
    ...plabs.map((plab) => {
      const total = sum(plabParts, ([part]) => plab[part]);
      const size = plab.size > 0 ? `, starting at ${bytes(plab.size)}` : "";
      const lost = percent(total - plab.used - plab.direct, total);
      const parts = plabParts.filter(([part]) => plab[part] > 0);
      return el("table", { class: "bars" },
        el("caption", {}, el("strong", {}, plab.name), total > 0 ? `: ${counted(plab.refills, "buffer")}${size}; ${lost} lost` : ": nothing copied"),
        ...parts.map(([part, label, style, help]) => barRow(explained(el("span", {}, label), help), plab[part], most, style)),
      );
    }),
  );
}

/** @param {Matrix} matrix */
function numaMatrix({ name, percent: hits, rows }) {
  const placement = name === "placement";
  const nodes = rows[0].length;
  const note = placement
    ? "Regions handed out so far: the node asked for (rows) and the node given (columns)."
    : "Slow-path copies so far: the worker's node (rows) and the object's (columns).";
  return panel("numa", `NUMA ${name}: ${Math.round(hits)}% local`, `${note} Bold is local.`,
    el("div", { class: "scroll" }, el("table", {},
      el("tr", {}, el("td"), ...rows[0].map((_, node) => el("th", { scope: "col" }, `node ${node}`))),
      ...rows.map((cells, asked) => (asked < nodes || cells.some(Boolean)) && el("tr", {},
        el("th", { scope: "row" }, asked < nodes ? `node ${asked}` : "any"),
        ...cells.map((count, given) => el("td", { class: given === asked ? "local" : "" }, `${count}`)),
      )),
    )),
  );
}
