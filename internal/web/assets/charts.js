// Charts of a whole run along the allocation clock. Runs that are compared share their scales.

import { el, hideTip, rem, showTip, surface } from "#dom";
import { bytes, largest, millis } from "#format";
import { blend, colour, font } from "#theme";

/** @import {Frame, Point, Run} from "#types" */

/**
 * @typedef {object} Plot
 * @property {CanvasRenderingContext2D} pen
 * @property {(clock: number) => number} x
 * @property {(value: number) => number} y
 * @property {number} bar the width of one pause's bar
 */

/**
 * @typedef {object} Spec
 * @property {string} name by which a lesson asks for it
 * @property {string} title
 * @property {[style: string, label: string][]} keys
 * @property {number} top the highest value of the vertical axis
 * @property {[value: number, label: string][]} ticks
 * @property {(plot: Plot) => void} draw
 * @property {(point: Point) => string} read the chart's values at one pause
 */

/**
 * @param {Run} run
 * @param {Run[]} runs every run on the page
 * @returns {Spec[]}
 */
export function chartsOf(run, runs) {
  /** @param {(point: Point) => number} measure */
  const peak = (measure) => largest(runs, (each) => largest(each.points, measure));
  const copied = peak((point) => point.survived + point.promoted + point.compacted + point.wasted);
  return [
    occupancy(run, largest(runs, (each) => each.regions * each.regionSize)),
    pauseTimes(run, peak(({ ms, stall = 0 }) => Math.max(ms, stall))),
    ...(copied > 0 ? [copying(run, copied)] : []),
    ...(run.tables || run.frames.some((frame) => frame.ages) ? [byAge(run, runs)] : []),
    ...(run.nodes > 1 ? [locality(run)] : []),
  ];
}

/**
 * @param {number} top
 * @param {(value: number) => string} spell
 * @returns {Pick<Spec, "top" | "ticks">}
 */
function axis(top, spell) {
  return { top, ticks: [[0, "0"], [top / 2, spell(top / 2)], [top, spell(top)]] };
}

/**
 * Rounds up to a number that halves neatly, in a unit that is a power of the base.
 * @param {number} value
 * @param {number} base
 */
function roundUp(value, base) {
  if (value <= 0) return 2;
  const unit = base ** Math.floor(Math.log(value) / Math.log(base));
  const steps = base === 2 ? [1, 1.5, 2] : [1, 2, 3, 4, 6, 8, 10];
  return unit * (steps.find((step) => step * unit >= value) ?? base);
}

/**
 * @param {Run} run
 * @param {number} heap
 * @returns {Spec}
 */
function occupancy({ points, resizes }, heap) {
  /** @type {Spec["keys"]} */
  const size = resizes ? [["size", "heap size"]] : [];
  return {
    name: "occupancy",
    title: "Occupancy",
    keys: [...size, ["line", "in use"], ["old", "truly live"]],
    ...axis(heap, bytes),
    read: ({ before, after, live, sizeAfter }) =>
      `${bytes(before)} in use before, ${bytes(after)} after, ${bytes(live)} truly live` +
      (resizes ? `, in a heap of ${bytes(sizeAfter)}` : ""),
    draw({ pen, x, y }) {
      pen.fillStyle = colour("old");
      pen.beginPath();
      pen.moveTo(x(0), y(0));
      for (const point of points) pen.lineTo(x(point.clock), y(point.live));
      pen.lineTo(x(points.at(-1)?.clock ?? 0), y(0));
      pen.fill();
      pen.strokeStyle = colour("muted");
      pen.beginPath();
      pen.moveTo(x(0), y(0));
      for (const point of points) {
        if (point.dip) pen.lineTo(x(point.dip.clock), y(point.dip.used));
        pen.lineTo(x(point.clock), y(point.before));
        pen.lineTo(x(point.clock), y(point.after));
      }
      pen.stroke();
      if (resizes) heapSize({ pen, x, y }, points);
    },
  };
}

/**
 * Draws the committed size as a dashed line that steps at each pause.
 * @param {Omit<Plot, "bar">} plot
 * @param {Point[]} points
 */
function heapSize({ pen, x, y }, points) {
  pen.save();
  pen.strokeStyle = colour("ink");
  pen.lineWidth = 1.5;
  pen.setLineDash([4, 2]);
  pen.beginPath();
  pen.moveTo(x(0), y(points[0]?.sizeBefore ?? 0));
  for (const point of points) {
    pen.lineTo(x(point.clock), y(point.sizeBefore));
    pen.lineTo(x(point.clock), y(point.sizeAfter));
  }
  pen.stroke();
  pen.restore();
}

