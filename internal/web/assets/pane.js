// Everything about one run. Comparing puts two panes side by side.

import { Chart, chartsOf } from "#charts";
import { byId, el, fill, keepingFocus, rem } from "#dom";
import { bytes, counted, largest, millis } from "#format";
import { unpack } from "#frames";
import { Legend } from "#legend";
import { HeapMap } from "#map";
import { overview } from "#overview";
import { panels, tgcTable } from "#panels";
import { regionsOfRow } from "#rows";
import { caption } from "#scene";

/** @import {Colouring, Detail, Frame, Phase, Run} from "#types" */
/** @import {Scene} from "#scene" */
/** @typedef {{runs: Run[], glossary: Record<string, string>, goTo: (pause: number) => void}} Surroundings */

// Laying out the tables costs as much as the map, so they wait for a scrub to rest.
const panelDelayMillis = 60;

export class Pane {
  map = new HeapMap();
  #heading = el("h2");
  #caption = el("p", { class: "caption" });
  #legend = new Legend();
  #story = el("section", { class: "card story" });
  #panels = el("div", { class: "panels" });
  /** Holds the TGC table where a lesson reads it beside the map. @type {HTMLElement | undefined} */
  #beside;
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
    const extent = { end: Math.max(1, largest(runs, (each) => each.allocated)), pauses: largest(runs, (each) => each.points.length) };
    const kept = new Set(run.frames.map(({ id }) => id));
    const points = run.points.filter(({ id }) => kept.has(id));
    this.charts = chartsOf(run, runs).map((spec) => new Chart(spec, extent, points, goTo));
    this.comparing = runs.length > 1;
    if (run.lesson?.readsTable && run.tables && !this.comparing) this.#beside = el("div", { class: "panels beside" });
    this.element = el("article", { class: "pane", "data-side": "AB"[runs.indexOf(run)] },
      overview(run, runs, goTo),
      el("section", { class: "card heap" }, this.#heading, this.#caption, this.map.canvas, this.#legend.element),
      this.#beside,
      this.#story,
      el("div", { class: "charts" }, ...this.charts.map((chart) => chart.element)),
      this.#panels,
    );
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
   * Returns the height that the first screen has left for the map. Alone, a pane keeps a glimpse of its
   * charts there; side by side, its whole explanation. The map only shrinks, so it does not jitter.
   */
  roomForMap() {
    const box = this.map.canvas.getBoundingClientRect();
    const player = byId("player", HTMLElement).offsetHeight;
    const below = this.comparing ? this.#story.getBoundingClientRect().bottom - box.bottom + player + rem() / 4 : 10 * rem();
    this.#room = Math.min(this.#room, innerHeight - (box.top + scrollY) - below);
    return this.#room;
  }

  /** @param {number} room */
  drawMap(room) {
    this.map.canvas.style.setProperty("--room", `${room}px`);
    this.map.show(this.#scene && this.#withRow(this.#scene));
  }

  /**
   * Unpacks a frame for the next call of show.
   * @param {Frame | undefined} frame
   */
  async load(frame) {
    if (frame === this.#frame) return;
    const detail = frame && (await unpack(frame));
    [this.#frame, this.#detail] = [frame, detail];
  }

  /**
   * @param {number} clock
   * @param {Phase} phase
   * @param {Colouring} colouring
   */
  show(clock, phase, colouring) {
    const [run, frame, detail] = [this.run, this.#frame, this.#detail];
    for (const chart of this.charts) chart.mark(clock);
    if (!frame || !detail) return this.#showNoPause();
    const scene = (this.#scene = { run, detail, phase, colouring });
    this.#showHeading(frame, clock);
    this.#showCaption(scene);
    keepingFocus(this.#legend.element, () => this.#legend.show(scene));
    if (detail !== this.#told) this.#tell(detail, frame);
  }

  /**
   * Lights the regions of the row that is pointed at, at the moment that the row speaks of.
   * @param {Scene} scene
   * @returns {Scene}
   */
  #withRow(scene) {
    return { ...scene, ...regionsOfRow(scene.detail, this.#row) };
  }

  /** @param {Scene} scene */
  #showCaption(scene) {
    const row = regionsOfRow(scene.detail, this.#row);
    const { phase } = scene;
    if (!row) return fill(this.#caption, el("strong", {}, `${phase[0].toUpperCase()}${phase.slice(1)}: `), caption(scene));
    const meaning = this.#beside ? `${this.glossary[this.#row]} ` : "";
    return fill(this.#caption, el("strong", {}, `${this.#row}: `), `${meaning}Lit: ${counted(row.lit.size, "region")} ${row.what}.`);
  }

  /** @param {string} row */
  #pointAt(row) {
    this.#row = row;
    if (!this.#scene) return;
    this.#showCaption(this.#scene);
    this.map.show(this.#withRow(this.#scene));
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
    fill(this.#heading,
      `Pause ${frame.id}: ${frame.kind.replace("-", " ")}`,
      el("span", { class: "note" }, millis(frame.ms)),
      trouble !== undefined && el("span", { class: "badge" }, trouble),
      frame.clock < clock && el("span", { class: "note" }, `${bytes(clock - frame.clock)} of allocation ago`),
    );
  }

  /**
   * @param {Detail} detail
   * @param {Frame} frame
   */
  #tell(detail, frame) {
    this.#told = detail;
    fill(this.#story,
      el("h3", {}, "What happened, and why"),
      ...detail.sentences.map((sentence) => el("p", {}, sentence)),
      this.#isFatal(frame) && el("p", {}, el("strong", {}, "Memory ran out: "), "after this pause an allocation still did not fit, so the program ends out of memory."),
    );
    clearTimeout(this.#panelTimer);
    const showPanels = () => this.#showPanels(detail);
    if (this.#panels.hasChildNodes()) this.#panelTimer = setTimeout(showPanels, panelDelayMillis);
    else showPanels();
    // Growing but never shrinking keeps the charts below from jumping while the run plays.
    this.#story.style.minHeight = `${this.#story.offsetHeight}px`;
  }

  /** @param {Detail} detail */
  #showPanels(detail) {
    const beside = this.#beside;
    const table = detail.table && tgcTable(this.run, detail.table, beside ? undefined : this.glossary, (row) => this.#pointAt(row));
    if (this.#row) this.#pointAt(""); // the row is about to go, and may not say so
    keepingFocus(this.element, () => {
      fill(this.#panels, panels(detail), !beside && table);
      if (beside) fill(beside, table ?? el("p", { class: "card note" }, "This kind of pause prints no table."));
    });
  }

  #showNoPause() {
    const never = this.run.pauses === 0;
    this.#told = this.#scene = undefined;
    clearTimeout(this.#panelTimer);
    fill(this.#heading, never ? "No pause" : "No pause yet");
    fill(this.#caption, never ? "The run ended before its first collection. A smaller heap or eden, or a longer workload, gives it some." : "Eden is still filling.");
    for (const part of [this.#legend.element, this.#story, this.#panels]) fill(part);
  }
}
