// A page with controls: picking a source, changing its settings, and comparing two configurations.

import { byId, el, fill, keepingFocus, messageOf } from "#dom";
import { showIntro } from "#intro";
import { SourceMenu } from "#menu";
import { Restarted } from "#server";
import { SettingsForm } from "#settings";

/** @import {Stage} from "#stage" */
/** @import {Backend, Run, Settings, Source} from "#types" */

/**
 * What to run: a source, each side's changes to it, and the side that the form edits.
 * @typedef {{source: Source, sides: Settings[], editing: number}} Setup
 */

const sideNames = ["a", "b"];

/** A source or its settings cannot run. */
export class Refusal extends Error {
  /** @param {import("#types").Answer} answer */
  constructor({ problem, line }) {
    super(problem);
    this.line = line;
  }
}

/** Sends the event "source" when another source has come on show. */
export class Lab extends EventTarget {
  #form = new SettingsForm((key, value) => this.#change({ ...this.#wanted.sides[this.#wanted.editing], [key]: value }));
  /** What the menu and the controls say. @type {Setup} */
  #wanted;
  /** What the figures are of. @type {Setup & {runs: Run[]} | undefined} */
  #shown;
  #pending = new AbortController();

  /**
   * @param {Stage} stage
   * @param {Source[]} sources
   * @param {Backend} backend
   */
  constructor(stage, sources, backend) {
    super();
    this.stage = stage;
    this.backend = backend;
    this.menu = new SourceMenu(sources, (source) => this.pick(source).catch((error) => this.complain(`${source.title} did not open. ${explain(error)}`)));
    this.#wanted = { source: sources[0], sides: [{}], editing: 0 };
    /** @type {Record<string, (setup: Setup) => void>} */
    const buttons = {
      compare: ({ sides }) => this.#adjust(sides.length > 1 ? [sides[0]] : [sides[0], sides[0]]),
      reset: () => this.#change({}),
      download: (setup) => this.#download(setup).catch((error) => this.complain(`Nothing was downloaded. ${messageOf(error)}`)),
      retry: ({ sides, editing }) => this.#adjust(sides, editing),
      "edit-a": ({ sides }) => this.#adjust(sides, 0),
      "edit-b": ({ sides }) => this.#adjust(sides, 1),
    };
    for (const [id, action] of Object.entries(buttons)) byId(id, HTMLButtonElement).addEventListener("click", () => action(this.#wanted));
  }

  /** The source on show. */
  get source() {
    return (this.#shown ?? this.#wanted).source;
  }

  /**
   * Opens the source, settings and position that an address names.
   * @param {URLSearchParams} address
   */
  async open(address) {
    const name = address.get("source");
    const source = this.menu.find(name) ?? this.menu.sources[0];
    const missing = name !== null && name !== source.name;
    const position = missing ? new URLSearchParams() : address;
    const sides = sidesIn(position);
    let notice = missing ? `This page does not have ${name}, so it shows ${source.title}.` : "";
    try {
      const shown = await this.#run({ source, sides, editing: sides.length - 1 }, position).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        // A link with bad settings still opens its source.
        notice = `The link's settings were left out. ${explain(error)}`;
        return this.#run({ source, sides: [{}], editing: 0 }, position);
      });
      if (shown) this.complain(notice);
    } catch (error) {
      this.complain(`${source.title} did not open. ${explain(error)}`);
    }
  }

  /**
   * Opens a source as it is written, as a new step in the browser's history. If that fails, the
   * page stays as it was.
   * @param {Source} source
   */
  async pick(source) {
    const another = source.name !== this.source.name;
    this.stage.writeAddress(); // the step that is being left may lag behind the player
    // An edited scenario stays at its place in the run.
    if (await this.#run({ source, sides: [{}], editing: 0 }, another ? new URLSearchParams() : undefined) && another) this.stage.pushAddress();
  }

  /** @param {string} problem */
  complain(problem) {
    fill(byId("problem", HTMLElement), problem);
  }

  /**
   * Does some work while the page shows that it is busy. Later work cancels it, and it then
   * returns undefined.
   * @template Result
   * @param {(signal: AbortSignal) => Promise<Result>} work
   */
  async busyWith(work) {
    this.#pending.abort();
    const { signal } = (this.#pending = new AbortController());
    document.body.ariaBusy = "true";
    try {
      const result = await work(signal);
      return signal.aborted ? undefined : result;
    } catch (error) {
      if (signal.aborted) return undefined;
      if (error instanceof Restarted) this.#reload();
      this.#markOld();
      throw error;
    } finally {
      if (!signal.aborted) document.body.ariaBusy = "false";
    }
  }

  /** @param {Settings} settings the new ones of the side that the form edits */
  #change(settings) {
    const { sides, editing } = this.#wanted;
    this.#adjust(sides.with(editing, settings), editing);
  }

  /** @param {Settings[]} sides */
  #adjust(sides, editing = sides.length - 1) {
    this.#run({ source: this.#wanted.source, sides, editing }).catch((error) => this.complain(explain(error)));
  }

  /**
   * Runs the sides that have changed and shows them. It returns false if a later call cancelled it.
   * @param {Setup} setup
   * @param {URLSearchParams} [position]
   */
  async #run(setup, position) {
    this.#want(setup);
    const runs = await this.busyWith((signal) => Promise.all(setup.sides.map((settings, side) => this.#answer(setup.source, settings, side, signal))));
    if (!runs) return false;
    const earlier = this.#shown?.source;
    this.#shown = { ...setup, runs };
    this.menu.select(setup.source);
    this.#want(setup);
    this.#markOld();
    this.complain("");
    keepingFocus(byId("lesson", HTMLElement), () => showIntro(runs[0], this.#experiment(runs[0]), setup.source.report));
    this.stage.extraAddress = addressOf(setup);
    this.stage.show(runs, position);
    if (setup.source !== earlier) this.dispatchEvent(new Event("source"));
    return true;
  }

  /**
   * Makes the menu and the controls say what is wanted.
   * @param {Setup} setup
   */
  #want(setup) {
    const { source, sides, editing } = (this.#wanted = setup);
    if (this.menu.sources.includes(source)) this.menu.select(source);
    // Until a source has loaded, the controls are still those of the one before.
    const shown = this.#shown?.source === source ? this.#shown : undefined;
    for (const id of ["form", "lesson"]) byId(id, HTMLElement).inert = !shown;
    byId("compare", HTMLButtonElement).ariaPressed = `${sides.length > 1}`;
    sideNames.forEach((name, side) => (byId(`edit-${name}`, HTMLButtonElement).ariaPressed = `${side === editing}`));
    if (shown) this.#form.show((shown.runs[editing] ?? shown.runs[0]).controls ?? [], sides[editing]);
  }

  /** Goes back to the source on show, and says whether its figures are those of the controls. */
  #markOld() {
    const shown = this.#shown;
    if (shown && shown.source !== this.#wanted.source) this.#want(shown);
    const old = shown !== undefined && !same(shown.sides, this.#wanted.sides);
    document.body.classList.toggle("outdated", old);
    byId("outdated", HTMLElement).hidden = !old;
  }

  /**
   * @param {Source} source
   * @param {Settings} settings
   * @param {number} side
   * @param {AbortSignal} signal
   */
  async #answer(source, settings, side, signal) {
    if (this.#shown?.source === source && same(this.#shown.sides[side], settings)) return this.#shown.runs[side];
    const answer = await this.backend.ask(source, { settings }, signal);
    if (!answer.run) throw new Refusal(answer);
    return { ...answer.run, notices: [...(source.notices ?? []), ...answer.run.notices] };
  }

  /** Loads the page again, with what is wanted in its address. */
  #reload() {
    const address = addressOf(this.#wanted);
    this.stage.extraAddress = address;
    this.stage.writeAddress();
    if (!this.#shown) history.replaceState(null, "", `#${address}`);
    location.reload();
  }

  /**
   * Returns the button that puts the lesson's one change beside the lesson as written.
   * @param {Run} run
   */
  #experiment({ lesson, controls }) {
    const control = controls?.find(({ key }) => key === lesson?.key);
    if (!lesson || !control) return undefined;
    const value = control.options.find((option) => option.value === lesson.value)?.label;
    const button = el("button", { id: "experiment", class: "primary" }, `Try it side by side · ${control.label}: ${value}`);
    button.addEventListener("click", () => this.#adjust([{}, { [lesson.key]: lesson.value }]));
    return button;
  }

  /**
   * Saves what the controls say, whether or not it has run.
   * @param {Setup} setup
   */
  async #download({ source, sides, editing }) {
    const settings = sides[editing];
    const ran = this.#shown?.source === source && same(this.#shown.sides[editing], settings) ? this.#shown.runs[editing] : undefined;
    /** @type {import("#types").Answer} */
    const answer = ran?.file ? ran : await this.backend.ask(source, { settings, fileOnly: true });
    if (!answer.file) throw new Refusal(answer);
    const href = URL.createObjectURL(new Blob([answer.file], { type: "application/yaml" }));
    el("a", { href, download: fileName(source, settings) }).click();
    URL.revokeObjectURL(href);
  }
}

/** @type {(a: Settings | Settings[] | undefined, b: Settings | Settings[]) => boolean} */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @param {unknown} error */
function explain(error) {
  return error instanceof Refusal ? `These settings cannot run: ${error.message}` : messageOf(error);
}

/**
 * @param {URLSearchParams} address
 * @returns {Settings[]}
 */
function sidesIn(address) {
  return sideNames.slice(0, address.has("compare") ? 2 : 1).map((side) =>
    Object.fromEntries([...address].filter(([key]) => key.startsWith(`${side}.`)).map(([key, value]) => [key.slice(2), value])),
  );
}

/** @param {Setup} setup */
function addressOf({ source, sides }) {
  return new URLSearchParams([
    ["source", source.name],
    ...(sides.length > 1 ? [["compare", "1"]] : []),
    ...sides.flatMap((settings, side) => Object.entries(settings).map(([key, value]) => [`${sideNames[side]}.${key}`, value])),
  ]);
}

/**
 * Names a download after its source and its changes, as in aging_heap.size-20m.yaml.
 * @param {Source} source
 * @param {Settings} settings
 */
function fileName({ name }, settings) {
  const stem = name.replace(/\.[^ ]*/, "").replace(/ \((\w+)\)/g, "-$1");
  const changes = Object.entries(settings).map(([key, value]) => `${key.split(".").slice(-2).join(".")}-${value}`);
  return `${[stem, ...changes].join("_").slice(0, 200)}.yaml`;
}
