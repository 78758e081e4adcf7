// What to run: a source, and the changes to it on one side or two.

/** @import {Settings, Source} from "#types" */
/** @typedef {"a" | "b" | "both"} Editing which side the controls change */
/** @typedef {{source: Source, sides: Settings[], editing: Editing}} Setup */
/** @typedef {Record<string, string | undefined>} Difference undefined stands for the source's own value */

const sideNames = ["a", "b"];

/**
 * @param {Source} source
 * @returns {Setup}
 */
export function asWritten(source) {
  return { source, sides: [{}], editing: "a" };
}

/**
 * Two sides that differ already are changed together, so that they stay comparable.
 * @param {Source} source
 * @param {Settings[]} sides
 * @returns {Setup}
 */
export function setupOf(source, sides) {
  return { source, sides, editing: sides.length === 1 ? "a" : same(sides[0], sides[1]) ? "b" : "both" };
}

/**
 * Returns the side whose values the controls show.
 * @param {Setup} setup
 */
export function sideInForm({ editing }) {
  return editing === "a" ? 0 : 1;
}

/**
 * Returns what makes side B of side A.
 * @param {Settings[]} sides
 * @returns {Difference}
 */
export function differenceOf([a, b = a]) {
  return Object.fromEntries(Object.keys({ ...a, ...b }).filter((key) => a[key] !== b[key]).map((key) => [key, b[key]]));
}

/**
 * @param {Settings} settings
 * @param {Difference} difference
 * @returns {Settings}
 */
export function changed(settings, difference) {
  const entries = Object.entries({ ...settings, ...difference });
  return Object.fromEntries(entries.flatMap(([key, value]) => (value === undefined ? [] : [[key, value]])));
}

/**
 * Moves one control. Where both sides are changed, a setting in which they differ is B's alone.
 * @param {Setup} setup
 * @param {string} key
 * @param {string | undefined} value
 * @returns {Setup}
 */
export function withSetting(setup, key, value) {
  const together = setup.editing === "both" && !(key in differenceOf(setup.sides));
  const sides = setup.sides.map((settings, side) =>
    together || side === sideInForm(setup) ? changed(settings, { [key]: value }) : settings,
  );
  return { ...setup, sides };
}

/**
 * @param {Settings} a
 * @param {Settings} b
 */
export function same(a, b) {
  return Object.keys(differenceOf([a, b])).length === 0;
}

/**
 * @param {URLSearchParams} address
 * @returns {Settings[]}
 */
export function sidesIn(address) {
  return sideNames.slice(0, address.has("compare") ? 2 : 1).map((side) => {
    const own = [...address].filter(([key]) => key.startsWith(`${side}.`));
    return Object.fromEntries(own.map(([key, value]) => [key.slice(2), value]));
  });
}

/**
 * @param {Setup} setup
 * @param {URLSearchParams} address
 */
export function writeSetup({ source, sides }, address) {
  address.set("source", source.name);
  if (sides.length > 1) address.set("compare", "1");
  sides.forEach((settings, side) => {
    for (const [key, value] of Object.entries(settings)) address.set(`${sideNames[side]}.${key}`, value);
  });
}
