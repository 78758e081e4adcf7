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
   * Numbers a name that is taken.
   * @param {string} name
   */
  freeName(name) {
    let free = name;
    for (let n = 2; this.find(free); n++) free = `${name} (${n})`;
    return free;
  }

  /**
   * Selects a source. One that is new is added, in the place of any that has its name.
   * @param {Source} source
   */
  select(source) {
    if (!this.sources.includes(source)) {
      this.sources = [...this.sources.filter(({ name }) => name !== source.name), source];
      this.#list();
    }
    this.#element.value = source.name;
  }

  #list() {
    /** @param {Source} source */
    const heading = ({ own, lesson }) => (own ? "Yours, until this page is closed" : lesson ? "Lessons" : "Recordings and scenarios");
    const lessonsFirst = this.sources.toSorted((a, b) => Number(b.lesson) - Number(a.lesson));
    fill(this.#element, ...[...new Set(lessonsFirst.map(heading))].map((label) => el("optgroup", { label },
      ...this.sources.filter((source) => heading(source) === label).map(({ name, title }) => el("option", { value: name }, title)),
    )));
  }
}