/**
 * @param {Run} run
 * @param {number} longest
 * @returns {Spec}
 */
function pauseTimes({ points }, longest) {
  const stalled = points.some(({ stall }) => stall);
  /** @type {Spec["keys"]} */
  const keys = stalled ? [["old", "pause"], ["alarm", "stall"]] : [["trouble", "trouble"]];
  return {
    name: "pause-times",
    title: stalled ? "Pauses and stalls" : "Pause times",
    keys: points.some(({ trouble }) => trouble) ? keys : [],
    ...axis(roundUp(longest, 10), millis),
    read: ({ ms, stall, trouble }) =>
      millis(ms) + (stall ? `, after a stall of ${millis(stall)}` : trouble ? ", in trouble" : ""),
    draw({ pen, x, y, bar }) {
      /** @type {(style: string, clock: number, ms: number) => void} */
      const column = (style, clock, ms) => {
        const height = Math.max(1, y(0) - y(ms));
        pen.fillStyle = colour(style);
        pen.fillRect(x(clock) - bar / 2, y(0) - height, bar, height);
      };
      for (const { clock, ms, stall, trouble } of points) {
        if (stall) column("alarm", clock, stall);
        column(trouble && !stall ? "alarm" : "old", clock, ms);
        if (trouble && !stall) flag(pen, x(clock), y(ms) - 2);
      }
    },
  };
}

/**
 * Draws the triangle that marks a pause in trouble, with its tip at x, y.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 */
export function flag(pen, x, y) {
  pen.fillStyle = colour("alarm");
  pen.beginPath();
  pen.moveTo(x, y);
  pen.lineTo(x - 4, y - 6);
  pen.lineTo(x + 4, y - 6);
  pen.fill();
}

/**
 * @param {Run} run
 * @param {number} most
 * @returns {Spec}
 */
function copying({ points, promotes }, most) {
  /** @type {[part: "survived" | "promoted" | "compacted" | "wasted", style: string, label: string][]} */
  const parts = [
    ["survived", "young", promotes ? "survivor" : "copied"],
    ["promoted", "promoted", "old"],
    ["compacted", "large", "compacted"],
    ["wasted", "waste", "waste"],
  ];
  const layers = parts.filter(([part]) => points.some((point) => point[part] > 0));
  return {
    name: "copying",
    title: "Copying",
    keys: layers.map(([, style, label]) => [style, label]),
    ...axis(roundUp(most, 2), bytes),
    read: (point) => layers.map(([part, , label]) => `${bytes(point[part])} ${label}`).join(", ") || "Nothing copied",
    draw({ pen, x, y, bar }) {
      for (const point of points) {
        let base = 0;
        for (const [part, style] of layers) {
          pen.fillStyle = colour(style);
          pen.fillRect(x(point.clock) - bar / 2, y(base + point[part]), bar, y(0) - y(point[part]));
          base += point[part];
        }
      }
    },
  };
}

/** @param {Frame} frame */
function agesHeld({ ages = [] }) {
  return ages.findLastIndex((share) => share >= 0) + 1;
}

/**
 * @param {Run} run
 * @param {Run[]} runs
 * @returns {Spec}
 */
function byAge({ frames, tables }, runs) {
  const aged = frames.filter((frame) => frame.ages);
  const ages = Math.max(3, largest(runs, (each) => largest(each.frames, agesHeld)));
  return {
    name: "by-age",
    title: tables ? "Rate of return by age" : "Survivor space by age",
    keys: [["ramp", tables ? "0 to 100% garbage" : "0 to 100% of it"]],
    top: ages,
    ticks: [0, Math.floor((ages - 1) / 2), ages - 1].map((age) => [age + 0.5, `age ${age}`]),
    read({ id }) {
      const shares = frames.find((frame) => frame.id === id)?.ages ?? [];
      const held = shares.flatMap((share, age) => (share < 0 ? [] : [`${share}% at age ${age}`]));
      return held.join(", ") || "No age holds anything";
    },
    draw({ pen, x, y }) {
      const shades = Array.from({ length: 101 }, (_, share) => blend("cold", "hot", share / 100));
      let from = x(0);
      for (const { clock, ages: shares = [] } of aged) {
        if (x(clock) - from < 1) continue;
        shares.forEach((share, age) => {
          if (share < 0) return;
          pen.fillStyle = shades[share];
          pen.fillRect(Math.floor(from), y(age + 1), Math.ceil(x(clock) - Math.floor(from)), y(0) - y(1) + 0.5);
        });
        from = x(clock);
      }
    },
  };
}

/**
 * @param {Run} run
 * @returns {Spec}
 */
