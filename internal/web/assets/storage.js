// What the browser keeps for this page between visits.

/** @import {Source} from "#types" */

/**
 * A browser may refuse storage, or have no room left. The page then works, and forgets.
 * @template Result
 * @param {(storage: Storage) => Result} use
 */
export function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** The texts of the user's own sources. Each has its own key, so that two tabs do not undo each other's work. */
export class Shelf {
  // Several sites may share one host, and so its storage.
  #prefix = `regionsim:${new URL(".", location.href).pathname}:`;
  /** The sources whose latest text the browser would not keep. @type {Set<string>} */
  #unsaved = new Set();

  constructor() {
    addEventListener("beforeunload", (event) => this.#unsaved.size > 0 && event.preventDefault());
  }

  list() {
    const keys = withStorage((storage) => Object.keys(storage).filter((key) => key.startsWith(this.#prefix))) ?? [];
    return keys.sort().flatMap((key) => this.get(key.slice(this.#prefix.length)) ?? []);
  }

  /**
   * @param {string} name
   * @returns {Source | undefined}
   */
  get(name) {
    return withStorage((storage) => JSON.parse(storage.getItem(this.#prefix + name) ?? "null")) ?? undefined;
  }

  /**
   * Keeps a source, but not the files that it reads.
   * @param {Source} source
   */
  put(source) {
    this.#unsaved.add(source.name);
    withStorage((storage) => {
      storage.setItem(this.#prefix + source.name, JSON.stringify({ ...source, files: undefined }));
      this.#unsaved.delete(source.name);
    });
  }

  /** @param {Source} source */
  isUnsaved({ name }) {
    return this.#unsaved.has(name);
  }

  /**
   * Reports whether another tab has changed a source since this one saw it.
   * @param {Source} source
   */
  hasMovedOn(source) {
    return !this.isUnsaved(source) && (this.get(source.name) ?? source).text !== source.text;
  }

  /** @param {Source} source */
  remove({ name }) {
    this.#unsaved.delete(name);
    withStorage((storage) => storage.removeItem(this.#prefix + name));
  }
}

/**
 * Returns a source of the user's own, under a name that neither the menu nor another tab has taken.
 * @param {Partial<Source> & {name: string}} draft
 * @param {{find: (name: string) => Source | undefined}} menu
 * @param {Shelf} shelf
 * @returns {Source}
 */
export function ownSource(draft, menu, shelf) {
  let name = draft.name;
  for (let n = 2; menu.find(name) || shelf.get(name); n++) name = `${draft.name} (${n})`;
  const about = { name, description: "", fittedTo: null };
  return { ...draft, name, title: name, about, lesson: false, own: true, runs: undefined };
}
