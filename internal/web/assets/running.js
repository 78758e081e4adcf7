// The heap between two pauses, while the program runs.

import { bytes, counted, millis, sum } from "#format";

/** @import {Detail, Region, Run} from "#types" */

/**
 * What the collector does in a span of each kind. Its moves are told with their size.
 * @type {Record<string, string>}
 */
const activities = {
  mark: "marks",
  "process-non-strong": "clears weak references",
  "select-relocation-set": "picks pages",
  relocate: "",
  stall: "",
};

/** @param {Region} region */
function objectBytes({ live, dead }) {
  return live + dead;
}

/**
 * Reports whether a region that the previous pause left in use has been freed since. It may be in use again.
 * @param {Detail} detail
 * @param {number} id
 */
export function freedMeanwhile({ earlier, before }, id) {
  return earlier[id].kind !== "free" && (before[id].kind === "free" || before[id].serial !== earlier[id].serial);
}

/**
 * Returns the heap when a share of the way to the pause has been gone. Only its two ends were recorded, and the
 * order in which regions were put to use. So they fill in that order at an even pace, with bytes that are
 * not yet told apart as live or dead.
 * @param {Detail} detail
 * @param {number} progress from 0 to 1
 * @returns {Region[]}
 */
export function heapWhileRunning(detail, progress) {
  const { earlier, before, since } = detail;
  const targets = new Set(since.moves.map(({ to }) => before[to].page));
  const nothing = { kind: "free", live: 0, dead: 0, waste: 0 };
  /** @param {number} id */
  const emptied = (id) => (freedMeanwhile(detail, id) ? { ...before[id], ...nothing } : earlier[id]);
  /** @param {number} id */
  const growth = (id) => Math.max(0, objectBytes(before[id]) - objectBytes(emptied(id)));
  const filled = since.changed.filter((id) => growth(id) > 0).sort((a, b) => before[a].serial - before[b].serial);

  const regions = earlier.slice();
  // What the collector's phases did is shown when the last of them ends.
  if (progress >= since.worked) for (const id of since.changed) regions[id] = growth(id) > 0 ? emptied(id) : before[id];
  let left = progress * sum(filled, growth);
  for (const id of filled) {
    if (left <= 0) break;
    const { live, dead } = emptied(id);
    const fresh = Math.min(left, growth(id));
    const relocated = before[id].kind !== "eden" && targets.has(before[id].page);
    regions[id] = relocated ? before[id] : { ...before[id], live, dead, waste: 0, fresh };
    left -= fresh;
  }
  return regions;
}

/**
 * Says what happens on the way to a pause.
 * @param {Run} run
 * @param {Detail} detail
 */
export function runningCaption(run, detail) {
  const { start, ms, allocated, moves, changed } = detail.since;
  if (ms === 0 && allocated === 0 && changed.length === 0) return "the program gets no time before this pause.";
  /** @param {import("#types").Span} span */
  const within = (span) => Math.max(0, Math.min(start + ms, span.start + span.ms) - Math.max(start, span.start));
  const spans = (run.spans ?? []).filter((span) => within(span) > 0.002); // times are rounded to microseconds
  const stalled = sum(spans.filter(({ kind }) => kind === "stall"), within);
  const freed = changed.filter((id) => freedMeanwhile(detail, id)).length;
  const work = [
    ...new Set(spans.map(({ kind }) => activities[kind] ?? "does other work")),
    moves.length > 0 && `moves ${bytes(sum(moves, (move) => move.bytes))}`,
    freed > 0 && `frees ${counted(freed, "region")}`,
  ].flatMap((part) => part || []);
  const program = stalled > 0
    ? `the program allocates ${bytes(allocated)}, and waits for memory for ${millis(stalled)} of ${millis(ms)}`
    : `the program allocates ${bytes(allocated)} in ${millis(ms)}`;
  const list = new Intl.ListFormat("en-GB").format(work);
  return work.length > 0 ? `${program}, while the collector ${list}.` : `${program}.`;
}
