import { ticks } from "../geometry/projections.js";
import { smallestText } from "../theme.js";

/** @import { Range, View } from "../types.js" */

/**
 * Paints a pad's grid, frame, ticks and titles, in the pen's colour.
 * @param {CanvasRenderingContext2D} pen @param {View} view
 * @param {Range[]} ranges @param {string[]} titles
 */
export function paintAxes(pen, view, ranges, titles) {
  const { clip, place, font } = view;
  const { left, top, width, height } = clip;
  const grid = new Path2D();
  /** @param {number} value */
  const label = (value) => String(value).replace("-", "−");
  pen.save();
  pen.font = `${smallestText(view)}px ${font}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (const value of ticks(ranges[0])) {
    const [x] = place(value, 0);
    grid.rect(Math.round(x), top, 1, height);
    pen.fillText(label(value), x, top + height + 12);
  }
  for (const value of ticks(ranges[1])) {
    const [, y] = place(0, value);
    grid.rect(left, Math.round(y), width, 1);
    pen.fillText(label(value), left - 16, y);
  }
  pen.globalAlpha = 0.15;
  pen.fill(grid);
  pen.globalAlpha = 0.5;
  pen.strokeRect(left + 0.5, top + 0.5, width, height);
  pen.globalAlpha = 1;
  pen.fillText(titles[0], left + width / 2, top + height + 29);
  pen.rotate(-Math.PI / 2);
  pen.fillText(titles[1], -(top + height / 2), 9);
  pen.restore();
}
