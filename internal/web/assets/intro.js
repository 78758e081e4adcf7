// The top of the page: a lesson's question and story, or a scenario's name and description.

import { byId, el, fill } from "#dom";

/** @import {Run} from "#types" */

/**
 * @param {Run} run
 * @param {import("#dom").Child} experiment how to try the lesson's one change
 * @param {string} [report] how well a scenario matches the log that it was fitted to
 */
export function showIntro({ name, description, lesson }, experiment, report) {
  document.title = `${lesson?.question ?? name} · regionsim`;
  fill(byId("title", HTMLElement), lesson?.question || name);
  fill(byId("lesson", HTMLElement),
    el("p", {}, lesson?.story ?? description),
    lesson && el("div", {}, el("p", {}, el("strong", {}, "Look for "), lesson.lookFor), experiment),
    report !== undefined && el("details", { class: "fit" },
      el("summary", {}, "This is a model fitted to the log, not the log itself. How close is it?"),
      el("pre", { class: "scroll", tabindex: "0" }, report),
    ),
  );
}

/**
 * Side by side, the story gives its room to the explanations.
 * @param {boolean} folded
 */
export function foldIntro(folded) {
  const intro = byId("intro", HTMLDetailsElement);
  if (folded && intro.contains(document.activeElement)) intro.querySelector("summary")?.focus();
  intro.open = !folded;
}
