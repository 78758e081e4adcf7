// Everything about one run. Comparing puts two panes side by side.

import { Chart, chartsOf } from "#charts";
import { byId, el, fill, keepingFocus, rem } from "#dom";
import { bytes, counted, largest, millis } from "#format";
import { unpack } from "#frames";
import { Legend } from "#legend";
import { HeapMap } from "#map";
import { ObjectMap } from "#objects";
import { overview } from "#overview";
import { panelsOf } from "#panels";
import { regionsOfRow } from "#rows";
import { caption } from "#scene";
import { tgcTable } from "#tgc";
import { Timeline } from "#timeline";

/** @import {Detail, Frame, Phase, Run} from "#types" */
/** @import {Scene} from "#scene" */
/** @typedef {{runs: Run[], glossary: Record<string, string>, goTo: (pause: number) => void}} Surroundings */
/** @typedef {Omit<Scene, "run" | "detail"> & {clock?: number}} Position with a clock while another run pauses */

// Laying out the tables costs as much as the map, so they wait for a scrub to rest.
const panelDelayMillis = 60;

export class Pane {
  #regions = new HeapMap();
  #objects = new ObjectMap();
  /** The picture on show. @type {HeapMap | ObjectMap} */
  map = this.#regions;
  /** Whether objects and pointers take the place of the regions, in each pause that has them. */
  byObjects = false;
  /** A small copy of the map, for a TGC table that is far from the large one. */
  #inset = new HeapMap();
  #insetCaption = el("figcaption", { class: "note" });
  #heading = el("h2");
  #caption = el("p", { class: "caption" });
  #legend = new Legend();
  #heap = el("section", { class: "card heap" }, this.#heading, this.#caption, this.map.canvas, this.#legend.element);
  #story = el("section", { class: "card story", tabindex: "0", "aria-label": "What happened, and why" });
  /** Holds the table or chart that a lesson names. */
  #named = el("section", { class: "panels named", tabindex: "0", "aria-label": "The lesson's panel" });
  #panels = el("div", { class: "panels" });
  /** @type {Scene | undefined} */
  #scene;
  /** The row of the TGC table that is pointed at, or "". */
  #row = "";
  /** @type {Frame | undefined} */
  #frame;
  /** @type {Detail | undefined} */
  #detail;
  /** The detail that the text and panels show. @type {Detail | undefined} */
  #told;
  #panelTimer = 0;
  #room = Infinity;

