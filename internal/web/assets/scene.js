// What the map shows at one moment, and the words that go with it.

import { el } from "#dom";
import { bytes, counted, percent, sum } from "#format";

/** @import {Colouring, Detail, Phase, Region, Run} from "#types" */
/** Lit, if it is given, is the regions that stand out in place of the chosen ones.
 * @typedef {{run: Run, detail: Detail, phase: Phase, substep?: number, colouring: Colouring, lit?: Set<number>}} Scene */

/** @param {Scene} scene */
export function regionsShown({ detail, phase }) {
  return phase === "after" ? detail.after : detail.before;
}

/**
 * Reports whether a policy picked the region, as against a rule that takes all of its kind.
 * @param {Detail} detail
 * @param {number} id
 */
export function picked(detail, id) {
  const reason = detail.chosen.get(id)?.reason;
  return reason !== undefined && reason !== "nursery" && reason !== "global";
}

/**
 * @param {Detail} detail
 * @param {number} id
 */
export function freed({ before, after }, id) {
  return before[id].kind !== "free" && after[id].kind === "free";
}

/**
 * Says in one line what the map is showing.
 * @param {Scene} scene
 */
export function caption(scene) {
  const { run, detail, phase } = scene;
  const regions = regionsShown(scene);
  /** @param {Region[]} some */
  const contents = (some) => `${bytes(sum(some, (r) => r.live))} live, ${bytes(sum(some, (r) => r.dead))} dead`;
  const size = run.resizes ? `, in a heap of ${bytes(sum(regions, (r) => Number(r.committed)) * run.regionSize)}` : "";
  if (phase === "before") {
    const free = sum(regions, (r) => Number(r.kind === "free" && r.committed));
    return `${contents(regions)}, ${counted(free, "region")} free${size}.`;
  }
  if (phase === "chosen") {
    if (detail.chosen.size === 0) return "this pause has no collection set.";
    return `${counted(detail.chosen.size, "region")} to collect: ${contents(regions.filter((_, id) => detail.chosen.has(id)))}.`;
  }
  const moved = sum(detail.moves, (move) => (move.from === move.to ? 0 : move.bytes));
  const emptied = regions.filter((_, id) => freed(detail, id)).length;
  if (run.spaces === "one" && moved === 0) {
    const swept = sum(detail.before, (r) => r.dead) - sum(regions, (r) => r.dead);
    return `nothing moved, ${bytes(swept)} swept, ${counted(emptied, "region")} freed${size}.`;
  }
  return `${bytes(moved)} moved, ${counted(emptied, "region")} freed, ${bytes(sum(regions, (r) => r.dead))} dead left${size}.`;
}

/** @param {Region} region */
function className({ kind, age, committed }) {
  if (!committed) return "not committed";
  if (kind === "aged") return `age ${age}`;
  if (kind === "leaf") return `arraylet leaf, age ${age}`;
  return kind === "humongous-tail" ? "humongous, continued" : kind;
}

/**
 * Sums the pause's moves by the class of region at each end, largest first.
 * @param {Detail} detail
 */
export function flows({ moves, before, after }) {
  /** @type {Map<string, number>} */
  const totals = new Map();
  for (const { from, to, bytes: moved } of moves) {
    const source = className(before[from]);
    const route = from === to ? `${source}, left in place` : `${source} → ${className(after[to])}`;
    totals.set(route, (totals.get(route) ?? 0) + moved);
  }
  return [...totals].sort((a, b) => b[1] - a[1]);
}

/** @type {Record<string, string>} */
const trackingNotes = {
  overflowed: "Its remembered set has overflowed, so no partial collection can take it.",
  stable: "It is full and old, so its remembered set was dropped to save the upkeep.",
  rebuilding: "Marking is rebuilding its remembered set.",
};

/**
 * Returns the tooltip of one region.
 * @param {Scene} scene
 * @param {number} id
 */
export function describe(scene, id) {
  const { run, detail } = scene;
  const region = regionsShown(scene)[id];
  const choice = detail.chosen.get(id);
  const shares = /** @type {const} */ (["live", "dead", "waste"]).map(
    (part) => `${bytes(region[part])} ${part} (${percent(region[part], run.regionSize)})`,
  );
  const lines = [
    region.kind === "free" ? "" : shares.join(", "),
    region.kind === "free" || !run.tables ? "" : trackingNotes[region.tracking],
    choice ? `Chosen: ${choice.why}` : region.kind === "free" ? "" : "Not in this pause's collection set.",
    ...traffic(detail, id),
  ];
  const was = region.kind === "free" && freed(detail, id) ? `, was ${className(detail.before[id])}` : "";
  return [
    el("strong", {}, `Region ${id} · ${className(region)}${was}${run.nodes > 1 ? ` · node ${region.node}` : ""}`),
    ...lines.filter(Boolean).map((line) => el("p", {}, line)),
  ];
}

/**
 * Says what left a region, what stayed and what arrived.
 * @param {Detail} detail
 * @param {number} id
 */
function traffic({ moves }, id) {
  const out = moves.filter((move) => move.from === id && move.to !== id);
  const stayed = moves.filter((move) => move.from === id && move.to === id);
  const into = moves.filter((move) => move.to === id && move.from !== id);
  /** @param {number[]} ids */
  const named = (ids) => (ids.length > 4 ? counted(ids.length, "region") : `region${ids.length > 1 ? "s" : ""} ${ids.join(", ")}`);
  /** @param {typeof moves} some */
  const size = (some) => bytes(sum(some, (move) => move.bytes));
  return [
    out.length > 0 ? `The pause moves ${size(out)} to ${named(out.map((move) => move.to))}.` : "",
    stayed.length > 0 ? `${size(stayed)} stays in this region.` : "",
    into.length > 0 ? `It receives ${size(into)} from ${named(into.map((move) => move.from))}.` : "",
  ];
}
