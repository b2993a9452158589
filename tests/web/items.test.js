import assert from "node:assert/strict";
import { test } from "node:test";
import { channel, textAt } from "../../boundarylab/web/geometry/channels.js";
import { eachItem, idAt, vertices } from "../../boundarylab/web/geometry/items.js";
import { ndarray } from "./helpers.js";

/** @import { Boxes, Items, Line, Points } from "../../boundarylab/web/types.js" */
/** @import { Moment } from "../../boundarylab/web/geometry/items.js" */

const PLAIN = { color: 0, opacity: 1, glide: true, width: 1, dashed: false, fill: 0 };

/** @param {number} time @returns {Moment} */
const at = (time) => ({ time, place: (x, y) => [10 * x, 10 * y] });

/** @param {Items} mark @param {number} time */
function shown(mark, time) {
  /** @type {number[][]} */
  const items = [];
  eachItem(mark, at(time), (read, i, x, _y, opacity) => items.push([x, opacity, read.color(i)]));
  return items;
}

test("a channel holds one value, one an item, one a frame, or one of each", () => {
  assert.equal(channel(7, 1)(2), 7);
  assert.equal(channel(ndarray([1], [7]), 1)(2), 7);
  assert.equal(channel(ndarray([3], [4, 5, 6]), 1)(2), 6);
  assert.equal(channel(ndarray([2, 1], [4, 5]), 1)(2), 5);
  assert.equal(channel(ndarray([2, 3], [1, 2, 3, 4, 5, 6]), 1.9)(1), 5);
});

test("so does text", () => {
  assert.equal(textAt("all", 1, 1), "all");
  assert.equal(textAt(["a", "b"], 0, 1), "b");
  assert.equal(textAt([["a"], ["b"]], 1.5, 3), "b");
  assert.equal(
    textAt(
      [
        ["a", "b"],
        ["c", "d"],
      ],
      1,
      0,
    ),
    "c",
  );
});

test("positions glide between frames, but colours do not, nor an item about to be hidden", () => {
  const x = ndarray([2, 2], [0, 5, 4, NaN]);
  const mark = { ...PLAIN, count: 2, x, y: 0, color: ndarray([2, 1], [0, 8]) };
  assert.deepEqual(shown(mark, 0.25).flat(), [10, 1, 0, 50, 1, 0]);
  assert.deepEqual(shown({ ...mark, glide: false }, 0.25)[0], [0, 1, 0]);
  assert.deepEqual(shown(mark, 1), [[40, 1, 8]]);
});

test("an item shows from its start until just before its end, and may fade out", () => {
  const mark = { ...PLAIN, count: 1, x: 0, y: 0, start: 1, end: 3, fade: true };
  const opacities = [0.9, 1, 2, 2.75, 3].map((time) => shown(mark, time)[0]?.[1]);
  assert.deepEqual(opacities, [undefined, 1, 1, 0.25, undefined]);
});

test("a line breaks at NaN, and grows smoothly to its last vertex", () => {
  const [x, y, upto] = [[0, NaN, 2, 6], [1, 1, 1, 5], ndarray([2, 1], [2, 3])];
  /** @type {Line} */
  const line = { ...PLAIN, kind: "line", count: 4, x, y, upto };
  assert.deepEqual(vertices(line, at(0)), [[0, 10], null, [20, 10]]);
  assert.deepEqual(vertices(line, at(0.25)).at(-1), [30, 20]);
  assert.deepEqual(vertices(line, at(1)).at(-1), [60, 50]);
});

test("a click finds the nearest point, or else the box under it", () => {
  const marker = { shape: 0, size: 8, hollow: 0 };
  /** @type {Points} */
  const points = { ...PLAIN, ...marker, kind: "points", count: 2, x: [1, 2], y: 1, ids: [0, 5] };
  /** @type {Boxes} */
  const box = { ...PLAIN, kind: "boxes", count: 1, x: 9, y: 0, x1: 0, y1: 4, radius: 0, ids: 7 };
  const found = [14, 16, 60, 91].map((x) => idAt([box, points], at(0), [x, 10]));
  assert.deepEqual(found, [0, 5, 7, undefined]);
});
