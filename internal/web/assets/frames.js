// Unpacking one frame.

/** @import {Columns, Detail, Frame, Packed, Region, Run} from "#types" */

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
  const before = regionsOf(packed.before);
  const after = before.slice();
  regionsOf(packed.after).forEach((region, i) => (after[packed.changed[i]] = region));
  const { from, to, bytes } = packed.moves;
  return {
    ...packed,
    before: before.map((region) => ({ ...region, kind: kindIn(run, region.kind, "before") })),
    after: after.map((region) => ({ ...region, kind: kindIn(run, region.kind, "after") })),
    moves: from.map((source, i) => ({ from: source, to: to[i], bytes: bytes[i] })),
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

/**
 * @param {Columns} columns
 * @returns {Region[]}
 */
function regionsOf({ kind, tracking, age, node, serial, used, dead, waste, uncommitted }) {
  const lacking = new Set(uncommitted);
  return kind.map((_, i) => ({
    kind: kinds[kind[i]],
    tracking: trackings[tracking[i]],
    age: age[i],
    node: node[i],
    serial: serial[i],
    live: used[i] - dead[i] - waste[i],
    dead: dead[i],
    waste: waste[i],
    committed: !lacking.has(i),
  }));
}
