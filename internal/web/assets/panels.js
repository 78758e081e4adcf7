// The figures of one pause: where survivors went, the age table, PLABs and NUMA.

import { el, explained, oneTabStop } from "#dom";
import { bytes, counted, largest, percent, sum } from "#format";
import { flows } from "#scene";

/** @import {Buffers, Detail, Matrix, Tenuring} from "#types" */

/** @param {Detail} detail */
export function panelsOf(detail) {
  const tables = [
    ...(detail.numa ?? []).map(numaMatrix),
    survivors(detail),
    detail.tenuring && ageTable(detail.tenuring),
    detail.plabs && plabTable(detail.plabs),
  ];
  return tables.flatMap((table) => (table ? [oneTabStop(table)] : []));
}

/** @param {Detail} detail */
function survivors({ moves, earlier, before, after, since }) {
  const beside = moves.length === 0;
  const routes = beside ? flows(since.moves, earlier, before) : flows(moves, before, after);
  const note = beside
    ? "The bytes that were moved while the program ran, on the way to this pause."
    : "The bytes that this pause took to be alive.";
  const shown = routes.slice(0, routes.length > 7 ? 6 : 7);
  const rest = routes.slice(shown.length);
  if (rest.length > 0) shown.push([counted(rest.length, "smaller move"), sum(rest, ([, size]) => size)]);
  const most = largest(shown, ([, size]) => size);
  return routes.length > 0 && panel("flows", "Where the survivors went", note,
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

/** @param {Tenuring} tenuring */
function ageTable({ bytes: byAge, threshold, desired, overflow }) {
  const most = Math.max(desired, overflow, ...byAge);
  const rows = byAge.flatMap((size, age) => (size > 0 ? [barRow(`age ${age}`, size, most)] : []));
  const early = explained(el("span", {}, "promoted early"), "Below the threshold, but survivor space was full.");
  const aim = explained(el("span", {}, "desired total"),
    "When the ages add up to more than this, the next pause lowers the threshold.",
  );
  return panel("ages", "Age table", `Survivor space after the pause. The tenuring threshold was ${threshold}.`,
    el("table", { class: "bars" },
      ...rows,
      overflow > 0 && barRow(early, overflow, most, "lost"),
      desired > 0 && barRow(aim, desired, most, "aim"),
    ),
  );
}

/** @type {[part: Exclude<keyof Buffers, "name">, label: string, style: string, help: string][]} */
const plabParts = [
  ["used", "in buffers", "", "Objects copied into a worker's private buffer."],
  ["direct", "direct", "", "Objects too large for a buffer, placed straight into a region. Workers take turns for it."],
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
        el("caption", {},
          el("strong", {}, plab.name),
          total > 0 ? `: ${counted(plab.refills, "buffer")}${size}; ${lost} lost` : ": nothing copied",
        ),
        ...parts.map(([part, label, style, help]) =>
          barRow(explained(el("span", {}, label), help), plab[part], most, style),
        ),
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
