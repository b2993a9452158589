// Paints text.

import { textAt } from "../geometry/channels.js";
import { eachItem } from "../geometry/items.js";
import { contains } from "../geometry/projections.js";
import { smallestText } from "../theme.js";

/** @import { Point, Text, View } from "../types.js" */

// Text is narrowed this much before it is cut, since an offline page may get a wider font.
const NARROWEST = 0.7;
/** How far outside the plot a text may stand and still reach into it. @type {Point} */
const OVERHANG = [300, 50];

/**
 * Splits text where a reader would: an accent stays on its letter, and an emoji or flag whole.
 * @param {string} text @returns {string[]}
 */
export const letters = (text) =>
  text.match(/\p{Regional_Indicator}{2}|.(?:\p{Mark}|\p{Emoji_Modifier}|\u200d.)*/gsu) ?? [];

/**
 * @param {{ measureText(text: string): { width: number } }} pen
 * @param {string} text @param {number} room
 */
export function shortened(pen, text, room) {
  if (NARROWEST * pen.measureText(text).width <= room) return text;
  const kept = letters(text).slice(0, Math.ceil(room / 2));
  while (kept.length && pen.measureText(`${kept.join("")}…`).width > room) kept.pop();
  return `${kept.join("")}…`;
}

/** @param {CanvasRenderingContext2D} pen @param {Text} mark @param {View} view */
export function paintText(pen, mark, view) {
  const unit = mark.zooms ? view.pixelsPerUnit : view.scale;
  const size = Math.max(mark.size * unit, smallestText(view));
  pen.font = `${mark.bold ? 600 : 400} ${size}px ${view.font}`;
  pen.textAlign = mark.align;
  pen.textBaseline = "middle";
  pen.strokeStyle = view.paper;
  pen.lineWidth = size / 3;
  eachItem(mark, view, (read, i, x, y, opacity) => {
    if (!contains(view.clip, [x, y], OVERHANG)) return;
    const whole = textAt(mark.text, view.time, i);
    const room = read.room && read.room(i) * unit;
    const text = room === undefined ? whole : shortened(pen, whole, room);
    const [across, down] = [x + mark.dx * unit, y + mark.dy * unit];
    pen.globalAlpha = opacity;
    pen.fillStyle = view.color(read.color(i));
    if (mark.halo) pen.strokeText(text, across, down, room);
    pen.fillText(text, across, down, room);
  });
}
