// The heap after some of a collection's steps: where each object is, and where each pointer leads.

/** @import {Act, Box, Place, Pointer, Step} from "#objects-types" */

/**
 * A box at a place. One that has been copied out leaves a second, forwarding, at its old place.
 * @typedef {object} Figure
 * @property {number} index of its box
 * @property {Box} box
 * @property {Place} place
 * @property {"object" | "forwarding" | "awaited"} form an awaited one only keeps room for a copy to come
 * @property {boolean} marked
 * @property {boolean} garbage whether it is shown to be dead
 */

/** @typedef {{from: Figure, to: Figure, form: "pointer" | "remembered" | "forwarding", current: boolean}} Arrow */

export class Moment {
  /** @type {Figure[]} */
  figures = [];
  /** @type {Arrow[]} */
  arrows = [];
  /** The steps so far, as "kind box" and as "kind box holder". @type {Set<string>} */
  #past = new Set();

  /**
   * @param {Act[]} acts
   * @param {number} position counts the steps of all acts from 0; -1 is before the first
   */
  constructor(acts, position) {
    let nth = 0;
    for (; nth < acts.length - 1 && position >= acts[nth].steps.length; nth++) position -= acts[nth].steps.length;
    this.acts = acts;
    this.act = acts[nth];
    const taken = this.act.steps.slice(0, position + 1);
    /** @type {Step | undefined} */
    this.step = taken.at(-1);
    this.ended = this.step?.kind === "end";
    for (const { kind, box, holder } of taken) this.#past.add(`${kind} ${box}`).add(`${kind} ${box} ${holder}`);
    this.act.boxes.forEach((box, index) => this.#place(box, index));
    for (const figure of this.figures) this.#connect(figure);
  }

  /** Whether a copy leaves its old place taken until the act ends. A compaction may fill that place at once. */
  get forwards() {
    return this.act.operation !== "compact" && !this.ended;
  }

  /**
   * Reports whether the act leaves a box's region alone.
   * @param {Box} box
   */
  spares(box) {
    return !this.act.areas[box.at.area].collected;
  }

  /**
   * @param {number} index
   * @param {Figure["form"]} form
   */
  figure(index, form = "object") {
    return this.figures.find((figure) => figure.index === index && figure.form === form);
  }

  /**
   * @param {Box} box
   * @param {number} index
   */
  #place(box, index) {
    const { operation } = this.act;
    // What a marking finds dead takes up room until its region is emptied.
    if (this.ended && box.reclaimed && operation !== "mark") return;
    const copied = this.#past.has(`copy ${index}`);
    const reached = this.#past.has(`mark ${index}`);
    const marking = operation === "mark" || operation === "sweep";
    const marked = (!this.ended || operation === "mark") && (reached || (marking && box.marked === true));
    // Garbage is shown once the collector has found it, or once it is plain that the collector will not.
    const known = this.ended || this.#past.has("condemn -1") || copied || reached || (this.step && this.spares(box));
    const garbage = Boolean(box.dead && (known || box.count === 0 || operation === "compact"));
    this.figures.push({ index, box, place: (copied && box.to) || box.at, form: "object", marked, garbage });
    if (!box.to || !this.forwards) return;
    const form = copied ? "forwarding" : "awaited";
    this.figures.push({ index, box, place: copied ? box.at : box.to, form, marked: false, garbage: false });
  }

  /** @param {Figure} from */
  #connect(from) {
    const { step } = this;
    const copy = this.figure(from.index);
    if (from.form === "forwarding" && copy && step?.box === from.index) {
      this.arrows.push({ from, to: copy, form: "forwarding", current: true });
    }
    if (from.form !== "object") return;
    for (const pointer of from.box.pointers ?? []) {
      const pair = `${pointer.target} ${from.index}`;
      const updated = this.#past.has(`copy ${pair}`) || this.#past.has(`forward ${pair}`);
      const to = (!updated && this.figure(pointer.target, "forwarding")) || this.figure(pointer.target);
      const form = this.#isRemembered(from, pointer) ? "remembered" : "pointer";
      const current = step?.box === pointer.target && step.holder === from.index;
      if (to) this.arrows.push({ from, to, form, current });
    }
  }

  /**
   * Of the remembered pointers it shows those that this act uses or adds.
   * @param {Figure} from
   * @param {Pointer} pointer
   */
  #isRemembered(from, { target, remembered, rememberedAfter }) {
    if (!this.step || !["evacuate", "mark"].includes(this.act.operation)) return false;
    const stored = this.act.steps.some((s) => s.kind === "barrier" && s.box === target && s.holder === from.index);
    const used = stored
      ? this.#past.has(`barrier ${target} ${from.index}`)
      : remembered && this.spares(from.box) && !this.spares(this.act.boxes[target]);
    return Boolean((used || this.#past.has(`remember ${target} ${from.index}`)) && (!this.ended || rememberedAfter));
  }
}
