// The sentence that says what happens in a step of a collection.

import { bytes, counted, largest, sum } from "#format";

/** @import {Moment} from "#objects-moment" */
/** @import {Area, Box, Step, StepKind} from "#objects-types" */
/** @typedef {(area: Area, end: "before" | "after") => string} AreaNamer */

const list = new Intl.ListFormat("en-GB");
/** A sentence names no more objects than this. */
const mostNamed = 4;

/**
 * Returns what is written on a box.
 * @param {Box} box
 */
export function labelOf({ name, nth, count }) {
  if (count === 0) return "dead";
  if (count > 1) return `${count.toLocaleString("en")} × ${name || "object"}`;
  return nth ? `${name || "object"} ${nth}` : name || "object";
}

/** @param {Box} box */
function called(box) {
  if (box.count === 0) return `${bytes(box.bytes)} of short-lived objects`;
  if (box.count > 1) return counted(box.count, box.name ? `“${box.name}” object` : "object");
  return box.name ? `“${labelOf(box).replaceAll(" ", "\u00a0")}”` : labelOf(box);
}

/** @param {Box[]} boxes */
const bytesOf = (boxes) => bytes(sum(boxes, (box) => box.bytes));

/** @param {Box} box */
const points = (box) => `${called(box)} ${box.count === 1 ? "points" : "point"}`;

/**
 * @param {Moment} moment
 * @param {AreaNamer} nameOf
 */
export function sentenceOf(moment, nameOf) {
  const { step, act } = moment;
  if (!step) return opening(moment);
  const [box, holder] = [act.boxes[step.box], act.boxes[step.holder]];
  /** @type {Record<StepKind, () => string>} */
  const sentences = {
    begin: () => beginning(moment, nameOf),
    barrier: () => `Earlier, the program made ${called(holder)} point to ${called(box)}. `
      + "The write barrier, a check at every such store, remembered that pointer.",
    mark: () => visit(moment, step, nameOf),
    copy: () => visit(moment, step, nameOf),
    forward: () => `${points(holder)} to where ${called(box)} used to be. `
      + "The forwarding address there gives the new place, and the pointer is updated.",
    revisit: () => `${points(holder)} to ${called(box)}, marked already, so there is nothing more to do.`,
    remember: () => `${points(holder)} to ${called(box)}, which a later pause may collect on its own. `
      + "So the collector remembers that pointer.",
    condemn: () => condemning(moment),
    end: () => ending(moment),
  };
  const sentence = sentences[step.kind]();
  return sentence[0].toUpperCase() + sentence.slice(1);
}

/** @param {Moment} moment */
function opening({ act, arrows }) {
  const boxes = act.folded ? "Each box is an object or several alike" : "Each box is an object";
  if (arrows.length === 0) return `${boxes}. The program holds the roots, and here no object points to another.`;
  return `${boxes}, and each arrow a pointer. The program holds the roots, and reaches the rest only along arrows.`;
}

/**
 * @param {Moment} moment
 * @param {AreaNamer} nameOf
 */
function beginning({ act }, nameOf) {
  const collector = `${act.concurrent ? "While the program runs" : "With the program stopped"}, the collector`;
  const taken = act.areas.filter((area) => area.collected);
  const regions = counted(sum(taken, (area) => area.regions), "region");
  if (act.operation === "compact") return `${collector} slides what is left together, to close the holes.`;
  if (act.operation === "relocate") {
    if (!act.boxes.some((box) => box.to)) return `${collector} takes ${regions} with nothing left to move.`;
    return `${collector} empties ${regions}, by moving what its marking found alive.`;
  }
  if (act.areas.some((area) => !area.collected && area.before.kind !== "free")) {
    const kinds = list.format(new Set(taken.map((area) => nameOf(area, "before"))));
    return `${collector} takes only ${regions}${kinds && ` (${kinds})`}. `
      + "It does not search the others, so all in them counts as alive.";
  }
  if (act.operation === "evacuate") return `${collector} will copy out all that it can reach from the roots.`;
  const resumed = act.boxes.some((box) => box.marked);
  return `${collector} ${resumed ? "goes on marking" : "will mark"} all that it can reach from the roots.`;
}

/**
 * @param {Moment} moment
 * @param {Step} step
 * @param {AreaNamer} nameOf
 */
