// Keeps a chart's axes still while a slider is held.

/** @import { Range } from "../types.js" */

const AXES = ["xaxis", "yaxis"];
const SMALLEST_SHARE = 0.3; // of the old range; a new one that is narrower takes its place
const ROOM_TO_GROW = 0.15; // so that an axis changes, and is replotted, less often

/** The old range, widened only if the new one leaves it. @param {Range} old @param {Range} next
 * @returns {Range} */
export function steadyRange(old, next) {
  const rising = next[0] < next[1];
  if (rising !== old[0] < old[1]) return next;
  const [low, high] = [Math.min(...old, ...next), Math.max(...old, ...next)];
  if (Math.abs(next[1] - next[0]) < SMALLEST_SHARE * (high - low)) return next;
  const room = ROOM_TO_GROW * (high - low);
  const ends = [low, high].map((end, i) =>
    old.includes(end) ? end : moved(end, i ? room : -room),
  );
  return rising ? [ends[0], ends[1]] : [ends[1], ends[0]];
}

/** Never past 0 or 1, where losses and shares end. @param {number} end @param {number} by */
function moved(end, by) {
  const limit = [0, 1].find((each) => (each - end) / by >= 0 && (each - end) / by <= 1);
  return limit ?? end + by;
}

/** @param {{ type: string, title?: { text: string }, tickvals?: number[], ticktext?: string[] }} axis */
const meaning = ({ type, title, tickvals, ticktext }) =>
  JSON.stringify([type, title?.text, tickvals, ticktext]);

/**
 * `next`, with the ranges of `old` on each axis that still shows the same quantity.
 * @param {string} old @param {string} next Plotly figures, as JSON.
 */
export function steadyFigure(old, next) {
  const [before, after] = [JSON.parse(old), JSON.parse(next)];
  for (const name of AXES) {
    const [was, axis] = [before.layout[name], after.layout[name]];
    if (meaning(was) !== meaning(axis) || axis.visible === false) continue;
    const range = steadyRange(was.range, axis.range);
    after.layout[name] = `${range}` === `${was.range}` ? was : { ...axis, range };
  }
  const steady = JSON.stringify(after);
  return steady === JSON.stringify(before) ? old : steady;
}

/**
 * The new ranges, as Plotly's `relayout` takes them, if nothing else differs.
 * @param {string} old @param {string} next Plotly figures, as JSON.
 */
export function changedRanges(old, next) {
  const [before, after] = [JSON.parse(old), JSON.parse(next)];
  /** @type {Record<string, Range>} */
  const ranges = {};
  for (const name of AXES) {
    const [was, { range }] = [before.layout[name], after.layout[name]];
    if (`${range}` !== `${was.range}`) ranges[`${name}.range`] = was.range = range;
  }
  return JSON.stringify(before) === JSON.stringify(after) ? ranges : undefined;
}
