// Starts the page as a report of one run, as a served page, or as the static site.

import { byId, el } from "#dom";
import { acceptFiles, onDrop } from "#drop";
import { Editor } from "#editor";
import { showIntro } from "#intro";
import { Lab } from "#lab";
import { Server } from "#server";
import { Simulator } from "#simulator";
import { followAddress, Stage } from "#stage";

/** @type {import("#types").Page} */
const { run, sources = [], edition = "", first, glossary } = JSON.parse(byId("data", HTMLScriptElement).text);
const stage = new Stage(glossary);

/** @param {import("#types").Run} run */
function startReport(run) {
  const { lesson } = run;
  showIntro(run, lesson?.key ? el("p", {}, el("strong", {}, "Then run it with "), el("code", {}, `--set ${lesson.key}=${lesson.value}`)) : undefined);
  followAddress((address) => stage.show([run], address));
}

function servedLab() {
  const lab = new Lab(stage, sources, new Server(edition));
  onDrop(() => lab.complain("This server opens only the files on its command line: regionsim serve FILE."));
  return lab;
}

/** @param {import("#types").Run} run that of the first source */
function siteLab(run) {
  const simulator = new Simulator(edition, { source: sources[0], run });
  const lab = new Lab(stage, sources, simulator);
  new Editor(lab);
  acceptFiles(lab, simulator);
  return lab;
}

if (run) {
  startReport(run);
} else {
  // On a phone the settings start folded, so that the heap is near the top.
  byId("settings", HTMLDetailsElement).open = matchMedia("(min-width: 900px)").matches;
  const lab = first ? siteLab(first) : servedLab();
  followAddress((address) => lab.open(address));
}

byId("skip", HTMLButtonElement).addEventListener("click", () => stage.focusMap());

// A clicked button gives the space bar back to the player.
document.addEventListener("click", ({ target, detail }) => {
  if (detail > 0 && target instanceof Element) /** @type {HTMLElement | null} */ (target.closest("button, summary, #fast"))?.blur();
});
