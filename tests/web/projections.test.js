import assert from "node:assert/strict";
import { test } from "node:test";
import {
  contains,
  ofCube,
  onAxes,
  ticks,
  valuesAt,
} from "../../boundarylab/web/geometry/projections.js";
import { assertClose } from "./helpers.js";

const BOX = { left: 50, top: 10, width: 400, height: 200 };

test("linear axes put their ends at the plot's corners, with y upwards", () => {
  const { place, pixelsPerUnit } = onAxes(BOX, { range: [-2, 6] }, { range: [10, 20] });
  assertClose(place(-2, 10), [50, 210]);
  assertClose(place(6, 20), [450, 10]);
  assertClose(place(0, 12.5), [150, 160]);
  assert.equal(pixelsPerUnit, 50);
});

test("a log axis spaces powers of ten evenly, and an axis may run backwards", () => {
  const { place } = onAxes(BOX, { type: "log", range: [-1, 3] }, { range: [1, 0] });
  assertClose(place(1, 0), [150, 10]);
  assertClose(place(100, 0.75), [350, 160]);
});

test("infinities land at finite places outside the plot, and NaN nowhere", () => {
  const { place } = onAxes(BOX, { range: [0, 1] }, { range: [0, 1] });
  const [x, y] = place(-Infinity, Infinity);
  assert.ok(Number.isFinite(x + y) && x < BOX.left && y < BOX.top);
  assert.ok(Number.isNaN(place(NaN, 0)[0]));
});

test("a pixel gives its values, and is inside the plot or not", () => {
  assertClose(
    valuesAt(
      BOX,
      [
        [-2, 6],
        [10, 20],
      ],
      [150, 160],
    ),
    [0, 12.5],
  );
  assert.ok(contains(BOX, [450, 10]) && contains(BOX, [40, 214], [10, 5]));
  assert.ok(!contains(BOX, [451, 100]) && !contains(BOX, [100, 9]));
});

test("the cube shows z upwards from the side, y upwards from above, and turns about z", () => {
  const size = { width: 660, height: 620 }; // 200 pixels a unit
  assertClose(ofCube(size, 0, 0).place(1, 0.3, 0.5), [530, 210]);
  assertClose(ofCube(size, 0, Math.PI / 2).place(1, 0.5, 0.3), [530, 210]);
  assertClose(ofCube(size, Math.PI / 2, Math.PI / 2).place(1, 0.5, 0), [230, 110]);
});

test("ticks are round, and distinct far from zero", () => {
  assert.deepEqual(ticks([-3, 3]), [-3, -2, -1, 0, 1, 2, 3]);
  assert.deepEqual(ticks([0.05, 1.3]), [0.2, 0.4, 0.6, 0.8, 1, 1.2]);
  assert.deepEqual(ticks([100000.05, 100001.3]).slice(0, 2), [100000.2, 100000.4]);
});
