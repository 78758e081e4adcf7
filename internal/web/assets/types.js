// The data that the Go side writes. Sizes are in bytes and times in milliseconds.

/**
 * A report holds one run. A page with controls holds the sources that it may ask to run.
 * @typedef {object} Page
 * @property {Run} [run]
 * @property {Source[]} [sources]
 * @property {string} [edition] tells this server or site from an earlier one at its address
 * @property {Run} [first] the run of the first source, on the static site
 * @property {Record<string, string>} glossary what each row of the TGC table means
 */

/**
 * Only the static site has the optional properties.
 * @typedef {object} Source
 * @property {string} name
 * @property {string} title
 * @property {boolean} lesson
 * @property {string} [text] its scenario file
 * @property {string} [trace] the path, within the site, of the trace that it names
 * @property {File[]} [files] the files that it may read
 * @property {boolean} [own] whether the user opened or edited it
 * @property {boolean} [edited]
 * @property {string[]} [notices]
 * @property {string} [report] how well it matches the log that it was fitted to
 */

/** @typedef {{settings: Settings, fileOnly?: boolean}} Question */
/** @typedef {{run?: Run, file?: string, document?: Pick<Source, "name" | "text" | "notices" | "report">, problem?: string, line?: number}} Answer */
/** @typedef {{ask: (source: Source, question: Question, signal?: AbortSignal) => Promise<Answer>}} Backend */

/**
 * @typedef {object} Run
 * @property {string} name
 * @property {string} description
 * @property {Lesson} [lesson]
 * @property {string} collector
 * @property {string} title the collector's name for people
 * @property {boolean} promotes whether the collector has an old generation
 * @property {boolean} tables whether its pauses have a TGC table
 * @property {boolean} resizes whether the heap may grow and shrink
 * @property {number} regions
 * @property {number} regionSize
 * @property {number} nodes
 * @property {number} maxAge 0 unless regions have ages
 * @property {number} allocated
 * @property {number} pauses
 * @property {boolean} outOfMemory
 * @property {boolean} partial whether it was stopped before its end
 * @property {number} longest the longest pause
 * @property {string[]} notices
 * @property {Total[]} totals
 * @property {Point[]} points
 * @property {Frame[]} frames
 * @property {Control[]} [controls]
 * @property {string} [file] the scenario file that gives this run
 */

/** @typedef {{question: string, story: string, lookFor: string, key: string, value: string, opensAt: number, readsTable: boolean}} Lesson */
/** @typedef {{name: string, label: string, help: string, text: string, value: number}} Total */
/** @typedef {{value: string, label: string}} Option */
/** @typedef {{key: string, label: string, help: string, menu: boolean, options: Option[], value: string, own: string}} Control */

/**
 * One pause, as the charts need it.
 * @typedef {object} Point
 * @property {number} id
 * @property {number} clock
 * @property {number} ms
 * @property {number} before
 * @property {number} after
 * @property {number} live
 * @property {number} survived
 * @property {number} promoted
 * @property {number} wasted
 * @property {number} local the percentage of NUMA requests met so far
 * @property {number} sizeBefore the committed heap
 * @property {number} sizeAfter
 * @property {boolean} [trouble]
 */

/**
 * One pause that the map can show.
 * @typedef {object} Frame
 * @property {number} id
 * @property {string} kind
 * @property {number} clock
 * @property {number} ms
 * @property {string} [trouble]
 * @property {number[]} [ages] a percentage for each age, or -1 where the age is empty
 * @property {string} detail a deflated {@link Packed}, in base64
 */

/**
 * @typedef {object} Packed
 * @property {string[]} sentences
 * @property {Columns} before
 * @property {number[]} changed the regions that `after` describes
 * @property {Columns} after
 * @property {{reason: string, why: string, regions: number[]}[]} chosen
 * @property {{from: number[], to: number[], bytes: number[]}} moves
 * @property {TableRow[]} [table]
 * @property {Tenuring} [tenuring]
 * @property {Buffers[]} [plabs]
 * @property {Matrix[]} [numa]
 */

/** @typedef {Record<"kind" | "tracking" | "age" | "node" | "used" | "dead" | "waste", number[]> & {uncommitted?: number[]}} Columns */
/** @typedef {{label: string, cells: string[]}} TableRow */
/** @typedef {{bytes: number[], threshold: number, desired: number, overflow: number}} Tenuring */
/** @typedef {{name: string, size: number, refills: number, used: number, direct: number, padding: number, wasted: number, unused: number, regionEnd: number}} Buffers */
/** @typedef {{name: string, percent: number, rows: number[][]}} Matrix */

/** @typedef {{kind: string, tracking: string, age: number, node: number, live: number, dead: number, waste: number, committed: boolean}} Region */
/** @typedef {{from: number, to: number, bytes: number}} Move */

/**
 * A frame's detail, unpacked.
 * @typedef {Omit<Packed, "before" | "after" | "changed" | "chosen" | "moves"> & {
 *   before: Region[], after: Region[], moves: Move[], chosen: Map<number, {reason: string, why: string}>
 * }} Detail
 */

/** @typedef {"before" | "chosen" | "after"} Phase */
/** @typedef {"kind" | "age" | "node"} Colouring */
/** @typedef {Record<string, string>} Settings */

export {};
