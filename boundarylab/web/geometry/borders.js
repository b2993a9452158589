// Finds regions on a grid, and the lines between them.

/** @import { Grid } from "./grids.js" */
/** @typedef {[x: number, y: number, x1: number, y1: number]} Segment From 0 to 1 across the grid. */

/**
 * At each node, the highest layer and its lead over the runner-up. The first wins a tie.
 * @param {Grid[]} layers
 */
export function highestLayers(layers) {
  const values = layers.map((layer) => layer.values);
  const winners = new Uint8Array(values[0].length);
  const leads = new Float64Array(winners.length);
  for (let i = 0; i < winners.length; i++) {
    let best = values[0][i];
    let second = -Infinity;
    for (let k = 1; k < values.length; k++) {
      const value = values[k][i];
      if (value > best) {
        second = best;
        best = value;
        winners[i] = k;
      } else if (value > second) second = value;
    }
    leads[i] = best - second;
  }
  return { winners, leads };
}

/** Where the two highest layers are equal. @param {Grid[]} layers @param {Uint8Array} winners */
export function regionBorders(layers, winners) {
  return marchingSquares(layers[0], winners, (a, b) => {
    const [first, second] = [layers[winners[a]].values, layers[winners[b]].values];
    const [leadAtA, leadAtB] = [first[a] - second[a], first[b] - second[b]];
    return leadAtA / (leadAtA - leadAtB);
  });
}

/** Where the grid equals `level`. @param {Grid} grid @param {number} level */
export function contour(grid, level) {
  const { values } = grid;
  const above = new Uint8Array(values.length);
  for (let i = 0; i < above.length; i++) above[i] = values[i] > level ? 1 : 0;
  return marchingSquares(grid, above, (a, b) => (level - values[a]) / (values[b] - values[a]));
}

/**
 * Segments that part nodes with different labels. Three or four in a cell meet at its centre.
 * @param {Grid} grid
 * @param {Uint8Array} labels
 * @param {(a: number, b: number) => number} crossing How far from node a to b the label changes.
 */
function marchingSquares({ width, height }, labels, crossing) {
  /** @type {Segment[]} */
  const segments = [];
  const [columns, rows] = [width - 1, height - 1];
  for (let y = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++) {
      const a = y * width + x; // the corners: a and b below, c and d above
      const b = a + 1;
      const c = a + width;
      const d = c + 1;
      if (labels[a] === labels[b] && labels[a] === labels[c] && labels[a] === labels[d]) continue;
      const ends = [];
      if (labels[a] !== labels[b]) ends.push([x + crossing(a, b), y]);
      if (labels[c] !== labels[d]) ends.push([x + crossing(c, d), y + 1]);
      if (labels[a] !== labels[c]) ends.push([x, y + crossing(a, c)]);
      if (labels[b] !== labels[d]) ends.push([x + 1, y + crossing(b, d)]);
      if (ends.length > 2) ends.push([x + 0.5, y + 0.5]);
      const [x1, y1] = ends[ends.length - 1];
      for (const [x0, y0] of ends.slice(0, -1)) {
        segments.push([x0 / columns, y0 / rows, x1 / columns, y1 / rows]);
      }
    }
  }
  return segments;
}
