// What the map shows at one moment, and the words that go with it.

import { el } from "#dom";
import { bytes, counted, percent, sum } from "#format";
import { freedMeanwhile, heapWhileRunning, runningCaption } from "#running";

/** @import {Colouring, Detail, Phase, Region, Run} from "#types" */
/**
 * @typedef {object} Scene
 * @property {Run} run
 * @property {Detail} detail
 * @property {Phase} phase
 * @property {Colouring} colouring
 * @property {number} [substep] of the phase "chosen", in the picture of objects
 * @property {number} [progress] through the phase "running", from 0 to 1
 * @property {Set<number>} [lit] the regions that stand out in place of the chosen ones
 */

/** @param {Scene} scene */
export function regionsShown({ detail, phase, progress = 1 }) {
  if (phase === "running") return heapWhileRunning(detail, progress);
  return phase === "after" ? detail.after : detail.before;
}

/**
 * Returns the moves that a scene tells of: those on the way to the pause, or else the pause's own.
 * @param {Scene} scene
 */
export function movesShown({ detail, phase }) {
  return phase === "running" ? detail.since.moves : detail.moves;
}

/**
 * Reports whether the collector's work is done in a scene, so that its moves and what it freed are drawn.
 * @param {Scene} scene
 */
export function showsOutcome({ detail, phase, progress = 1 }) {
  return phase === "after" || (phase === "running" && progress >= detail.since.worked);
}

/**
 * @param {Scene} scene
 * @param {number} id
 */
export function justFreed(scene, id) {
  return showsOutcome(scene) && (scene.phase === "running" ? freedMeanwhile : freed)(scene.detail, id);
}

/**
 * Returns the regions of the page that a region is part of.
 * @param {Region[]} regions
 * @param {number} id
 */
export function pageOf(regions, id) {
  const { kind, page } = regions[id];
  if (kind === "free") return [id];
  return [...regions.keys()].filter((other) => regions[other].page === page && regions[other].kind !== "free");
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
  if (phase === "running") return runningCaption(run, detail);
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
    const purpose = run.concurrent ? "to relocate while the program runs" : "to collect";
    const chosen = regions.filter((_, id) => detail.chosen.has(id));
    return `${counted(chosen.length, "region")} ${purpose}: ${contents(chosen)}.`;
  }
  const moved = sum(detail.moves, (move) => (move.from === move.to ? 0 : move.bytes));
  const emptied = regions.filter((_, id) => freed(detail, id)).length;
  if (run.concurrent && moved + emptied === 0) {
    return "the pause has moved and freed nothing, as that is done while the program runs.";
  }
  if (run.spaces === "one" && moved === 0) {
    const swept = sum(detail.before, (r) => r.dead) - sum(regions, (r) => r.dead);
    return `nothing moved, ${bytes(swept)} swept, ${counted(emptied, "region")} freed${size}.`;
  }
  const left = sum(regions, (r) => r.dead);
  return `${bytes(moved)} moved, ${counted(emptied, "region")} freed, ${bytes(left)} dead left${size}.`;
}

/** @param {Region} region */
function className({ kind, age, committed }) {
  if (!committed) return "not committed";
  if (kind === "aged") return `age ${age}`;
  if (kind === "leaf") return `arraylet leaf, age ${age}`;
  return kind === "humongous-tail" ? "humongous, continued" : kind;
}

/**
 * Sums moves by the class of region at each end, largest first.
 * @param {import("#types").Move[]} moves
 * @param {Region[]} before
 * @param {Region[]} after
 */
export function flows(moves, before, after) {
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
  const { run, detail, phase } = scene;
  const regions = regionsShown(scene);
  const region = regions[id];
  const earlier = phase === "running" ? detail.earlier : detail.before;
  const was = justFreed(scene, id) ? `, was ${className(earlier[id])}` : "";
  const node = run.nodes > 1 ? ` · node ${region.node}` : "";
  const lines = [...(region.kind === "free" ? [] : contentsOf(scene, regions, id)), ...traffic(scene, id)];
  if (phase !== "running") lines.splice(1, 0, choiceOf(detail, id));
  return [
    el("strong", {}, `Region ${id} · ${className(region)}${was}${node}`),
    ...lines.filter(Boolean).map((line) => el("p", {}, line)),
  ];
}

/**
 * @param {Scene} scene
 * @param {Region[]} regions
 * @param {number} id one that is in use
 */
function contentsOf({ run }, regions, id) {
  const region = regions[id];
  /** @type {[size: number, name: string][]} */
  const parts = [[region.live, "live"], [region.dead, "dead"], [region.waste, "waste"]];
  if (region.fresh) parts.push([region.fresh, "new"]);
  const page = pageOf(regions, id);
  return [
    parts.map(([size, name]) => `${bytes(size)} ${name} (${percent(size, run.regionSize)})`).join(", "),
    run.tables ? trackingNotes[region.tracking] : "",
    page.length > 1 ? `It is part of a page of ${page.length} regions, which need not be adjacent.` : "",
  ];
}

/**
 * @param {Detail} detail
 * @param {number} id
 */
function choiceOf({ chosen, before }, id) {
  const choice = chosen.get(id);
  if (choice) return `Chosen: ${choice.why}`;
  return before[id].kind === "free" ? "" : "Not in this pause's collection set.";
}

/**
 * Says what left a region, what stayed and what arrived.
 * @param {Scene} scene
 * @param {number} id
 */
function traffic(scene, id) {
  const moves = movesShown(scene);
  const out = moves.filter((move) => move.from === id && move.to !== id);
  const stayed = moves.filter((move) => move.from === id && move.to === id);
  const into = moves.filter((move) => move.to === id && move.from !== id);
  /** @param {number[]} ids */
  const named = (ids) =>
    ids.length > 4 ? counted(ids.length, "region") : `region${ids.length > 1 ? "s" : ""} ${ids.join(", ")}`;
  /** @param {typeof moves} some */
  const size = (some) => bytes(sum(some, (move) => move.bytes));
  const mover = scene.phase === "running" ? "The collector" : "The pause";
  return [
    out.length > 0 ? `${mover} moves ${size(out)} to ${named(out.map((move) => move.to))}.` : "",
    stayed.length > 0 ? `${size(stayed)} stays in this region.` : "",
    into.length > 0 ? `It receives ${size(into)} from ${named(into.map((move) => move.from))}.` : "",
  ];
}
