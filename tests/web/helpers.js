import assert from "node:assert/strict";

/** @param {ArrayLike<number>} actual @param {ArrayLike<number>} expected */
export function assertClose(actual, expected, tolerance = 1e-9) {
  assert.equal(actual.length, expected.length);
  for (let i = 0; i < actual.length; i++) {
    const message = `item ${i} is ${actual[i]}, not ${expected[i]}`;
    assert.ok(Math.abs(actual[i] - expected[i]) <= tolerance, message);
  }
}

/** @param {number[]} shape @param {number[]} values */
export const ndarray = (shape, values) => ({ shape, data: Float64Array.from(values) });

/**
 * A function of the unit square, sampled from edge to edge.
 * @param {number} width @param {number} height @param {(x: number, y: number) => number} f
 */
export function sampled(width, height, f) {
  const values = Float64Array.from({ length: width * height }, (_, i) =>
    f((i % width) / (width - 1), Math.floor(i / width) / (height - 1)),
  );
  return { width, height, values };
}

/** Numbers from 0 to 1, by Park and Miller's generator. @param {number} seed */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}
