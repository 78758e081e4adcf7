// The part of the page's address after the #, and the browser's history. Nothing else writes them.

// Browsers limit how often a page may rewrite its address.
const restMillis = 150;

export class Address {
  /** @type {((parameters: URLSearchParams) => void)[]} */
  #writers = [];
  /** @type {((parameters: URLSearchParams) => void)[]} */
  #readers = [];
  /** While the page has not caught up with its address, it must not write what it still shows there. */
  #held = true;
  /** What is to be written when the rest is over. @type {string | undefined} */
  #waiting;
  #rest = 0;

  /**
   * Adds a part of the page that keeps its state in the address.
   * @param {{read?: (parameters: URLSearchParams) => void, write?: (parameters: URLSearchParams) => void}} part
   */
  keep({ read, write }) {
    if (read) this.#readers.push(read);
    if (write) this.#writers.push(write);
  }

  /** Has the parts read the address, now and whenever the user changes it. One of them must then call arrive. */
  follow() {
    const read = () => {
      this.#held = true;
      this.#waiting = undefined;
      const parameters = new URLSearchParams(location.hash.slice(1));
      for (const reader of this.#readers) reader(parameters);
    };
    // Unlike hashchange, this comes before any timer can write to the new entry.
    addEventListener("popstate", read);
    addEventListener("pagehide", () => this.#flush());
    read();
  }

  /** Writes the present state in the present entry of the history. */
  update() {
    if (this.#held) return;
    this.#waiting = this.#compose();
    if (!this.#rest) this.#flush();
  }

  /**
   * Makes a change that the present entry of the history is to hold.
   * @param {() => void} change
   */
  arrive(change) {
    this.#silently(change);
    this.update();
    this.#flush();
  }

  /**
   * Makes a change as a new entry of the history, so that Back undoes it.
   * @param {() => void} change
   */
  step(change) {
    this.#flush();
    this.#silently(change);
    history.pushState(null, "", this.#compose());
  }

  /** @param {() => void} change */
  #silently(change) {
    this.#held = true;
    try {
      change();
    } finally {
      this.#held = false;
    }
  }

  #compose() {
    const parameters = new URLSearchParams();
    for (const writer of this.#writers) writer(parameters);
    return `#${parameters}`;
  }

  #flush() {
    const address = this.#waiting;
    clearTimeout(this.#rest);
    this.#waiting = undefined;
    this.#rest = 0;
    if (address === undefined || address === location.hash) return;
    history.replaceState(null, "", address);
    this.#rest = setTimeout(() => this.#flush(), restMillis);
  }
}
