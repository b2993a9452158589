import assert from "node:assert/strict";
import { test } from "node:test";
import { Drawing } from "../../boundarylab/web/pad/drawing.js";

const names = { features: ["x", "y"], classes: ["A", "B", "C", "D"], target: "first" };

test("undoing a stroke keeps the zoom, and undoing a fresh start brings the old axes back", () => {
  const drawing = new Drawing({ ...names, points: [] });
  drawing.remember(drawing.points);
  drawing.points = [[1, 2, 0]];
  drawing.zoom(2);
  drawing.startAgain({
    ...names,
    points: [
      [0, 0, 0],
      [10, 20, 1],
    ],
    target: "second",
  });
  assert.deepEqual(drawing.ranges.flat(), [-3, 13, -6, 26]);
  drawing.undo();
  assert.deepEqual([drawing.points, drawing.names.target], [[[1, 2, 0]], "first"]);
  drawing.undo();
  assert.deepEqual([drawing.points, drawing.canUndo], [[], false]);
  assert.deepEqual(drawing.ranges.flat(), [-6, 6, -6, 6]);
});

test("a long history is stored with each point once, and undone in order", () => {
  const drawing = new Drawing({
    ...names,
    points: Array.from({ length: 2000 }, (_, i) => [i, -i, i % 2]),
  });
  const earlier = [];
  for (let stroke = 0; stroke < 150; stroke++) {
    earlier.push(drawing.points);
    drawing.remember(drawing.points);
    drawing.points = [...drawing.points.filter(([x]) => x !== 7 * stroke), [0.5, stroke, 2]];
  }
  const [text, copy] = [JSON.stringify(drawing.pack()), new Drawing({ ...names, points: [] })];
  assert.ok(text.length < 200_000);
  copy.unpack(JSON.parse(text));
  assert.deepEqual(copy.points, drawing.points);
  while (copy.canUndo) {
    copy.undo();
    assert.equal(`${copy.points}`, `${earlier.pop()}`);
  }
  assert.equal(earlier.length, 0);
});
