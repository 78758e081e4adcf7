// A served page: picking a source, changing its settings, and comparing two configurations.

import { byId, el, fill } from "#dom";
import { showIntro } from "#intro";
import { SettingsForm } from "#settings";
import { readAddress } from "#stage";

/** @import {Stage} from "#stage" */
/** @import {Run, Settings, Source} from "#types" */

const sideNames = ["a", "b"];

export class Lab {
  #picker = byId("source", HTMLSelectElement);
  #form = new SettingsForm((key, value) => this.#set(key, value));
  /** Each side's changes to the source. There are two when comparing. @type {Settings[]} */
  #sides = [{}];
  /** The side that the form edits. */
  #editing = 0;
  /** Each side's latest run, and the request that gave it. @type {{request: string, run: Run}[]} */
  #answers = [];
  #pending = new AbortController();
  /** A position that is waiting for its runs. @type {URLSearchParams | undefined} */
  #position;

  /**
   * @param {Stage} stage
   * @param {Source[]} sources
   */
  constructor(stage, sources) {
    this.stage = stage;
    this.sources = sources;
    /** @type {(label: string, lessons: boolean) => HTMLElement} */
    const group = (label, lessons) => el("optgroup", { label },
      ...sources.filter((source) => source.lesson === lessons).map(({ name, title }) => el("option", { value: name }, title)),
    );
    fill(this.#picker, group("Lessons", true), group("Recordings and scenarios", false));
    this.#picker.addEventListener("change", () => {
      this.#picker.blur();
      this.open(new URLSearchParams({ source: this.#picker.value }));
    });
    /** @type {Record<string, () => void>} */
    const buttons = {
      compare: () => this.#configure(this.#sides.length > 1 ? [this.#sides[0]] : [this.#sides[0], { ...this.#sides[0] }]),
      reset: () => this.#configure(this.#sides.with(this.#editing, {}), this.#editing),
      download: () => this.#download(),
      "edit-a": () => this.#configure(this.#sides, 0),
      "edit-b": () => this.#configure(this.#sides, 1),
    };
    for (const [id, action] of Object.entries(buttons)) byId(id, HTMLButtonElement).addEventListener("click", action);
    addEventListener("hashchange", () => this.open(readAddress()));
  }

  /**
   * Opens the source, settings and position that an address names.
   * @param {URLSearchParams} address
   */
  async open(address) {
    this.#picker.value = (this.sources.find(({ name }) => name === address.get("source")) ?? this.sources[0]).name;
    this.#position = address;
    const sides = sideNames.slice(0, address.has("compare") ? 2 : 1).map((side) =>
      Object.fromEntries([...address].filter(([key]) => key.startsWith(`${side}.`)).map(([key, value]) => [key.slice(2), value])),
    );
    const problem = await this.#configure(sides);
    // A link with bad settings still opens its source.
    if (problem && sides.some((settings) => Object.keys(settings).length > 0)) {
      await this.#configure([{}]);
      fill(byId("problem", HTMLElement), `The link's settings were left out. ${problem}`);
    }
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  #set(key, value) {
    this.#configure(this.#sides.with(this.#editing, { ...this.#sides[this.#editing], [key]: value }), this.#editing);
  }

  /**
   * Runs the sides that have changed, and returns what went wrong, if anything. A newer call
   * cancels this one, and so its run on the server.
   * @param {Settings[]} sides
   */
  async #configure(sides, editing = sides.length - 1) {
    [this.#sides, this.#editing] = [sides, editing];
    this.#pending.abort();
    const { signal } = (this.#pending = new AbortController());
    document.body.ariaBusy = "true";
    let problem = "";
    try {
      const answers = await Promise.all(sides.map((settings, side) => this.#answer(settings, side, signal)));
      if (signal.aborted) return "";
      this.#answers = answers;
      this.#show();
    } catch (error) {
      if (signal.aborted) return "";
      problem = error instanceof Error ? error.message : `${error}`;
    }
    document.body.ariaBusy = "false";
    fill(byId("problem", HTMLElement), problem);
    return problem;
  }

  /**
   * @param {Settings} settings
   * @param {number} side
   * @param {AbortSignal} signal
   */
  async #answer(settings, side, signal) {
    const request = JSON.stringify({ source: this.#picker.value, settings });
    if (this.#answers[side]?.request === request) return this.#answers[side];
    const response = await fetch("run", { method: "POST", body: request, signal }).catch(() => {
      throw new Error("The server does not answer. Is regionsim serve still running?");
    });
    /** @type {{run?: Run, problem?: string}} */
    const { run, problem } = response.ok ? await response.json() : { problem: await response.text() };
    if (!run) throw new Error(`These settings cannot run: ${problem}`);
    return { request, run };
  }

  #show() {
    const runs = this.#answers.map(({ run }) => run);
    const comparing = runs.length > 1;
    showIntro(runs[0], this.#experiment(runs[0]));
    this.#form.show(runs[this.#editing].controls ?? [], this.#sides[this.#editing]);
    byId("compare", HTMLButtonElement).ariaPressed = `${comparing}`;
    sideNames.forEach((name, side) => (byId(`edit-${name}`, HTMLButtonElement).ariaPressed = `${side === this.#editing}`));
    this.stage.extraAddress = new URLSearchParams([
      ["source", this.#picker.value],
      ...(comparing ? [["compare", "1"]] : []),
      ...this.#sides.flatMap((settings, side) => Object.entries(settings).map(([key, value]) => [`${sideNames[side]}.${key}`, value])),
    ]);
    this.stage.show(runs, this.#position);
    this.#position = undefined;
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
    button.addEventListener("click", () => this.#configure([{}, { [lesson.key]: lesson.value }]));
    return button;
  }

  #download() {
    const run = this.#answers[this.#editing]?.run;
    if (!run?.file) return;
    const href = URL.createObjectURL(new Blob([run.file], { type: "application/yaml" }));
    el("a", { href, download: `${run.name.replace(/\..*/, "")}.yaml` }).click();
    URL.revokeObjectURL(href);
  }
}
