/** @import { Range } from "../types.js" */
/** @typedef {[x: number, y: number, classCode: number]} Dot */

const MOST_UNDONE = 200;
const [NARROWEST, WIDEST] = [0.1, 2e5]; // of a range

/**
 * The points on a pad, the ranges of its axes, and their history. A list of points is replaced and
 * never changed, so that the history can share it.
 */
export class Drawing {
  /** @type {{ points: Dot[], ranges: Range[], origin: number }[]} */
  #history = [];

  /** @param {Dot[]} points @param {number} origin Numbers the fresh start that they came from. */
  constructor(points, origin) {
    this.points = points;
    this.origin = origin;
    /** @type {Range[]} */
    this.ranges = rangesAround(points);
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  /** @param {Dot[]} points @param {number} origin */
  startAgain(points, origin) {
    this.remember(this.points);
    Object.assign(this, { points, origin, ranges: rangesAround(points) });
  }

  /** Makes `points` what the next undo goes back to. @param {Dot[]} points */
  remember(points) {
    const { ranges, origin } = this;
    this.#history = [...this.#history.slice(-MOST_UNDONE), { points, ranges, origin }];
  }

  /** The axes stay as they are, unless a fresh start is undone. */
  undo() {
    const last = this.#history.pop();
    if (!last) return;
    if (last.origin !== this.origin) Object.assign(this, last);
    this.points = last.points;
  }

  /** @param {number} factor Above 1 shows more. */
  zoom(factor) {
    this.ranges = this.ranges.map(
      /** @returns {Range} */ ([low, high]) => {
        const half = Math.min(Math.max((high - low) * factor, NARROWEST), WIDEST) / 2;
        return [(low + high) / 2 - half, (low + high) / 2 + half];
      },
    );
  }
}

/** Leaves room for an outlier. @param {Dot[]} points @returns {Range[]} */
function rangesAround(points) {
  return [0, 1].map((side) => {
    const values = points.map((point) => point[side]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const room = 0.3 * (high - low);
    return high > low ? [low - room, high + room] : [Math.min(low, 0) - 3, Math.max(high, 0) + 3];
  });
}
