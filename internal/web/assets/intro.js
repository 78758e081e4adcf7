// The top of the page: a lesson's question and story, or a scenario's name and description.

import { byId, el, fill } from "#dom";

/** @import {About} from "#types" */

/**
 * @param {About} about
 * @param {import("#dom").Child} experiment how to try the lesson's one change
 */
export function showIntro({ name, description, lesson }, experiment) {
  document.title = `${lesson?.question ?? name} · regionsim`;
  fill(byId("title", HTMLElement), lesson?.question || name);
  fill(byId("lesson", HTMLElement),
    story(lesson?.story ?? description),
    lesson && el("div", {}, el("p", {}, el("strong", {}, "Look for "), lesson.lookFor), experiment),
  );
}

/**
 * A phone shows only the start of a story, until it is tapped.
 * @param {string} text
 */
function story(text) {
  const paragraph = el("p", { class: "clamped" }, text);
  paragraph.addEventListener("click", () => paragraph.classList.toggle("clamped"));
  return paragraph;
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
