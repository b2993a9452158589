// Where a mark's items are at a moment, and which lies under the pointer.

import { channels } from "./channels.js";

/** @import { Items, Line, Mark, Place, Point, TwoEnded } from "../types.js" */
/** @import { Readers } from "./channels.js" */
/** @typedef {{ place: Place, time: number }} Moment */

const PICK_RADIUS = 12; // pixels

/**
 * Visits the items on show. Each lives from frame `start` until just before frame `end`.
 * @template {Items} M
 * @param {M} mark
 * @param {Moment} moment
 * @param {(read: Readers<M>, i: number, x: number, y: number, opacity: number) => void} visit
 */
export function eachItem(mark, { place, time }, visit) {
  const read = channels(mark, time);
  for (let i = 0; i < mark.count; i++) {
    const framesLeft = (read.end?.(i) ?? Infinity) - time;
    if (framesLeft <= 0 || time < (read.start?.(i) ?? 0)) continue;
    const opacity = read.opacity(i) * (mark.fade ? Math.min(1, framesLeft) : 1);
    const [x, y] = place(read.x(i), read.y(i), read.z?.(i));
    if (opacity > 0 && !Number.isNaN(x + y)) visit(read, i, x, y, opacity);
  }
}

/** @param {Readers<TwoEnded>} read @param {number} i @param {Moment} moment */
export const farEnd = (read, i, { place }) => place(read.x1(i), read.y1(i), read.z1?.(i));

/**
 * A line's vertices as far as `upto`, which may end between two. A null is a break.
 * @param {Line} mark @param {Moment} moment
 */
export function vertices(mark, { place, time }) {
  const read = channels(mark, time);
  const last = Math.min(read.upto?.(0) ?? Infinity, mark.count - 1);
  /** @type {(Point | null)[]} */
  const points = [];
  for (let i = 0; i < last + 1; i++) {
    let [x, y] = place(read.x(i), read.y(i), read.z?.(i));
    const previous = points[i - 1];
    if (i > last && previous) {
      x += (previous[0] - x) * (i - last);
      y += (previous[1] - y) * (i - last);
    }
    points.push(Number.isNaN(x + y) ? null : [x, y]);
  }
  return points;
}

/**
 * The id of the topmost box or nearest point at a pixel, among marks that carry ids.
 * @param {Mark[]} marks @param {Moment} moment @param {Point} pixel @returns {number | undefined}
 */
export function idAt(marks, moment, [px, py]) {
  let found;
  for (const mark of marks) {
    if (!("ids" in mark)) continue;
    if (mark.kind === "boxes") {
      eachItem(mark, moment, (read, i, x, y) => {
        const [x1, y1] = farEnd(read, i, moment);
        if ((px - x) * (px - x1) <= 0 && (py - y) * (py - y1) <= 0) found = read.ids?.(i);
      });
    } else {
      let nearest = PICK_RADIUS;
      eachItem(mark, moment, (read, i, x, y) => {
        const distance = Math.hypot(px - x, py - y);
        if (distance < nearest) [nearest, found] = [distance, read.ids?.(i)];
      });
    }
  }
  return found;
}
