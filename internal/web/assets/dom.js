// Building elements, sizing canvases, and the page's one tooltip.

/** @typedef {Node | string | false | undefined} Child */

/**
 * Makes an element. A string child is always text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, ...children);
}

/**
 * Replaces an element's children, leaving out those that are false or undefined.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/**
 * @template {HTMLElement} E
 * @param {string} id
 * @param {new () => E} type
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
  return element;
}

/** Returns the root font size in pixels, which grows with the screen. */
export function rem() {
  return parseFloat(getComputedStyle(document.documentElement).fontSize);
}

/**
 * Clears a canvas and returns a pen that draws on it in CSS pixels at the screen's resolution.
 * @param {HTMLCanvasElement} canvas
 */
export function surface(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  return { pen, width, height };
}

/**
 * Shows the tooltip beside a box of the viewport, and inside the viewport.
 * @param {DOMRect} box
 * @param {Child[]} children
 */
export function showTip(box, ...children) {
  const tip = fill(byId("tip", HTMLElement), ...children);
  tip.hidden = false;
  const gap = 8;
  const left = Math.min(box.left, document.documentElement.clientWidth - tip.offsetWidth - gap);
  const below = box.bottom + gap + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(gap, left)}px`;
  tip.style.top = `${below ? box.bottom + gap : Math.max(gap, box.top - gap - tip.offsetHeight)}px`;
}

export function hideTip() {
  byId("tip", HTMLElement).hidden = true;
}

/**
 * Makes an element explain itself on hover, focus and touch.
 * @template {HTMLElement} E
 * @param {E} element
 * @param {string} text
 */
export function explained(element, text) {
  const show = () => showTip(element.getBoundingClientRect(), text);
  element.tabIndex = 0;
  element.classList.add("explained");
  element.addEventListener("mouseenter", show);
  element.addEventListener("focusin", show);
  element.addEventListener("mouseleave", hideTip);
  element.addEventListener("focusout", hideTip);
  return element;
}

/**
 * Makes the explained elements in a group one stop for Tab. The arrows up and down move among them.
 * @template {HTMLElement} E
 * @param {E} group
 */
export function oneTabStop(group) {
  const members = /** @type {HTMLElement[]} */ ([...group.querySelectorAll(".explained")]);
  members.forEach((member, i) => (member.tabIndex = i === 0 ? 0 : -1));
  // A group that has grown is passed again, and its one handler is then replaced.
  group.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const place = members.findIndex((member) => event.target instanceof Node && member.contains(event.target));
    if (step === undefined || place < 0) return;
    event.preventDefault();
    members[place + step]?.focus();
  };
  return group;
}

/**
 * Rebuilds a container's content, and gives the focus to what has taken the focused element's place.
 * @param {HTMLElement} container
 * @param {() => void} rebuild
 */
export function keepingFocus(container, rebuild) {
  const focusable = () => /** @type {HTMLElement[]} */ ([...container.querySelectorAll("[tabindex], button")]);
  /** @param {Element} element */
  const nameOf = (element) => `${element.tagName} ${(element.querySelector("th, dt") ?? element).textContent}`;
  const place = focusable().findIndex((element) => element === document.activeElement);
  const name = place >= 0 && nameOf(focusable()[place]);
  rebuild();
  if (place < 0) return;
  const now = focusable();
  const successor = now.find((element) => nameOf(element) === name) ?? now[Math.min(place, now.length - 1)];
  successor?.focus({ preventScroll: true });
}

/**
 * Calls back when a menu changes. After a choice with the pointer the arrow keys go back to the
 * player; one who chose with those keys keeps them.
 * @param {HTMLSelectElement} menu
 * @param {() => void} onChange
 */
export function onChoice(menu, onChange) {
  let pointed = false;
  menu.addEventListener("pointerdown", () => (pointed = true));
  menu.addEventListener("keydown", () => (pointed = false));
  menu.addEventListener("change", () => {
    if (pointed) menu.blur();
    onChange();
  });
}

/**
 * Shows a status element, which holds a span and a progress bar.
 * @param {HTMLElement} status
 * @param {string} label
 * @param {number} [share] from 0 to 1, if it is known
 */
export function showProgress(status, label, share) {
  const [text, bar] = [status.querySelector("span"), status.querySelector("progress")];
  if (!text || !bar) throw new Error(`#${status.id} shows no progress`);
  status.hidden = false;
  fill(text, share === undefined ? label : `${label} ${Math.floor(100 * Math.min(1, share))}%`);
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : `${error}`;
}
