// Reads a mark's values at a moment: a frame, or a fraction of the way to the next.

/** @import { Channel, Placed, Words } from "../types.js" */
/** @typedef {(item: number) => number} Reader */
/** @template Mark @typedef {{ [Name in keyof Mark]: Reader }} Readers */

const GLIDING = new Set(["x", "y", "z", "x1", "y1", "z1", "opacity", "upto"]);

/**
 * With `glide`, values move evenly from one frame to the next.
 * @param {Channel} value @param {number} time @returns {Reader}
 */
export function channel(value, time, glide = false) {
  if (typeof value !== "object") return () => value;
  if (Array.isArray(value)) return (i) => value[i];
  const { data, shape } = value;
  const width = shape[shape.length - 1];
  const stride = width > 1 ? 1 : 0;
  if (shape.length === 1) return (i) => data[i * stride];
  const frame = Math.floor(time);
  const from = frame * width;
  const share = glide ? time - frame : 0;
  if (!share) return (i) => data[from + i * stride];
  return (i) => {
    const now = data[from + i * stride];
    const change = data[from + width + i * stride] - now;
    return Number.isFinite(change) ? now + share * change : now;
  };
}

/** @template {Placed} Mark @param {Mark} mark @param {number} time */
export function channels(mark, time) {
  const readers = Object.entries(mark)
    .filter(([name]) => name !== "tip")
    .map(([name, value]) => [
      name,
      channel(/** @type {Channel} */ (value), time, mark.glide && GLIDING.has(name)),
    ]);
  return /** @type {Readers<Mark>} */ (Object.fromEntries(readers));
}

/** @param {Words} words @param {number} time */
export function textAt(words, time, item = 0) {
  if (typeof words === "string") return words;
  const row = Array.isArray(words[0]) ? words[Math.floor(time)] : words;
  return /** @type {string} */ (row[row.length > 1 ? item : 0]);
}
