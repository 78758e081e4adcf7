// Draws cost against heap size. Each run is a button, on lines that join those of one collector.

import { el, explained, fill, hideTip, keepingFocus, oneTabStop, rem, surface } from "#dom";
import { largest, millis } from "#format";
import { colour, font } from "#theme";

/** @import {Answer, Option, Settings} from "#types" */

/**
 * One run of the picture.
 * @typedef {object} Trial
 * @property {number} series the collector's place in the menu, which gives it its colour and shape
 * @property {Option} collector
 * @property {Option} size
 * @property {Settings} settings
 * @property {boolean} shown whether it is the run that the rest of the page shows
 * @property {Answer} [answer] once it has run
 */

/** @typedef {{share: (value: number) => number, ticks: [value: number, label: string][]}} Scale */

const shapes = ["●", "■", "▲", "◆", "▼", "★", "◗", "⬟"];

/**
 * Returns a collector's mark, whose shape tells it apart where its colour does not.
 * @param {number} series
 */
export function markOf(series, shape = shapes[series % shapes.length]) {
  const mark = el("span", { class: "mark", "aria-hidden": "true" }, shape);
  mark.style.color = `var(--series-${series % shapes.length})`;
  return mark;
}

export class CostPlot {
  #canvas = el("canvas", { "aria-hidden": "true" });
  #points = el("div", { role: "group", "aria-label": "Runs. The arrows up and down move among them." });
  /** @type {Trial[]} */
  #trials = [];
  #cost = 0;
  /**
   * A button outlives a redraw, so that a click is not lost while later runs come in.
   * @type {WeakMap<Trial, HTMLElement>}
   */
  #buttons = new WeakMap();

