// The picture of objects and pointers, which stands in the place of a pane's map.

import { el, fill, rem } from "#dom";
import { sum } from "#format";
import { inflate } from "#frames";
import { drawArrows, svg } from "#objects-arrows";
import { Cards, legendOf, lookFor } from "#objects-cards";
import { Moment } from "#objects-moment";
import { sentenceOf } from "#objects-words";

/** @import {Bounds} from "#objects-arrows" */
/** @import {Figure} from "#objects-moment" */
/** @import {Act} from "#objects-types" */
/** @import {Scene} from "#scene" */
/** @import {Frame} from "#types" */

// A picture that does not fit at this font size, in pixels, makes the page longer.
const smallestFont = 10.5;
const largestFontInRem = 2.2;
const slideMillis = 450;

export class ObjectMap {
  #areas = el("div", { class: "areas" });
  #arrows = svg("svg", { class: "arrows", "aria-hidden": "true" });
  canvas = el("div", { class: "map objects", tabindex: "0", role: "group", "aria-label": "Objects and pointers" },
    this.#areas,
  );
  legend = el("ul", { class: "legend objects-legend" });
  /** @type {Act[]} */
  #acts = [];
  /** @type {Map<Figure, HTMLElement>} */
  #boxes = new Map();
  /** What is on show. The font only shrinks while the acts and the size stay, so the picture does not jitter. */
  #shown = { acts: this.#acts, size: "", font: 0, position: -1 };

  /**
   * Unpacks a frame's objects, if it has them, for the next call of caption or show.
   * @param {Frame | undefined} frame
   */
  async load(frame) {
    if (!frame?.objects) return;
    this.#acts = await inflate(frame.objects.acts);
    fill(this.legend, ...legendOf(this.#acts));
  }

  /** @param {Scene} scene */
  caption(scene) {
    const position = this.#positionOf(scene);
    const text = sentenceOf(new Moment(this.#acts, position), (area, end) => lookFor(area, end, scene.run).name);
    if (position < 0) return { moment: "Before", text };
    return { moment: position === this.#last ? "After" : `Step ${position + 1} of ${this.#last}`, text };
  }

  /** @param {Scene | undefined} scene */
  show(scene) {
    if (!scene || this.#acts.length === 0) return;
    const position = this.#positionOf(scene);
    const moment = new Moment(this.#acts, position);
    const follows = this.#acts === this.#shown.acts && position === this.#shown.position + 1;
    const copied = follows && moment.step?.kind === "copy" ? moment.figure(moment.step.box) : undefined;
    const origin = copied && this.#boundsOfBox(copied.index);

    const cards = new Cards(moment, scene.run);
    this.#boxes = cards.boxes;
    this.#areas.classList.toggle("unlinked", !this.#acts.some(({ boxes }) => boxes.some((box) => box.pointers)));
    fill(this.#areas, ...cards.elements, fill(this.#arrows));
    const font = this.#fit();
    fill(this.#arrows, ...drawArrows(moment.arrows, (figure) => this.#boundsOf(figure), font));
    this.#shown.position = position;
    if (copied && origin) this.#slide(copied, origin);
  }

  get #last() {
    return sum(this.#acts, (act) => act.steps.length) - 1;
  }

  /**
   * The steps between "before" and "after" are all of the phase "chosen". A side that has fewer than the other
   * waits at its last.
   * @param {Scene} scene
   */
  #positionOf({ phase, substep = 0 }) {
    if (phase === "chosen") return Math.max(0, Math.min(substep, this.#last - 1));
    return phase === "after" ? this.#last : -1;
  }

  /** Sets the largest font at which all is in view, with each region on one line if that can be, and returns it. */
  #fit() {
    const [areas, canvas] = [this.#areas, this.canvas];
    canvas.style.minHeight = "";
    const size = `${canvas.offsetWidth} ${canvas.offsetHeight}`;
    const same = this.#acts === this.#shown.acts && size === this.#shown.size;
    const fits = () => areas.offsetHeight <= canvas.clientHeight && areas.scrollWidth <= canvas.clientWidth;
    const wraps = () => [...areas.querySelectorAll(".strip")].some((strip) => {
      return strip.clientHeight > 1.5 * (strip.firstElementChild?.clientHeight ?? Infinity);
    });
    const start = same ? this.#shown.font : largestFontInRem * rem();
    const font = this.#largestFont(start, () => fits() && !wraps())
      ?? this.#largestFont(Math.min(start, rem()), fits)
      ?? smallestFont;
    canvas.style.minHeight = `${areas.offsetHeight}px`;
    this.#shown = { ...this.#shown, acts: this.#acts, size, font };
    return font;
  }

  /**
   * Shrinks the font until a condition holds, and returns it. Where it never does, the smallest is left set.
   * @param {number} start
   * @param {() => boolean} holds
   */
  #largestFont(start, holds) {
    for (let font = start; ; font = Math.max(smallestFont, font * 0.94)) {
      this.#areas.style.fontSize = `${font}px`;
      if (holds()) return font;
      if (font <= smallestFont) return undefined;
    }
  }

  /**
   * @param {Figure} figure
   * @returns {Bounds}
   */
  #boundsOf(figure) {
    const box = this.#boxes.get(figure) ?? this.#areas;
    return { left: box.offsetLeft, top: box.offsetTop, width: box.offsetWidth, height: box.offsetHeight };
  }

  /** @param {number} index */
  #boundsOfBox(index) {
    const figure = [...this.#boxes.keys()].find((each) => each.index === index && each.form === "object");
    return figure && this.#boundsOf(figure);
  }

  /**
   * @param {Figure} figure
   * @param {Bounds} origin
   */
  #slide(figure, origin) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const { left, top } = this.#boundsOf(figure);
    const translate = [`${origin.left - left}px ${origin.top - top}px`, "0 0"];
    this.#boxes.get(figure)?.animate({ translate }, { duration: slideMillis, easing: "ease-in-out" });
  }
}
