import assert from "node:assert/strict";
import { test } from "node:test";
import { blend, layersAt, refine, resample } from "../../boundarylab/web/geometry/grids.js";
import { assertClose, ndarray, sampled } from "./helpers.js";

/** @param {number} x @param {number} y */
const bilinear = (x, y) => 1 + 2 * x - 3 * y + 5 * x * y;
const counting = Array.from({ length: 36 }, (_, i) => i);

test("layers are read at their frame, and blended towards the next", () => {
  const layers = ndarray([3, 2, 2, 3], counting);
  const [first, second] = layersAt(layers, 1.25);
  assert.deepEqual([first.width, first.height], [3, 2]);
  assertClose(first.values, [15, 16, 17, 18, 19, 20]);
  assertClose(second.values, [21, 22, 23, 24, 25, 26]);
  assertClose(layersAt(layers, 2)[1].values, counting.slice(30));
  assertClose(layers.data, counting);
});

test("layers without frames are the same at any time", () => {
  assertClose(layersAt(ndarray([6, 2, 3], counting), 4.5)[1].values, counting.slice(6, 12));
});

test("resampling, to more nodes or fewer, is exact for a bilinear function", () => {
  for (const width of [2, 3, 7, 40]) {
    const { values } = resample(sampled(5, 9, bilinear), width, 13);
    assertClose(values, sampled(width, 13, bilinear).values);
  }
});

test("refining keeps every node, and is straight between them", () => {
  const peak = sampled(3, 2, (x) => (x === 0.5 ? 6 : 0));
  const fine = refine(peak, 5);
  assert.deepEqual([fine.width, fine.height], [7, 4]);
  assertClose(fine.values.subarray(7, 14), [0, 2, 4, 6, 4, 2, 0]);
});

test("blending by Lagrange's weights recovers a polynomial from three samples a side", () => {
  /** @param {number} x @param {number} y */
  const polynomial = (x, y) => x * x * y - 2 * y * y + 3 * x;
  const places = Array.from({ length: 11 }, (_, i) => i / 10);
  const weights = places.flatMap((t) => [(1 - t) * (1 - 2 * t), 4 * t * (1 - t), t * (2 * t - 1)]);
  const { values } = blend(sampled(3, 3, polynomial), ndarray([11, 3], weights));
  assertClose(values, sampled(11, 11, polynomial).values);
});