  /**
   * @param {HTMLElement} element
   * @param {(trial: Trial) => void} onPick
   */
  constructor(element, onPick) {
    this.onPick = onPick;
    fill(element, this.#canvas, this.#points);
    new ResizeObserver(() => this.#draw()).observe(element);
    new MutationObserver(() => this.#draw()).observe(document.documentElement, { attributeFilter: ["data-theme"] });
  }

  /**
   * @param {Trial[]} trials
   * @param {number} cost which of their costs to show
   */
  show(trials, cost) {
    if (trials[0] !== this.#trials[0] || cost !== this.#cost) {
      this.#buttons = new WeakMap();
      keepingFocus(this.#points, () => fill(this.#points));
      hideTip();
    }
    [this.#trials, this.#cost] = [trials, cost];
    this.#draw();
  }

  /**
   * Returns a trial's cost. A run that did not reach its end has none that could be held against another's.
   * @param {Trial} trial
   */
  #costOf({ answer }) {
    const price = answer?.price;
    const cost = price && !price.outOfMemory && !price.partial ? price.costs[this.#cost] : undefined;
    return cost?.text ? cost : undefined;
  }

  #draw() {
    const { pen, width, height } = surface(this.#canvas);
    const trials = this.#trials;
    if (width < 1 || trials.length === 0) return;
    const text = 0.85 * rem();
    const series = [...new Set(trials.map((trial) => trial.series))];
    const [left, right] = [5 * text, width - 2 * text];
    const [top, bottom] = [(series.length + 1.5) * 1.3 * text, height - 3.2 * text];
    const across = sizeScale(trials, (right - left) / (4.6 * text));
    const up = costScale(trials.flatMap((trial) => this.#costOf(trial) ?? []));
    const x = (/** @type {number} */ size) => left + text + (right - left - text) * across.share(size);
    const y = (/** @type {number} */ cost) => bottom - (bottom - top) * up.share(cost);

    pen.font = font(text);
    pen.textBaseline = "middle";
    pen.textAlign = "right";
    for (const [value, label] of up.ticks) {
      pen.fillStyle = colour("line");
      pen.fillRect(left, Math.round(y(value)), width - left, 1);
      pen.fillStyle = colour("muted");
      pen.fillText(label, left - 6, y(value));
    }
    if (trials.some((trial) => failureOf(trial))) pen.fillText("failed", left - 6, text);
    pen.textAlign = "center";
    for (const [value, label] of across.ticks) pen.fillText(label, x(value), bottom + 1.2 * text);
    pen.fillText("Heap size", (left + right) / 2, height - 0.6 * text);

    pen.lineWidth = 2;
    series.forEach((each, row) => {
      // Collectors that cost the same stand side by side, so that each can be clicked.
      const aside = (row - (series.length - 1) / 2) * 0.45 * text;
      let joined = false;
      pen.strokeStyle = colour(`series-${each % shapes.length}`);
      pen.beginPath();
      for (const trial of trials.filter((trial) => trial.series === each)) {
        const [at, cost] = [x(trial.size.bytes ?? 0), this.#costOf(trial)];
        if (cost) pen[joined ? "lineTo" : "moveTo"](at + aside, y(cost.value));
        if (cost) this.#place(trial, at + aside, y(cost.value));
        else if (failureOf(trial)) this.#place(trial, at, (1 + 1.3 * row) * text);
        joined = cost !== undefined;
      }
      pen.stroke();
    });
  }

  /**
   * @param {Trial} trial
   * @param {number} x
   * @param {number} y
   */
  #place(trial, x, y) {
    const button = this.#buttons.get(trial) ?? this.#add(trial);
    Object.assign(button.style, { left: `${x}px`, top: `${y}px` });
  }

  /** @param {Trial} trial */
  #add(trial) {
    const { collector, size, series, shown, answer } = trial;
    const failure = failureOf(trial);
    const name = answer?.price?.clairvoyant ? `${collector.label} *` : collector.label;
    const label = `${name} in ${size.label}: ${failure ?? this.#costOf(trial)?.text}`;
    const button = el("button", { class: "point", "aria-label": label, "aria-current": `${shown}` },
      markOf(series, failure && (answer?.price ? "✕" : "–")),
    );
    if (answer?.price) button.addEventListener("click", () => this.onPick(trial));
    else button.ariaDisabled = "true";
    button.addEventListener("click", hideTip);
    const help = [`${label}.`, answer?.problem ?? "", ...(answer?.price?.doubts ?? [])].join(" ");
    this.#buttons.set(trial, explained(button, help));
    this.#points.append(button);
    oneTabStop(this.#points);
    return button;
  }
}

/** @param {Trial} trial */
export function failureOf({ answer }) {
  if (answer?.problem) return "cannot run";
  if (answer?.price?.outOfMemory) return "out of memory";
  return answer?.price?.partial ? "stopped before its end" : undefined;
}

/**
 * The sizes grow by ratios, so their scale is logarithmic.
 * @param {Trial[]} trials
 * @param {number} room for how many labels
 * @returns {Scale}
 */
function sizeScale(trials, room) {
  const sizes = [...new Map(trials.map(({ size }) => [size.bytes ?? 1, size.label]))].sort(([a], [b]) => a - b);
  const [least, most] = [sizes[0][0], sizes[sizes.length - 1][0]];
  const share = (/** @type {number} */ size) => (most > least ? Math.log(size / least) / Math.log(most / least) : 0.5);
  let free = 0;
  const ticks = sizes.filter(([size]) => share(size) >= free && (free = share(size) + 1 / room));
  return { share, ticks };
}

/**
 * A percentage gets an even scale. Times differ by powers of ten, so theirs is logarithmic above its first tick.
 * @param {import("#types").Total[]} costs
 * @returns {Scale}
 */
function costScale(costs) {
  const most = largest(costs, ({ value }) => value);
  if (costs.every(({ name }) => name.endsWith("_percent"))) {
    const top = [1, 2, 4, 8, 20, 40, 60, 80].find((each) => each >= most) ?? 100;
    return { share: (value) => value / top, ticks: [0, 1, 2, 3, 4].map((i) => [(top * i) / 4, `${(top * i) / 4}%`]) };
  }
  const least = Math.min(most || 1, ...costs.map(({ value }) => value || Infinity));
  const first = Math.floor(Math.log10(least));
  const powers = Math.max(1, Math.ceil(Math.log10(most || 1)) - first);
  // A run without pauses costs 0, which then gets a short step of its own.
  const step = costs.some(({ value }) => value === 0) ? 0.4 : 0;
  const values = Array.from({ length: powers + 1 }, (_, i) => 10 ** (first + i));
  const finer = powers > 3 ? values : values.flatMap((value, i) => (i < powers ? [value, 3 * value] : [value]));
  return {
    share: (value) => (value > 0 ? (step + Math.log10(value) - first) / (step + powers) : 0),
    ticks: (step > 0 ? [0, ...finer] : finer).map((value) => [value, millis(value)]),
  };
}
