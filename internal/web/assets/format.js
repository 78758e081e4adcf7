// Numbers as people read them.

const fixed = [0, 1, 2].map((digits) =>
  new Intl.NumberFormat("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    useGrouping: false,
    roundingMode: "halfEven",
  }),
);

/**
 * Spells a size to about three digits, as the Go side does.
 * @param {number} size
 */
export function bytes(size) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  let unit = 0;
  for (; size >= 1024 && unit < units.length - 1; unit++) size /= 1024;
  const decimals = Number.isInteger(size) || size >= 100 ? 0 : size >= 10 ? 1 : 2;
  return `${fixed[decimals].format(size)}\u00a0${units[unit]}`;
}

/** @param {number} ms */
export function millis(ms) {
  return `${ms >= 100 ? Math.round(ms) : Number(ms.toPrecision(3))}\u00a0ms`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  const share = whole > 0 ? (100 * part) / whole : 0;
  return share > 0 && share < 1 ? "<1%" : `${Math.round(share)}%`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} measure
 */
export function sum(items, measure) {
  return items.reduce((total, item) => total + measure(item), 0);
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} measure
 */
export function largest(items, measure) {
  return items.reduce((most, item) => Math.max(most, measure(item)), 0);
}
