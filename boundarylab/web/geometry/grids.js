// Values sampled evenly over a rectangle, from edge to edge, with the bottom row first.

/** @import { NdArray } from "../types.js" */
/** @typedef {{ width: number, height: number, values: NdArray["data"] }} Grid */

/**
 * One grid a layer, blended between frames.
 * @param {NdArray} layers Shaped (layers, y, x) or (frames, layers, y, x).
 * @param {number} time
 * @returns {Grid[]}
 */
export function layersAt({ data, shape }, time) {
  const [count, height, width] = shape.slice(-3);
  const [area, size] = [height * width, count * height * width];
  const from = shape.length === 4 ? Math.floor(time) * size : 0;
  const share = shape.length === 4 ? time % 1 : 0;
  const now = new Float64Array(data.subarray(from, from + size));
  if (share) for (let i = 0; i < size; i++) now[i] += share * (data[from + size + i] - now[i]);
  return Array.from({ length: count }, (_, layer) => ({
    width,
    height,
    values: now.subarray(layer * area, (layer + 1) * area),
  }));
}

/**
 * Bilinear interpolation onto a grid of another size.
 * @param {Grid} grid @param {number} width @param {number} height @returns {Grid}
 */
export function resample(grid, width, height) {
  const [columns, across] = cellsUnder(width, grid.width);
  const [rows, up] = cellsUnder(height, grid.height);
  const values = new Float64Array(width * height);
  const line = new Float64Array(grid.width);
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = rows[y] * grid.width; x < grid.width; x++, at++) {
      line[x] = grid.values[at] + up[y] * (grid.values[at + grid.width] - grid.values[at]);
    }
    for (let x = 0; x < width; x++) {
      const left = line[columns[x]];
      values[y * width + x] = left + across[x] * (line[columns[x] + 1] - left);
    }
  }
  return { width, height, values };
}

/**
 * For each new node along a side, the old cell that it lies in and how far into it.
 * @param {number} newNodes @param {number} oldNodes
 */
function cellsUnder(newNodes, oldNodes) {
  const [cells, shares] = [new Int32Array(newNodes), new Float64Array(newNodes)];
  for (let i = 0; i < newNodes; i++) {
    const position = (i * (oldNodes - 1)) / (newNodes - 1);
    cells[i] = Math.min(Math.floor(position), oldNodes - 2);
    shares[i] = position - cells[i];
  }
  return /** @type {const} */ ([cells, shares]);
}

/**
 * Cuts every cell evenly, until the longer side has at least `cells`.
 * @param {Grid} grid @param {number} cells
 */
export function refine(grid, cells) {
  const parts = Math.ceil(cells / (Math.max(grid.width, grid.height) - 1));
  return resample(grid, (grid.width - 1) * parts + 1, (grid.height - 1) * parts + 1);
}

/**
 * W·G·Wᵀ: a square grid G, interpolated along both axes by the weights W, shaped (fine, side).
 * @param {Grid} grid @param {NdArray} weights @returns {Grid}
 */
export function blend(grid, { data, shape: [fine, side] }) {
  /** W·Mᵀ @param {Grid["values"]} matrix @param {number} rows */
  const timesTransposed = (matrix, rows) => {
    const product = new Float64Array(fine * rows);
    for (let i = 0; i < fine; i++) {
      for (let j = 0; j < rows; j++) {
        let sum = 0;
        for (let k = 0; k < side; k++) sum += data[i * side + k] * matrix[j * side + k];
        product[i * rows + j] = sum;
      }
    }
    return product;
  };
  const values = timesTransposed(timesTransposed(grid.values, side), fine);
  return { width: fine, height: fine, values };
}
