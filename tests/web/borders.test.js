import assert from "node:assert/strict";
import { test } from "node:test";
import { contour, highestLayers, regionBorders } from "../../boundarylab/web/geometry/borders.js";
import { assertClose, sampled, seeded } from "./helpers.js";

/** @import { Segment } from "../../boundarylab/web/geometry/borders.js" */

/** @param {Segment[]} segments */
const ends = (segments) => segments.flatMap((each) => [each.slice(0, 2), each.slice(2)]);
/** @param {Segment[]} segments */
const length = (segments) =>
  segments.reduce((sum, [x, y, x1, y1]) => sum + Math.hypot(x1 - x, y1 - y), 0);
/** @param {ReturnType<typeof sampled>[]} layers */
const borders = (layers) => regionBorders(layers, highestLayers(layers).winners);

test("the highest layer wins by its lead over the runner-up, and the first wins a tie", () => {
  const rows = [
    [5, 1, 2, 4],
    [3, 7, 1, 4],
    [4, 2, 8, 0],
  ];
  const layers = rows.map((row) => ({ width: 2, height: 2, values: Float64Array.from(row) }));
  const { winners, leads } = highestLayers(layers);
  assertClose(winners, [0, 1, 2, 0]);
  assertClose(leads, [1, 5, 6, 0]);
});

test("the border of two planes is their straight line, whole, on any grid", () => {
  const random = seeded(12345);
  for (let trial = 0; trial < 100; trial++) {
    const [left, right] = [random(), random()];
    const [width, height] = [2 + Math.floor(20 * random()), 2 + Math.floor(20 * random())];
    const found = borders([
      sampled(width, height, (x) => 3 * x + left + (right - left) * x),
      sampled(width, height, (x, y) => 3 * x + y),
    ]);
    for (const [x, y] of ends(found)) assertClose([y], [left + (right - left) * x]);
    assertClose([length(found)], [Math.hypot(1, right - left)]);
  }
});

test("three regions meet along the bisectors of their centres, with no loose end", () => {
  const centres = [
    [0.21, 0.23],
    [0.83, 0.31],
    [0.42, 0.87],
  ];
  const found = borders(
    centres.map(([a, b]) => sampled(41, 31, (x, y) => -((x - a) ** 2) - (y - b) ** 2)),
  );
  const gaps = ends(found).map(([x, y]) => {
    const [nearest, next] = centres.map(([a, b]) => Math.hypot(x - a, y - b)).sort();
    return next - nearest;
  });
  assert.ok(Math.max(...gaps) < 1 / 30);
  assert.ok(gaps.filter((gap) => gap > 1e-9).length <= 5); // only in the cell where all three meet
  const names = ends(found).map((end) => end.map((value) => value.toFixed(9)).join());
  const loose = names.filter((name) => names.indexOf(name) === names.lastIndexOf(name));
  assert.equal(loose.length, 3); // where the three borders leave the square
});

test("a contour of the distance from a point is a circle", () => {
  const grid = sampled(61, 45, (x, y) => Math.hypot(x - 0.4, y - 0.55));
  const found = contour(grid, 0.3);
  for (const [x, y] of ends(found)) assertClose([Math.hypot(x - 0.4, y - 0.55)], [0.3], 3e-4);
  assertClose([length(found)], [2 * Math.PI * 0.3], 2e-3);
  assert.deepEqual(contour(grid, 2), []);
});

test("a saddle is a cross", () => {
  const saddle = sampled(2, 2, (x, y) => (x - 0.5) * (y - 0.5));
  const found = contour(saddle, 0);
  assert.equal(length(found), 2);
  assert.ok(ends(found).every(([x, y]) => x === 0.5 || y === 0.5));
});
