// Which view fills the page: the usual one, the projector's, or the picture of the trade-off.

/** @import {Address} from "#address" */
/** @typedef {"" | "projector" | "tradeoff"} View */

/** Each has a button of that id. A report has no trade-off. @type {View[]} */
const names = ["projector", "tradeoff"];

/** Sends the event "change". */
export class Views extends EventTarget {
  /** @type {View} */
  present = "";
  #offered = names.filter((name) => document.getElementById(name));

  /** @param {Address} address */
  constructor(address) {
    super();
    this.address = address;
    address.keep({
      read: (link) => this.set(this.#offered.find((name) => name === link.get("view")) ?? ""),
      write: (link) => this.present && link.set("view", this.present),
    });
    for (const name of this.#offered) {
      document.getElementById(name)?.addEventListener("click", () => this.#toggle(name));
    }
    document.getElementById("leave")?.addEventListener("click", () => this.set(""));
    document.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** @param {View} view */
  set(view) {
    if (view === this.present) return;
    this.present = document.body.dataset.view = view;
    for (const name of this.#offered) document.getElementById(name)?.setAttribute("aria-pressed", `${name === view}`);
    scrollTo(0, 0);
    this.dispatchEvent(new Event("change"));
    this.address.update();
  }

  /** @param {View} view */
  #toggle(view) {
    this.set(view === this.present ? "" : view);
  }

  /** @param {KeyboardEvent} event */
  #onKey({ key, target, altKey, ctrlKey, metaKey }) {
    const taken = target instanceof Element && target.matches("textarea, select, .map");
    if (taken || altKey || ctrlKey || metaKey || document.querySelector(":popover-open")) return;
    if (key === "Escape") this.set("");
    if (key.toLowerCase() === "p") this.#toggle("projector");
  }
}
