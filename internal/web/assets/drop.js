// Opening a user's own files. They are read by the worker, and go nowhere else.

import { byId, messageOf } from "#dom";

/** @import {Lab} from "#lab" */
/** @import {Simulator} from "#simulator" */

/**
 * Calls back with the files that are dropped on the page, which the browser would leave the page for.
 * @param {(files: File[]) => void} take
 */
export function onDrop(take) {
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  });
}

/**
 * @param {Lab} lab
 * @param {Simulator} simulator
 */
export function acceptFiles(lab, simulator) {
  /** @param {File[]} files */
  const take = (files) => open(lab, simulator, files).catch((error) => lab.complain(`${files[0].name} did not open. ${messageOf(error)}`));
  const chooser = byId("files", HTMLInputElement);
  byId("open", HTMLButtonElement).addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    if (chooser.files?.length) take([...chooser.files]);
    chooser.value = ""; // so that the same file can be chosen again
  });
  onDrop(take);
}

/**
 * @param {Lab} lab
 * @param {Simulator} simulator
 * @param {File[]} files
 */
async function open(lab, simulator, files) {
  const opened = await lab.busyWith(async (signal) => {
    const answer = await simulator.open(files, signal);
    if (!answer.document) throw new Error(answer.problem);
    return answer.document;
  });
  if (!opened) return;
  const name = lab.menu.freeName(opened.name);
  await lab.pick({ ...opened, name, title: name, lesson: false, own: true, files });
}
