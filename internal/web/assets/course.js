// What leads a class on: the next lesson, the keys of a lesson, and the sentence that sums up a comparison.

import { byId, fill } from "#dom";
import { verdictOf } from "#verdict";

/** @import {Lab} from "#lab" */

/** The button that each key presses. @type {Record<string, string | undefined>} */
const buttonsByKey = { r: "reveal", b: "experiment", n: "next-lesson" };

/** @param {Lab} lab */
export function followCourse(lab) {
  const next = byId("next-lesson", HTMLButtonElement);
  const update = () => {
    const lesson = nextLesson(lab);
    next.hidden = !lesson;
    next.title = `Next lesson: ${lesson?.title} (N)`;
    const [a, b] = lab.runs;
    fill(byId("verdict", HTMLElement), b && verdictOf(a, b));
  };
  for (const event of ["source", "show", "mistake"]) lab.addEventListener(event, update);
  next.addEventListener("click", () => {
    const lesson = nextLesson(lab);
    if (lesson) lab.pick(lesson);
  });
  byId("everything", HTMLButtonElement).addEventListener("click", () => {
    showEverything(!document.body.classList.contains("everything"));
    lab.stage.redraw();
  });
}

/**
 * Shows or hides what a brief lesson leaves out.
 * @param {boolean} wanted
 */
export function showEverything(wanted) {
  document.body.classList.toggle("everything", wanted);
  document.getElementById("everything")?.replaceChildren(wanted ? "Show less" : "Show everything");
}

/** @param {KeyboardEvent} event */
export function onLessonKey({ key, target, altKey, ctrlKey, metaKey }) {
  const typed = target instanceof HTMLTextAreaElement || target instanceof HTMLSelectElement;
  const id = buttonsByKey[key.toLowerCase()];
  if (id && !typed && !altKey && !ctrlKey && !metaKey) document.getElementById(id)?.click();
}

/**
 * One course leads on to the next. A copy that the user has edited goes on from the lesson that it was.
 * @param {Lab} lab
 */
function nextLesson({ menu, source }) {
  const lessons = menu.sources.filter(({ lesson, own }) => lesson && !own);
  const present = lessons.find(({ name }) => name === source.name)
    ?? lessons.find(({ about }) => about.lesson?.question === source.about.lesson?.question);
  return present && lessons.at(lessons.indexOf(present) + 1);
}
