// One sentence that sums up a comparison of two runs.

import { bytes, largest } from "#format";

/** @import {Run, Total} from "#types" */
/** @typedef {[a: Total, b: Total]} Pair */

/** What a collector costs, where a lesson names no figure or its figures do not move. */
const costs = ["gc_cpu_ms", "pause_max_ms"];
/** A smaller change, as a ratio, is not worth a student's notice. */
const noticeable = 1.05;
const list = new Intl.ListFormat("en");

/** A figure as the subject of a sentence. Any other goes by its label. @type {Record<string, string | undefined>} */
const subjects = {
  allocation_stalls: "the number of stalls",
  bytes_allocated: "the amount allocated",
  concurrent_cycles: "the number of whole-heap markings",
  copied_bytes: "the amount copied",
  dead_survivor_bytes: "the garbage copied",
  direct_to_old_bytes: "the amount promoted past the buffers",
  evacuation_failures: "the number of failed copies",
  final_objects: "the number of objects left",
  floating_garbage_peak_bytes: "the most garbage held",
  floating_garbage_mean_bytes: "the garbage left in the heap",
  gc_cpu_ms: "the collector's work",
  longest_stop_ms: "the longest stop",
  mark_cons: "the amount marked or copied",
  mean_footprint_bytes: "the memory in use",
  numa_placement_percent: "the share placed locally",
  overflowed_sets: "the number of overflowed sets",
  pause_count: "the number of pauses",
  promoted_bytes: "the amount promoted",
  stall_ms: "the time stalled",
  whole_heap_pauses: "the number of full collections",
};

/**
 * @param {Run} a
 * @param {Run} b
 */
export function verdictOf(a, b) {
  const cutShort = outcomeOf(a, b);
  if (cutShort) return cutShort;
  const pairs = a.totals.flatMap((total) => {
    const other = b.totals.find(({ name }) => name === total.name);
    return total.text && other?.text ? [/** @type {Pair} */ ([total, other])] : [];
  });
  /** @param {string[]} names */
  const named = (names) => names.flatMap((name) => pairs.filter(([total]) => total.name === name));
  const greatest = largest(pairs, ratioOf);
  const mostChanged = pairs.filter((pair) => ratioOf(pair) === greatest).slice(0, 1);
  const told = [named(a.lesson?.compares ?? []), named(costs), mostChanged].find((some) => some.some(changes));
  if (!told) return "A and B come out the same, or within 5%, in every total.";
  const along = told.filter((pair) => directionOf(pair) === directionOf(told[0]));
  const groups = [along, told.filter((pair) => !along.includes(pair))].filter((group) => group.length > 0);
  return `From A to B, ${groups.map((group) => list.format(group.map(clauseOf))).join(", but ")}.`;
}

/**
 * The totals of a run that ended early cannot be held against another's.
 * @param {Run} a
 * @param {Run} b
 */
function outcomeOf(a, b) {
  /** @param {Run} run */
  const fate = (run) => {
    if (run.outOfMemory) return `runs out of memory after allocating ${bytes(run.allocated)}`;
    return run.partial ? `was stopped after allocating ${bytes(run.allocated)}` : "runs to the end";
  };
  if (![a, b].some((run) => run.outOfMemory || run.partial)) return undefined;
  return fate(a) === fate(b) ? `Each of A and B ${fate(a)}.` : `A ${fate(a)}, while B ${fate(b)}.`;
}

/** @param {Pair} pair */
function ratioOf([a, b]) {
  return a.text === b.text ? 1 : Math.max(a.value, b.value) / Math.min(a.value, b.value);
}

/** @param {Pair} pair */
function changes(pair) {
  return ratioOf(pair) >= noticeable;
}

/** @param {Pair} pair */
function directionOf(pair) {
  return changes(pair) ? Math.sign(pair[1].value - pair[0].value) : 0;
}

/** @param {Pair} pair */
function clauseOf(pair) {
  const [a, b] = pair;
  const subject = subjects[a.name] ?? `the ${a.label.replace(" after warm-up", "")}`;
  const unit = a.name === "mark_cons" ? " bytes for each byte allocated" : "";
  if (!changes(pair)) return `${subject} stays ${a.text === b.text ? "at" : "near"} ${a.text}${unit}`;
  const [verb, ratio] = [b.value > a.value ? "rises" : "falls", ratioOf(pair)];
  const values = `${a.text} to ${b.text}${unit}`;
  if (ratio < 2 || !Number.isFinite(ratio)) return `${subject} ${verb} from ${values}`;
  return `${subject} ${verb} ${Number(ratio.toPrecision(2)).toLocaleString("en")}-fold (${values})`;
}
