// The menu of sources.

import { byId, el, fill, onChoice } from "#dom";

/** @import {Source} from "#types" */

export class SourceMenu {
  #element = byId("source", HTMLSelectElement);

  /**
   * @param {Source[]} sources
   * @param {(source: Source) => void} onPick
   */
  constructor(sources, onPick) {
    this.sources = sources;
    this.#list();
    onChoice(this.#element, () => onPick(this.find(this.#element.value) ?? sources[0]));
  }

  /** @param {string | null} name */
  find(name) {
    return this.sources.find((source) => source.name === name);
  }

  /**
   * Adds a source, in the place of any that has its name.
   * @param {Source} source
   */
  add(source) {
    if (this.sources.includes(source)) return;
    const place = this.sources.findIndex(({ name }) => name === source.name);
    this.sources = place < 0 ? [...this.sources, source] : this.sources.with(place, source);
    if (place < 0) this.#list();
  }

  /** @param {Source} source */
  remove(source) {
    this.sources = this.sources.filter(({ name }) => name !== source.name);
    this.#list();
  }

  /**
   * Selects a source, and adds it if it is new.
   * @param {Source} source
   */
  select(source) {
    this.add(source);
    this.#element.value = source.name;
  }

  #list() {
    /** @param {Source} source */
    const heading = ({ own, lesson, about }) => {
      if (own) return "Yours, kept in this browser";
      return lesson ? about.lesson?.course || "Lessons" : "Recordings and scenarios";
    };
    const lessonsFirst = this.sources.toSorted((a, b) => Number(b.lesson) - Number(a.lesson));
    fill(this.#element, ...[...new Set(lessonsFirst.map(heading))].map((label) => el("optgroup", { label },
      ...this.sources
        .filter((source) => heading(source) === label)
        .map(({ name, title }) => el("option", { value: name }, title)),
    )));
  }
}
