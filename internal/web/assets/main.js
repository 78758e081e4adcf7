// Starts the page as a report of one run, as a served page, or as the static site.

import { Address } from "#address";
import { followCourse, onLessonKey, showEverything } from "#course";
import { byId, el } from "#dom";
import { onDrop, Opener } from "#drop";
import { Editor } from "#editor";
import { showIntro } from "#intro";
import { Lab } from "#lab";
import { Server } from "#server";
import { Simulator } from "#simulator";
import { Stage } from "#stage";
import { Shelf } from "#storage";
import { Tradeoff } from "#tradeoff";
import { Views } from "#views";

/** @type {import("#types").Page} */
const { run, sources = [], edition = "", simulatorBytes, glossary } = JSON.parse(byId("data", HTMLScriptElement).text);
const address = new Address();
const views = new Views(address);
const stage = new Stage(glossary, address, views);

/** @param {import("#types").Run} run */
function startReport(run) {
  const { name, lesson } = run;
  showEverything(true); // a report has no button to ask for it
  const command = el("code", {}, `regionsim run ${name} --set ${lesson?.key}=${lesson?.value}`);
  showIntro(run, lesson?.key ? el("p", {}, el("strong", {}, "With regionsim installed, try "), command) : undefined);
  address.keep({ read: (link) => address.arrive(() => stage.show([run], link)) });
}

function servedLab() {
  const lab = new Lab({ stage, address, backend: new Server(edition) }, sources);
  onDrop(() => lab.complain("This server opens only the files on its command line: regionsim serve FILE."));
  return lab;
}

/** @param {number} size that of the simulator's file */
function siteLab(size) {
  const simulator = new Simulator(edition, size);
  const shelf = new Shelf();
  const lab = new Lab({ stage, address, backend: simulator }, [...sources, ...shelf.list()]);
  new Editor(lab, shelf);
  new Opener(lab, simulator, shelf);
  return lab;
}

if (run) {
  startReport(run);
} else {
  const lab = simulatorBytes ? siteLab(simulatorBytes) : servedLab();
  followCourse(lab);
  new Tradeoff(lab, views);
}
address.follow();
document.addEventListener("keydown", onLessonKey);

byId("skip", HTMLButtonElement).addEventListener("click", () => stage.focusMap());

// A phone has room for the tools only when they are asked for.
const more = byId("more", HTMLButtonElement);
more.addEventListener("click", () => (more.ariaExpanded = `${more.ariaExpanded !== "true"}`));
byId("tools", HTMLElement).addEventListener("click", ({ target }) => {
  if (target instanceof HTMLButtonElement) more.ariaExpanded = "false";
});

// A clicked button gives the space bar back to the player.
document.addEventListener("click", ({ target, detail }) => {
  const control = target instanceof Element && target.closest("button, summary, #fast");
  if (detail > 0 && control instanceof HTMLElement) control.blur();
});
