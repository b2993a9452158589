import assert from "node:assert/strict";
import { test } from "node:test";
import { nearest } from "../../boundarylab/web/geometry/projections.js";
import { changedRanges, steadyFigure, steadyRange } from "../../boundarylab/web/geometry/steady.js";
import { frameAt, typedNumber } from "../../boundarylab/web/typed.js";

test("a held axis keeps its range, grows to fit, and gives way to a far smaller one", () => {
  assert.deepEqual(steadyRange([0, 10], [1, 8]), [0, 10]);
  assert.deepEqual(steadyRange([0, 10], [2, 20]), [0, 23]);
  assert.deepEqual(steadyRange([10, 0], [20, 2]), [23, 0]);
  assert.deepEqual(steadyRange([0.2, 0.9], [0.1, 0.95]), [0, 1]);
  assert.deepEqual(steadyRange([0, 10], [0, 1]), [0, 1]);
});

test("an axis with labelled ticks is held only while its labels stay the same", () => {
  /** @param {number} end @param {string[]} ticktext */
  const figure = (end, ticktext) => {
    const axis = { type: "linear", range: [0, end], tickvals: [1, 2], ticktext };
    return JSON.stringify({ layout: { xaxis: axis, yaxis: axis } });
  };
  const [old, renamed] = [figure(4, ["a", "b"]), figure(3, ["b", "a"])];
  assert.equal(steadyFigure(old, figure(3, ["a", "b"])), old);
  assert.equal(steadyFigure(old, renamed), renamed);
});

test("axes are only moved where nothing but their ranges differs", () => {
  /** @param {number} top @param {string} text */
  const figure = (top, text) => {
    const layout = { xaxis: { range: [0, 1] }, yaxis: { range: [0, top], title: { text } } };
    return JSON.stringify({ data: [], layout });
  };
  assert.deepEqual(changedRanges(figure(1, "loss"), figure(2, "loss")), { "yaxis.range": [0, 2] });
  assert.equal(changedRanges(figure(1, "loss"), figure(2, "error")), undefined);
});

test("a frame without a place is never the nearest", () => {
  assert.equal(nearest([Number.NaN, 5, 9], -100), 1);
});

test("numbers are read as people type them", () => {
  const typed = ["7.5", "7,5", "0,125", "2,500", "10 000", "25%", "1e-3", "−2"];
  assert.deepEqual(typed.map(typedNumber), [7.5, 7.5, 0.125, 2500, 10000, 25, 0.001, -2]);
  assert.ok(["", "lots", "1,2,3"].map(typedNumber).every(Number.isNaN));
});

test("a typed value means the nearest frame, or the last one that has begun", () => {
  const at = (/** @type {boolean} */ rounds_down) =>
    [-1, 1.9, 9].map((v) => frameAt({ values: [0, 1, 2], rounds_down }, v));
  assert.deepEqual(at(false), [0, 2, 2]);
  assert.deepEqual(at(true), [0, 1, 2]);
});
