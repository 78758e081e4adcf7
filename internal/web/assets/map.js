// The heap as a grid of regions, lowest address first and row by row.

import { lookOf, Painter } from "#cell";
import { el, hideTip, showTip, surface } from "#dom";
import { describe, justFreed, movesShown, pageOf, picked, regionsShown, showsOutcome } from "#scene";

/** @import {Scene} from "#scene" */

// More arrows than this hide the map. Pointing at a region shows all of its own.
const maxArrows = 8;

export class HeapMap {
  canvas = el("canvas", {
    class: "map",
    tabindex: "0",
    role: "application",
    "aria-label": "Heap map. The arrow keys move from region to region, and Escape leaves.",
  });
  /** @type {Scene | undefined} */
  #scene;
  /** The region pointed at, or -1. */
  #focus = -1;
  #grid = { columns: 1, pitch: 1, left: 0 };
  /** The region in each place of the grid. @type {number[]} */
  #regions = [];
  /** The place of each region. @type {number[]} */
  #places = [];

  constructor() {
    const { canvas } = this;
    canvas.addEventListener("mousemove", (event) => this.#pointAt(this.#regionAt(event.offsetX, event.offsetY)));
    // A click must not take the arrow keys away from the player.
    canvas.addEventListener("mousedown", (event) => event.preventDefault());
    canvas.addEventListener("mouseleave", () => this.#pointAt(-1));
    canvas.addEventListener("blur", () => this.#pointAt(-1));
    canvas.addEventListener("focus", () => this.#pointAt(this.#scene?.detail.chosen.keys().next().value ?? 0));
    canvas.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** @param {Scene | undefined} scene */
  show(scene) {
    this.#scene = scene;
    const { pen, width, height } = surface(this.canvas);
    if (!scene || width < 1) return;
    this.#grid = gridFor(scene.detail.before.length, width, height);
    this.#arrange(scene);
    const painter = new Painter(pen, this.#cell(0).size);
    this.#drawRegions(painter, scene);
    this.#drawMoves(painter, scene);
    if (this.#focus < 0) return;
    const { x, y, size } = this.#cell(this.#focus);
    const box = this.canvas.getBoundingClientRect();
    for (const id of pageOf(regionsShown(scene), this.#focus)) painter.outline(this.#cell(id), "focus");
    showTip(new DOMRect(box.left + x + size, box.top + y, size, size), ...describe(scene, this.#focus));
  }

  /**
   * Colouring by node also groups by node, so that one can watch a node fill up.
   * @param {Scene} scene
   */
  #arrange({ detail: { before }, colouring }) {
    this.#regions = [...before.keys()];
    if (colouring === "node") this.#regions.sort((a, b) => before[a].node - before[b].node);
    this.#places = this.#regions.slice();
    this.#regions.forEach((id, place) => (this.#places[id] = place));
  }

  /**
   * @param {Painter} painter
   * @param {Scene} scene
   */
  #drawRegions(painter, scene) {
    const { run, detail, phase, colouring } = scene;
    const spotlight = scene.lit ?? (phase === "chosen" && detail.chosen.size > 0 ? detail.chosen : undefined);
    regionsShown(scene).forEach((region, id) => {
      const cell = this.#cell(id);
      const chosen = spotlight?.has(id);
      if (!region.committed) return painter.uncommitted(cell);
      painter.empty(cell);
      if (region.kind === "free") {
        if (colouring === "node") painter.tint(cell, lookOf(region, colouring, run));
        if (justFreed(scene, id)) painter.outline(cell, "freed");
        return;
      }
      painter.pen.globalAlpha = spotlight && !chosen ? 0.45 : 1;
      const shares = [region.live, region.dead, region.waste, region.fresh ?? 0].map((part) => part / run.regionSize);
      painter.contents(cell, lookOf(region, colouring, run), shares);
      painter.pen.globalAlpha = 1;
      if (justFreed(scene, id)) painter.outline(cell, "freed");
      if (chosen) painter.outline(cell, "chosen");
      if (chosen && !scene.lit && picked(detail, id)) painter.corner(cell, "picked");
      if (region.tracking === "overflowed") painter.corner(cell, "overflowed");
    });
  }

  /**
   * @param {Painter} painter
   * @param {Scene} scene
   */
  #drawMoves(painter, scene) {
    const { run, lit } = scene;
    const moves = movesShown(scene).filter((move) => move.from !== move.to).sort((a, b) => b.bytes - a.bytes);
    const own = moves.filter((move) => move.from === this.#focus || move.to === this.#focus);
    if (own.length === 0 && (!showsOutcome(scene) || lit)) return;
    const thickest = Math.min(3, this.#grid.pitch / 10);
    painter.pen.globalAlpha = own.length > 0 ? 0.9 : 0.45;
    for (const move of own.length > 0 ? own : onePerDestination(moves).slice(0, maxArrows)) {
      painter.arrow(this.#cell(move.from), this.#cell(move.to), 1 + thickest * Math.sqrt(move.bytes / run.regionSize));
    }
    painter.pen.globalAlpha = 1;
  }

  /** @param {number} id */
  #cell(id) {
    const { columns, pitch, left } = this.#grid;
    const gap = pitch < 5 ? 0 : Math.max(1, Math.round(pitch / 12));
    const place = this.#places[id];
    return { x: left + (place % columns) * pitch, y: Math.floor(place / columns) * pitch, size: pitch - gap };
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #regionAt(x, y) {
    const { columns, pitch, left } = this.#grid;
    const column = Math.floor((x - left) / pitch);
    return column >= 0 && column < columns ? (this.#regions[Math.floor(y / pitch) * columns + column] ?? -1) : -1;
  }

  /** @param {number} id */
  #pointAt(id) {
    if (id === this.#focus) return;
    this.#focus = id;
    hideTip();
    this.show(this.#scene);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { columns } = this.#grid;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    if (event.key === "Escape") this.canvas.blur();
    if (step === undefined || !this.#scene) return;
    event.preventDefault();
    this.#pointAt(this.#regions[(this.#places[this.#focus] ?? 0) + step] ?? this.#focus);
  }
}

/**
 * Keeps the first move into each region.
 * @param {import("#types").Move[]} moves
 */
function onePerDestination(moves) {
  const seen = new Set();
  return moves.filter((move) => !seen.has(move.to) && seen.add(move.to));
}

/**
 * Finds the largest square cells that fit. A full last row is worth slightly smaller ones.
 * @param {number} regions
 * @param {number} width
 * @param {number} height
 */
function gridFor(regions, width, height) {
  let best = { columns: 1, pitch: 0, score: 0 };
  for (let columns = 1; columns <= Math.min(regions, 1024); columns++) {
    const pitch = Math.min(width / columns, height / Math.ceil(regions / columns));
    const score = pitch * (regions % columns === 0 ? 1.1 : 1);
    if (score > best.score) best = { columns, pitch, score };
  }
  const pitch = best.pitch < 5 ? best.pitch : Math.floor(best.pitch * devicePixelRatio) / devicePixelRatio;
  return { columns: best.columns, pitch, left: Math.floor((width - best.columns * pitch) / 2) };
}
