// The data that the Go side writes. Sizes are in bytes and times in milliseconds.

/**
 * A report holds one run. A page with controls holds the sources that it may ask to run.
 * @typedef {object} Page
 * @property {Run} [run]
 * @property {Source[]} [sources]
 * @property {string} [edition] tells this server or site from an earlier one at its address
 * @property {number} [simulatorBytes] the size of the simulator's file, on the static site
 * @property {Record<string, string>} glossary what each row of the TGC table means
 */

/**
 * Only the static site has the optional properties.
 * @typedef {object} Source
 * @property {string} name
 * @property {string} title
 * @property {boolean} lesson
 * @property {About} about
 * @property {string} [text] its scenario file
 * @property {string} [trace] the path, within the site, of the trace that it names
 * @property {string[]} [runs] the paths of its runs as written and with its lesson's change
 * @property {File[]} [files] the files that it may read
 * @property {boolean} [own] whether the user opened or edited it
 * @property {string} [original] the name of the source that it is an edited copy of
 * @property {boolean} [made] whether its text was made for a trace or a log, and not written by the user
 * @property {string[]} [notices]
 * @property {string} [report] how well it matches the log that it was fitted to
 */

/** @typedef {{settings: Settings, want?: "file" | "price"}} Question without a want, it asks for a run */

/**
 * @typedef {object} Answer
 * @property {Run} [run]
 * @property {string} [file]
 * @property {Price} [price]
 * @property {Pick<Source, "name" | "text" | "made" | "notices" | "report">} [document]
 * @property {string} [problem]
 * @property {number} [line] where the problem is in the source's text
 * @property {string} [missing] the name of a file that the source needs
 */

/** @typedef {Pick<Run, "outOfMemory" | "partial" | "clairvoyant"> & {costs: Total[], doubts: string[]}} Price */

/**
 * @typedef {object} Backend
 * @property {(source: Source, question: Question, signal?: AbortSignal) => Promise<Answer>} ask
 * @property {(source: Source, settings: Settings) => boolean} isPrepared whether that run was made in advance
 */

/**
 * What is known of a scenario before it has run.
 * @typedef {object} About
 * @property {string} name
 * @property {string} description
 * @property {Lesson} [lesson]
 * @property {string[] | null} fittedTo the GC logs that it is a model of
 */

/** @typedef {About & Outcome} Run */

/**
 * @typedef {object} Outcome
 * @property {string} collector
 * @property {string} title the collector's name for people
 * @property {"one" | "two"} [spaces] how a collector without generations divides the heap
 * @property {boolean} concurrent whether the collector does most of its work beside the program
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
 * @property {boolean} clairvoyant whether a policy uses what no real collector could know
 * @property {number} longest the longest pause
 * @property {{pause: number, phase: Phase, found: boolean}} [opening] the lesson's moment, or the pause most like it
 * @property {string[]} tableNames the tables that any of its pauses has
 * @property {string[]} notices
 * @property {Total[]} totals
 * @property {Point[]} points
 * @property {Frame[]} frames
 * @property {number} ms the simulated time
 * @property {Span[] | null} spans null if there were too many
 * @property {Control[]} [controls]
 * @property {string} [end] the heap at the end of a run with no pause, packed as a frame's detail is
 * @property {string} [fit] how well a fitted scenario matches its log
 */

/**
 * @typedef {Record<"course" | "question" | "story" | "lookFor" | "answer" | "then" | "key" | "value" | "panel", string>
 *   & Record<"guesses" | "controls" | "compares", string[]> & {correct: number, reveals: Phase | ""}} Lesson
 */
/** @typedef {{name: string, label: string, help: string, text: string, value: number}} Total */
/** @typedef {{value: string, label: string, bytes?: number}} Option */

/**
 * @typedef {object} Control
 * @property {string} key
 * @property {string} label
 * @property {string} help
 * @property {boolean} menu
 * @property {Option[]} options
 * @property {string} value
 * @property {string} own the value that the source gives it
 * @property {boolean} [extra] whether a brief lesson leaves it out
 */

