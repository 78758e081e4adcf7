// Unpacking one frame, and laying the frames of two runs on one allocation clock.

/** @import {Columns, Detail, Frame, Packed, Region, Run} from "#types" */

// In the order of region.Kind and heap.Tracking.
const kinds = ["free", "eden", "survivor", "old", "humongous", "humongous-tail", "archive", "aged", "leaf"];
const trackings = ["complete", "overflowed", "stable", "rebuilding"];

/**
 * Frames stay deflated until they are shown, so a long run costs little memory.
 * @param {Frame} frame
 * @returns {Promise<Detail>}
 */
export async function unpack(frame) {
  const deflated = Uint8Array.from(atob(frame.detail), (char) => char.charCodeAt(0));
  const stream = new Response(deflated).body?.pipeThrough(new DecompressionStream("deflate-raw"));
  /** @type {Packed} */
  const packed = await new Response(stream).json();

  const before = regionsOf(packed.before);
  const after = before.slice();
  regionsOf(packed.after).forEach((region, i) => (after[packed.changed[i]] = region));
  const { from, to, bytes } = packed.moves;
  return {
    ...packed,
    before,
    after,
    moves: from.map((source, i) => ({ from: source, to: to[i], bytes: bytes[i] })),
    chosen: new Map(packed.chosen.flatMap((choice) => choice.regions.map((id) => [id, choice]))),
  };
}

/**
 * @param {Columns} columns
 * @returns {Region[]}
 */
function regionsOf({ kind, tracking, age, node, used, dead, waste, uncommitted }) {
  const lacking = new Set(uncommitted);
  return kind.map((_, i) => ({
    kind: kinds[kind[i]],
    tracking: trackings[tracking[i]],
    age: age[i],
    node: node[i],
    live: used[i] - dead[i] - waste[i],
    dead: dead[i],
    waste: waste[i],
    committed: !lacking.has(i),
  }));
}

/**
 * A stop is a reading of the clock at which some run pauses. It holds each run's latest frame,
 * and whether that run is one that pauses here.
 * @typedef {{clock: number, frames: (Frame | undefined)[], pausing: boolean[]}} Stop
 */

/**
 * @param {Run[]} runs
 * @returns {Stop[]}
 */
export function stopsOf(runs) {
  const stops = [];
  const next = runs.map(() => 0);
  for (;;) {
    const clocks = runs.map((run, i) => run.frames[next[i]]?.clock ?? Infinity);
    const clock = Math.min(...clocks);
    if (clock === Infinity) return stops;
    const pausing = clocks.map((own) => own === clock);
    pausing.forEach((pauses, i) => (next[i] += Number(pauses)));
    stops.push({ clock, pausing, frames: runs.map((run, i) => run.frames[next[i] - 1]) });
  }
}
