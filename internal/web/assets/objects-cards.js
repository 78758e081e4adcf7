// The elements of the picture of objects: a card for each region, a box for each object, and the key.

import { lookOf } from "#cell";
import { el } from "#dom";
import { bytes, counted, largest } from "#format";
import { kindIn } from "#frames";
import { drawArrow, svg } from "#objects-arrows";
import { labelOf } from "#objects-words";

/** @import {Figure, Moment} from "#objects-moment" */
/** @import {Act, Area, Role} from "#objects-types" */
/** @import {Run} from "#types" */

// Widths in em. A box is as wide as its object is large, within the bounds that keep it legible.
const narrowestBox = 3.4;
const widestBox = 14;
const widestRegion = 72;
// What a cell needs beside its label: the paddings and borders of objects.css.
const labelMargin = 1;

/** Older spaces come first, so that most pointers that cross regions run down the picture. */
const kindOrder = ["humongous", "old", "aged", "survivor", "eden", "free"];
/** @type {Role} */
const free = { kind: "free", age: 0 };

export class Cards {
  /** @type {Map<Figure, HTMLElement>} */
  boxes = new Map();

  /**
   * @param {Moment} moment
   * @param {Run} run
   */
  constructor(moment, run) {
    this.moment = moment;
    this.run = run;
    /** Em to a byte. */
    this.scale = moment.act.folded ? 0 : scaleOf(moment.acts[0], run);
    this.elements = areasOf(moment).map((area) => this.#card(area));
  }

  /** @param {Area} area */
  #card(area) {
    const { act, step, ended } = this.moment;
    const look = lookFor(area, ended || (step && area.before.kind === "free") ? "after" : "before", this.run);
    const where = area.regions > 1 ? counted(area.regions, "region") : `region ${area.region}`;
    const taken = area.collected && step && !ended;
    const card = el("div", { class: taken ? "area taken" : "area", "data-kind": look.name },
      el("p", {}, el("strong", {}, look.name), ` ${where}`),
      el("div", { class: "strip" }, ...this.#cells(act.areas.indexOf(area))),
    );
    const width = this.run.regionSize * this.scale;
    if (width > 0 && width <= widestRegion) card.style.setProperty("--width", `${width + 0.1}em`);
    card.style.setProperty("--fill", look.fill);
    return card;
  }

  /**
   * Returns an area's boxes, and the holes between them.
   * @param {number} area
   */
  #cells(area) {
    const figures = this.moment.figures.filter(({ place }) => place.area === area);
    const cells = [];
    let end = 0;
    for (const figure of figures.sort((a, b) => a.place.offset - b.place.offset)) {
      const gap = figure.place.offset - end;
      if (gap > 0) cells.push(this.#cell(gap, this.#hole(gap)));
      cells.push(this.#cell(figure.box.bytes, this.#box(figure)));
      end = figure.place.offset + figure.box.bytes;
    }
    return cells;
  }

  /**
   * @param {number} size
   * @param {HTMLElement | false} content
   */
  #cell(size, content) {
    const cell = el("div", { class: content ? "cell" : "cell blank" }, content);
    cell.style.width = `${Math.min(widestBox, size * this.scale)}em`;
    return cell;
  }

  /** @param {number} size */
  #hole(size) {
    const legible = size * this.scale >= narrowestBox;
    return legible && el("div", { class: "box hole" }, el("span", {}, "hole"), el("small", {}, bytes(size)));
  }

  /** @param {Figure} figure */
  #box(figure) {
    const { box, form, index, marked, garbage } = figure;
    const { step } = this.moment;
    const real = form === "object";
    const states = {
      root: real && box.root, marked, garbage, many: box.count !== 1,
      current: real && step?.box === index,
      holder: real && step?.holder === index && this.moment.spares(box),
    };
    const classes = Object.entries(states).flatMap(([name, holds]) => (holds ? [name] : []));
    const element = el("div", { class: ["box", form, ...classes].join(" ") },
      el("span", {}, labelOf(box)),
      el("small", {}, form === "forwarding" ? "moved" : bytes(box.bytes)),
    );
    this.boxes.set(figure, element);
    return element;
  }
}

/**
 * Returns an area for each region that some act of the pause uses, so that none comes or goes.
 * @param {Moment} moment
 */
function areasOf({ act, acts }) {
  const all = act.folded ? act.areas : acts.flatMap((each) => (each.folded ? [] : each.areas));
  return all
    .filter((area, i) => all.findIndex(({ region }) => region === area.region) === i)
    .sort((a, b) => kindOrder.indexOf(a.before.kind) - kindOrder.indexOf(b.before.kind))
    .map((first) => {
      const unused = { ...first, before: free, after: free, collected: false };
      return act.areas.find(({ region }) => region === first.region) ?? unused;
    });
}

/**
 * Returns the scale at which an object of the usual size has room for its label.
 * @param {Act} act
 * @param {Run} run
 */
function scaleOf({ boxes }, run) {
  const singles = boxes.filter(({ count }) => count === 1).sort((a, b) => a.bytes - b.bytes);
  const usual = singles[singles.length >> 1]?.bytes ?? run.regionSize;
  const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  pen.font = `600 100px ${getComputedStyle(document.body).fontFamily}`;
  const label = largest(singles, (box) => (box.bytes === usual ? pen.measureText(labelOf(box)).width / 100 : 0));
  return Math.max(narrowestBox, label + labelMargin) / usual;
}

/**
 * Returns the name and the colour that the map of regions gives an area, at one end of an act.
 * @param {Area} area
 * @param {"before" | "after"} side
 * @param {Run} run
 */
export function lookFor(area, side, run) {
  const { kind, age } = area[side];
  if (kind === "free") return { name: kind, fill: "" };
  const colouring = area.regions > 1 ? "kind" : "age"; // like regions of several ages may share an area
  const { name, mark, fill } = lookOf({ kind: kindIn(run, kind, side), age, node: 0 }, colouring, run);
  return { name: { age: `age ${mark}`, "in use": "heap" }[name] ?? name, fill };
}

/**
 * Returns a key to what some step of the pause shows.
 * @param {Act[]} acts
 */
export function legendOf(acts) {
  const boxes = acts.flatMap((act) => act.boxes);
  const marks = acts.some((act) => act.steps.some(({ kind }) => kind === "mark"));
  const forwards = acts.some((act) => act.operation !== "compact" && act.boxes.some((box) => box.to));
  const remembers = acts.some(({ areas, boxes, steps }) => steps.some(({ kind, holder }) => {
    return kind === "remember" || (holder >= 0 && !areas[boxes[holder].at.area].collected);
  }));
  /** @type {(look: string, meaning: string) => HTMLElement} */
  const box = (look, meaning) => el("li", {}, el("i", { class: `box ${look}` }), meaning);
  /** @param {string} look */
  const arrow = (look) => {
    const drawing = drawArrow([[2, 6], [8, 6], [20, 6], [26, 6]], look, 13);
    return el("li", {}, svg("svg", { class: "arrows", viewBox: "0 0 28 12" }, drawing), look);
  };
  return [
    boxes.some(({ pointers }) => pointers) && arrow("pointer"),
    remembers && arrow("remembered"),
    marks && box("marked", "marked"),
    forwards && box("forwarding", "forwarding address"),
    box("garbage", "garbage"),
    boxes.some(({ count }) => count !== 1) && box("many", "several"),
  ];
}
