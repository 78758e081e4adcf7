// The map's legend, with only what the present pause uses.

import { lookOf, Painter } from "#cell";
import { el, explained, fill, rem, surface } from "#dom";
import { justFreed, movesShown, picked, showsOutcome } from "#scene";
import { colour } from "#theme";

/** @import {Cell, Look} from "#cell" */
/** @import {Scene} from "#scene" */
/** @typedef {(painter: Painter, cell: Cell) => void} Draw */

/** @type {Record<string, string | undefined>} */
const meanings = {
  live: "Objects that the program can still reach. Regions fill from the bottom.",
  dead: "Objects that nothing reaches any more, and whose space has not been won back.",
  waste: "Space that holds no object and cannot be used: buffer ends, padding and gaps.",
  new: "Allocated since the previous pause. The next picture shows what of it is alive.",
  "not committed": "The heap may grow into it, but does not have it now.",
  "largest moves": "Point at a region to see every move into it or out of it.",
};

export class Legend {
  element = el("ul", { class: "legend", "aria-label": "Legend" });
  /** Making canvases is slow enough to show when scrubbing. @type {Map<string, HTMLCanvasElement>} */
  #swatches = new Map();

  /** Forgets what was drawn for another theme or size. */
  reset() {
    this.#swatches.clear();
  }

  /** @param {Scene} scene */
  show(scene) {
    /** @type {(shares: number[]) => Draw} */
    const holding = (shares) => (painter, cell) => painter.contents(cell, { fill: colour("plain"), mark: "" }, shares);
    fill(this.element,
      ...this.#classes(scene),
      this.#entry("live", holding([1, 0, 0])),
      this.#entry("dead", holding([0, 1, 0])),
      this.#entry("waste", holding([0, 0, 1])),
      scene.phase === "running" && this.#entry("new", holding([0, 0, 0, 1])),
      this.#entry("free", () => {}),
      scene.run.resizes && this.#entry("not committed", (painter, cell) => painter.uncommitted(cell)),
      ...this.#marks(scene),
    );
  }

  /**
   * Lists the kinds, ages or nodes on the map. Of many ages or nodes it shows the two ends.
   * @param {Scene} scene
   */
  #classes(scene) {
    return [...looksByName(scene)].map(([name, looks]) => {
      const many = looks.length > 4;
      const swatches = (many ? [looks[0], looks[looks.length - 1]] : looks).map((look) =>
        this.#swatch(`${name} ${look.mark}`, (painter, cell) => painter.contents(cell, look, [1, 0, 0])),
      );
      return el("li", {}, swatches[0], many && "…", ...swatches.slice(1), name);
    });
  }

  /** @param {Scene} scene */
  #marks(scene) {
    const { detail, phase } = scene;
    const reasons = new Set([...detail.chosen].filter(([id]) => picked(detail, id)).map(([, choice]) => choice.reason));
    const overflowed = [...detail.before, ...detail.after].some((region) => region.tracking === "overflowed");
    const moved = movesShown(scene).some((move) => move.from !== move.to);
    /** @type {Draw} */
    const arrow = (painter, cell) =>
      painter.arrow({ ...cell, x: -cell.size * 0.4 }, { ...cell, x: cell.size * 0.75 }, 1.5);
    const grounds = [...reasons].join(", ").replaceAll("-", " ");
    return [
      phase === "chosen" && detail.chosen.size > 0 &&
        this.#entry("chosen", (painter, cell) => painter.outline(cell, "chosen")),
      phase === "chosen" && reasons.size > 0 &&
        this.#entry(`picked by ${grounds}`, (painter, cell) => painter.corner(cell, "picked")),
      detail.after.some((_, id) => justFreed(scene, id)) &&
        this.#entry("just freed", (painter, cell) => painter.outline(cell, "freed")),
      showsOutcome(scene) && moved && this.#entry("largest moves", arrow),
      overflowed && this.#entry("remembered set overflowed", (painter, cell) => painter.corner(cell, "overflowed")),
    ];
  }

  /**
   * @param {string} name
   * @param {Draw} draw
   */
  #entry(name, draw) {
    const [entry, meaning] = [el("li", {}, this.#swatch(name, draw), name), meanings[name]];
    return meaning ? explained(entry, meaning) : entry;
  }

  /**
   * @param {string} key
   * @param {Draw} draw
   */
  #swatch(key, draw) {
    const known = this.#swatches.get(key);
    if (known) return known;
    const canvas = el("canvas", { "aria-hidden": "true" });
    const cell = { x: 0, y: 0, size: Math.round(1.15 * rem()) };
    canvas.style.width = canvas.style.height = `${cell.size}px`;
    const painter = new Painter(surface(canvas, cell.size, cell.size).pen, cell.size);
    painter.empty(cell);
    draw(painter, cell);
    this.#swatches.set(key, canvas);
    return canvas;
  }
}

/** @param {Scene} scene */
function looksByName({ run, detail, phase, colouring }) {
  const regions = [...detail.before, ...(phase === "running" ? detail.earlier : detail.after)];
  /** @param {import("#types").Region} region */
  const classOf = ({ kind, age, node, page, serial }) => `${kind} ${age} ${node} ${page === serial}`;
  const distinct = new Map(regions.filter(({ kind }) => kind !== "free").map((region) => [classOf(region), region]));
  const looks = [...distinct.values()].map((region) => lookOf(region, colouring, run));
  /** @type {Map<string, Look[]>} */
  const groups = new Map();
  for (const look of looks.sort((a, b) => a.order - b.order)) {
    const group = groups.get(look.name) ?? [];
    if (group.at(-1)?.mark !== look.mark) groups.set(look.name, [...group, look]);
  }
  return groups;
}
