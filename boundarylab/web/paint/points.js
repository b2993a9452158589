// Paints markers.

import { newCanvas, penOf } from "../dom.js";
import { eachItem } from "../geometry/items.js";

/** @import { Points, View } from "../types.js" */

const [SOLID, HOLLOW] = [0, 1]; // the third style is a ring

/** @param {number} corners @param {number} turn @param {number[]} radii Taken in turn. */
function polygon(corners, turn, ...radii) {
  return Array.from({ length: corners }, (_, i) => {
    const [angle, radius] = [turn + (2 * Math.PI * i) / corners, radii[i % radii.length]];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
}

// Circle, triangle, square, diamond, and on; the last is the cross that marks a mistake.
const SHAPES = [
  polygon(24, 0, 1),
  polygon(3, 0, 1.35),
  polygon(4, Math.PI / 4, 1.25),
  polygon(4, 0, 1.3),
  polygon(3, Math.PI, 1.35),
  polygon(10, 0, 1.45, 0.65),
  polygon(5, 0, 1.15),
  polygon(3, Math.PI / 2, 1.35),
  polygon(3, -Math.PI / 2, 1.35),
  polygon(8, 0, 1.5, 0.6),
  polygon(8, Math.PI / 4, 1.4, 0.3),
];

/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();

/**
 * Copying a ready-made marker is several times faster than filling a path for every row.
 * @param {number} shape @param {string} color @param {number} size @param {number} style
 * @param {View} view
 */
function sprite(shape, color, size, style, { paper, ratio }) {
  const key = `${shape} ${color} ${size} ${style} ${paper} ${ratio}`;
  const known = sprites.get(key);
  if (known) return known;
  const side = Math.ceil((1.5 * size + 4) * ratio);
  const pen = penOf(newCanvas(side, side));
  pen.setTransform(ratio, 0, 0, ratio, side / 2, side / 2);
  for (const [x, y] of SHAPES[shape]) pen.lineTo((x * size) / 2, (y * size) / 2);
  pen.closePath();
  pen.lineJoin = "round";
  pen.lineWidth = [1.4, size / 4.5, size / 10][style];
  [pen.fillStyle, pen.strokeStyle] = style === SOLID ? [color, paper] : [paper, color];
  if (style === HOLLOW) pen.fill();
  pen.stroke();
  if (style === SOLID) pen.fill();
  sprites.set(key, pen.canvas);
  return pen.canvas;
}

/** @param {CanvasRenderingContext2D} pen @param {Points} mark @param {View} view */
export function paintPoints(pen, mark, view) {
  /** Looked up by a number, which is faster than by text. @type {Map<number, HTMLCanvasElement>} */
  const used = new Map();
  /** Whole device pixels keep a sprite sharp. @param {number} edge */
  const snap = (edge) => Math.round(edge * view.ratio) / view.ratio;
  eachItem(mark, view, (read, i, x, y, opacity) => {
    const [shape, color, size] = [read.shape(i), read.color(i), read.size(i)];
    const style = Number(read.hollow(i));
    const key = ((size * 256 + color) * 16 + shape) * 4 + style;
    const image = used.get(key) ?? sprite(shape, view.color(color), size * view.scale, style, view);
    used.set(key, image);
    const side = image.width / view.ratio;
    pen.globalAlpha = opacity;
    pen.drawImage(image, snap(x - side / 2), snap(y - side / 2), side, side);
  });
}
