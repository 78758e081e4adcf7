// Saving a scenario file.

import { el } from "#dom";
import { Refusal } from "#refusal";

/** @import {Backend, Settings, Source} from "#types" */

/**
 * Saves a source's text with the settings in it, whether or not they have run. A text that cannot take
 * them, because it has a mistake, is saved as it is.
 * @param {Backend} backend
 * @param {Source} source
 * @param {Settings} settings
 */
export async function download(backend, source, settings) {
  const untouched = source.text !== undefined && Object.keys(settings).length === 0;
  const answer = untouched ? {} : await backend.ask(source, { settings, want: "file" });
  const text = answer.file ?? source.text;
  if (text === undefined) throw new Refusal(answer);
  const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
  el("a", { href, download: fileName(source, answer.file ? settings : {}) }).click();
  URL.revokeObjectURL(href);
}

/**
 * Names a download after its source and its changes, as in aging_heap.size-20m.yaml.
 * @param {Source} source
 * @param {Settings} settings
 */
function fileName({ name }, settings) {
  const stem = name.replace(/\.[^ ]*/, "").replace(/ \((\w+)\)/g, "-$1");
  const changes = Object.entries(settings).map(([key, value]) => `${key.split(".").slice(-2).join(".")}-${value}`);
  return `${[stem, ...changes].join("_").slice(0, 200)}.yaml`;
}
