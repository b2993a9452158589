/** @import { Range } from "../types.js" */
/** @typedef {[x: number, y: number, classCode: number]} Dot */
/** @typedef {{ features: string[], classes: string[], target: string }} Names */
/** @typedef {Names & { points: Dot[] }} Plain As datasets/drawing.py gives it. */
/** @typedef {{ points: Dot[], names: Names, ranges: Range[], origin: number }} Step */
/** @typedef {{ dots: Dot[], steps: (Omit<Step, "points"> & { runs: number[][] })[] }} Packed */

const MOST_UNDONE = 200;
const [NARROWEST, WIDEST] = [0.1, 2e5]; // of a range

/**
 * The points on a pad, their names, the ranges of its axes, and their history. A list of points is
 * replaced and never changed, so that the history can share it.
 */
export class Drawing {
  /** @type {Step[]} */
  #history = [];
  origin = 0; // numbers the fresh start that the points came from

  /** @param {Plain} plain */
  constructor({ points, ...names }) {
    this.points = points;
    this.names = names;
    /** @type {Range[]} */
    this.ranges = rangesAround(points);
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  /** @param {Plain} plain */
  startAgain({ points, ...names }) {
    this.remember(this.points);
    Object.assign(this, { points, names, origin: this.origin + 1, ranges: rangesAround(points) });
  }

  /** Makes `points` what the next undo goes back to. @param {Dot[]} points */
  remember(points) {
    const { names, ranges, origin } = this;
    this.#history = [...this.#history.slice(-MOST_UNDONE), { points, names, ranges, origin }];
  }

  /** The axes stay as they are, unless a fresh start is undone. */
  undo() {
    const last = this.#history.pop();
    if (!last) return;
    if (last.origin !== this.origin) Object.assign(this, last);
    this.points = last.points;
  }

  /** Small enough to store: each point once, and each step as runs of them. @returns {Packed} */
  pack() {
    const { points, names, ranges, origin } = this;
    /** @type {Map<Dot, number>} */
    const places = new Map();
    const all = [...this.#history, { points, names, ranges, origin }];
    const steps = all.map(({ points, ...rest }) => {
      /** @type {number[][]} */
      const runs = [];
      for (const dot of points) {
        const [place, run] = [places.get(dot) ?? places.size, runs.at(-1)];
        if (place === places.size) places.set(dot, place);
        if (run?.[1] === place) run[1]++;
        else runs.push([place, place + 1]);
      }
      return { ...rest, runs };
    });
    return { dots: [...places.keys()], steps };
  }

  /** @param {Packed} packed */
  unpack({ dots, steps }) {
    this.#history = steps.map(({ runs, ...rest }) => ({
      ...rest,
      points: runs.flatMap((run) => dots.slice(...run)),
    }));
    Object.assign(this, this.#history.pop());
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
