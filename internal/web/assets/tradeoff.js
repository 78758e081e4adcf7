// The trade-off in one picture: it runs the present source under several collectors at every heap size.

import { CostPlot, failureOf, markOf } from "#costplot";
import { byId, el, fill, messageOf, onChoice, showProgress } from "#dom";
import { largest } from "#format";
import { clairvoyantNote } from "#overview";
import { changed } from "#setup";

/** @import {Trial} from "#costplot" */
/** @import {Lab} from "#lab" */
/** @import {Answer, Control, Option, Settings, Source} from "#types" */
/** @import {Views} from "#views" */

const collectorKey = "collector";
const heapKey = "heap.size";

export class Tradeoff {
  #menu = byId("cost", HTMLSelectElement);
  #choices = byId("collectors", HTMLElement);
  #status = byId("pricing", HTMLElement);
  #plot = new CostPlot(byId("costs", HTMLElement), (trial) => this.#open(trial));
  /** The collectors that the user has picked, if any have been. @type {string[] | undefined} */
  #picked;
  /** The figure that the user has picked. */
  #cost = "";
  /** @type {Trial[]} */
  #trials = [];
  /** What is known already, by settings. @type {WeakMap<Source, Map<string, Answer>>} */
  #answers = new WeakMap();
  #pending = new AbortController();

  /**
   * @param {Lab} lab
   * @param {Views} views
   */
  constructor(lab, views) {
    this.lab = lab;
    this.views = views;
    lab.address.keep({ read: (link) => this.#read(link), write: (link) => this.#write(link) });
    for (const event of ["show", "mistake"]) lab.addEventListener(event, () => this.#start());
    views.addEventListener("change", () => this.#start());
    onChoice(this.#menu, () => {
      this.#cost = this.#menu.value;
      lab.address.update();
      this.#draw();
    });
    this.#choices.addEventListener("change", () => {
      this.#picked = [...this.#choices.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
      lab.address.update();
      this.#start();
    });
  }

  /** @param {URLSearchParams} link */
  #read(link) {
    if (link.get("view") !== "tradeoff") return;
    this.#picked = link.get("collectors")?.split(",");
    this.#cost = link.get("cost") ?? "";
  }

  /** @param {URLSearchParams} link */
  #write(link) {
    if (this.views.present !== "tradeoff") return;
    if (this.#picked) link.set("collectors", this.#picked.join(","));
    if (this.#cost) link.set("cost", this.#cost);
  }

  /** @param {string} key */
  #control(key) {
    return this.lab.runs[0]?.controls?.find((control) => control.key === key);
  }

