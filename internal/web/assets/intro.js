// The top of the page: a lesson's question, with its answer once that is asked for, or a scenario's name.

import { byId, el, fill, keepingFocus } from "#dom";

/** @import {Child} from "#dom" */
/** @import {About, Lesson} from "#types" */
/** @typedef {{guess: number, revealed: boolean}} Progress the guess counts from 1, and is 0 until one is made */
/** @typedef {(change: Partial<Progress>) => void} Update */

/** How far the reader has got with each question. @type {Map<string, Progress>} */
const progress = new Map();

/**
 * @param {About} about
 * @param {Child} experiment how to try the lesson's one change
 */
export function showIntro(about, experiment) {
  const { name, description, lesson } = about;
  document.title = `${lesson?.question || name} · regionsim`;
  fill(byId("title", HTMLElement), lesson?.question || name);
  const state = progress.get(lesson?.question ?? "") ?? { guess: 0, revealed: false };
  document.body.classList.toggle("asking", Boolean(lesson?.answer) && !state.revealed);
  document.body.classList.toggle("brief", Boolean(lesson?.controls.length));
  const element = byId("lesson", HTMLElement);
  if (!lesson) return void fill(element, story(description));

  /** @type {Update} */
  const update = (change) => {
    progress.set(lesson.question, { ...state, ...change });
    keepingFocus(element, () => showIntro(about, experiment));
    if (change.revealed) dispatchEvent(new Event("reveal"));
  };
  if (lesson.answer && state.revealed) return void fill(element, ...answered(lesson, state.guess, experiment, update));
  const actions = lesson.answer ? guesses(lesson, state.guess, update) : [experiment];
  return void fill(element,
    story(lesson.story),
    el("div", {}, advice("Look for", lesson.lookFor), el("div", { class: "predict" }, ...actions)),
  );
}

/** Reports whether the page holds a lesson's answer back. The window gets the event "reveal" when that ends. */
export function isAsking() {
  return document.body.classList.contains("asking");
}

/**
 * @param {Lesson} lesson
 * @param {number} chosen
 * @param {Update} update
 */
function guesses(lesson, chosen, update) {
  const buttons = lesson.guesses.map((text, i) => {
    return button({ class: "guess", "aria-pressed": `${i + 1 === chosen}` }, text, () => update({ guess: i + 1 }));
  });
  const reveal = { id: "reveal", class: "primary", title: "Show the answer (R)" };
  return [
    buttons.length > 0 && el("strong", {}, "Guess:"),
    ...buttons,
    button(reveal, "Reveal", () => update({ revealed: true })),
  ];
}

/**
 * @param {Lesson} lesson
 * @param {number} guess
 * @param {Child} experiment
 * @param {Update} update
 */
function answered(lesson, guess, experiment, update) {
  const right = lesson.guesses[lesson.correct - 1];
  const judgement = guess === lesson.correct ? "You were right" : "Not quite. The answer";
  const lead = right ? `${guess > 0 ? judgement : "Answer"}: ${right}. ` : "Answer: ";
  const hide = button({ id: "reveal", title: "Ask the question again (R)" }, "Hide", () => update({ revealed: false }));
  const hasControls = experiment instanceof HTMLButtonElement;
  return [
    el("p", { id: "answer", role: "status" }, el("strong", {}, lead), lesson.answer, " ", hide),
    el("div", {},
      hasControls && lesson.then ? advice("Then", lesson.then) : advice("Look for", lesson.lookFor, "repeated"),
      el("div", { class: "predict" }, experiment),
    ),
  ];
}

/**
 * @param {string} lead
 * @param {string} text
 */
function advice(lead, text, look = "") {
  return text !== "" && el("p", { class: look }, el("strong", {}, `${lead} `), text);
}

/**
 * @param {Record<string, string>} attributes
 * @param {string} text
 * @param {() => void} action
 */
function button(attributes, text, action) {
  const element = el("button", attributes, text);
  element.addEventListener("click", action);
  return element;
}

/**
 * A phone shows only the start of a story until it is tapped, unless the lesson is brief.
 * @param {string} text
 */
function story(text) {
  if (document.body.classList.contains("brief")) return el("p", {}, text);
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
