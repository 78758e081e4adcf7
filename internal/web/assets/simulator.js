// Gets runs on the static site: from files that were made in advance, or else from a worker.

import { byId, showProgress } from "#dom";
import { same } from "#setup";

/** @import {Answer, Question, Settings, Source} from "#types" */
/** @typedef {{signal?: AbortSignal, onProgress?: (share: number) => void}} Watch */

// A busy worker hears nothing, so cancelling means replacing it. That takes about this long, and a
// run that ends sooner is left to end.
const graceMillis = 100;

const stopped = "The simulator has stopped, perhaps for want of memory. Try a smaller heap, or the regionsim command.";

export class Simulator {
  /** @type {Promise<WebAssembly.Module> | undefined} */
  #module;
  /** @type {Worker | undefined} */
  #worker;
  /** The worker takes one job at a time. @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** The latest file of each name that the page has been given. @type {Map<string, File>} */
  #files = new Map();

  /**
   * @param {string} edition
   * @param {number} size that of the simulator's file
   */
  constructor(edition, size) {
    this.edition = edition;
    this.size = size;
  }

  /**
   * @param {Source} source
   * @param {Settings} settings
   */
  isPrepared(source, settings) {
    return preparedPath(source, settings) !== undefined;
  }

  /**
   * @param {Source} source
   * @param {Question} question
   * @param {AbortSignal} [signal]
   * @returns {Promise<Answer>}
   */
  async ask(source, question, signal) {
    const path = question.want ? undefined : preparedPath(source, question.settings);
    // On a slow line the first picture must not share it with the simulator.
    if (path) return this.#fetchAnswer(path).finally(() => this.#preload());
    const { name, text } = source;
    source.files ??= this.hold(source.trace ? [await fetchFile(source.trace)] : []);
    const { files } = source;
    const job = { document: { name, text }, request: { source: name, ...question } };
    if (question.want === "file") return this.#aside(job, files, {});
    return this.#enqueue((worker) => this.#perform(worker, job, files, { signal }));
  }

  /**
   * Makes a scenario of a user's files.
   * @param {File[]} files
   * @param {Watch} watch
   */
  open(files, watch) {
    return this.#aside({ open: files.map(({ name }) => name) }, files, watch);
  }

  /**
   * Keeps files for any later scenario that names one, and returns all that are kept.
   * @param {File[]} files
   */
  hold(files) {
    for (const file of files) this.#files.set(file.name, file);
    return [...this.#files.values()];
  }

  /** Starts to load the simulator. If that fails, the first job that needs it tries again and reports. */
  #preload() {
    this.#enqueue(async () => ({})).catch(() => {});
  }

  /** @param {string} path */
  async #fetchAnswer(path) {
    const response = await fetchOwn(`${path}?${this.edition}`);
    return new Response(await unpacked(await response.blob())).json();
  }

  /**
   * Gives a job a worker of its own, so that it neither waits for a run nor is cancelled by one.
   * @param {object} job
   * @param {File[]} files
   * @param {Watch} watch
   */
  async #aside(job, files, watch) {
    const worker = await this.#spawn();
    return this.#perform(worker, job, files, watch).finally(() => worker.terminate());
  }

  /** @param {(worker: Worker) => Promise<Answer>} use */
  #enqueue(use) {
    const answer = this.#queue.then(async () => use((this.#worker ??= await this.#spawn())));
    this.#queue = answer.catch(() => {});
    return answer;
  }

  /**
   * @param {Worker} worker
   * @param {object} job
   * @param {File[]} files
   * @param {Watch} watch
   * @returns {Promise<Answer>}
   */
  async #perform(worker, job, files, { signal, onProgress }) {
    signal?.throwIfAborted();
    worker.postMessage({ job: JSON.stringify(job), files });
    const done = new AbortController();
    let timer = 0;
    try {
      return await new Promise((resolve, reject) => {
        const options = { signal: done.signal };
        /** @param {MessageEvent<string | number>} event */
        const hear = ({ data }) => (typeof data === "number" ? onProgress?.(data) : resolve(JSON.parse(data)));
        const giveUp = () => (timer = setTimeout(() => reject(signal?.reason), graceMillis));
        worker.addEventListener("message", hear, options);
        worker.addEventListener("error", () => reject(new Error(stopped)), options);
        signal?.addEventListener("abort", giveUp, options);
      });
    } catch (error) {
      this.#discard(worker);
      throw error;
    } finally {
      done.abort();
      clearTimeout(timer);
    }
  }

  async #spawn() {
    const module = await (this.#module ??= this.#compile()).catch((error) => {
      this.#module = undefined;
      throw new Error(`The simulator could not be loaded. ${error.message}`);
    });
    const worker = new Worker(`worker.js?${this.edition}`);
    worker.addEventListener("error", () => this.#discard(worker));
    worker.postMessage(module);
    return worker;
  }

  async #compile() {
    const status = byId("loading", HTMLElement);
    const label = "Loading the simulator…";
    showProgress(status, label, 0);
    try {
      const response = await fetchOwn(`simulator.wasm.gz?${this.edition}`);
      // Where a server declares the file as gzip, the browser unpacks it, to a size that is not known.
      const size = response.headers.has("Content-Encoding") ? undefined : this.size;
      const blob = await receive(response, (bytes) => showProgress(status, label, size && bytes / size));
      const headers = { "Content-Type": "application/wasm" };
      return await WebAssembly.compileStreaming(new Response(await unpacked(blob), { headers }));
    } finally {
      status.hidden = true;
    }
  }

  /** @param {Worker} worker */
  #discard(worker) {
    worker.terminate();
    if (this.#worker === worker) this.#worker = undefined;
  }
}

/**
 * Returns where the site has the run of a lesson as written, or with its one change.
 * @param {Source} source
 * @param {Settings} settings
 */
function preparedPath({ runs, about: { lesson } }, settings) {
  if (same(settings, {})) return runs?.[0];
  return lesson && same(settings, { [lesson.key]: lesson.value }) ? runs?.[1] : undefined;
}

/** @param {string} address */
async function fetchOwn(address) {
  if (location.protocol === "file:") throw new Error("The site needs a web server, but was opened as a file.");
  const response = await fetch(address).catch(() => undefined);
  if (!response?.ok) throw new Error(`The site did not send ${address}.`);
  return response;
}

/** @param {string} path */
async function fetchFile(path) {
  const parts = path.split("/");
  const response = await fetchOwn(parts.map(encodeURIComponent).join("/"));
  return new File([await response.blob()], parts[parts.length - 1]);
}

/**
 * @param {Response} response
 * @param {(bytes: number) => void} onProgress is told how many have come
 */
function receive(response, onProgress) {
  let bytes = 0;
  const counter = new TransformStream({
    transform(chunk, next) {
      onProgress((bytes += chunk.length));
      next.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter)).blob();
}

/**
 * Unpacks a gzipped file, unless the browser has done so already.
 * @param {Blob} blob
 */
async function unpacked(blob) {
  const packed = (await blob.slice(0, 1).text()) === "\x1f";
  return packed ? blob.stream().pipeThrough(new DecompressionStream("gzip")) : blob.stream();
}
