// Asks the static site's worker for runs.

/** @import {Answer, Question, Run, Source} from "#types" */

// A busy worker hears nothing, so cancelling means replacing it. That takes about this long, and a
// run that ends sooner is left to end.
const graceMillis = 100;

export class Simulator {
  /** @type {Promise<WebAssembly.Module> | undefined} */
  #module;
  /** @type {Worker | undefined} */
  #worker;
  /** The worker takes one job at a time. @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {string} edition
   * @param {{source: Source, run: Run}} first the run that came with the page
   */
  constructor(edition, first) {
    this.edition = edition;
    this.first = first;
    // A failure here is met again, and reported, by the first job.
    this.#queue = this.#spawn().then((worker) => (this.#worker = worker), () => {});
  }

  /**
   * @param {Source} source
   * @param {Question} question
   * @param {AbortSignal} [signal]
   * @returns {Promise<Answer>}
   */
  async ask(source, question, signal) {
    const asWritten = !question.fileOnly && Object.keys(question.settings).length === 0;
    if (source === this.first.source && asWritten) return { run: this.first.run };
    const { name, text } = source;
    source.files ??= source.trace ? [await fetchFile(source.trace)] : [];
    const job = { document: { name, text }, request: { source: name, ...question } };
    return question.fileOnly ? this.#aside(job, source.files) : this.#enqueue(job, source.files, signal);
  }

  /**
   * Makes a scenario of a user's files.
   * @param {File[]} files
   * @param {AbortSignal} signal
   */
  open(files, signal) {
    return this.#enqueue({ open: files.map(({ name }) => name) }, files, signal);
  }

  /**
   * Gives a job a worker of its own, so that it does not wait for a run.
   * @param {object} job
   * @param {File[]} files
   */
  async #aside(job, files) {
    const worker = await this.#spawn();
    return this.#perform(worker, job, files).finally(() => worker.terminate());
  }

  /**
   * @param {object} job
   * @param {File[]} files
   * @param {AbortSignal} [signal]
   */
  #enqueue(job, files, signal) {
    const answer = this.#queue.then(async () => {
      const worker = this.#worker ?? (this.#worker = await this.#spawn());
      signal?.throwIfAborted();
      return this.#perform(worker, job, files, signal);
    });
    this.#queue = answer.catch(() => {});
    return answer;
  }

  /**
   * @param {Worker} worker
   * @param {object} job
   * @param {File[]} files
   * @param {AbortSignal} [signal]
   * @returns {Promise<Answer>}
   */
  async #perform(worker, job, files, signal) {
    worker.postMessage({ job: JSON.stringify(job), files });
    const done = new AbortController();
    let timer = 0;
    try {
      return await new Promise((resolve, reject) => {
        const options = { signal: done.signal };
        worker.addEventListener("message", ({ data }) => resolve(JSON.parse(data)), options);
        worker.addEventListener("error", () => reject(new Error("The simulator has stopped, perhaps for want of memory. Try a smaller heap, or the regionsim command.")), options);
        signal?.addEventListener("abort", () => (timer = setTimeout(() => reject(signal.reason), graceMillis)), options);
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
    const module = await (this.#module ??= compile(`simulator.wasm.gz?${this.edition}`)).catch((error) => {
      this.#module = undefined;
      const cause = location.protocol === "file:" ? "A browser runs it only from a web server, and this page was opened as a file." : error.message;
      throw new Error(`The simulator could not be loaded. ${cause}`);
    });
    const worker = new Worker(`worker.js?${this.edition}`);
    worker.addEventListener("error", () => this.#discard(worker));
    worker.postMessage(module);
    return worker;
  }

  /** @param {Worker} worker */
  #discard(worker) {
    worker.terminate();
    if (this.#worker === worker) this.#worker = undefined;
  }
}

/** @param {string} address */
async function fetchBlob(address) {
  const response = await fetch(address).catch(() => undefined);
  if (!response?.ok) throw new Error(`The site did not send ${address}.`);
  return response.blob();
}

/** @param {string} path */
async function fetchFile(path) {
  const parts = path.split("/");
  return new File([await fetchBlob(parts.map(encodeURIComponent).join("/"))], parts[parts.length - 1]);
}

/** @param {string} address */
async function compile(address) {
  const blob = await fetchBlob(address);
  // Some servers declare the file as gzip, and the browser has then unpacked it already.
  const packed = (await blob.slice(1, 4).text()) !== "asm";
  const stream = packed ? blob.stream().pipeThrough(new DecompressionStream("gzip")) : blob.stream();
  return WebAssembly.compileStreaming(new Response(stream, { headers: { "Content-Type": "application/wasm" } }));
}