/**
 * One pause, as the charts need it.
 * @typedef {object} Point
 * @property {number} id
 * @property {number} clock
 * @property {number} start
 * @property {number} ms
 * @property {number} before
 * @property {number} after
 * @property {number} live
 * @property {number} survived
 * @property {number} promoted
 * @property {number} compacted
 * @property {number} wasted
 * @property {number} local the percentage of NUMA requests met so far
 * @property {number} sizeBefore the committed heap
 * @property {number} sizeAfter
 * @property {boolean} [trouble]
 * @property {number} [stall] the longest that has ended since the previous pause
 * @property {{clock: number, used: number}} [dip] the lowest occupancy at the end of a phase since then
 */

/** @typedef {{kind: string, start: number, ms: number}} Span a phase of the collector, or of the kind "stall" */

/**
 * One pause that the map can show.
 * @typedef {object} Frame
 * @property {number} id
 * @property {string} kind
 * @property {number} clock
 * @property {number} ms
 * @property {string} [trouble]
 * @property {boolean} [marks] whether it is a step of a marking cycle, and collects nothing
 * @property {number[]} [ages] a percentage for each age, or -1 where the age is empty
 * @property {string} [detail] a deflated {@link Packed}, in base64
 * @property {Packed} [plain] takes its place in a run that was made in advance
 * @property {import("#objects-types").CloseUp} [objects]
 */

/**
 * @typedef {object} Packed
 * @property {string[]} sentences
 * @property {Columns} before
 * @property {number[]} changed the regions that `after` describes
 * @property {Columns} after
 * @property {{reason: string, why: string, regions: number[]}[]} chosen
 * @property {Moves} moves
 * @property {Interval & {earlier: Columns, moves: Moves}} since
 * @property {TableRow[]} [table]
 * @property {Tenuring} [tenuring]
 * @property {Buffers[]} [plabs]
 * @property {Matrix[]} [numa]
 */

/**
 * What happened on the way to a pause, while the program ran.
 * @typedef {object} Interval
 * @property {number} start
 * @property {number} ms
 * @property {number} allocated
 * @property {number[]} changed the regions that differ from how the previous pause left them
 * @property {number} worked the share of it after which the collector's last phase had ended
 */

/**
 * @typedef {Record<"kind" | "tracking" | "age" | "node" | "serial" | "used" | "dead" | "waste", number[]> & {
 *   uncommitted?: number[], continues?: Record<number, number>
 * }} Columns
 */

/** @typedef {{from: number[], to: number[], bytes: number[]}} Moves */
/** @typedef {{label: string, cells: string[]}} TableRow */
/** @typedef {{bytes: number[], threshold: number, desired: number, overflow: number}} Tenuring */
/** @typedef {"size" | "refills" | "used" | "direct" | "padding" | "wasted" | "unused" | "regionEnd"} Counter */
/** @typedef {{name: string} & Record<Counter, number>} Buffers */
/** @typedef {{name: string, percent: number, rows: number[][]}} Matrix */

/**
 * @typedef {object} Region
 * @property {string} kind
 * @property {string} tracking
 * @property {number} age
 * @property {number} node
 * @property {number} serial rises in the order in which regions are put to use
 * @property {number} page the serial of the first region of its page, which is mostly its own
 * @property {number} live
 * @property {number} dead
 * @property {number} [fresh] allocated since the previous pause, and not yet told apart as live or dead
 * @property {number} waste
 * @property {boolean} committed
 */

/** @typedef {{from: number, to: number, bytes: number}} Move */

/**
 * A frame's detail, unpacked. `earlier` is the heap as the previous pause left it.
 * @typedef {Omit<Packed, "before" | "after" | "changed" | "chosen" | "moves" | "since"> & {
 *   earlier: Region[], before: Region[], after: Region[], moves: Move[], since: Interval & {moves: Move[]},
 *   chosen: Map<number, {reason: string, why: string}>
 * }} Detail
 */

/** @typedef {"running" | "before" | "chosen" | "after"} Phase */
/** @typedef {"kind" | "age" | "node"} Colouring */
/** @typedef {Record<string, string>} Settings */

export {};
