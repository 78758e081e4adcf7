// Light and dark, and the style sheet's colours for what is drawn on a canvas.

import { withStorage } from "#storage";

const themeKey = "regionsim-theme";

/** @type {Map<string, string>} */
const colours = new Map();

/**
 * Returns a custom property of the style sheet.
 * @param {string} name
 */
export function colour(name) {
  const value = colours.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  colours.set(name, value);
  return value;
}

/**
 * Returns a colour between two of the style sheet's, which are written as #rrggbb.
 * @param {string} from
 * @param {string} to
 * @param {number} share from 0 to 1
 */
export function blend(from, to, share) {
  const key = `${from} ${to} ${share}`;
  const known = colours.get(key);
  if (known) return known;
  const channels = [1, 3, 5].map((at) => {
    const [a, b] = [from, to].map((name) => parseInt(colour(name).slice(at, at + 2), 16));
    return Math.round(a + (b - a) * share);
  });
  const mixed = `rgb(${channels.join(" ")})`;
  colours.set(key, mixed);
  return mixed;
}

/**
 * @param {number} size in pixels
 */
export function font(size, weight = 400) {
  return `${weight} ${size}px ${colour("sans")}`;
}

/**
 * Follows the system's theme until the button flips it. That choice outlasts a reload.
 * @param {HTMLElement} button
 * @param {() => void} redraw
 */
export function followTheme(button, redraw) {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} dark */
  const apply = (dark) => {
    root.dataset.theme = dark ? "dark" : "light";
    colours.clear();
    redraw();
  };
  const preferred = () => {
    const chosen = withStorage((storage) => storage.getItem(themeKey));
    return chosen ? chosen === "dark" : system.matches;
  };
  system.addEventListener("change", () => apply(preferred()));
  button.addEventListener("click", () => {
    const dark = root.dataset.theme !== "dark";
    apply(dark);
    withStorage((storage) =>
      dark === system.matches ? storage.removeItem(themeKey) : storage.setItem(themeKey, dark ? "dark" : "light"),
    );
  });
  apply(preferred());
}
