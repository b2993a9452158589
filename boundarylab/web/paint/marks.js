// Paints marks of any kind on a canvas.

import { newCanvas, penOf } from "../dom.js";
import { paintContours, paintRegions } from "./fields.js";
import { paintBoxes, paintLine, paintSegments } from "./lines.js";
import { paintPoints } from "./points.js";
import { paintText } from "./text.js";

/** @import { Mark, Theme, View } from "../types.js" */
/** @template M @typedef {(pen: CanvasRenderingContext2D, mark: M, view: View) => void} Painter */

/** @type {{ [M in Mark as M["kind"]]: Painter<M> }} */
const PAINTERS = {
  points: paintPoints,
  line: paintLine,
  segments: paintSegments,
  boxes: paintBoxes,
  text: paintText,
  regions: paintRegions,
  contours: paintContours,
};

/** Leaves the pen as it was. @type {Painter<Mark[]>} */
export function paintMarks(pen, marks, view) {
  const { left, top, width, height } = view.clip;
  pen.save();
  pen.beginPath();
  pen.rect(left, top, width, height);
  pen.clip();
  pen.lineJoin = pen.lineCap = "round";
  for (const mark of marks) {
    pen.save();
    /** @type {Painter<Mark>} */ (PAINTERS[mark.kind])(pen, mark, view);
    pen.restore();
  }
  pen.restore();
}

/**
 * A small picture of a mark whose positions are in pixels, for a legend or a button.
 * @param {Mark} mark @param {Theme} theme @param {number} width @param {number} height
 */
export function swatch(mark, theme, width, height) {
  const ratio = 3;
  const canvas = newCanvas(width * ratio, height * ratio);
  const pen = penOf(canvas);
  pen.scale(ratio, ratio);
  const pixels = { clip: { left: 0, top: 0, width, height }, pixelsPerUnit: 1, scale: 1 };
  paintMarks(pen, [mark], { ...theme, ...pixels, ratio, time: 0, place: (x, y) => [x, y] });
  return canvas;
}
