// OpenJ9's table of ages, whose rows light their regions on a map.

import { el, oneTabStop } from "#dom";
import { largest } from "#format";

/** @import {Run, TableRow} from "#types" */

/**
 * @typedef {object} Surroundings
 * @property {Record<string, string>} glossary what each row means
 * @property {import("#dom").Child} inset a map to show beside the rows
 * @property {(row: string) => void} onPoint is told the row that is pointed at, or ""
 */

const hint = "One column for each age; underlined ages were collected. Point at a row for its meaning and its regions.";

/**
 * The JVM prints the groups of all allocation contexts in one long row. Here each context that
 * holds regions gets rows of its own, under the ages that they belong to.
 * @param {Run} run
 * @param {TableRow[]} table
 * @param {Surroundings} surroundings
 */
export function tgcTable(run, table, { glossary, inset, onPoint }) {
  // The meanings lie on top of each other, so that showing a long one moves no row.
  const meaningOf = (/** @type {string} */ label) => el("p", {}, el("strong", {}, `${label}: `), glossary[label]);
  const meanings = new Map(table.map(({ label }) => [label, meaningOf(label)]));
  meanings.set("", el("p", { class: "shown" }, hint));
  /** @param {string} row */
  const point = (row) => {
    for (const [label, meaning] of meanings) meaning.classList.toggle("shown", label === row);
    onPoint(row);
  };

  const ages = run.maxAge + 1;
  const contexts = largest(table, (row) => row.cells.length) / ages;
  const sections = [section("age", table.filter((row) => row.cells.length === ages), point)];
  for (let context = 0; contexts > 1 && context < contexts; context++) {
    const rows = table.map(({ label, cells }) => ({ label, cells: cells.slice(context * ages, (context + 1) * ages) }));
    const own = rows.filter((_, i) => table[i].cells.length > ages);
    if (inUse(own, "RgCtB").includes(true)) sections.push(section(`context ${context}`, own, point));
  }
  const cited = run.lesson?.answer.split(/\W+/) ?? [];
  for (const name of sections.flatMap((each) => [...each.querySelectorAll("[scope=row]")])) {
    name.parentElement?.classList.toggle("cited", cited.includes(name.textContent));
  }
  return el("section", { class: "card tgc" },
    el("header", {},
      el("h3", {}, "TGC table"),
      inset,
      el("div", { class: "meanings note", role: "status" }, ...meanings.values()),
    ),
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
 * @param {(row: string) => void} onPoint
 */
function section(name, rows, onPoint) {
  const styles = inUse(rows, "RcRgB").map((collected) => (collected ? "collected" : ""));
  const ages = rows[0].cells.map((_, age) => el("th", { scope: "col", class: styles[age] ?? "" }, `${age}`));
  /** @type {(cell: string, age: number) => HTMLElement} */
  const value = (cell, age) => el("td", { class: `${styles[age] ?? ""} ${cell === "0" ? "zero" : ""}` }, cell);
  return el("tbody", {},
    el("tr", {}, el("th", {}, name), ...ages),
    ...rows.map(({ label, cells }) => {
      const row = el("tr", { class: "explained" }, el("th", { scope: "row" }, label), ...cells.map(value));
      for (const event of ["mouseenter", "focusin"]) row.addEventListener(event, () => onPoint(label));
      // A tap enters the next row before the focus leaves the last.
      const leave = () => row.closest("table")?.querySelector("tr.explained:hover") || onPoint("");
      for (const event of ["mouseleave", "focusout"]) row.addEventListener(event, leave);
      return row;
    }),
  );
}
