// Keeps the panes in step with the player, and the address in step with both.

import { byId, el, fill, hideTip, keepingFocus, onChoice } from "#dom";
import { stopsOf } from "#frames";
import { foldIntro } from "#intro";
import { Pane } from "#pane";
import { phases, Player } from "#player";
import { followTheme } from "#theme";

/** @import {Colouring, Run} from "#types" */

// Browsers limit how often a page may rewrite its address.
const addressDelayMillis = 150;
const pauseParameters = ["pause", "pause-b"];

/**
 * Calls back with the parameters after the # of the page's address, now and whenever the user changes it.
 * @param {(address: URLSearchParams) => void} open
 */
export function followAddress(open) {
  /** @param {string} url */
  const read = (url) => open(new URLSearchParams(new URL(url).hash.slice(1)));
  // By the time of the event, a late write of the position may have changed the address back.
  addEventListener("hashchange", ({ newURL }) => read(newURL));
  read(location.href);
}

export class Stage {
  /** What else the address must hold: a served page's source and settings. */
  extraAddress = new URLSearchParams();
  /** @type {Pane[]} */
  #panes = [];
  #player = new Player(() => this.#render());
  #element = byId("stage", HTMLElement);
  #colouring = byId("colouring", HTMLSelectElement);
  #rendering = false;
  #stale = false;
  #addressTimer = 0;

  /** @param {Record<string, string>} glossary */
  constructor(glossary) {
    this.glossary = glossary;
    onChoice(this.#colouring, () => this.#render());
    followTheme(byId("theme", HTMLButtonElement), () => this.#redraw());
    // Folding the lesson or the settings resizes the map, as resizing the window does.
    addEventListener("toggle", () => this.#redraw(), { capture: true });
    addEventListener("resize", () => this.#redraw());
    addEventListener("scroll", hideTip, { passive: true });
  }

  /**
   * Shows new runs at the position in an address, or else at the present reading of the clock.
   * @param {Run[]} runs
   * @param {URLSearchParams} [address]
   */
  show(runs, address) {
    const player = this.#player;
    const earlier = player.stop;
    this.#panes = runs.map((run, side) => new Pane(run, { runs, glossary: this.glossary, goTo: (pause) => player.goToPause(side, pause) }));
    this.#offerColourings(runs, address ? address.get("colour") : this.#colouring.value);
    player.load(stopsOf(runs));
    if (address) this.#goTo(address);
    else player.seek(earlier);
  }

  /**
   * Goes to the pause that an address names, or else to the one that the lesson opens at.
   * @param {URLSearchParams} address
   */
  #goTo(address) {
    const side = Number(address.has("pause-b") && this.#panes.length > 1);
    const id = address.get(pauseParameters[side]) ?? this.#panes[0]?.run.lesson?.opensAt;
    this.#player.goToPause(side, Number(id) || 0, phases.find((phase) => phase === address.get("phase")) ?? "before");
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

  #redraw() {
    this.#layOut();
    this.#render();
  }

  #layOut() {
    for (const pane of this.#panes) pane.layOut();
    this.#player.drawTimeline();
  }

  /** Draws the present position. Positions that pass while a frame unpacks are skipped. */
  async #render() {
    this.#stale = true;
    if (this.#rendering) return;
    this.#rendering = true;
    try {
      while (this.#stale) {
        this.#stale = false;
        const [panes, { stop, phase }] = [this.#panes, this.#player];
        await Promise.all(panes.map((pane, i) => pane.load(stop?.frames[i])));
        if (panes !== this.#panes) continue;
        this.#mount();
        for (const pane of panes) pane.show(stop?.clock ?? 0, phase, /** @type {Colouring} */ (this.#colouring.value));
        // The maps take the room that the text of both panes has left.
        const room = Math.min(...panes.map((pane) => pane.roomForMap()));
        for (const pane of panes) pane.drawMap(room);
      }
    } finally {
      this.#rendering = false;
    }
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => this.writeAddress(), addressDelayMillis);
  }

  /** Swaps new panes in only once they can be drawn, so that moving a slider does not flicker. */
  #mount() {
    if (this.#panes.every((pane) => pane.element.isConnected)) return;
    hideTip();
    const comparing = this.#panes.length > 1;
    if (comparing !== document.body.classList.contains("comparing")) foldIntro(comparing);
    document.body.classList.toggle("comparing", comparing);
    keepingFocus(this.#element, () => fill(this.#element, ...this.#panes.map((pane) => pane.element)));
    this.#layOut();
  }

  focusMap() {
    this.#panes[0]?.map.canvas.focus();
  }

  writeAddress() {
    if (this.#panes.length > 0) history.replaceState(null, "", this.#address());
  }

  /** Makes what is on show a new step in the browser's history. */
  pushAddress() {
    history.pushState(null, "", this.#address());
  }

  #address() {
    const { stop, phase } = this.#player;
    const address = new URLSearchParams(this.extraAddress);
    if (stop) {
      const side = stop.pausing.indexOf(true);
      address.set(pauseParameters[side], `${stop.frames[side]?.id}`);
      address.set("phase", phase);
    }
    if (this.#colouring.selectedIndex > 0) address.set("colour", this.#colouring.value);
    return `#${address}`;
  }
}
