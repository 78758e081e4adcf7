// Which regions of the map stand behind each row of the TGC table.

/** @import {Detail, Phase, Region} from "#types" */
/** @typedef {{phase: Phase, what: string, holds: (region: Region, id: number, detail: Detail) => boolean}} Rule */

/** @type {Rule["holds"]} */
const inUse = ({ kind }) => kind !== "free";
/** @type {Rule["holds"]} */
const isLeaf = ({ kind }) => kind === "leaf";
/** @type {Rule["holds"]} */
const hasObjects = ({ kind }) => kind !== "free" && kind !== "leaf";

/**
 * A leaf has the age of its array, so it is sure to have been collected if all of that age was.
 * @type {Rule["holds"]}
 */
function wasCollected(region, id, detail) {
  // A region that the pause's sweep freed may have been filled again with survivors.
  const emptied = region.kind !== "free" && detail.after[id].serial !== region.serial;
  if (detail.chosen.has(id) || emptied) return true;
  return region.kind === "leaf" && detail.before.every((other, i) =>
    other.age !== region.age || !hasObjects(other, i, detail) || detail.chosen.has(i),
  );
}

/** @type {Rule} */
const counted = { phase: "after", what: "with objects after the pause", holds: hasObjects };
/** @type {Rule} */
const collected = { phase: "before", what: "known to be collected", holds: wasCollected };
/** @type {Rule} */
const filled = {
  phase: "after",
  what: "with the survivors",
  holds: (_, id, { moves }) => moves.some(({ to }) => to === id),
};

// The map does not know which array a leaf belongs to. So the rows that count leaves by what
// became of their spine light only the leaves that are sure to count, or all that might.
/** @type {Record<string, Rule | undefined>} */
const rules = {
  RegCnt: counted,
  AvgHis: counted,
  AvgH10: counted,
  ROR: collected,
  RgCtB: { phase: "before", what: "in use before the pause", holds: inUse },
  RgLfB: { phase: "before", what: "of arrays before the pause", holds: isLeaf },
  RgCtA: { phase: "after", what: "in use after the pause", holds: inUse },
  RgLfA: { phase: "after", what: "of arrays after the pause", holds: isLeaf },
  RgOv: {
    phase: "before",
    what: "without a complete remembered set",
    holds: (region, id, detail) => hasObjects(region, id, detail) && region.tracking !== "complete",
  },
  RgLfOv: { phase: "before", what: "of arrays, of which this row counts a part", holds: isLeaf },
  RcRgB: collected,
  RcLfB: {
    phase: "before",
    what: "of arrays known to be collected",
    holds: (region, id, detail) => isLeaf(region, id, detail) && wasCollected(region, id, detail),
  },
  RcRgA: filled,
  RcLfA: { phase: "after", what: "of arrays, of which this row counts a part", holds: isLeaf },
  RcBcB: collected,
  RcBcA: filled,
};

/**
 * Returns the regions to light for a row, the moment at which to show them, and what they are.
 * @param {Detail} detail
 * @param {string} label
 */
export function regionsOfRow(detail, label) {
  const rule = rules[label];
  if (!rule) return undefined;
  const regions = rule.phase === "after" ? detail.after : detail.before;
  const lit = new Set([...regions.keys()].filter((id) => rule.holds(regions[id], id, detail)));
  return { phase: rule.phase, what: rule.what, lit };
}
