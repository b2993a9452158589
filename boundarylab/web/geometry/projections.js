// From the data's units to pixels, whose y runs downwards.

/** @import { Box, Point, Projection, Range } from "../types.js" */
/** @typedef {{ range: Range, type?: string }} Axis A log axis has exponents for its range. */

// Infinite and far-off values land this many plots away, where a canvas still copes.
const FARTHEST = 1000;

/** @param {Axis} axis @param {number} origin @param {number} length */
function scale({ range: [low, high], type }, origin, length) {
  return (/** @type {number} */ value) => {
    const share = ((type === "log" ? Math.log10(value) : value) - low) / (high - low);
    return origin + length * Math.max(-FARTHEST, Math.min(FARTHEST, share));
  };
}

/** @param {Box} clip @param {Axis} xAxis @param {Axis} yAxis @returns {Projection} */
export function onAxes(clip, xAxis, yAxis) {
  const toX = scale(xAxis, clip.left, clip.width);
  const toY = scale(yAxis, clip.top + clip.height, -clip.height);
  const pixelsPerUnit = clip.width / Math.abs(xAxis.range[1] - xAxis.range[0]);
  return { clip, pixelsPerUnit, place: (x, y) => [toX(x), toY(y)] };
}

/**
 * The inverse of `onAxes`, for linear axes.
 * @param {Box} clip @param {Range[]} ranges @param {Point} pixel @returns {Point}
 */
export function valuesAt({ left, top, width, height }, [[x0, x1], [y0, y1]], [x, y]) {
  return [x0 + ((x1 - x0) * (x - left)) / width, y1 - ((y1 - y0) * (y - top)) / height];
}

/**
 * The cube from −1 to 1, turned about its z-axis by `yaw` and seen from `pitch` above.
 * @param {{ width: number, height: number }} size @param {number} yaw @param {number} pitch
 * @returns {Projection}
 */
export function ofCube({ width, height }, yaw, pitch) {
  const [wide, high] = [Math.min(width / 3.3, height / 2.2), Math.min(width, height) / 3.1];
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  return {
    clip: { left: 0, top: 0, width, height },
    pixelsPerUnit: wide,
    place: (x, y, z = 0) => [
      width / 2 + wide * (x * cos - y * sin),
      height / 2 - high * ((x * sin + y * cos) * Math.sin(pitch) + z * Math.cos(pitch)),
    ],
  };
}

/** @param {Box} box @param {Point} pixel @param {Point} margin */
export function contains({ left, top, width, height }, [x, y], [across, down] = [0, 0]) {
  const inColumn = x >= left - across && x <= left + width + across;
  return inColumn && y >= top - down && y <= top + height + down;
}

/** At most 11 round values in a range. @param {Range} range */
export function ticks([low, high]) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 8));
  const step = power * ([1, 2, 5].find((each) => (high - low) / (each * power) <= 10) ?? 10);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

/** The index of the value closest to `target`. NaN is never close.
 * @param {number[]} values @param {number} target */
export function nearest(values, target) {
  const gaps = values.map((value) => (Number.isNaN(value) ? Infinity : Math.abs(value - target)));
  return gaps.indexOf(Math.min(...gaps));
}
