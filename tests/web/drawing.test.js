import assert from "node:assert/strict";
import { test } from "node:test";
import { Drawing } from "../../boundarylab/web/pad/drawing.js";

test("undoing a stroke keeps the zoom, and undoing a fresh start brings the old axes back", () => {
  const drawing = new Drawing([], 0);
  drawing.remember(drawing.points);
  drawing.points = [[1, 2, 0]];
  drawing.zoom(2);
  drawing.startAgain(
    [
      [0, 0, 0],
      [10, 20, 1],
    ],
    1,
  );
  assert.deepEqual(drawing.ranges.flat(), [-3, 13, -6, 26]);
  drawing.undo();
  assert.deepEqual([drawing.points, drawing.origin], [[[1, 2, 0]], 0]);
  drawing.undo();
  assert.deepEqual([drawing.points, drawing.canUndo], [[], false]);
  assert.deepEqual(drawing.ranges.flat(), [-6, 6, -6, 6]);
});
