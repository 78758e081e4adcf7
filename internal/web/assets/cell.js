// How one region looks. The map and its legend both draw with this, so they cannot disagree.
// Colour is never the only cue: a letter or number names the class, and a texture the contents.

import { blend, colour, font } from "#theme";

/** @import {Colouring, Region, Run} from "#types" */
/** @typedef {{name: string, mark: string, fill: string, order: number}} Look */
/** @typedef {{x: number, y: number, size: number}} Cell */

/** @type {Record<string, [name: string, mark: string, colour: string]>} */
const kindLooks = {
  eden: ["eden", "E", "eden"],
  survivor: ["survivor", "S", "young"],
  old: ["old", "O", "old"],
  "in use": ["in use", "", "old"],
  "from-space": ["from-space", "F", "old"],
  "to-space": ["to-space", "T", "young"],
  archive: ["class-sharing archive", "C", "old"],
  aged: ["aged", "A", "old"],
  humongous: ["humongous", "H", "large"],
  "humongous-tail": ["continued", "+", "large"],
  leaf: ["arraylet leaf", "L", "large"],
};
const kindOrder = Object.keys(kindLooks);
const nodeColours = ["old", "eden", "young", "large"];

/**
 * @param {Pick<Region, "kind" | "age" | "node"> & Partial<Region>} region not a free one, unless coloured by node
 * @param {Colouring} colouring
 * @param {Run} run
 * @returns {Look}
 */
export function lookOf({ kind, age, node, page, serial }, colouring, run) {
  if (colouring === "node") {
    return { name: "node", mark: `${node}`, fill: colour(nodeColours[node % nodeColours.length]), order: node };
  }
  if (colouring === "age" && kind === "aged") {
    const fill = blend("young", "oldest", Math.sqrt(Math.max(0, age - 1) / Math.max(1, run.maxAge - 1)));
    return { name: "age", mark: `${age}`, fill, order: 1 + age / (run.maxAge + 1) };
  }
  const [name, mark, fill] = kindLooks[kind];
  const look = { name, mark, fill: colour(fill), order: kindOrder.indexOf(kind) };
  return page === serial ? look : { ...look, name: `${name} page, continued`, mark: "+" };
}

/** @type {Map<string, CanvasPattern>} */
const textures = new Map();

/**
 * Returns stripes for dead bytes, or a chequer for waste, with no background.
 * @param {CanvasRenderingContext2D} pen
 * @param {"stripes" | "chequer"} kind
 */
function texture(pen, kind) {
  const key = `${kind} ${colour(kind)} ${devicePixelRatio}`;
  const known = textures.get(key);
  if (known) return known;
  const side = 2 * Math.ceil((kind === "stripes" ? 3 : 2) * devicePixelRatio);
  const tile = new OffscreenCanvas(side, side);
  const context = tile.getContext("2d", { willReadFrequently: true });
  const tilePen = /** @type {OffscreenCanvasRenderingContext2D} */ (context);
  tilePen.fillStyle = tilePen.strokeStyle = colour(kind);
  if (kind === "stripes") {
    tilePen.lineWidth = devicePixelRatio;
    for (const shift of [-side, 0, side]) {
      tilePen.moveTo(shift - 1, side + 1);
      tilePen.lineTo(shift + side + 1, -1);
    }
    tilePen.stroke();
  } else {
    tilePen.fillRect(0, 0, side / 2, side / 2);
    tilePen.fillRect(side / 2, side / 2, side / 2, side / 2);
  }
  const pattern = /** @type {CanvasPattern} */ (pen.createPattern(tile, "repeat"));
  pattern.setTransform(new DOMMatrix().scale(1 / devicePixelRatio));
  textures.set(key, pattern);
  return pattern;
}

