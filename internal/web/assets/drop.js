// Opening a user's own files. They are read by a worker, and go nowhere else.

import { byId, messageOf, showProgress } from "#dom";
import { ownSource } from "#storage";

/** @import {Lab} from "#lab" */
/** @import {Simulator} from "#simulator" */
/** @import {Shelf} from "#storage" */

/**
 * Calls back with the files that are dropped on the page, which the browser would leave the page for.
 * @param {(files: File[]) => void} take
 */
export function onDrop(take) {
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  });
}

/** Opens files in the order in which they were given, while the rest of the page stays in use. */
export class Opener {
  #status = byId("opening", HTMLElement);
  #queue = Promise.resolve();
  #present = new AbortController();

  /**
   * @param {Lab} lab
   * @param {Simulator} simulator
   * @param {Shelf} shelf
   */
  constructor(lab, simulator, shelf) {
    this.lab = lab;
    this.simulator = simulator;
    this.shelf = shelf;
    const chooser = byId("files", HTMLInputElement);
    byId("open", HTMLButtonElement).addEventListener("click", () => chooser.click());
    byId("cancel", HTMLButtonElement).addEventListener("click", () => this.#present.abort());
    chooser.addEventListener("change", () => {
      if (chooser.files?.length) this.#take([...chooser.files]);
      chooser.value = ""; // so that the same file can be chosen again
    });
    onDrop((files) => this.#take(files));
  }

  /** @param {File[]} files */
  #take(files) {
    this.#queue = this.#queue.then(async () => {
      const { name } = files[0];
      const { signal } = (this.#present = new AbortController());
      try {
        await this.#open(files, signal);
      } catch (error) {
        const cancelled = `Opening ${name} was cancelled.`;
        this.lab.complain(signal.aborted ? cancelled : `${name} did not open. ${messageOf(error)}`);
      } finally {
        this.#status.hidden = true;
      }
    });
  }

  /**
   * @param {File[]} files
   * @param {AbortSignal} signal
   */
  async #open(files, signal) {
    const { lab, simulator, shelf } = this;
    const { name } = files[0];
    lab.complain("");
    if (files.length === 1 && name === lab.mistake?.missing) {
      simulator.hold(files);
      return lab.pick({ ...lab.source, files });
    }
    showProgress(this.#status, `Opening ${name}…`);
    /** @param {number} share */
    const onProgress = (share) => showProgress(this.#status, `Fitting a model to ${name}…`, share);
    const { document, problem } = await simulator.open(files, { signal, onProgress });
    if (!document) throw new Error(problem);
    this.#status.hidden = true;

    const known = lab.menu.find(document.name);
    const again = known?.own && known.text === document.text;
    const source = { ...(again ? known : ownSource(document, lab.menu, shelf)), files: simulator.hold(files) };
    // The text for a bare trace is worth keeping only if the trace runs. A fitted one took long to make.
    const worthKeeping = !source.made || source.report !== undefined;
    if (worthKeeping) lab.menu.add(source);
    await lab.pick(source);
    if (worthKeeping || lab.source === source) shelf.put(source);
    return undefined;
  }
}