function visit(moment, step, nameOf) {
  const { operation, boxes, areas } = moment.act;
  const box = boxes[step.box];
  const [it, itIs] = box.count === 1 ? ["it", "it is"] : ["them", "they are"];
  if (operation === "compact") return `The collector slides ${called(box)} down, and updates the pointers to ${it}.`;
  const space = box.to && nameOf(areas[box.to.area], "after").replace(/^(survivor|old)$/, "$1 space");
  const copies = space && `into ${space}, and leaves a forwarding address`;
  if (operation === "relocate" && copies) return `The collector copies ${called(box)} ${copies}.`;
  const so = `${reasonFor(moment, step)}, so the collector`;
  const stays = operation === "mark" ? `marks ${it} as alive` : `keeps ${it} in place`;
  if (box.dead) return `${so} ${copies ? `copies ${it}` : stays}, though ${itIs} garbage.`;
  return `${so} ${copies ? `copies ${it} ${copies}` : stays}.`;
}

/**
 * @param {Moment} moment
 * @param {Step} step
 */
function reasonFor(moment, step) {
  const box = moment.act.boxes[step.box];
  if (step.holder < 0 && !box.root) return `${called(box)} must be taken to be alive`;
  if (step.holder < 0) return `${called(box)} ${box.count === 1 ? "is a root" : "are roots"}`;
  const holder = moment.act.boxes[step.holder];
  if (!moment.spares(holder)) return `${points(holder)} ${box.count === 1 ? "to" : "on to"} ${called(box)}`;
  if (!holder.dead) return `A remembered pointer from ${called(holder)} leads to ${called(box)}`;
  return `Nothing uses ${called(holder)} any more, but the collector cannot know that. `
    + `A remembered pointer leads from there to ${called(box)}`;
}

/** @param {Moment} moment */
function condemning({ act }) {
  const garbage = act.boxes.filter((box) => box.reclaimed);
  const few = garbage.length <= mostNamed;
  const what = few ? list.format(garbage.map(called)) : `the striped objects, ${bytesOf(garbage)} in all`;
  return `The collector never reached ${what}. What cannot be reached is garbage.`;
}

/** @param {Moment} moment */
function ending(moment) {
  const { operation, boxes } = moment.act;
  const moved = bytesOf(boxes.filter((box) => box.to));
  const freed = boxes.filter((box) => box.reclaimed);
  const kept = boxes.filter((box) => box.dead && !box.reclaimed);
  const left = kept.length > 0 ? ` ${bytesOf(kept)} of garbage is still in the heap.` : "";
  switch (operation) {
    case "compact":
      return `${moved} moved, and the free space is together again.${left}`;
    case "relocate":
      if (!boxes.some((box) => box.to)) return "A region that holds nothing alive is freed without any copying.";
      return `${moved} moved. Each pointer to it is updated when it is next read, by the program or by a marking.`;
    case "evacuate":
      return `The collector copied ${moved}, and freed ${bytesOf(freed)} of garbage without looking at it.${left}`;
    case "mark":
      if (freed.length === 0) return "The collector now knows what is alive. Nothing has been freed.";
      return `The marking found ${bytesOf(freed)} of garbage. Its space comes back when its regions are emptied.`;
    default:
      if (moment.acts[moment.acts.indexOf(moment.act) + 1]?.operation === "compact") {
        return `Nothing has moved yet. The ${bytesOf(freed)} that garbage took may now be used again.`;
      }
      if (freed.length === 0) return `The sweep found nothing to free.${left}`;
      return `The sweep freed ${bytesOf(freed)} and moved nothing${holesIn(moment)}.${left}`;
  }
}

/**
 * Returns a clause on the gaps that lie below an object, or nothing.
 * @param {Moment} moment
 */
function holesIn({ act, figures }) {
  const inOrder = figures.toSorted((a, b) => a.place.area - b.place.area || a.place.offset - b.place.offset);
  const gaps = inOrder.map(({ place }, i) => {
    const below = inOrder[i - 1];
    return place.offset - (below?.place.area === place.area ? below.place.offset + below.box.bytes : 0);
  });
  const holes = gaps.filter((gap) => gap > 0);
  if (act.folded || holes.length === 0) return "";
  const widest = largest(holes, Number);
  const bound = holes.every((hole) => hole === widest) ? "" : "up to ";
  return `, which leaves ${counted(holes.length, "hole")} of ${bound}${bytes(widest)}`;
}
