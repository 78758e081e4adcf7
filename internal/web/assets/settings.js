// The sliders and menus of a page with controls.

import { byId, el, explained, fill } from "#dom";

/** @import {Control} from "#types" */

export class SettingsForm {
  #element = byId("controls", HTMLElement);
  /** What the form was built from. It is rebuilt only when that changes, to keep a drag alive. */
  #shape = "";
  /** @type {Map<string, (value: string, changed: boolean) => void>} */
  #setters = new Map();

  /** @param {(key: string, value: string) => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  /**
   * @param {Control[]} controls
   * @param {import("#types").Settings} changes
   */
  show(controls, changes) {
    const shape = JSON.stringify(controls.map(({ key, options }) => [key, options]));
    if (shape !== this.#shape) {
      const focused = this.#element.querySelector(":focus")?.id;
      this.#shape = shape;
      fill(this.#element, ...controls.map((control) => this.#row(control)));
      if (focused) document.getElementById(focused)?.focus();
    }
    for (const { key, own } of controls) this.#setters.get(key)?.(changes[key] ?? own, key in changes);
  }

  /** @param {Control} control */
  #row({ key, label, help, menu, options }) {
    const id = `set-${key}`;
    const output = el("output", { for: id });
    const input = menu
      ? el("select", { id }, ...options.map((option, i) => el("option", { value: `${i}` }, option.label)))
      : el("input", { id, type: "range", min: "0", max: `${options.length - 1}` });
    const name = explained(el("label", { for: id }, label), `${help} (${key})`);
    name.removeAttribute("tabindex");
    const row = el("div", { class: "control" }, name, !menu && output, input);
    /** @type {(value: string, changed: boolean) => void} */
    const set = (value, changed) => {
      const index = options.findIndex((option) => option.value === value);
      input.value = `${index}`;
      output.value = options[index]?.label ?? value;
      if (!menu) input.ariaValueText = output.value;
      row.classList.toggle("changed", changed);
    };
    input.addEventListener("input", () => {
      const { value } = options[Number(input.value)];
      set(value, true);
      this.onChange(key, value);
    });
    // After a drag the arrow keys go back to the player.
    if (!menu) input.addEventListener("pointerup", () => input.blur());
    this.#setters.set(key, set);
    return row;
  }
}