/** Draws the cells of one canvas. */
export class Painter {
  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} size the side of a cell
   */
  constructor(pen, size) {
    this.pen = pen;
    this.stripes = texture(pen, "stripes");
    this.chequer = texture(pen, "chequer");
    pen.font = font(Math.min(28, size * 0.62, Math.max(14, size * 0.42)), 600);
    pen.textAlign = "center";
    pen.textBaseline = "middle";
  }

  /** @param {Cell} cell */
  empty({ x, y, size }) {
    this.pen.fillStyle = colour("free");
    this.pen.fillRect(x, y, size, size);
  }

  /**
   * A region that the heap has not grown into is only a dot in its place.
   * @param {Cell} cell
   */
  uncommitted({ x, y, size }) {
    const { pen } = this;
    const side = Math.max(1, Math.round(size / 10));
    pen.clearRect(x, y, size, size);
    pen.globalAlpha = 0.5;
    pen.fillStyle = colour("muted");
    pen.fillRect(x + (size - side) / 2, y + (size - side) / 2, side, side);
    pen.globalAlpha = 1;
  }

  /**
   * @param {Cell} cell
   * @param {Look} look
   */
  tint({ x, y, size }, look) {
    const { pen } = this;
    pen.globalAlpha = 0.15;
    pen.fillStyle = look.fill;
    pen.fillRect(x, y, size, size);
    pen.globalAlpha = 1;
  }

  /**
   * Fills a cell from the bottom with its live, dead, wasted and newly allocated shares.
   * @param {Cell} cell
   * @param {Pick<Look, "fill" | "mark">} look
   * @param {number[]} shares
   */
  contents({ x, y, size }, look, shares) {
    const { pen } = this;
    // A few live bytes can pin a whole region, so they always show.
    const [exact, dead, waste, fresh = 0] = shares.map((share) => share * size);
    const live = exact > 0 ? Math.max(1, exact) : 0;
    /** @type {(style: string | CanvasPattern, from: number, height: number) => void} */
    const band = (style, from, height) => {
      if (height < 0.25) return;
      pen.fillStyle = style;
      pen.fillRect(x, y + size - Math.min(size, from + height), size, Math.min(height, size - from));
    };
    const alpha = pen.globalAlpha;
    pen.globalAlpha = alpha * 0.3;
    band(look.fill, live, dead);
    pen.globalAlpha = alpha * 0.55;
    band(look.fill, live + dead + waste, fresh);
    pen.globalAlpha = alpha;
    band(look.fill, 0, live);
    band(this.stripes, live, dead);
    band(this.chequer, live + dead, waste);
    if (size < 8) return;
    pen.fillStyle = colour("ink");
    pen.fillText(look.mark, x + size / 2, y + size * 0.54);
  }

  /**
   * @param {Cell} cell
   * @param {"chosen" | "freed" | "focus"} meaning
   */
  outline({ x, y, size }, meaning) {
    const { pen } = this;
    const width = meaning === "freed" ? 1 : Math.min(3, Math.max(1, size / 14)) + Number(meaning === "focus");
    pen.lineWidth = width;
    pen.strokeStyle = colour({ chosen: "ink", freed: "muted", focus: "accent" }[meaning]);
    pen.setLineDash(meaning === "freed" ? [3, 2] : []);
    pen.strokeRect(x + width / 2, y + width / 2, size - width, size - width);
    pen.setLineDash([]);
  }

  /**
   * Folds a corner: the top left of a region that a policy picked, and the top right of one whose
   * remembered set has overflowed.
   * @param {Cell} cell
   * @param {"picked" | "overflowed"} meaning
   */
  corner({ x, y, size }, meaning) {
    const { pen } = this;
    const side = size * 0.45;
    const [from, across] = meaning === "picked" ? [x, side] : [x + size, -side];
    pen.fillStyle = colour(meaning === "picked" ? "ink" : "alarm");
    pen.beginPath();
    pen.moveTo(from, y);
    pen.lineTo(from + across, y);
    pen.lineTo(from, y + side);
    pen.fill();
  }

  /**
   * Draws a curved arrow from one cell to another.
   * @param {Cell} from
   * @param {Cell} to
   * @param {number} width
   */
  arrow(from, to, width) {
    const { pen } = this;
    const [x0, y0, x1, y1] = [from.x, from.y, to.x, to.y].map((edge) => edge + from.size / 2);
    const [cx, cy] = [(x0 + x1) / 2 + (y1 - y0) / 8, (y0 + y1) / 2 - (x1 - x0) / 8];
    const angle = Math.atan2(y1 - cy, x1 - cx);
    const [tipX, tipY] = [x1 - Math.cos(angle) * to.size * 0.3, y1 - Math.sin(angle) * to.size * 0.3];
    const head = 4 + 1.5 * width;
    pen.strokeStyle = pen.fillStyle = colour("arrow");
    pen.lineWidth = width;
    pen.beginPath();
    pen.moveTo(x0, y0);
    pen.quadraticCurveTo(cx, cy, tipX - Math.cos(angle) * head * 0.8, tipY - Math.sin(angle) * head * 0.8);
    pen.stroke();
    pen.beginPath();
    pen.moveTo(tipX, tipY);
    for (const side of [angle - 0.45, angle + 0.45]) {
      pen.lineTo(tipX - Math.cos(side) * head, tipY - Math.sin(side) * head);
    }
    pen.fill();
  }
}
