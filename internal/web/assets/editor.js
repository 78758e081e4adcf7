// Editing the present scenario, on the static site. Every keystroke is kept in the browser.

import { byId, el, fill } from "#dom";
import { ownSource } from "#storage";

/** @import {Lab} from "#lab" */
/** @import {Shelf} from "#storage" */

// A text runs once the typing has rested for this long.
const restMillis = 600;

export class Editor {
  #element = byId("editor", HTMLElement);
  #text = byId("text", HTMLTextAreaElement);
  #gutter = byId("gutter", HTMLElement);
  /** Set while the user types, whose caret must then stay where it is. */
  #typing = false;

  /**
   * @param {Lab} lab
   * @param {Shelf} shelf
   */
  constructor(lab, shelf) {
    this.lab = lab;
    this.shelf = shelf;
    /** @type {Record<string, () => void>} */
    const buttons = {
      edit: () => this.#setOpen(this.#element.hidden),
      apply: () => this.#revise(false),
      save: () => lab.download(),
      discard: () => this.#discard(),
    };
    for (const [id, action] of Object.entries(buttons)) byId(id, HTMLButtonElement).addEventListener("click", action);
    lab.addEventListener("source", () => this.#load());
    lab.addEventListener("show", () => this.#load());
    lab.addEventListener("mistake", () => this.#showMistake());
    lab.address.keep({
      read: (link) => this.#unhide(link.has("edit")),
      write: (link) => this.#element.hidden || link.set("edit", "1"),
    });
    this.#text.addEventListener("input", () => this.#revise(true));
    this.#text.addEventListener("scroll", () => (this.#gutter.scrollTop = this.#text.scrollTop));
    this.#text.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) this.#revise(false);
    });
    this.#load();
  }

  /** @param {boolean} open */
  #setOpen(open) {
    this.#unhide(open);
    this.lab.address.update();
    this.#text.focus();
  }

  /** @param {boolean} open */
  #unhide(open) {
    if (open === !this.#element.hidden) return;
    this.#element.hidden = !open;
    byId("edit", HTMLButtonElement).ariaPressed = `${open}`;
    // The editor takes the settings' place beside the map, which then takes the room that is left.
    byId("settings", HTMLDetailsElement).open = !open && matchMedia("(min-width: 900px)").matches;
    dispatchEvent(new Event("resize"));
  }

  #load() {
    const { source } = this.lab;
    // A text area has only one kind of line ending, and setting its value loses the history of undo.
    const text = (source.text ?? "").replace(/\r\n?/g, "\n");
    if (text !== this.#text.value) {
      this.#text.value = text;
      this.#typing = false;
    }
    byId("discard", HTMLButtonElement).hidden = !source.own;
    this.#report("");
    this.#tellWhereItIsKept();
  }

  #tellWhereItIsKept() {
    const { source, menu } = this.lab;
    const copy = menu.sources.findLast(({ original }) => original === source.name);
    const note = byId("kept", HTMLElement);
    const unsaved = this.shelf.isUnsaved(source);
    note.className = unsaved ? "notice" : "note";
    if (unsaved) return fill(note, "This browser will not keep the text. Download it before you leave.");
    if (source.own) return fill(note, "It runs as you type, and is kept in this browser.");
    if (!copy) return fill(note, "Typing makes a copy of your own.");
    const button = el("button", { id: "resume" }, `Open ${copy.name}`);
    button.addEventListener("click", () => this.lab.pick(copy));
    return fill(note, "This is the original, and your changes are in a copy. ", button);
  }

  /** @param {boolean} typing */
  #revise(typing) {
    const from = this.lab.source;
    const text = this.#text.value;
    this.#typing = typing;
    if (!typing && !from.own) return this.lab.revise(from, 0);
    const inPlace = from.own && !this.shelf.hasMovedOn(from);
    const draft = { ...from, name: `${from.name} (edited)`, original: from.name };
    const copy = () => ownSource(draft, this.lab.menu, this.shelf);
    // The report of a fit is of the text as it was.
    const source = { ...(inPlace ? from : copy()), text, made: false, report: typing ? undefined : from.report };
    this.shelf.put(source);
    return this.lab.revise(source, typing ? restMillis : 0);
  }

  #discard() {
    const { source, menu } = this.lab;
    if (!confirm(`Remove ${source.name} from this browser?`)) return;
    this.shelf.remove(source);
    menu.remove(source);
    this.lab.pick(menu.find(source.original ?? null) ?? menu.sources[0]);
  }

  #showMistake() {
    const { mistake, runs } = this.lab;
    if (!mistake) return;
    if (this.#element.hidden) this.#setOpen(true);
    const old = runs.length > 0 ? " The figures are still those of the last text that ran." : "";
    this.#report(mistake.message + old, mistake.line);
    if (mistake.line && !this.#typing) this.#select(mistake.line);
  }

  /**
   * @param {string} problem
   * @param {number} [faulty] the line to mark, from 1
   */
  #report(problem, faulty = 0) {
    fill(byId("mistake", HTMLElement), problem);
    this.#text.ariaInvalid = `${problem !== ""}`;
    const numbers = this.#text.value.split("\n").map((_, i) => `${i + 1}\n`);
    const [before, after] = [numbers.slice(0, Math.max(0, faulty - 1)), numbers.slice(faulty)];
    const marked = faulty > 0 && faulty <= numbers.length && el("mark", {}, numbers[faulty - 1]);
    fill(this.#gutter, before.join(""), marked, after.join(""));
    this.#gutter.scrollTop = this.#text.scrollTop;
  }

  /**
   * Puts the caret at the end of a line. To select the line would let the next key replace it.
   * @param {number} line from 1
   */
  #select(line) {
    const end = this.#text.value.split("\n").slice(0, line).join("\n").length;
    this.#text.focus();
    this.#text.setSelectionRange(end, end);
    this.#text.scrollTop = (this.#gutter.querySelector("mark")?.offsetTop ?? 0) - this.#text.clientHeight / 2;
  }
}
