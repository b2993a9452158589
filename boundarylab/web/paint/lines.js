// Paints lines, segments and boxes.

import { channels } from "../geometry/channels.js";
import { eachItem, farEnd, vertices } from "../geometry/items.js";

/** @import { Boxes, Line, Segments, View } from "../types.js" */

/**
 * @param {CanvasRenderingContext2D} pen @param {View} view
 * @param {number} color @param {number} width @param {boolean} dashed
 */
function stroke(pen, view, color, width, dashed) {
  pen.strokeStyle = view.color(color);
  pen.lineWidth = width * view.scale;
  pen.setLineDash(dashed ? [5 * view.scale, 5 * view.scale] : []);
  if (width) pen.stroke();
}

/** @param {CanvasRenderingContext2D} pen @param {Line} mark @param {View} view */
export function paintLine(pen, mark, view) {
  const read = channels(mark, view.time);
  const points = vertices(mark, view);
  pen.beginPath();
  for (const [i, point] of points.entries()) {
    if (point) pen[points[i - 1] ? "lineTo" : "moveTo"](...point);
  }
  pen.fillStyle = view.color(read.color(0));
  pen.globalAlpha = mark.fill * read.opacity(0);
  if (mark.fill) pen.fill();
  pen.globalAlpha = read.opacity(0);
  stroke(pen, view, read.color(0), read.width(0), mark.dashed);
  const end = points.at(-1);
  if (mark.head && end) {
    pen.beginPath();
    pen.arc(...end, (read.width(0) + 2) * view.scale, 0, 2 * Math.PI);
    pen.fill();
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Segments} mark @param {View} view */
export function paintSegments(pen, mark, view) {
  eachItem(mark, view, (read, i, x, y, opacity) => {
    pen.globalAlpha = opacity;
    pen.beginPath();
    pen.moveTo(x, y);
    pen.lineTo(...farEnd(read, i, view));
    stroke(pen, view, read.color(i), read.width(i), mark.dashed);
  });
}

/** @param {CanvasRenderingContext2D} pen @param {Boxes} mark @param {View} view */
export function paintBoxes(pen, mark, view) {
  eachItem(mark, view, (read, i, x, y, opacity) => {
    const [x1, y1] = farEnd(read, i, view);
    pen.beginPath();
    pen.roundRect(x, y, x1 - x, y1 - y, mark.radius);
    pen.globalAlpha = opacity * read.fill(i);
    pen.fillStyle = view.color(read.color(i));
    if (read.fill(i)) pen.fill();
    pen.globalAlpha = opacity;
    stroke(pen, view, (read.edge ?? read.color)(i), read.width(i), mark.dashed);
  });
}
