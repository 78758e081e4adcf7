// The position in the run, and the bar and keys that move it.

import { byId, fill } from "#dom";
import { bytes, largest } from "#format";
import { inTrouble } from "#stops";

/** @import {Stop} from "#stops" */
/** @import {Phase} from "#types" */

/** @type {Phase[]} */
export const phases = ["running", "before", "chosen", "after"];

// Playing shows every phase at a reading pace, or skims whole pauses.
const stepMillis = 1100;
const sentenceMillis = 2800;
const skimMillis = 120;
// The way from one pause to the next takes this long to show, whatever its own length.
const runningMillis = 1500;

export class Player {
  /** @type {Stop[]} */
  stops = [];
  index = 0;
  /** @type {Phase} */
  phase = "before";
  /** Whether the picture is of objects, which divides the phase "chosen" into substeps. */
  byObjects = false;
  substep = 0;
  /** Whether the map also shows the way to each pause, as the phase "running". */
  showsRunning = false;
  /** The share of that way that has been shown. */
  progress = 1;
  #animation = 0;
  #timer = 0;
  #timeline = byId("timeline", HTMLInputElement);
  #fast = byId("fast", HTMLInputElement);

  /** @param {() => void} onMove */
  constructor(onMove) {
    this.onMove = onMove;
    /** @type {Record<string, () => void>} */
    const buttons = {
      back: () => this.step(-1),
      forward: () => this.step(1),
      previous: () => this.go(this.index - 1),
      next: () => this.go(this.index + 1),
      trouble: () => this.#nextTrouble(),
      ...Object.fromEntries(phases.map((phase) => [phase, () => this.#enter(this.index, phase)])),
    };
    for (const [id, action] of Object.entries(buttons)) {
      byId(id, HTMLButtonElement).addEventListener("click", () => this.#byHand(action));
    }
    byId("play", HTMLButtonElement).addEventListener("click", () => this.#setPlaying(!this.#timer));
    this.#timeline.addEventListener("input", () => this.#byHand(() => this.go(this.#timeline.valueAsNumber)));
    document.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** @returns {Stop | undefined} */
  get stop() {
    return this.stops[this.index];
  }

  get #phases() {
    return this.showsRunning && !this.byObjects ? phases : phases.slice(1);
  }

  /** @param {Stop[]} stops */
  load(stops) {
    this.stops = stops;
    this.#timeline.max = `${Math.max(0, stops.length - 1)}`;
    byId("trouble", HTMLButtonElement).hidden = !stops.some(inTrouble);
  }

  /** @param {number} index */
  go(index, phase = this.phase, substep = 0) {
    this.index = Math.max(0, Math.min(index, this.stops.length - 1));
    this.phase = this.#phases.includes(phase) ? phase : "before";
    cancelAnimationFrame(this.#animation);
    this.progress = 1;
    this.substep = Math.max(0, Math.min(substep, this.#substeps(phase) - 1));
    const reading = `${bytes(this.stop?.clock ?? 0)} allocated`;
    this.#timeline.value = `${this.index}`;
    this.#timeline.ariaValueText = reading;
    fill(byId("clock", HTMLElement), reading);
    for (const each of phases) {
      const button = byId(each, HTMLButtonElement);
      button.ariaPressed = `${each === this.phase}`;
      button.hidden = !this.#phases.includes(each);
    }
    this.onMove();
  }

  /**
   * Moves by substeps and phases, and on to the next pause.
   * @param {number} by
   */
  step(by) {
    const substep = this.substep + by;
    if (substep >= 0 && substep < this.#substeps(this.phase)) return this.go(this.index, this.phase, substep);
    const count = this.#phases.length;
    const to = this.index * count + this.#phases.indexOf(this.phase) + by;
    if (to < 0 || to >= this.stops.length * count) return;
    const [index, phase] = [Math.floor(to / count), this.#phases[to % count]];
    if (by < 0) this.go(index, phase, Infinity);
    else this.#enter(index, phase);
  }

  /**
   * Goes to the start of a phase. That of "running" then plays to its end.
   * @param {number} index
   * @param {Phase} phase
   */
  #enter(index, phase) {
    this.go(index, phase);
    if (this.phase !== "running" || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const start = performance.now();
    const advance = () => {
      this.progress = Math.min(1, (performance.now() - start) / runningMillis);
      if (this.progress < 1) this.#animation = requestAnimationFrame(advance);
      this.onMove();
    };
    advance();
  }

  /** @param {Phase} phase */
  #substeps(phase) {
    const frames = this.byObjects && phase === "chosen" ? this.stop?.frames : undefined;
    return Math.max(1, largest(frames ?? [], (frame) => frame?.objects?.steps ?? 0));
  }

  /**
   * Goes to a pause of one side, or the next one that was kept.
   * @param {number} side
   * @param {number} id
   */
  goToPause(side, id, phase = this.phase, substep = 0) {
    const index = this.stops.findIndex((stop) => stop.pausing[side] && (stop.frames[side]?.id ?? 0) >= id);
    this.go(index < 0 ? this.stops.length - 1 : index, phase, substep);
  }

  /**
   * Goes to the stop nearest to one of earlier runs. Several pauses may have one clock, so among
   * those it looks for the same pause.
   * @param {Stop | undefined} earlier
   */
  seek(earlier) {
    const clock = earlier?.clock ?? 0;
    const side = earlier?.pausing.indexOf(true) ?? 0;
    const id = earlier?.frames[side]?.id;
    const same = this.stops.findIndex((stop) =>
      stop.clock === clock && stop.pausing[side] && stop.frames[side]?.id === id,
    );
    const distances = this.stops.map((stop) => Math.abs(stop.clock - clock));
    this.go(same >= 0 ? same : distances.reduce((best, distance, i) => (distance < distances[best] ? i : best), 0));
  }

  #nextTrouble() {
    const later = this.stops.findIndex((stop, i) => i > this.index && inTrouble(stop));
    const index = later >= 0 ? later : this.stops.findIndex(inTrouble);
    if (index >= 0) this.go(index);
  }

  /** @param {() => void} action */
  #byHand(action) {
    this.#setPlaying(false);
    action();
  }

  get #atEnd() {
    return this.index >= this.stops.length - 1 && (this.#fast.checked || this.phase === "after");
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const button = byId("play", HTMLButtonElement);
    button.classList.toggle("playing", playing);
    button.ariaLabel = playing ? "Pause" : "Play";
    if (playing) this.#advance();
  }

  #advance() {
    if (this.#fast.checked) this.go(this.#atEnd ? 0 : this.index + 1);
    else if (this.#atEnd) this.#enter(0, this.#phases[0]);
    else this.step(1);
    if (this.#atEnd) this.#setPlaying(false);
    else this.#timer = setTimeout(() => this.#advance(), this.#dwellMillis);
  }

  get #dwellMillis() {
    if (this.#fast.checked) return skimMillis;
    return this.byObjects || this.phase === "running" ? sentenceMillis : stepMillis;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || belongsToControl(event)) return;
    /** @param {number} by */
    const move = (by) => (event.shiftKey ? this.go(this.index + by) : this.step(by));
    /** @type {Record<string, (() => void) | undefined>} */
    const keys = {
      ArrowRight: () => move(1),
      ArrowLeft: () => move(-1),
      // A presenter's remote sends these two.
      PageDown: () => move(1),
      PageUp: () => move(-1),
      Home: () => this.go(0, "before"),
      End: () => this.go(this.stops.length - 1, "after"),
      t: () => this.#nextTrouble(),
      T: () => this.#nextTrouble(),
    };
    const action = keys[event.key];
    if (event.key === " ") this.#setPlaying(!this.#timer);
    else if (action) this.#byHand(action);
    else return;
    event.preventDefault();
  }
}

/**
 * Reports whether the focused control has its own use for a key.
 * @param {KeyboardEvent} event
 */
function belongsToControl({ target, key }) {
  if (target instanceof HTMLTextAreaElement) return true;
  if (!(target instanceof Element) || key.startsWith("Page")) return false;
  return target.matches(key === " " ? "button, summary, select, [type=checkbox]" : "select, .control input");
}
