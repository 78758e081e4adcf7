// Starts the page as a report of one run, or as a served page with controls.

import { byId, el } from "#dom";
import { showIntro } from "#intro";
import { Lab } from "#lab";
import { readAddress, Stage } from "#stage";

/** @type {import("#types").Page} */
const { run, sources = [], glossary } = JSON.parse(byId("data", HTMLScriptElement).text);
const stage = new Stage(glossary);

if (run) {
  const { lesson } = run;
  showIntro(run, lesson?.key ? el("p", {}, el("strong", {}, "Then run it with "), el("code", {}, `--set ${lesson.key}=${lesson.value}`)) : undefined);
  stage.show([run], readAddress());
  addEventListener("hashchange", () => stage.goTo(readAddress()));
} else {
  // On a phone the settings start folded, so that the heap is near the top.
  byId("settings", HTMLDetailsElement).open = matchMedia("(min-width: 900px)").matches;
  new Lab(stage, sources).open(readAddress());
}

// A clicked button gives the space bar back to the player.
document.addEventListener("click", ({ target, detail }) => {
  if (detail > 0 && target instanceof Element) /** @type {HTMLElement | null} */ (target.closest("button, summary, #fast"))?.blur();
});
