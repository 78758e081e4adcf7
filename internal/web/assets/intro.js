// The top of the page: a lesson's question, with its answer once that is asked for, or a scenario's name.

import { byId, el, fill, keepingFocus } from "#dom";

/** @import {Child} from "#dom" */
/** @import {About, Lesson} from "#types" */

/** How far the reader has got with each question. @type {Map<string, {guess: number, revealed: boolean}>} */
const progress = new Map();

/**
 * @param {About} about
 * @param {Child} experiment how to try the lesson's one change
 */
export function showIntro(about, experiment) {
  const { name, description, lesson } = about;
  document.title = `${lesson?.question ?? name} · regionsim`;
  fill(byId("title", HTMLElement), lesson?.question || name);
  const state = progress.get(lesson?.question ?? "") ?? { guess: 0, revealed: false };
  const asking = Boolean(lesson?.answer) && !state.revealed;
  document.body.classList.toggle("asking", asking);
  document.body.classList.toggle("brief", Boolean(lesson?.controls.length));
  const element = byId("lesson", HTMLElement);
  if (!lesson) return void fill(element, story(description));

  /** @param {Partial<typeof state>} change */
  const update = (change) => {
    progress.set(lesson.question, { ...state, ...change });
    keepingFocus(element, () => showIntro(about, experiment));
  };
  const reveal = el("button", { id: "reveal", class: asking ? "primary" : "" }, asking ? "Reveal" : "Hide");
  reveal.title = asking ? "Show the answer (R)" : "Hide the answer again (R)";
  reveal.addEventListener("click", () => {
    update({ revealed: asking });
    if (asking) dispatchEvent(new Event("reveal"));
  });
  const answered = lesson.answer !== "" && !asking;
  const advice = answered && lesson.then && experiment instanceof HTMLButtonElement ? ["Then ", lesson.then] : ["Look for ", lesson.lookFor];
  fill(element,
    answered ? answer(lesson, state.guess) : story(lesson.story),
    el("div", {},
      advice[1] !== "" && !(answered && lesson.controls.length > 0) && el("p", {}, el("strong", {}, advice[0]), advice[1]),
      el("div", { class: "predict" },
        ...(asking ? guesses(lesson, state.guess, (guess) => update({ guess })) : [experiment]),
        lesson.answer !== "" && reveal,
      ),
    ),
  );
}

/** Reports whether the page holds a lesson's answer back. The window gets the event "reveal" when that ends. */
export function isAsking() {
  return document.body.classList.contains("asking");
}

/**
 * @param {Lesson} lesson
 * @param {number} chosen counts from 1
 * @param {(guess: number) => void} choose
 */
function guesses(lesson, chosen, choose) {
  const buttons = lesson.guesses.map((text, i) => {
    const button = el("button", { class: "guess", "aria-pressed": `${i + 1 === chosen}` }, text);
    button.addEventListener("click", () => choose(i + 1));
    return button;
  });
  return buttons.length > 0 ? [el("strong", {}, "Your guess"), ...buttons] : [];
}

/**
 * @param {Lesson} lesson
 * @param {number} guess counts from 1, and is 0 if none was made
 */
function answer({ guesses, correct, answer }, guess) {
  const right = guesses[correct - 1];
  const judgement = guess === 0 ? "Answer" : guess === correct ? "You were right" : "Not quite. The answer";
  return el("p", { id: "answer", role: "status" }, el("strong", {}, right ? `${judgement}: ${right}. ` : "Answer: "), answer);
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
