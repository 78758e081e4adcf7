// The bars behind the player's slider.

import { flag } from "#charts";
import { surface } from "#dom";
import { largest } from "#format";
import { inTrouble } from "#stops";
import { colour } from "#theme";

/** @import {Stop} from "#stops" */

/**
 * Draws a bar for each stop, as tall as its pause is long.
 * @param {HTMLCanvasElement} canvas
 * @param {Stop[]} stops
 */
export function drawTicks(canvas, stops) {
  const { pen, width, height } = surface(canvas);
  /** @param {Stop} stop */
  const length = (stop) => largest(stop.frames.filter((_, i) => stop.pausing[i]), (frame) => frame?.ms ?? 0);
  const longest = largest(stops, length);
  const inset = 5; // half of the slider's thumb
  const pitch = (width - 2 * inset) / Math.max(1, stops.length - 1);
  const bar = Math.min(6, Math.max(1, pitch * 0.6));
  stops.forEach((stop, i) => {
    const tall = 2 + ((height - 11) * length(stop)) / longest;
    pen.fillStyle = colour("plain");
    pen.fillRect(inset + i * pitch - bar / 2, height - tall, bar, tall);
    if (inTrouble(stop)) flag(pen, inset + i * pitch, height - tall - 2);
  });
}