  /**
   * @param {Run} run
   * @param {Surroundings} surroundings
   */
  constructor(run, { runs, glossary, goTo }) {
    this.run = run;
    this.glossary = glossary;
    const end = Math.max(1, largest(runs, (each) => each.allocated));
    const extent = { end, pauses: largest(runs, (each) => each.points.length) };
    const kept = new Set(run.frames.map(({ id }) => id));
    const points = run.points.filter(({ id }) => kept.has(id));
    const panel = run.lesson?.panel ?? "";
    /** @type {(Chart | Timeline)[]} */
    this.charts = chartsOf(run, runs).map((spec) => new Chart(spec, extent, points, goTo));
    const timed = panel === "timeline" || runs.some(({ concurrent }) => concurrent);
    if (timed && Timeline.suits(run)) this.charts.unshift(new Timeline(run, runs, goTo));

    const namedChart = this.charts.find(({ name }) => name === panel);
    /** The name of the table that stands beside the map, if the run has it at all. */
    this.namedTable = run.tableNames.includes(panel) ? panel : undefined;
    const named = (namedChart || this.namedTable) && fill(this.#named, namedChart?.element);
    this.screen = el("div", { class: "screen", "data-panel": named ? panel : "" }, this.#heap, this.#story, named);
    this.element = el("article", { class: "pane", "data-side": "AB"[runs.indexOf(run)] },
      overview(run, runs, goTo),
      this.screen,
      el("div", { class: "charts" }, ...this.charts.map((chart) => chart !== namedChart && chart.element)),
      this.#panels,
    );
  }

  #choosePicture() {
    const [earlier, drawn] = [this.map, this.byObjects && this.#frame?.objects !== undefined];
    this.map = drawn ? this.#objects : this.#regions;
    this.screen.classList.toggle("by-objects", this.byObjects);
    if (this.map === earlier) return;
    earlier.canvas.replaceWith(this.map.canvas);
    this.#heap.lastElementChild?.replaceWith(drawn ? this.#objects.legend : this.#legend.element);
  }

  /** Draws what depends on the window and the theme, but not on the position. */
  layOut() {
    this.#story.style.minHeight = "";
    this.#legend.reset();
    this.#told = undefined;
    this.#room = Infinity;
    for (const chart of this.charts) chart.draw();
  }

  /**
   * Returns the height that the first screen has left for the map, once the explanation and the lesson's
   * panel have theirs. The map only shrinks, so it does not jitter.
   */
  roomForMap() {
    const box = (/** @type {Element} */ element) => element.getBoundingClientRect();
    const [map, gap] = [box(this.map.canvas), 0.6 * rem()];
    const top = box(this.screen).top + scrollY + map.top - box(this.#heap).top;
    const beneath = [this.#story, this.#named].map(box).filter(({ left, height }) => height > 0 && left < map.right);
    const legend = Math.max(0, box(this.#heap.lastElementChild ?? this.#heap).bottom - map.bottom) + 2 * gap;
    const below = beneath.reduce((total, { height }) => total + height + gap, legend);
    this.#room = Math.min(this.#room, innerHeight - byId("player", HTMLElement).offsetHeight - top - below);
    return this.#room;
  }

  /** @param {number} room */
  drawMap(room) {
    this.map.canvas.style.setProperty("--room", `${room}px`);
    this.#drawMaps();
  }

  /**
   * Unpacks a frame for the next call of show. A run with no pause has none, and shows its end.
   * @param {Frame | undefined} frame
   */
  async load(frame) {
    if (frame === this.#frame && this.#detail) return;
    const packed = frame ?? { detail: this.run.end };
    const [detail] = await Promise.all([unpack(packed, this.run), this.#objects.load(frame)]);
    [this.#frame, this.#detail] = [frame, detail];
  }

  /** @param {Position} position */
  show({ clock, ...position }) {
    const [run, frame, detail] = [this.run, this.#frame, this.#detail];
    if (!detail) return;
    this.#choosePicture();
    for (const chart of this.charts) chart.mark(clock ?? frame?.clock ?? run.allocated, frame);
    const scene = (this.#scene = { run, detail, ...position, phase: this.#phaseFor(position.phase, clock) });
    if (frame) this.#showHeading(frame, clock ?? frame.clock);
    else fill(this.#heading, "No pause");
    this.#showCaption(scene);
    keepingFocus(this.#legend.element, () => this.#legend.show(scene));
    if (detail !== this.#told) this.#tell(detail, frame);
  }

  /**
   * The way to a pause is shown only by the run that pauses. The other waits where it is.
   * @param {Phase} phase
   * @param {number | undefined} clock
   * @returns {Phase}
   */
  #phaseFor(phase, clock) {
    if (!this.#frame) return "before";
    if (phase !== "running" || clock === undefined) return phase;
    return this.#frame.clock <= clock ? "after" : "before";
  }

  /** Lights the regions of the row that is pointed at, at the moment that the row speaks of. */
  #drawMaps() {
    const scene = this.#scene && { ...this.#scene, ...regionsOfRow(this.#scene.detail, this.#row) };
    this.map.show(scene);
    if (this.#inset.canvas.isConnected) this.#inset.show(scene);
  }

  /** @param {Scene} scene */
  #showCaption(scene) {
    const row = regionsOfRow(scene.detail, this.#row);
    const { phase } = scene;
    const moment = this.#frame ? `${phase[0].toUpperCase()}${phase.slice(1)}` : "At the end";
    const excuse = this.byObjects ? " This pause touched no object, or there are too many to draw." : "";
    const told = this.map === this.#objects ? this.#objects.caption(scene) : { moment, text: caption(scene) + excuse };
    const text = row ? `${counted(row.lit.size, "region")} ${row.what}.` : told.text;
    const name = row ? `${this.#row} lights ` : `${told.moment}: `;
    // A finger is still on the row, which must not move from under it.
    this.#caption.style.height = row ? `${this.#caption.getBoundingClientRect().height}px` : "";
    for (const each of [this.#caption, this.#insetCaption]) fill(each, el("strong", {}, name), text);
  }

  /** @param {string} row */
  #pointAt(row) {
    this.#row = row;
    if (this.#scene) this.#showCaption(this.#scene);
    this.#drawMaps();
  }

  /** @param {Frame} frame */
  #isFatal(frame) {
    return this.run.outOfMemory && frame === this.run.frames.at(-1);
  }

  /**
   * @param {Frame} frame
   * @param {number} clock
   */
  #showHeading(frame, clock) {
    const trouble = this.#isFatal(frame) ? "out of memory" : frame.trouble;
    const direction = frame.clock < clock ? "ago" : "from now";
    const distance = `${bytes(Math.abs(clock - frame.clock))} of allocation ${direction}`;
    // A beginner would take "full" for the state of the heap.
    const spelledOut = this.run.lesson?.controls.length && ["full", "young", "partial"].includes(frame.kind);
    fill(this.#heading,
      `${this.#scene?.phase === "running" ? "Towards pause" : "Pause"} ${frame.id}: ${frame.kind.replaceAll("-", " ")}`
        + (spelledOut ? " collection" : ""),
      el("span", { class: "note" }, millis(frame.ms)),
      trouble !== undefined && el("span", { class: "badge" }, trouble),
      frame.clock !== clock && el("span", { class: "note" }, distance),
    );
  }

  /**
   * @param {Detail} detail
   * @param {Frame | undefined} frame
   */
  #tell(detail, frame) {
    const never = "The run ended before its first collection. A smaller heap or a longer workload gives it some.";
    const fatal = "after this pause an allocation still did not fit, so the program ends out of memory.";
    this.#told = detail;
    fill(this.#story,
      el("h3", {}, "What happened, and why"),
      frame && this.#isFatal(frame) && el("p", {}, el("strong", {}, "Memory ran out: "), fatal),
      ...(frame ? detail.sentences : [never]).map((sentence) => el("p", {}, sentence)),
    );
    clearTimeout(this.#panelTimer);
    const showPanels = () => this.#showPanels(detail);
    if (this.#room < Infinity) this.#panelTimer = setTimeout(showPanels, panelDelayMillis);
    else showPanels();
    // Growing but never shrinking keeps the charts below from jumping while the run plays.
    this.#story.style.minHeight = `${this.#story.offsetHeight}px`;
  }

  /** @param {Detail} detail */
  #showPanels(detail) {
    const name = this.namedTable;
    const inset = name !== "tgc" && el("figure", { class: "inset" }, this.#inset.canvas, this.#insetCaption);
    const onPoint = (/** @type {string} */ row) => this.#pointAt(row);
    const tgc = detail.table && tgcTable(this.run, detail.table, { glossary: this.glossary, inset, onPoint });
    const tables = [...panelsOf(detail), ...(tgc ? [tgc] : [])];
    const named = tables.filter(({ classList }) => name && classList.contains(name));
    const absent = el("p", { class: "card note" }, "This pause has nothing for the lesson's table.");
    keepingFocus(this.element, () => {
      this.#pointAt(""); // the row is about to go, and may not say so
      fill(this.#panels, ...tables.filter((table) => !named.includes(table)));
      if (name) fill(this.#named, ...(named.length > 0 ? named : [absent]));
    });
    this.#drawMaps();
  }
}
