// The picture of objects and pointers, which stands in the place of a pane's map.

import { lookOf } from "#cell";
import { el, fill, rem } from "#dom";
import { bytes, counted, sum } from "#format";
import { inflate, kindIn } from "#frames";
import { drawArrow, drawArrows, svg } from "#objects-arrows";
import { Moment } from "#objects-moment";
import { labelOf, sentenceOf } from "#objects-words";

/** @import {Figure} from "#objects-moment" */
/** @import {Act, Area, Role} from "#objects-types" */
/** @import {Scene} from "#scene" */
/** @import {Frame, Run} from "#types" */

// Widths in em. A box is as wide as its object is large, within the bounds that keep it legible.
const usualBox = 4.4;
const widestBox = 14;
const widestRegion = 72;
// Below this font size, in pixels, the picture scrolls.
const smallestFont = 10;
const slideMillis = 450;

/** Older spaces come first, so that most pointers that cross regions run down the picture. */
const kindOrder = ["humongous", "old", "aged", "survivor", "eden", "free"];
/** @type {Role} */
const free = { kind: "free", age: 0 };

export class ObjectMap {
  #areas = el("div", { class: "areas" });
  #arrows = svg("svg", { class: "arrows", "aria-hidden": "true" });
  canvas = el("div", { class: "map objects", tabindex: "0", role: "group", "aria-label": "Objects and pointers" }, this.#areas);
  legend = el("ul", { class: "legend objects-legend" });
  /** @type {Act[]} */
  #acts = [];
  /** @type {Map<Figure, HTMLElement>} */
  #elements = new Map();
  /** What is on show. The font only shrinks while these stay the same, so the picture does not jitter. */
  #shown = { acts: /** @type {Act[]} */ ([]), size: "", font: 0, position: -1 };

  /**
   * Unpacks a frame's objects for the next call of caption or show.
   * @param {Frame | undefined} frame
   */
  async load(frame) {
    if (!frame?.objects) return;
    this.#acts = await inflate(frame.objects.acts);
    fill(this.legend, ...legendOf(this.#acts));
  }

  /** @param {Scene} scene */
  caption(scene) {
    const acts = this.#acts;
    const [position, last] = [positionOf(scene, acts), lastPositionOf(acts)];
    const text = sentenceOf(new Moment(acts, position), (area, end) => lookFor(area, end, scene.run).name);
    return { moment: position < 0 ? "Before" : position === last ? "After" : `Step ${position + 1} of ${last}`, text };
  }

  /** @param {Scene | undefined} scene */
  show(scene) {
    const acts = this.#acts;
    if (!scene) return;
    const position = positionOf(scene, acts);
    const moment = new Moment(acts, position);
    const earlier = this.#shown;
    const moving = acts === earlier.acts && position === earlier.position + 1 && moment.step?.kind === "copy";
    const origin = moving && this.#frameOfBox(moment.step?.box);
    this.#elements.clear();
    fill(this.#areas, ...this.#cards(moment, scene), this.#arrows);
    this.#fit(acts);
    this.#shown.position = position;
    fill(this.#arrows, ...drawArrows(moment.arrows, (figure) => this.#frameOf(figure), this.#shown.font));
    const current = moment.figure(moment.step?.box ?? -1);
    if (current) this.#bringIn(current, origin || undefined);
  }

  /**
   * Returns a card for each region that some act of the pause uses, so that none comes or goes.
   * @param {Moment} moment
   * @param {Scene} scene
   */
  #cards(moment, scene) {
    const { act } = moment;
    const all = act.folded ? act.areas : moment.acts.flatMap((each) => (each.folded ? [] : each.areas));
    const firsts = all.filter((area, i) => all.findIndex(({ region }) => region === area.region) === i);
    const sizes = moment.acts[0].boxes.filter(({ count }) => count === 1).map((box) => box.bytes).sort((a, b) => a - b);
    const scale = act.folded ? 0 : usualBox / (sizes[sizes.length >> 1] ?? scene.run.regionSize);
    return firsts.sort((a, b) => kindOrder.indexOf(a.before.kind) - kindOrder.indexOf(b.before.kind)).map((first) => {
      const area = act.areas.find(({ region }) => region === first.region) ?? { ...first, before: free, after: free, collected: false };
      return this.#card(area, moment, scene, scale);
    });
  }

  /**
   * @param {Area} area
   * @param {Moment} moment
   * @param {Scene} scene
   * @param {number} scale em to a byte
   */
  #card(area, moment, scene, scale) {
    const side = moment.ended || (moment.step && area.before.kind === "free") ? "after" : "before";
    const look = lookFor(area, side, scene.run);
    const figures = moment.figures.filter(({ place }) => moment.act.areas[place.area] === area);
    let end = 0;
    const cells = figures.sort((a, b) => a.place.offset - b.place.offset).flatMap((figure) => {
      const gap = figure.place.offset - end;
      end = figure.place.offset + figure.box.bytes;
      return [...(gap > 0 ? [hole(gap, scale)] : []), this.#cell(figure, moment, scale)];
    });
    const strip = el("div", { class: "strip" }, ...cells);
    const taken = area.collected && moment.step && !moment.ended;
    const card = el("div", { class: taken ? "area taken" : "area", "data-kind": look.name },
      el("p", {}, el("strong", {}, look.name), ` ${area.regions > 1 ? counted(area.regions, "region") : `region ${area.region}`}`),
      strip,
    );
    const width = scene.run.regionSize * scale;
    if (width > 0 && width <= widestRegion) card.style.setProperty("--width", `${width}em`);
    card.style.setProperty("--fill", look.fill);
    return card;
  }

  /**
   * @param {Figure} figure
   * @param {Moment} moment
   * @param {number} scale
   */
  #cell(figure, { step }, scale) {
    const { box, form, index } = figure;
    const states = {
      root: form === "object" && box.root, marked: figure.marked, garbage: figure.garbage, many: box.count !== 1,
      current: form === "object" && step?.box === index,
    };
    const classes = Object.entries(states).flatMap(([name, holds]) => (holds ? [name] : []));
    const element = el("div", { class: ["box", form, ...classes].join(" "), "data-box": `${index}` },
      el("span", {}, labelOf(box)),
      el("small", {}, form === "forwarding" ? "moved" : bytes(box.bytes)),
    );
    this.#elements.set(figure, element);
    const cell = el("div", { class: "cell" }, element);
    cell.style.width = `${Math.min(widestBox, box.bytes * scale)}em`;
    return cell;
  }

  /**
   * Sets the largest font at which all is in view, with each region on one line if that stays legible.
   * @param {Act[]} acts
   */
  #fit(acts) {
    const { canvas } = this;
    const size = `${canvas.offsetWidth} ${canvas.offsetHeight}`;
    const same = acts === this.#shown.acts && size === this.#shown.size;
    let font = same ? this.#shown.font : 2.2 * rem();
    const wraps = () => [...this.#areas.querySelectorAll(".strip")].some((strip) => strip.clientHeight > 8 * font);
    fill(this.#arrows);
    for (; ; font = Math.max(smallestFont, font * 0.94)) {
      this.#areas.style.fontSize = `${font}px`;
      const fits = this.#areas.offsetHeight <= canvas.clientHeight && this.#areas.scrollWidth <= canvas.clientWidth;
      if (font <= smallestFont || (fits && (font < rem() || !wraps()))) break;
    }
    this.#shown = { ...this.#shown, acts, size, font };
  }

  /** @param {Figure} figure */
  #frameOf(figure) {
    const { offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height } = this.#elements.get(figure) ?? this.#areas;
    return { left, top, width, height };
  }

  /** @param {number | undefined} index */
  #frameOfBox(index) {
    const figure = [...this.#elements.keys()].find((each) => each.index === index && each.form === "object");
    return figure && this.#frameOf(figure);
  }

  /**
   * Scrolls to a figure if the picture is too tall, and slides it there from where it was.
   * @param {Figure} figure
   * @param {{left: number, top: number} | undefined} origin
   */
  #bringIn(figure, origin) {
    const { left, top, height } = this.#frameOf(figure);
    const { scrollTop, clientHeight } = this.canvas;
    if (top < scrollTop || top + height > scrollTop + clientHeight) this.canvas.scrollTop = top - clientHeight / 2;
    if (!origin || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const translate = [`${origin.left - left}px ${origin.top - top}px`, "0 0"];
    this.#elements.get(figure)?.animate({ translate }, { duration: slideMillis, easing: "ease-in-out" });
  }
}

/**
 * The steps between "before" and "after" are all of the phase "chosen". A side that has fewer than the other
 * waits at its last.
 * @param {Scene} scene
 * @param {Act[]} acts
 */
function positionOf({ phase, substep = 0 }, acts) {
  const last = lastPositionOf(acts);
  return { running: -1, before: -1, chosen: Math.min(substep, Math.max(0, last - 1)), after: last }[phase];
}

/** @param {Act[]} acts */
function lastPositionOf(acts) {
  return sum(acts, (act) => act.steps.length) - 1;
}

/**
 * Returns the name and the colour that the map of regions gives an area, at one end of an act.
 * @param {Area} area
 * @param {"before" | "after"} side
 * @param {Run} run
 */
function lookFor(area, side, run) {
  const { kind, age } = area[side];
  if (kind === "free") return { name: kind, fill: "" };
  // Like regions of several ages may share an area.
  const { name, mark, fill } = lookOf({ kind: kindIn(run, kind, side), age, node: 0 }, area.regions > 1 ? "kind" : "age", run);
  return { name: name === "age" ? `age ${mark}` : name, fill };
}

/**
 * @param {number} size
 * @param {number} scale
 */
function hole(size, scale) {
  const width = Math.min(widestBox, size * scale);
  const element = el("div", { class: "hole" }, width >= usualBox * 0.7 && el("small", {}, bytes(size)));
  element.style.width = `${width}em`;
  return element;
}

/**
 * Returns a key to what some step of the pause shows.
 * @param {Act[]} acts
 */
function legendOf(acts) {
  const kinds = new Set(acts.flatMap((act) => act.steps.map((step) => step.kind)));
  const evacuations = acts.filter((act) => act.operation === "evacuate");
  const remembers = evacuations.some((act) => act.boxes.some((box) => box.pointers?.some((p) => p.remembered || p.rememberedAfter)));
  /** @type {(look: string, meaning: string) => HTMLElement} */
  const box = (look, meaning) => el("li", {}, el("i", { class: `box ${look}` }), meaning);
  /** @type {(look: string, meaning: string) => HTMLElement} */
  const arrow = (look, meaning) => el("li", {}, svg("svg", { class: "arrows", viewBox: "0 0 28 12" }, drawArrow([[2, 6], [8, 6], [20, 6], [26, 6]], look, 13)), meaning);
  return [
    arrow("pointer", "pointer"),
    remembers && arrow("remembered", "remembered"),
    kinds.has("mark") && box("marked", "marked"),
    kinds.has("copy") && acts.some((act) => act.operation === "evacuate" || act.operation === "relocate") && box("forwarding", "forwarding address"),
    box("garbage", "garbage"),
    acts.some((act) => act.boxes.some(({ count }) => count !== 1)) && box("many", "several alike"),
  ];
}
