// Unpacking one frame.

/** @import {Columns, Detail, Frame, Moves, Packed, Region, Run} from "#types" */

// In the order of region.Kind and heap.Tracking.
const kinds = ["free", "eden", "survivor", "old", "humongous", "humongous-tail", "archive", "aged", "leaf"];
const trackings = ["complete", "overflowed", "stable", "rebuilding"];

/**
 * Frames stay deflated until they are shown, so a long run costs little memory.
 * @param {Pick<Frame, "detail" | "plain">} frame
 * @param {Run} run
 * @returns {Promise<Detail>}
 */
export async function unpack({ detail = "", plain }, run) {
  /** @type {Packed} */
  const packed = plain ?? (await inflate(detail));
  const { since } = packed;
  const before = regionsOf(packed.before);
  /** @type {(side: "before" | "after", changed?: number[], columns?: Columns) => Region[]} */
  const heap = (side, changed = [], columns = undefined) => {
    const regions = before.slice();
    if (columns) regionsOf(columns).forEach((region, i) => (regions[changed[i]] = region));
    return regions.map((region) => ({ ...region, kind: kindIn(run, region.kind, side) }));
  };
  return {
    ...packed,
    earlier: heap("before", since.changed, since.earlier),
    before: heap("before"),
    after: heap("after", packed.changed, packed.after),
    moves: movesOf(packed.moves),
    since: { ...since, moves: movesOf(since.moves) },
    chosen: new Map(packed.chosen.flatMap((choice) => choice.regions.map((id) => [id, choice]))),
  };
}

/**
 * @param {string} base64 deflated JSON
 */
export function inflate(base64) {
  const deflated = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
  return new Response(new Response(deflated).body?.pipeThrough(new DecompressionStream("deflate-raw"))).json();
}

/**
 * Returns the kind that the page shows for a region. The heap keeps its books in eden, survivor and old
 * regions even for a collector that has no generations.
 * @param {Run} run
 * @param {string} kind as the heap has it
 * @param {"before" | "after"} side of the pause
 */
export function kindIn({ spaces }, kind, side) {
  if (!spaces || !["eden", "survivor", "old"].includes(kind)) return kind;
  if (spaces === "one") return "in use";
  return side === "before" ? "from-space" : "to-space";
}

/** @param {Moves} moves */
function movesOf({ from, to, bytes }) {
  return from.map((source, i) => ({ from: source, to: to[i], bytes: bytes[i] }));
}

/**
 * @param {Columns} columns
 * @returns {Region[]}
 */
function regionsOf({ kind, tracking, age, node, serial, used, dead, waste, uncommitted, continues }) {
  const lacking = new Set(uncommitted);
  return kind.map((_, i) => ({
    kind: kinds[kind[i]],
    tracking: trackings[tracking[i]],
    age: age[i],
    node: node[i],
    serial: serial[i],
    page: continues?.[i] ?? serial[i],
    live: used[i] - dead[i] - waste[i],
    dead: dead[i],
    waste: waste[i],
    committed: !lacking.has(i),
  }));
}
