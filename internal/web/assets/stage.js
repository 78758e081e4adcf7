// Keeps the panes in step with the player, and the address in step with both.

import { byId, el, fill, hideTip, keepingFocus, onChoice } from "#dom";
import { largest } from "#format";
import { foldIntro, isAsking } from "#intro";
import { Pane } from "#pane";
import { phases, Player } from "#player";
import { stopsOf } from "#stops";
import { followTheme } from "#theme";
import { drawTicks } from "#ticks";

/** @import {Address} from "#address" */
/** @import {Colouring, Run} from "#types" */
/** @import {Views} from "#views" */

const pauseParameters = ["pause", "pause-b"];

export class Stage {
  /** @type {Pane[]} */
  #panes = [];
  #player = new Player(() => this.#move());
  #element = byId("stage", HTMLElement);
  #colouring = byId("colouring", HTMLSelectElement);
  #objects = byId("objects", HTMLButtonElement);
  #rendering = false;
  #stale = false;

  /**
   * @param {Record<string, string>} glossary
   * @param {Address} address
   * @param {Views} views
   */
  constructor(glossary, address, views) {
    this.glossary = glossary;
    this.address = address;
    this.views = views;
    views.addEventListener("change", () => {
      const player = this.#player;
      this.#offerRunning();
      this.#layOut();
      player.go(player.index, player.phase, player.substep);
    });
    address.keep({ write: (link) => this.#writePosition(link) });
    onChoice(this.#colouring, () => this.#move());
    this.#objects.addEventListener("click", () => {
      this.#showObjects(!this.#player.byObjects);
      this.#layOut();
      this.#player.go(this.#drawable(this.#player.index));
    });
    addEventListener("reveal", () => this.#reveal());
    followTheme(byId("theme", HTMLButtonElement), () => this.redraw());
    // Whatever stands above or beside the stage takes room from the map, as a smaller window does.
    addEventListener("toggle", () => this.redraw(), { capture: true });
    addEventListener("resize", () => this.redraw());
    addEventListener("scroll", hideTip, { passive: true });
    const above = new ResizeObserver(() => requestAnimationFrame(() => this.redraw()));
    for (const element of document.querySelectorAll(".top, main > :not(#stage)")) above.observe(element);
  }

  /**
   * Shows new runs at the position in an address, or else at the present one.
   * @param {Run[]} runs
   * @param {URLSearchParams} [link]
   */
  show(runs, link) {
    const player = this.#player;
    const earlier = player.stop;
    this.#panes = runs.map((run, side) =>
      new Pane(run, { runs, glossary: this.glossary, goTo: (pause) => player.goToPause(side, pause) }),
    );
    this.#offerColourings(runs, link ? link.get("colour") : this.#colouring.value);
    this.#showObjects(link ? (link.get("picture") ?? this.#usualPicture) === "objects" : player.byObjects);
    this.#offerRunning();
    player.load(stopsOf(runs));
    if (link) this.#goTo(link);
    else if (earlier?.opening && this.#opening >= 0) player.go(this.#opening, player.phase, player.substep);
    else player.seek(earlier);
  }

  focusMap() {
    this.#panes[0]?.map.canvas.focus();
  }

  redraw() {
    this.#layOut();
    this.#render();
  }

  /** The index of the stop that a lesson opens on, or -1. */
  get #opening() {
    return this.#player.stops.findIndex((stop) => stop.opening);
  }

  get #openingPhase() {
    return this.#panes[0]?.run.opening?.phase ?? "before";
  }

