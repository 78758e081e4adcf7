// The time around the present pause: when the program ran or stood still, and what the collector did beside it.

import { figureOf } from "#charts";
import { el, hideTip, rem, showTip, surface } from "#dom";
import { largest, millis } from "#format";
import { colour, font } from "#theme";

/** @import {Frame, Run, Span} from "#types" */
/** @typedef {Span & {lane: number, style: string, label: string}} Bar lane 0 is the program's */

// The window is as long as this many pauses take on average, which is three cycles of ZGC.
const pausesInView = 9;

/** @type {Record<string, string | undefined>} */
const phaseStyles = { mark: "old", relocate: "large" };

export class Timeline {
  name = "timeline";
  #canvas = el("canvas", { role: "img", "aria-label": "Pauses, stalls and the collector's phases, against time" });
  #cursor = el("div", { class: "cursor" });
  /** The time at the window's middle, if the run's ends allow. */
  #now = 0;
  /** Where the bars in view were drawn. @type {{bar: Bar, box: DOMRect}[]} */
  #drawn = [];

  /**
   * Reports whether a run has kept all that the picture needs. A very long one has not.
   * @param {Run} run
   */
  static suits({ spans, points, pauses }) {
    return spans !== null && pauses > 0 && points.length === pauses;
  }

  /**
   * @param {Run} run one that suits
   * @param {Run[]} runs every run on the page, whose windows are equally long
   * @param {(pause: number) => void} goTo
   */
  constructor(run, runs, goTo) {
    this.run = run;
    this.length = largest(runs, ({ ms, pauses }) => ms * Math.min(1, pausesInView / Math.max(1, pauses)));
    this.bars = barsOf(run);
    this.lanes = 1 + Math.max(1, largest(this.bars, ({ lane }) => lane));
    const keys = new Map([["young", "running"]]);
    for (const { style, kind } of this.bars) keys.set(style, style === "plain" ? "other phase" : kind);
    this.element = figureOf(this.name, "Beside the program", [...keys], this.#canvas, this.#cursor);
    this.#canvas.addEventListener("mouseleave", hideTip);
    this.#canvas.addEventListener("mousemove", (event) => this.#explain(event));
    this.#canvas.addEventListener("click", (event) => {
      const bar = this.#barAt(event);
      if (bar) goTo(run.points.find(({ start }) => start >= bar.start)?.id ?? run.pauses);
    });
  }

  /**
   * @param {number} _clock
   * @param {Frame | undefined} frame
   */
  mark(_clock, frame) {
    const now = this.run.points[frame?.id ?? 0]?.start ?? 0;
    if (now === this.#now) return;
    this.#now = now;
    this.draw();
  }

  draw() {
    const { pen, width, height } = surface(this.#canvas);
    const { run, length } = this;
    const text = 0.78 * rem();
    const [left, right, pitch] = [5 * text, width - 6, (height - 2.2 * text) / this.lanes];
    const from = Math.max(0, Math.min(this.#now - length / 2, run.ms - length));
    const x = (/** @type {number} */ ms) => left + (right - left) * Math.max(0, Math.min(1, (ms - from) / length));
    /** @type {(lane: number, start: number, ms: number) => DOMRect} */
    const boxOf = (lane, start, ms) =>
      new DOMRect(x(start), 0.6 * text + lane * pitch, Math.max(1.5, x(start + ms) - x(start)), 0.8 * pitch);
    /** @type {(style: string, box: DOMRect) => void} */
    const paint = (style, box) => {
      pen.fillStyle = colour(style);
      pen.fillRect(box.x, box.y, box.width, box.height);
    };

    paint("young", boxOf(0, 0, run.ms));
    this.#drawn = this.bars
      .filter(({ start, ms }) => start + ms >= from && start <= from + length)
      .map((bar) => ({ bar, box: boxOf(bar.lane, bar.start, bar.ms) }));
    for (const { bar, box } of this.#drawn) paint(bar.style, box);
    this.#cursor.style.left = `${x(this.#now)}px`;

    pen.font = font(text);
    pen.fillStyle = colour("muted");
    pen.textBaseline = "middle";
    pen.fillText(millis(from), left, height - 0.6 * text);
    pen.textAlign = "right";
    pen.fillText(millis(from + length), right, height - 0.6 * text);
    ["program", "collector"].forEach((name, lane) => pen.fillText(name, left - 6, 0.6 * text + (lane + 0.4) * pitch));
  }

  /**
   * Returns the bar that is drawn on top at the pointer. A thin one can be hit from a little aside.
   * @param {MouseEvent} event
   */
  #barAt({ offsetX: x, offsetY: y }) {
    const hit = this.#drawn.findLast(({ box: { left, right, top, bottom } }) =>
      x > left - 2 && x < right + 2 && y > top && y < bottom,
    );
    return hit?.bar;
  }

  /** @param {MouseEvent} event */
  #explain(event) {
    const bar = this.#barAt(event);
    if (!bar) return hideTip();
    const { top, height } = this.#canvas.getBoundingClientRect();
    const words = `${bar.label}: ${millis(bar.ms)}, from ${millis(bar.start)}`;
    return showTip(new DOMRect(event.clientX, top, 0, height), words);
  }
}

/**
 * Returns the bars in the order of drawing. Phases that overlap get a lane each, and a pause may fall in a stall.
 * @param {Run} run
 * @returns {Bar[]}
 */
function barsOf({ spans, points }) {
  /** When each of the collector's lanes is free again. @type {number[]} */
  const ends = [];
  const bars = (spans ?? []).toSorted((a, b) => a.start - b.start).map((span) => {
    if (span.kind === "stall") return { ...span, lane: 0, style: "alarm", label: "The program waits for memory" };
    const free = ends.findIndex((end) => end <= span.start + 0.002); // times are rounded to microseconds
    const lane = free < 0 ? ends.length : free;
    ends[lane] = span.start + span.ms;
    const label = `The phase "${span.kind.replaceAll("-", " ")}"`;
    return { ...span, lane: lane + 1, style: phaseStyles[span.kind] ?? "plain", label };
  });
  const pauses = points.map(({ id, start, ms }) => ({ kind: "pause", start, ms, label: `Pause ${id}` }));
  return [...bars, ...pauses.map((pause) => ({ ...pause, lane: 0, style: "waste" }))];
}
