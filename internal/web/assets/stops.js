// Laying the frames of one run or two on one allocation clock.

/** @import {Frame, Run} from "#types" */

/**
 * A stop is a reading of the clock at which some run pauses. It holds each run's latest frame, or its first
 * if it has had none yet, and whether that run is one that pauses here.
 * @typedef {{clock: number, frames: (Frame | undefined)[], pausing: boolean[], opening: boolean}} Stop
 */

/**
 * A lesson's moment is one stop for both runs, even if it comes at another reading in each.
 * @param {Run[]} runs
 * @returns {Stop[]}
 */
export function stopsOf(runs) {
  const moments = momentsOf(runs);
  const stops = [];
  const next = runs.map(() => 0);
  for (;;) {
    const coming = runs.map((run, i) => run.frames.at(next[i]));
    const waiting = coming.map((frame, i) => frame !== undefined && frame === moments[i]);
    const opening = waiting.includes(true) && moments.every((moment, i) => !moment || waiting[i]);
    const clocks = coming.map((frame, i) => (frame && waiting[i] === opening ? frame.clock : Infinity));
    const clock = Math.min(...clocks);
    if (clock === Infinity) return stops;
    const pausing = opening ? waiting : clocks.map((own) => own === clock);
    pausing.forEach((pauses, i) => (next[i] += Number(pauses)));
    stops.push({ clock, pausing, opening, frames: runs.map((run, i) => run.frames.at(Math.max(0, next[i] - 1))) });
  }
}

/** @param {Stop} stop */
export function inTrouble(stop) {
  return stop.frames.some((frame, i) => stop.pausing[i] && frame?.trouble);
}

/**
 * Returns the frame of each run that makes a lesson's point. A run in which that moment never comes shows
 * what it does instead: its next pause that is like the other run's.
 * @param {Run[]} runs
 */
function momentsOf(runs) {
  const own = runs.map(({ lesson, opening, frames }) => lesson && frames.find(({ id }) => id === opening?.pause));
  const first = Math.max(0, runs.findIndex(({ opening }) => opening?.found));
  const leader = own[first];
  if (!leader) return own;
  // Every pause of a concurrent collector is a step of a cycle, and stands for another collector's collection.
  const model = runs[first].concurrent ? { ...leader, marks: undefined } : leader;
  return runs.map(({ opening, frames }, i) => (opening?.found || i === first ? own[i] : likeOf(model, frames)));
}

/**
 * @param {Frame} model
 * @param {Frame[]} frames
 */
function likeOf(model, frames) {
  const later = frames.filter(({ clock }) => clock >= model.clock);
  /** @type {((frame: Frame) => boolean)[]} */
  const likenesses = [({ kind }) => kind === model.kind, ({ marks }) => marks === model.marks];
  const alike = likenesses.map((isLike) => later.find(isLike) ?? frames.findLast(isLike));
  return alike.find(Boolean) ?? later.at(0) ?? frames.at(-1);
}
