// Numbers as people type them.

import { nearest } from "./geometry/projections.js";

/** A comma before exactly three digits separates thousands; any other is a decimal mark.
 * @param {string} text */
export function typedNumber(text) {
  const plain = text.replace(/[\s%]/g, "").replace("−", "-");
  const grouped = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(plain);
  return plain ? Number(plain.replaceAll(",", grouped ? "" : ".")) : Number.NaN;
}

/** The frame that a typed value means, as `Axis.frame_at` finds it for a link.
 * @param {{ values: number[], rounds_down: boolean }} axis @param {number} value */
export function frameAt({ values, rounds_down }, value) {
  if (rounds_down) return Math.max(values.filter((each) => each <= value).length - 1, 0);
  return nearest(values, value);
}