  /** Stops any earlier work, and lists the runs that the picture needs if it is on show. */
  #start() {
    this.#pending.abort();
    this.#status.hidden = true;
    if (this.views.present !== "tradeoff") return;
    const [collectors, heap] = [this.#control(collectorKey), this.#control(heapKey)];
    this.#trials = collectors && heap && !this.lab.mistake ? this.#plan(collectors, heap) : [];
    this.#draw();
    const { signal } = (this.#pending = new AbortController());
    this.#price(signal).catch((error) => {
      if (signal.aborted) return;
      this.#status.hidden = true;
      this.lab.complain(`The picture is not complete. ${messageOf(error)}`);
    });
  }

  /**
   * Returns a trial for each picked collector at each size. Large heaps run fastest, so they come first.
   * @param {Control} collectors
   * @param {Control} heap
   * @returns {Trial[]}
   */
  #plan(collectors, heap) {
    const picked = this.#picked ?? this.#usualCollectors(collectors);
    this.#offer(collectors.options, picked);
    /** @type {(control: Control, option: Option) => string | undefined} */
    const change = ({ own }, { value }) => (value === own ? undefined : value);
    return heap.options.toReversed().flatMap((size) => collectors.options.flatMap((collector, series) => {
      if (!picked.includes(collector.value)) return [];
      const own = { [collectorKey]: change(collectors, collector), [heapKey]: change(heap, size) };
      const settings = changed(this.lab.sides[0], own);
      const shown = collector.value === collectors.value && size.value === heap.value;
      return [{ series, collector, size, settings, shown, answer: this.#known().get(keyOf(settings)) }];
    }));
  }

  /**
   * Returns the collectors that are on show or that the lesson tries, and the next in the menu if that is only one.
   * @param {Control} control
   */
  #usualCollectors({ options }) {
    const { runs } = this.lab;
    const { lesson } = runs[0];
    const own = new Set(runs.map(({ collector }) => collector));
    if (lesson?.key === collectorKey) own.add(lesson.value);
    const next = options[(options.findIndex(({ value }) => own.has(value)) + 1) % options.length];
    return own.size > 1 ? [...own] : [...own, next.value];
  }

  /**
   * @param {Option[]} collectors
   * @param {string[]} picked
   */
  #offer(collectors, picked) {
    if (!this.#choices.hasChildNodes()) {
      fill(this.#choices, ...collectors.map(({ value, label }, series) =>
        el("label", {}, el("input", { type: "checkbox", value }), markOf(series), label),
      ));
    }
    for (const box of this.#choices.querySelectorAll("input")) box.checked = picked.includes(box.value);
  }

  #known() {
    const { source } = this.lab;
    const answers = this.#answers.get(source) ?? new Map();
    this.#answers.set(source, answers);
    return answers;
  }

  /**
   * Runs the trials one at a time, and draws each as it ends.
   * @param {AbortSignal} signal
   */
  async #price(signal) {
    const [{ source, backend }, known] = [this.lab, this.#known()];
    for (;;) {
      const trials = worthRunning(this.#trials);
      const trial = trials.find(({ answer }) => !answer);
      if (!trial) break;
      const label = `Running ${trial.collector.label} in ${trial.size.label}…`;
      showProgress(this.#status, label, trials.filter(({ answer }) => answer).length / trials.length);
      trial.answer = await backend.ask(source, { settings: trial.settings, want: "price" }, signal);
      known.set(keyOf(trial.settings), trial.answer);
      signal.throwIfAborted();
      this.#draw();
    }
    this.#status.hidden = true;
  }

  #draw() {
    const costs = this.#trials.find(({ answer }) => answer?.price)?.answer?.price?.costs;
    if (costs && this.#menu.options.length === 0) {
      fill(this.#menu, ...costs.map(({ name, label }) => el("option", { value: name }, label)));
    }
    this.#menu.selectedIndex = Math.max(0, costs?.findIndex(({ name }) => name === this.#cost) ?? 0);
    this.#menu.hidden = !costs;
    const cost = costs?.[this.#menu.selectedIndex];
    const model = this.lab.runs[0]?.fittedTo && "These are runs of a model that was fitted to a log. ";
    const absent = cost?.text === "" && "It does not give this figure. ";
    const advice = "Each point is a whole run, with the other settings as they are. Click one to open it.";
    const marked = this.#trials.filter(({ answer }) => answer?.price?.clairvoyant);
    for (const box of this.#choices.querySelectorAll("input")) {
      box.classList.toggle("clairvoyant", marked.some(({ collector }) => collector.value === box.value));
    }
    const footnote = marked.length > 0 && ` ${clairvoyantNote}`;
    fill(byId("cost-note", HTMLElement), model || undefined, absent, cost && `${cost.help} `, advice, footnote);
    this.#plot.show(worthRunning(this.#trials), this.#menu.selectedIndex);
  }

  /** @param {Trial} trial */
  #open({ settings }) {
    this.lab.visit(settings, () => this.views.set(""));
  }
}

/**
 * Leaves out the sizes below one that is too small for every collector, but not the run on show.
 * @param {Trial[]} trials
 */
function worthRunning(trials) {
  /** @param {Trial} trial */
  const bytesOf = ({ size }) => size.bytes ?? 0;
  /** @param {Trial} trial */
  const isTooSmall = (trial) =>
    trial.answer?.price?.outOfMemory && trials.every((other) => other.size !== trial.size || failureOf(other));
  const shown = trials.filter((trial) => trial.shown);
  const least = Math.min(largest(trials.filter(isTooSmall), bytesOf), ...shown.map(bytesOf));
  return trials.filter((trial) => bytesOf(trial) >= least);
}

/** @param {Settings} settings */
function keyOf(settings) {
  return JSON.stringify(Object.entries(settings).sort());
}