function locality({ points }) {
  return {
    name: "locality",
    title: "Regions placed locally",
    keys: [["line", "so far"]],
    ...axis(100, (share) => `${share}%`),
    read: ({ local }) => `${local}% so far`,
    draw({ pen, x, y }) {
      pen.strokeStyle = colour("muted");
      pen.lineWidth = 2;
      pen.beginPath();
      for (const point of points) pen.lineTo(x(point.clock), y(point.local));
      pen.stroke();
    },
  };
}

/**
 * Returns the card of a chart.
 * @param {string} name
 * @param {string} title
 * @param {Spec["keys"]} keys
 * @param {HTMLElement[]} plot
 */
export function figureOf(name, title, keys, ...plot) {
  const legend = keys.map(([style, label]) => el("span", { class: "key" }, el("i", { class: style }), label));
  return el("figure", { class: `card chart ${name}` },
    el("figcaption", {}, el("h3", {}, title), ...legend),
    el("div", { class: "plot" }, ...plot),
  );
}

/**
 * One chart, with a cursor at the present pause. It gives the values of a pause that is pointed at, and goes
 * to one that is clicked.
 */
export class Chart {
  #canvas = el("canvas", { role: "img" });
  #cursor = el("div", { class: "cursor" });
  #left = 0;
  #span = 1;
  #bar = 1;

  /**
   * @param {Spec} spec
   * @param {{end: number, pauses: number}} extent the clock's last reading, and the bars to fit
   * @param {Point[]} points the pauses that the map can show
   * @param {(pause: number) => void} goTo
   */
  constructor(spec, extent, points, goTo) {
    this.points = points;
    this.spec = spec;
    this.extent = extent;
    this.#canvas.ariaLabel = `${spec.title}, against bytes allocated`;
    this.name = spec.name;
    this.element = figureOf(spec.name, spec.title, spec.keys, this.#canvas, this.#cursor);
    /** @param {MouseEvent} event */
    const follow = ({ offsetX, clientX, buttons }) => {
      const point = this.#pointAt(offsetX);
      if (!point) return;
      const { top, height } = this.#canvas.getBoundingClientRect();
      const heading = el("strong", {}, `Pause ${point.id}, at ${bytes(point.clock)} allocated`);
      showTip(new DOMRect(clientX, top, 0, height), heading, el("p", {}, spec.read(point)));
      if (buttons === 1) goTo(point.id);
    };
    this.#canvas.addEventListener("mouseleave", hideTip);
    this.#canvas.addEventListener("mousedown", follow);
    this.#canvas.addEventListener("mousemove", follow);
  }

  /**
   * Returns the longest of the pauses whose bars are at x, as that is the one that shows, or else the nearest.
   * @param {number} x
   * @returns {Point | undefined}
   */
  #pointAt(x) {
    /** @param {Point} point */
    const distance = ({ clock }) => Math.abs(this.#left + (this.#span * clock) / this.extent.end - x);
    const nearest = this.points.reduce((least, point) => Math.min(least, distance(point)), Infinity);
    /** @param {Point} point */
    const tallness = ({ ms, stall = 0 }) => Math.max(ms, stall);
    const reach = Math.max(nearest, this.#bar / 2 + 1);
    return this.points.filter((point) => distance(point) <= reach).sort((a, b) => tallness(b) - tallness(a))[0];
  }

  draw() {
    const { pen, width, height } = surface(this.#canvas);
    const { spec, extent } = this;
    const text = 0.78 * rem();
    const [top, bottom] = [text, height - 1.7 * text];
    this.#left = 4.6 * text;
    this.#span = width - this.#left - 6;
    this.#bar = Math.min(12, Math.max(1, (0.6 * this.#span) / extent.pauses));
    /** @type {Plot} */
    const plot = {
      pen,
      x: (clock) => this.#left + (this.#span * clock) / extent.end,
      y: (value) => bottom - ((bottom - top) * value) / spec.top,
      bar: this.#bar,
    };
    pen.font = font(text);
    pen.textAlign = "right";
    pen.textBaseline = "middle";
    for (const [value, label] of spec.ticks) {
      pen.fillStyle = colour("line");
      pen.fillRect(this.#left, Math.round(plot.y(value)), this.#span, 1);
      pen.fillStyle = colour("muted");
      pen.fillText(label, this.#left - 6, plot.y(value));
    }
    pen.fillText(`${bytes(extent.end)} allocated`, width - 6, height - 0.6 * text);
    pen.fillText("0", this.#left + text / 2, height - 0.6 * text);
    spec.draw(plot);
  }

  /** @param {number} clock */
  mark(clock) {
    this.#cursor.style.left = `${this.#left + (this.#span * clock) / this.extent.end}px`;
  }
}
