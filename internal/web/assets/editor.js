// Editing the scenario on show, on the static site.

import { byId, el, fill, messageOf } from "#dom";
import { Refusal } from "#lab";

/** @import {Lab} from "#lab" */
/** @import {Source} from "#types" */

export class Editor {
  #element = byId("editor", HTMLDetailsElement);
  #text = byId("text", HTMLTextAreaElement);
  #gutter = byId("gutter", HTMLElement);
  /** The source that the text started from. @type {Source | undefined} */
  #source;

  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
    const button = byId("edit", HTMLButtonElement);
    button.addEventListener("click", () => {
      this.#element.hidden = !this.#element.hidden;
      button.ariaPressed = `${!this.#element.hidden}`;
      this.#element.open = true;
      this.#text.focus();
      dispatchEvent(new Event("resize")); // the map takes the room that is left
    });
    lab.addEventListener("source", () => this.#load(lab.source));
    byId("apply", HTMLButtonElement).addEventListener("click", () => this.#apply());
    this.#text.addEventListener("input", () => this.#number());
    this.#text.addEventListener("scroll", () => (this.#gutter.scrollTop = this.#text.scrollTop));
    this.#text.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && this.#apply());
  }

  /** @param {Source} source */
  #load(source) {
    if (source.text !== this.#source?.text) this.#text.value = source.text ?? "";
    this.#source = source;
    this.#report("");
  }

  async #apply() {
    const from = this.lab.source;
    const name = from.edited ? from.name : this.lab.menu.freeName(`${from.name} (edited)`);
    // The fit's report was of the text as it was.
    this.#source = { ...from, name, title: name, text: this.#text.value, own: true, edited: true, report: undefined };
    try {
      await this.lab.pick(this.#source);
    } catch (error) {
      this.#source = undefined;
      const line = error instanceof Refusal ? error.line : undefined;
      const message = messageOf(error).replace(`${name}:${line}:`, `Line ${line}:`);
      this.#report(`${message}. The figures below are still those of the last text that ran.`, line);
    }
  }

  /**
   * @param {string} problem
   * @param {number} [line] from 1
   */
  #report(problem, line) {
    fill(byId("mistake", HTMLElement), problem);
    this.#text.ariaInvalid = `${problem !== ""}`;
    this.#number(line);
    const marked = this.#gutter.querySelector("mark");
    if (!line || !marked) return;
    const lines = this.#text.value.split("\n");
    const end = lines.slice(0, line).join("\n").length;
    this.#text.focus();
    this.#text.setSelectionRange(end - lines[line - 1].length, end);
    this.#text.scrollTop = marked.offsetTop - this.#text.clientHeight / 2;
  }

  /** @param {number} [faulty] the line to mark */
  #number(faulty) {
    const lines = this.#text.value.split("\n").length;
    const numbers = Array.from({ length: lines }, (_, i) => `${i + 1}\n`);
    if (!faulty || faulty > lines) fill(this.#gutter, numbers.join(""));
    else fill(this.#gutter, numbers.slice(0, faulty - 1).join(""), el("mark", {}, numbers[faulty - 1]), numbers.slice(faulty).join(""));
    this.#gutter.scrollTop = this.#text.scrollTop;
  }
}
