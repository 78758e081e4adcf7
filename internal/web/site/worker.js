// Runs the simulator off the page's thread. The first message is its compiled module. Each later
// one is a job with the files that it may read, and gets one answer.

/** What Go's own script and the simulator add to the worker, and what they look for in it. */
const host = /** @type {Host} */ (/** @type {unknown} */ (self));
/** @typedef {{Go: new () => Go, fs: object, process: object, simulate: (job: string) => void}} Host */
/** @typedef {{importObject: WebAssembly.Imports, run: (instance: WebAssembly.Instance) => Promise<void>}} Go */
/** @typedef {(error: Error | null, result?: unknown) => void} Done */

importScripts(`wasm_exec.js${location.search}`);

/** @type {File[]} */
let files = [];
/** @type {Map<number, {file: File, position: number}>} */
const opened = new Map();
let nextDescriptor = 3;

/**
 * A browser knows a file only by its name, so the folders in a path count for nothing.
 * @param {string} path
 */
function find(path) {
  return files.find(({ name }) => name === path.split(/[/\\]/).at(-1));
}

/** @param {string} code */
function failure(code) {
  return Object.assign(new Error(code), { code });
}

/** @type {(file: File | undefined, done: Done) => void} */
function describe(file, done) {
  if (!file) return done(failure("ENOENT"));
  const unknown = ["dev", "ino", "nlink", "uid", "gid", "rdev", "blksize", "blocks", "atimeMs", "mtimeMs", "ctimeMs"];
  const zeros = Object.fromEntries(unknown.map((field) => [field, 0]));
  done(null, { ...zeros, mode: 0o100444, size: file.size, isDirectory: () => false });
}

// As much of Node's file system as Go needs to read a file. It is read in pieces, so a long trace
// need not fit in memory.
Object.assign(host.fs, {
  /** @type {(path: string, done: Done) => void} */
  stat: (path, done) => describe(find(path), done),
  /** @type {(descriptor: number, done: Done) => void} */
  fstat: (descriptor, done) => describe(opened.get(descriptor)?.file, done),
  /** @type {(path: string, flags: number, mode: number, done: Done) => void} */
  open(path, _flags, _mode, done) {
    const file = find(path);
    if (!file) return done(failure("ENOENT"));
    opened.set(nextDescriptor, { file, position: 0 });
    done(null, nextDescriptor++);
  },
  /** @type {(fd: number, buffer: Uint8Array, offset: number, length: number, at: number | null, done: Done) => void} */
  read(descriptor, buffer, offset, length, at, done) {
    const entry = opened.get(descriptor);
    if (!entry) return done(failure("EBADF"));
    const from = at ?? entry.position;
    let piece;
    try {
      piece = new Uint8Array(new FileReaderSync().readAsArrayBuffer(entry.file.slice(from, from + length)));
    } catch {
      return done(failure("EIO")); // the file has changed or gone since it was opened in the page
    }
    buffer.set(piece, offset);
    if (at === null) entry.position += piece.length;
    done(null, piece.length);
  },
  /** @type {(descriptor: number, done: Done) => void} */
  close(descriptor, done) {
    opened.delete(descriptor);
    done(null);
  },
});
// With this as its folder, a downloaded scenario names its trace as a file beside it.
Object.assign(host.process, { cwd: () => "." });

/** @param {WebAssembly.Module} module */
async function start(module) {
  const go = new host.Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  go.run(instance).then(() => reportError(new Error("the simulator has exited")), reportError);
}

/** @type {Promise<void> | undefined} */
let started;

addEventListener("message", async ({ data }) => {
  try {
    if (!started) return await (started = start(data));
    await started;
    files = data.files;
    host.simulate(data.job);
  } catch (error) {
    reportError(error); // a rejected promise would not reach the page
  }
});