  get #atOpening() {
    const { index, phase, substep } = this.#player;
    return index === this.#drawable(this.#opening) && phase === this.#openingPhase && substep === 0;
  }

  get #usualPicture() {
    return this.#panes[0]?.run.lesson?.panel === "objects" ? "objects" : "regions";
  }

  /**
   * Turns to the picture of objects, if it is wanted and some pause has one, or else to the map of regions.
   * @param {boolean} wanted
   */
  #showObjects(wanted) {
    const offered = this.#panes.some(({ run }) => run.frames.some((frame) => frame.objects));
    const shown = (this.#player.byObjects = wanted && offered);
    this.#objects.hidden = !offered;
    this.#objects.ariaPressed = `${shown}`;
    fill(byId("chosen", HTMLElement), shown ? "Steps" : "Chosen");
    for (const pane of this.#panes) pane.byObjects = shown;
  }

  /** The way to each pause is shown to a class, and wherever a collector does its work on that way. */
  #offerRunning() {
    this.#player.showsRunning = this.views.present === "projector" || this.#panes.some(({ run }) => run.concurrent);
  }

  /**
   * Goes to the pause that an address names, or else to the one that the lesson opens on.
   * @param {URLSearchParams} link
   */
  #goTo(link) {
    const phase = phases.find((each) => each === link.get("phase"));
    const side = pauseParameters.slice(0, this.#panes.length).findIndex((parameter) => link.has(parameter));
    const number = (/** @type {string} */ parameter) => Math.trunc(Number(link.get(parameter))) || 0;
    const substep = number("step") - 1;
    if (side >= 0) return this.#player.goToPause(side, number(pauseParameters[side]), phase ?? "before", substep);
    if (phase) return this.#player.go(this.#opening, phase);
    const asking = isAsking() && this.#panes.length === 1;
    if (asking) return this.#player.go(this.#drawable(this.#opening), this.#openingPhase);
    return this.#goToAnswer();
  }

  #goToAnswer() {
    const index = this.#drawable(this.#opening);
    const telling = largest(this.#player.stops[index]?.frames ?? [], (frame) => frame?.objects?.telling ?? 0);
    this.#player.go(index, this.#panes[0]?.run.lesson?.reveals || this.#openingPhase, telling);
  }

  /** A reader who has stepped on already keeps that place. */
  #reveal() {
    if (this.#atOpening) this.#goToAnswer();
    this.#element.classList.add("at-answer");
  }

  /**
   * Returns the first stop from an index on that has the picture on show, or else the last that has.
   * @param {number} index
   */
  #drawable(index) {
    const { stops, byObjects } = this.#player;
    const drawn = stops.flatMap((stop, i) => (byObjects && stop.frames.some((frame) => frame?.objects) ? [i] : []));
    return drawn.find((i) => i >= index) ?? drawn.at(-1) ?? index;
  }

  /** @param {URLSearchParams} link */
  #writePosition(link) {
    const { stop, phase, substep, byObjects } = this.#player;
    const picture = byObjects ? "objects" : "regions";
    if (!this.#objects.hidden && picture !== this.#usualPicture) link.set("picture", picture);
    if (stop) {
      const side = stop.pausing.indexOf(true);
      link.set(pauseParameters[side], `${stop.frames[side]?.id}`);
      link.set("phase", phase);
      if (substep > 0) link.set("step", `${substep + 1}`);
    }
    if (this.#colouring.selectedIndex > 0) link.set("colour", this.#colouring.value);
  }

  /**
   * @param {Run[]} runs
   * @param {string | null} wanted
   */
  #offerColourings(runs, wanted) {
    const offered = [
      ...(runs.some((run) => run.nodes > 1) ? ["node"] : []),
      ...(runs.some((run) => run.maxAge > 0) ? ["age"] : []),
      "kind",
    ];
    fill(this.#colouring, ...offered.map((name) => el("option", { value: name }, `Colour by ${name}`)));
    this.#colouring.value = offered.find((name) => name === wanted) ?? offered[0];
    this.#colouring.hidden = offered.length === 1;
  }

  #move() {
    this.#element.classList.remove("at-answer");
    this.address.update();
    this.#render();
  }

  #layOut() {
    for (const pane of this.#panes) pane.layOut();
    drawTicks(byId("ticks", HTMLCanvasElement), this.#player.stops);
  }

  /** Draws the present position. Positions that pass while a frame unpacks are skipped. */
  async #render() {
    this.#stale = true;
    if (this.#rendering) return;
    this.#rendering = true;
    try {
      while (this.#stale) {
        this.#stale = false;
        const [panes, { stop, phase, substep, progress }] = [this.#panes, this.#player];
        await Promise.all(panes.map((pane, i) => pane.load(stop?.frames[i])));
        if (panes !== this.#panes) continue;
        this.#mount();
        this.#element.classList.toggle("at-opening", this.#atOpening);
        const colouring = /** @type {Colouring} */ (this.#colouring.value);
        const position = { phase, substep, progress, colouring };
        panes.forEach((pane, i) => pane.show({ clock: stop?.pausing[i] ? undefined : stop?.clock, ...position }));
        // The maps take the room that the text of both panes has left.
        const room = Math.min(...panes.map((pane) => pane.roomForMap()));
        for (const pane of panes) pane.drawMap(room);
      }
    } finally {
      this.#rendering = false;
    }
  }

  /** Swaps new panes in only once they can be drawn, so that moving a slider does not flicker. */
  #mount() {
    if (this.#element.firstChild === (this.#panes[0]?.element ?? null)) return;
    hideTip();
    const comparing = this.#panes.length > 1;
    if (comparing !== document.body.classList.contains("comparing")) foldIntro(comparing);
    document.body.classList.toggle("comparing", comparing);
    keepingFocus(this.#element, () => fill(this.#element, ...this.#panes.map((pane) => pane.element)));
    this.#layOut();
  }
}
