// A page with controls: which source it shows, under which settings, and the runs that those give.

import { byId, el, fill, keepingFocus, messageOf } from "#dom";
import { download } from "#download";
import { showIntro } from "#intro";
import { SourceMenu } from "#menu";
import { Refusal } from "#refusal";
import { Restarted } from "#server";
import { SettingsForm } from "#settings";
import { asWritten, changed, differenceOf, same, setupOf, sideInForm, sidesIn, withSetting, writeSetup } from "#setup";

/** @import {Address} from "#address" */
/** @import {Difference, Setup} from "#setup" */
/** @import {Stage} from "#stage" */
/** @import {Backend, Run, Settings, Source} from "#types" */

/**
 * How new runs come on show.
 * @typedef {object} Arrival
 * @property {URLSearchParams} [position] where in the runs; without it, the page keeps its place
 * @property {boolean} [step] whether Back undoes it
 * @property {number} [delay] milliseconds to wait for a later change
 */

/** A position that names no pause, and so stands for the moment that a lesson opens on. */
const opening = new URLSearchParams();

/**
 * Sends the event "source" when the page has turned to another source or text, "show" when new runs have
 * come on show, and "mistake" when a text of the user's own cannot run.
 */
export class Lab extends EventTarget {
  /** Why the present source cannot run. @type {Refusal | undefined} */
  mistake;
  /** What the menu and the controls say. @type {Setup} */
  #wanted;
  /** What the address says: that which is on show, or a text that has not run. @type {Setup} */
  #present;
  /** What the figures are of. @type {Setup & {runs: Run[]} | undefined} */
  #shown;
  /** How side B differed when Compare was turned off. @type {Difference} */
  #setAside = {};
  #pending = new AbortController();
  #form = new SettingsForm({
    set: (key, value) => this.#adjust(withSetting(this.#wanted, key, value)),
    edit: (editing) => this.#want({ ...this.#wanted, editing }),
  });

  /**
   * @param {{stage: Stage, address: Address, backend: Backend}} parts
   * @param {Source[]} sources
   */
  constructor({ stage, address, backend }, sources) {
    super();
    this.stage = stage;
    this.address = address;
    this.backend = backend;
    this.menu = new SourceMenu(sources, (source) => this.pick(source));
    this.#wanted = this.#present = asWritten(sources[0]);
    address.keep({ read: (link) => this.#open(link), write: (link) => writeSetup(this.#present, link) });
    /** @type {Record<string, () => void>} */
    const buttons = {
      compare: () => this.#toggleCompare(),
      reset: () => this.#reset(),
      download: () => this.download(),
      retry: () => this.#adjust(this.#wanted),
    };
    for (const [id, action] of Object.entries(buttons)) byId(id, HTMLButtonElement).addEventListener("click", action);
  }

  get source() {
    return this.#present.source;
  }

  get sides() {
    return this.#present.sides;
  }

  /** The runs on show, one for each side. */
  get runs() {
    return this.#shown?.runs ?? [];
  }

  /**
   * Opens a source as it is written, as a new step in the browser's history. If that fails the page stays
   * as it was, unless there is a text of the user's to mend.
   * @param {Source} source
   */
  async pick(source) {
    const arrival = { position: opening, step: source.name !== this.source.name };
    await this.#run(asWritten(source), arrival).catch((error) => this.#failToOpen(source, error, arrival));
  }

  /**
   * Shows the present source under other settings, as a new step in the browser's history.
   * @param {Settings} settings
   * @param {() => void} alongside another change that the step is to hold
   */
  visit(settings, alongside) {
    const setup = setupOf(this.source, [settings]);
    this.address.step(() => {
      this.#present = setup;
      alongside();
    });
    this.#adjust(setup, opening);
  }

  /** Puts the lesson's one change beside the present settings, at the lesson's moment. */
  tryChange() {
    const lesson = this.runs[0]?.lesson;
    if (!lesson?.key) return;
    const a = changed(this.#wanted.sides[0], { [lesson.key]: undefined });
    this.#adjust(setupOf(this.#wanted.source, [a, changed(a, { [lesson.key]: lesson.value })]), opening);
  }

  /**
   * Turns at once to a new text of the present source, and runs it. The settings start again from that
   * text, but a comparison keeps what set its sides apart.
   * @param {Source} source
   * @param {number} delay milliseconds to wait for more typing
   */
  async revise(source, delay) {
    const { sides } = this.#present;
    const setup = setupOf(source, [{}, changed({}, differenceOf(sides))].slice(0, sides.length));
    this.#record(source.name !== this.source.name, () => this.#turnTo(setup));
    if (sides.length > 1) this.#setAside = differenceOf(sides); // for Compare, if this text should refuse side B
    try {
      await this.#runOrDropSettings(setup, { delay }, "Side B's settings do not fit the new text.");
    } catch (error) {
      this.#want(setup);
      if (error instanceof Refusal) this.#blame(error);
      else this.complain(messageOf(error));
    }
  }

  /** Saves what the controls say. */
  download() {
    const setup = this.#wanted;
    download(this.backend, setup.source, setup.sides[sideInForm(setup)])
      .catch((error) => this.complain(`Nothing was downloaded. ${messageOf(error)}`));
  }

  /** @param {string} problem */
  complain(problem) {
    fill(byId("problem", HTMLElement), problem);
  }

  /**
   * Opens the source, settings and position that an address names.
   * @param {URLSearchParams} link
   */
  async #open(link) {
    const name = link.get("source");
    const source = this.menu.find(name) ?? this.menu.sources[0];
    const missing = name !== null && name !== source.name;
    const position = missing ? opening : link;
    const setup = setupOf(source, sidesIn(position));
    if (!this.#shown) this.#preview(setup);
    try {
      const shown = await this.#runOrDropSettings(setup, { position }, "The link's settings were left out.");
      if (shown && missing) this.complain(`This page does not have ${name}, so it shows ${source.title}.`);
    } catch (error) {
      this.#failToOpen(source, error, {});
    }
  }

  /**
   * Fills an empty page with what needs no simulator: a source's text, and its run as written if that
   * was made in advance.
   * @param {Setup} setup
   */
  async #preview(setup) {
    const { source } = setup;
    this.#turnTo(setup);
    showIntro(source.about, undefined);
    if (setup.sides.every((settings) => this.backend.isPrepared(source, settings))) return;
    if (!this.backend.isPrepared(source, {})) return;
    const { run } = await this.backend.ask(source, { settings: {} }).catch(() => ({ run: undefined }));
    if (!run || this.#shown || this.#wanted.source !== source) return;
    this.#shown = { ...asWritten(source), runs: [run] };
    this.stage.show([run], opening);
    this.#want(this.#wanted);
    this.complain("Until the simulator has loaded, this is the lesson without the link's settings.");
  }

  /**
   * @param {Source} source
   * @param {unknown} error
   * @param {Arrival} arrival
   */
  #failToOpen(source, error, { step = false }) {
    const mendable = error instanceof Refusal && source.own && (!source.made || error.missing);
    if (!mendable) return this.complain(`${source.title} did not open. ${messageOf(error)}`);
    this.#shown = undefined;
    this.#record(step, () => {
      this.#turnTo(asWritten(source));
      this.stage.show([], opening);
    });
    showIntro(source.about, undefined);
    return this.#blame(error);
  }

  /** @param {Refusal} mistake */
  #blame(mistake) {
    this.mistake = mistake;
    this.complain("");
    this.dispatchEvent(new Event("mistake"));
  }

  #toggleCompare() {
    const { source, sides } = this.#wanted;
    if (sides.length > 1) this.#setAside = differenceOf(sides);
    this.#adjust(setupOf(source, sides.length > 1 ? [sides[0]] : [sides[0], changed(sides[0], this.#setAside)]));
  }

  #reset() {
    this.#setAside = {};
    this.#adjust(asWritten(this.#wanted.source), opening);
  }

  /**
   * @param {Setup} setup
   * @param {URLSearchParams} [position]
   */
  #adjust(setup, position) {
    this.#run(setup, { position }).catch((error) => {
      this.complain(`${error instanceof Refusal ? "These settings cannot run. " : ""}${messageOf(error)}`);
    });
  }

  /**
   * Runs a setup, or its source as written if only the settings are refused.
   * @param {Setup} setup
   * @param {Arrival} arrival
   * @param {string} excuse
   */
  async #runOrDropSettings(setup, arrival, excuse) {
    try {
      return await this.#run(setup, arrival);
    } catch (error) {
      if (!(error instanceof Refusal) || setup.sides.every((settings) => same(settings, {}))) throw error;
      const shown = await this.#run(asWritten(setup.source), { position: arrival.position });
      if (shown) this.complain(`${excuse} ${error.message}`);
      return shown;
    }
  }

  /**
   * Runs the sides that have changed and shows them. It returns false if a later call cancelled it.
   * @param {Setup} setup
   * @param {Arrival} arrival
   */
  async #run(setup, { position, step = false, delay = 0 }) {
    this.#want(setup);
    const runs = await this.#busyWith(async (signal) => {
      if (delay > 0) await new Promise((resolve) => setTimeout(resolve, delay));
      signal.throwIfAborted();
      return Promise.all(setup.sides.map((settings) => this.#answer(setup.source, settings, signal)));
    });
    if (!runs) return false;
    this.#shown = { ...setup, runs };
    this.mistake = undefined;
    this.complain("");
    keepingFocus(byId("lesson", HTMLElement), () => showIntro(runs[0], this.#experiment(runs[0])));
    this.#record(step, () => {
      this.#turnTo({ ...setup, editing: this.#wanted.editing });
      this.stage.show(runs, position);
    });
    this.#markOld();
    this.dispatchEvent(new Event("show"));
    return true;
  }

  /**
   * @param {Source} source
   * @param {Settings} settings
   * @param {AbortSignal} signal
   */
  async #answer(source, settings, signal) {
    const side = this.#shown?.source === source ? this.#shown.sides.findIndex((each) => same(each, settings)) : -1;
    if (side >= 0) return { ...this.runs[side] };
    const { run, ...refusal } = await this.backend.ask(source, { settings }, signal);
    if (!run) throw new Refusal(refusal);
    return { ...run, notices: [...(source.notices ?? []), ...run.notices], fit: source.report };
  }

  /**
   * Does some work while the page shows that it is busy. Later work cancels it, and it then returns
   * undefined.
   * @param {(signal: AbortSignal) => Promise<Run[]>} work
   */
  async #busyWith(work) {
    this.#pending.abort();
    const { signal } = (this.#pending = new AbortController());
    document.body.ariaBusy = "true";
    try {
      const result = await work(signal);
      return signal.aborted ? undefined : result;
    } catch (error) {
      if (signal.aborted) return undefined;
      if (error instanceof Restarted) this.#reload();
      if (this.#wanted.source !== this.source) this.#want(this.#present);
      this.#markOld();
      throw error;
    } finally {
      if (!signal.aborted) document.body.ariaBusy = "false";
    }
  }

  /**
   * @param {boolean} step whether the change is a new step in the browser's history
   * @param {() => void} change
   */
  #record(step, change) {
    if (step) this.address.step(change);
    else this.address.arrive(change);
  }

  /** @param {Setup} setup */
  #turnTo(setup) {
    const earlier = this.source;
    this.#present = setup;
    this.menu.select(setup.source);
    this.#want(setup);
    this.#markOld(false);
    if (setup.source.name !== earlier.name) this.#setAside = {};
    if (setup.source === earlier) return;
    this.mistake = undefined;
    this.dispatchEvent(new Event("source"));
  }

  /**
   * Makes the menu and the controls say what is wanted.
   * @param {Setup} setup
   */
  #want(setup) {
    this.#wanted = setup;
    if (this.menu.sources.includes(setup.source)) this.menu.select(setup.source);
    byId("compare", HTMLButtonElement).ariaPressed = `${setup.sides.length > 1}`;
    // Until a source has run, the controls are still those of the one before.
    const ran = this.#shown?.source === setup.source;
    byId("lesson", HTMLElement).inert = !ran && this.#shown !== undefined;
    this.#form.show(setup, ran ? (this.runs[sideInForm(setup)] ?? this.runs[0]).controls : undefined);
  }

  /** Says whether the figures are those of the controls and the text. */
  #markOld(old = this.#isOld()) {
    document.body.classList.toggle("outdated", old);
    byId("outdated", HTMLElement).hidden = !old || this.#shown?.source !== this.source;
  }

  #isOld() {
    const [shown, { source, sides }] = [this.#shown, this.#wanted];
    if (!shown) return false;
    const sameSides = sides.length === shown.sides.length && sides.every((each, side) => same(each, shown.sides[side]));
    return shown.source !== source || !sameSides;
  }

  /** Loads the page again, with what is wanted in its address. */
  #reload() {
    this.address.arrive(() => (this.#present = this.#wanted));
    location.reload();
  }

  /**
   * Returns the button that tries the lesson's one change.
   * @param {Run} run
   */
  #experiment({ lesson, controls }) {
    const control = controls?.find(({ key }) => key === lesson?.key);
    if (!lesson || !control) return undefined;
    const value = control.options.find((option) => option.value === lesson.value)?.label;
    const label = `Try it side by side · ${control.label}: ${value}`;
    const button = el("button", { id: "experiment", class: "primary" }, label);
    button.addEventListener("click", () => this.tryChange());
    return button;
  }
}
