// The arrows between the boxes of the picture of objects.

/** @import {Arrow, Figure} from "#objects-moment" */
/** @typedef {[x: number, y: number]} Spot */
/** @typedef {{left: number, top: number, width: number, height: number}} Bounds */

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Element[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/**
 * Returns a drawing of each arrow, the current ones last so that they lie on top.
 * @param {Arrow[]} arrows
 * @param {(figure: Figure) => Bounds} boundsOf
 * @param {number} em the picture's font size, in pixels
 */
export function drawArrows(arrows, boundsOf, em) {
  /**
   * Spreads the ends that meet at one box along its edge, in the order of the boxes that they join it to.
   * @type {(figure: Figure, arrow: Arrow) => number}
   */
  const across = (figure, arrow) => {
    const { left, width } = boundsOf(figure);
    /** @param {Arrow} each */
    const far = (each) => boundsOf(each.from === figure ? each.to : each.from).left;
    const ends = arrows.filter(({ from, to }) => from === figure || to === figure).sort((a, b) => far(a) - far(b));
    return left + (width * (ends.indexOf(arrow) + 1)) / (ends.length + 1);
  };
  return arrows.toSorted((a, b) => Number(a.current) - Number(b.current)).map((arrow) => {
    const [from, to] = [boundsOf(arrow.from), boundsOf(arrow.to)];
    const loop = arrow.from === arrow.to ? em / 2 : 0;
    const curve = route(from, to, across(arrow.from, arrow) - loop, across(arrow.to, arrow) + loop, em);
    return drawArrow(curve, `${arrow.form}${arrow.current ? " current" : ""}`, em);
  });
}

/**
 * Returns the four points of a Bézier curve. Within a line of boxes it swings below them if it goes to the
 * right, and above them if it goes back.
 * @param {Bounds} from
 * @param {Bounds} to
 * @param {number} start
 * @param {number} end
 * @param {number} em
 * @returns {Spot[]}
 */
function route(from, to, start, end, em) {
  const level = Math.abs(to.top - from.top) < em;
  const leavesDown = level ? end >= start : to.top > from.top;
  const entersFromBelow = level === leavesDown;
  const [y0, y1] = [from.top + (leavesDown ? from.height : 0), to.top + (entersFromBelow ? to.height : 0)];
  const swing = level ? Math.min(2 * em, em + Math.abs(end - start) / 14) : Math.max(em, Math.abs(y1 - y0) / 2);
  const [leaving, entering] = [leavesDown ? swing : -swing, entersFromBelow ? swing : -swing];
  return [[start, y0], [start, y0 + leaving], [end, y1 + entering], [end, y1]];
}

/**
 * @param {Spot[]} curve
 * @param {string} look its classes
 * @param {number} em
 */
export function drawArrow([start, first, second, end], look, em) {
  // The head follows the curve's last stretch, and not its tangent, which turns too late to be seen.
  const t = 1 - Math.min(0.18, (2 * em) / Math.hypot(end[0] - start[0], end[1] - start[1]));
  const u = 1 - t;
  const near = [0, 1].map((i) => u ** 3 * start[i] + 3 * t * u * (u * first[i] + t * second[i]) + t ** 3 * end[i]);
  const degrees = (Math.atan2(end[1] - near[1], end[0] - near[0]) * 180) / Math.PI;
  const transform = `translate(${end}) rotate(${degrees}) scale(${em})`;
  return svg("g", { class: look },
    svg("path", { d: `M${start}C${first} ${second} ${end}` }),
    svg("circle", { cx: start[0], cy: start[1], r: em / 6 }),
    svg("polygon", { points: "0.1,0 -0.55,0.26 -0.55,-0.26", transform }),
  );
}
