// What the item under the pointer says about itself.

import { channel, textAt } from "./channels.js";
import { eachItem, farEnd, vertices } from "./items.js";

/** @import { Mark, Point, Tip } from "../types.js" */
/** @import { Moment } from "./items.js" */

const REACH = 14; // pixels
const LINE_HANDICAP = 4; // pixels; a point on a line is read in preference to the line

/** @param {Point} pixel @param {Point} from @param {Point} to */
function toSegment([px, py], [x, y], [x1, y1]) {
  const [across, down] = [x1 - x, y1 - y];
  const along = ((px - x) * across + (py - y) * down) / (across ** 2 + down ** 2) || 0;
  const share = Math.max(0, Math.min(1, along));
  return { share, distance: Math.hypot(x + share * across - px, y + share * down - py) };
}

/**
 * The nearest item that has a tip, as lines of text. Of equally near ones, the topmost.
 * @param {Mark[]} marks @param {Moment} moment @param {Point} pixel
 */
export function tipAt(marks, moment, pixel) {
  const [px, py] = pixel;
  let [least, text] = [REACH, () => ""];
  for (const mark of marks) {
    if (!("tip" in mark && mark.tip)) continue;
    const { tip } = mark;
    /** @param {number} i @param {number} distance */
    const offer = (i, distance) => {
      if (distance <= least) [least, text] = [distance, () => spell(tip, moment.time, i)];
    };
    if (mark.kind === "line") {
      const points = vertices(mark, moment);
      for (const [i, point] of points.entries()) {
        if (!point) continue;
        const { share, distance } = toSegment(pixel, point, points[i - 1] ?? point);
        offer(i - Math.round(share), distance + LINE_HANDICAP);
      }
    } else if (mark.kind === "boxes" || mark.kind === "segments") {
      eachItem(mark, moment, (read, i, x, y) => {
        const [x1, y1] = farEnd(read, i, moment);
        const distance =
          mark.kind === "boxes"
            ? Math.hypot(outside(px, x, x1), outside(py, y, y1))
            : toSegment(pixel, [x, y], [x1, y1]).distance;
        offer(i, distance + LINE_HANDICAP);
      });
    } else eachItem(mark, moment, (_, i, x, y) => offer(i, Math.hypot(px - x, py - y)));
  }
  return text();
}

/** @param {number} value @param {number} a @param {number} b */
const outside = (value, a, b) => Math.max(Math.min(a, b) - value, value - Math.max(a, b), 0);

/** @param {Tip} tip @param {number} time @param {number} i */
function spell({ text, numbers }, time, i) {
  const lines = numbers.map(({ label, values, share }) => {
    const value = channel(values, time)(i);
    const digits = share ? `${(100 * value).toFixed(1)}%` : printed(value);
    return Number.isNaN(value) ? "" : `${label && `${label}: `}${digits.replace("-", "−")}`;
  });
  return [textAt(text, time, i), ...lines].filter(Boolean).join("\n");
}

/** Four significant digits, and all those before the point. @param {number} value */
function printed(value) {
  const size = Math.abs(value);
  if (size >= 1000 && size < 1e15) return Math.round(value).toLocaleString("en");
  const rounded = Number(value.toPrecision(4));
  return size && size < 1e-4 ? rounded.toExponential() : `${rounded}`;
}
