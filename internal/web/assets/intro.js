// The top of the page: a lesson's question and story, or a scenario's name and description.

import { byId, el, fill } from "#dom";

/** @import {Run} from "#types" */

/**
 * @param {Run} run
 * @param {import("#dom").Child} experiment how to try the lesson's one change
 */
export function showIntro({ name, description, lesson }, experiment) {
  document.title = `${lesson?.question ?? name} · regionsim`;
  fill(byId("title", HTMLElement), lesson?.question || name);
  fill(byId("lesson", HTMLElement),
    el("p", {}, lesson?.story ?? description),
    lesson && el("div", {}, el("p", {}, el("strong", {}, "Look for "), lesson.lookFor), experiment),
  );
}
