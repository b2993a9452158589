// Paints values sampled on a grid: tinted regions with crisp borders, and contour lines.

import { newCanvas, penOf } from "../dom.js";
import { contour, highestLayers, regionBorders } from "../geometry/borders.js";
import { channel } from "../geometry/channels.js";
import { blend, layersAt, refine, resample } from "../geometry/grids.js";

/** @import { Contours, Field, NdArray, Regions, View } from "../types.js" */
/** @import { Segment } from "../geometry/borders.js" */
/** @import { Grid } from "../geometry/grids.js" */
/** @typedef {{ segments: Segment[], tint?: HTMLCanvasElement }} Traced */

// Cells this fine make a curved border look smooth.
const CELL_PIXELS = 4;
const MOST_CELLS = 96; // along the longer side

/** @type {WeakMap<Field, Traced & { key: string, ink?: HTMLCanvasElement }>} */
const latest = new WeakMap();

/** @param {CanvasRenderingContext2D} pen @param {Regions} mark @param {View} view */
export function paintRegions(pen, mark, view) {
  paintField(pen, mark, view, (time, cells) => {
    const layers = layersAt(mark.layers, time).map((layer) =>
      mark.blend ? blend(layer, mark.blend) : refine(layer, cells),
    );
    const { width, height } = layers[0];
    if (layers.length === 1) {
      const level = channel(mark.levels ?? 0, time, mark.glide)(0);
      layers.unshift({ width, height, values: new Float64Array(width * height).fill(level) });
    }
    const { winners, leads } = highestLayers(layers);
    const fade = mark.fade && resample(asGrid(mark.fade), width, height).values;
    const [{ ramp, reach }, values] = [mark, new Float64Array(leads.length)];
    for (let i = 0; i < values.length; i++) {
      const step = Math.round(Math.min(1, leads[i] / reach) * (ramp.length - 1));
      values[i] = ramp[step] * (fade ? fade[i] : 1);
    }
    const colors = mark.colors.map(view.color);
    const tint = image({ width, height, values }, colors, winners, latest.get(mark)?.tint);
    return { tint, segments: regionBorders(layers, winners) };
  });
}

/** @param {CanvasRenderingContext2D} pen @param {Contours} mark @param {View} view */
export function paintContours(pen, mark, view) {
  pen.globalAlpha = mark.opacity;
  paintField(pen, mark, view, (time) => {
    const [grid] = layersAt(mark.layers, time);
    const length = mark.levels.shape[mark.levels.shape.length - 1];
    const level = channel(mark.levels, time, mark.glide);
    return { segments: Array.from({ length }, (_, k) => contour(grid, level(k))).flat() };
  });
}

/**
 * @param {CanvasRenderingContext2D} pen @param {Field} mark @param {View} view
 * @param {(time: number, cells: number) => Traced} trace Called only if its result would differ.
 */
function paintField(pen, mark, view, trace) {
  const moves = mark.layers.shape.length === 4 || mark.levels?.shape.length === 2;
  const time = !moves ? 0 : mark.glide ? view.time : Math.floor(view.time);
  const [left, bottom] = view.place(mark.extent[0], mark.extent[2]);
  const [right, top] = view.place(mark.extent[1], mark.extent[3]);
  const [across, up] = [right - left, top - bottom];
  const cells = Math.min(Math.ceil(Math.max(across, -up, 1) / CELL_PIXELS), MOST_CELLS);
  const key = `${time} ${view.dark} ${cells}`;
  const color = view.color(mark.color);
  let traced = latest.get(mark);
  if (traced?.key !== key) {
    const ink = mark.fade && image(asGrid(mark.fade), [color], undefined, traced?.ink);
    traced = { key, ink, ...trace(time, cells) };
    latest.set(mark, traced);
  }
  const { segments, tint, ink } = traced;

  // A grid's nodes are the centres of its image's pixels, so half a pixel lies past each edge.
  if (tint) {
    pen.save();
    pen.transform(across, 0, 0, up, left, bottom);
    pen.drawImage(tint, 0.5, 0.5, tint.width - 1, tint.height - 1, 0, 0, 1, 1);
    pen.restore();
  }
  pen.strokeStyle = color;
  if (ink) {
    const faded = /** @type {CanvasPattern} */ (pen.createPattern(ink, "no-repeat"));
    const stretch = [across / (ink.width - 1), 0, 0, up / (ink.height - 1), left, bottom];
    faded.setTransform(new DOMMatrix(stretch).translate(-0.5, -0.5));
    pen.strokeStyle = faded;
  }
  pen.beginPath();
  for (const [x, y, x1, y1] of segments) {
    pen.moveTo(left + x * across, bottom + y * up);
    pen.lineTo(left + x1 * across, bottom + y1 * up);
  }
  // Round caps on hundreds of short segments are slow, and thin lines hide the joints anyway.
  pen.lineCap = mark.width > 1.5 ? "square" : "butt";
  pen.lineWidth = mark.width * view.scale;
  if (mark.width) pen.stroke();
}

/** @param {NdArray} array Shaped (y, x). @returns {Grid} */
const asGrid = ({ data, shape: [height, width] }) => ({ width, height, values: data });

/**
 * One pixel a node.
 * @param {Grid} opacities
 * @param {string[]} colors As #rrggbb.
 * @param {Uint8Array} [choices] Each node's colour, if not the first.
 * @param {HTMLCanvasElement} [canvas] One to paint over.
 */
function image({ width, height, values }, colors, choices, canvas = newCanvas(width, height)) {
  const parts = colors.map((hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)));
  const pixels = new ImageData(width, height);
  const { data } = pixels;
  for (let i = 0; i < values.length; i++) {
    const color = parts[choices ? choices[i] : 0];
    for (let part = 0; part < 3; part++) data[4 * i + part] = color[part];
    data[4 * i + 3] = 255 * values[i];
  }
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  penOf(canvas).putImageData(pixels, 0, 0);
  return canvas;
}
