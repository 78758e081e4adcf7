// The sliders and menus of a page with controls.

import { byId, el, explained, fill } from "#dom";
import { differenceOf, sideInForm } from "#setup";

/** @import {Editing, Setup} from "#setup" */
/** @import {Control} from "#types" */

/**
 * @typedef {object} Actions
 * @property {(key: string, value: string | undefined) => void} set undefined is the source's own value
 * @property {(editing: Editing) => void} edit
 */

/** @type {Editing[]} */
const editings = ["a", "b", "both"];

export class SettingsForm {
  #element = byId("controls", HTMLElement);
  /** What the form was built from. It is rebuilt only when that changes, to keep a drag alive. */
  #shape = "";
  /** @type {Map<string, (value: string | undefined, onlyB: boolean) => void>} */
  #setters = new Map();

  /** @param {Actions} actions */
  constructor(actions) {
    this.actions = actions;
    for (const side of editings) byId(`edit-${side}`, HTMLElement).addEventListener("click", () => actions.edit(side));
    const settings = byId("settings", HTMLDetailsElement);
    const button = byId("show-settings", HTMLButtonElement);
    // On a phone the settings lie over the page, so they start folded.
    const wide = matchMedia("(min-width: 900px)");
    settings.open = wide.matches;
    wide.addEventListener("change", () => (settings.open = wide.matches));
    button.addEventListener("click", () => (settings.open = !settings.open));
    settings.addEventListener("toggle", () => (button.ariaExpanded = `${settings.open}`));
  }

  /**
   * @param {Setup} setup
   * @param {Control[] | undefined} controls undefined until the setup's source has run
   */
  show(setup, controls) {
    const { sides, editing } = setup;
    for (const side of editings) byId(`edit-${side}`, HTMLElement).ariaPressed = `${side === editing}`;
    fill(byId("download", HTMLElement), sides.length > 1 ? `Download ${"AB"[sideInForm(setup)]}` : "Download");
    this.#element.inert = !controls;
    if (!controls) return;
    this.#build(controls);
    const apart = editing === "both" ? differenceOf(sides) : {};
    for (const { key } of controls) this.#setters.get(key)?.(sides[sideInForm(setup)][key], key in apart);
  }

  /** @param {Control[]} controls */
  #build(controls) {
    const shape = JSON.stringify(controls.map(({ key, options, own, extra }) => [key, options, own, extra]));
    if (shape === this.#shape) return;
    const focused = this.#element.querySelector(":focus")?.id;
    this.#shape = shape;
    fill(this.#element, ...controls.map((control) => this.#row(control)));
    if (focused) document.getElementById(focused)?.focus();
  }

  /** @param {Control} control */
  #row({ key, label, help, menu, options, own, extra }) {
    const id = `set-${key}`;
    const output = el("output", { for: id });
    const input = menu
      ? el("select", { id }, ...options.map((option, i) => el("option", { value: `${i}` }, option.label)))
      : el("input", { id, type: "range", min: "0", max: `${options.length - 1}` });
    const name = explained(el("label", { for: id }, label), `${help} (${key})`);
    name.removeAttribute("tabindex");
    const row = el("div", { class: extra ? "control extra" : "control" }, name, !menu && output, input);
    input.addEventListener("input", () => {
      const { value } = options[Number(input.value)];
      this.actions.set(key, value === own ? undefined : value);
    });
    // After a drag the arrow keys go back to the player.
    if (!menu) input.addEventListener("pointerup", () => input.blur());
    this.#setters.set(key, (changed, onlyB) => {
      const value = changed ?? own;
      const index = options.findIndex((option) => option.value === value);
      input.value = `${index}`;
      output.value = options[index]?.label ?? value;
      if (!menu) input.ariaValueText = output.value;
      fill(name, onlyB ? `${label} (B only)` : label);
      row.classList.toggle("changed", changed !== undefined);
    });
    return row;
  }
}
