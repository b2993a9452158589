// Paints values sampled on a grid: tinted regions with crisp borders, and contour lines.

const FINE_CELLS = 96;

// Every layer at this moment, blended between frames and refined to at least `cells` a side.
function sampleLayers({ data, shape }, time, cells) {
  const [layers, rows, columns] = shape.slice(-3);
  const size = layers * rows * columns;
  const frame = shape.length === 4 ? Math.floor(time) : 0;
  const share = shape.length === 4 ? time - frame : 0;
  const now = Float64Array.from(data.subarray(frame * size, (frame + 1) * size));
  if (share) for (let i = 0; i < size; i++) now[i] += share * (data[(frame + 1) * size + i] - now[i]);
  const zoom = Math.ceil(cells / (Math.max(rows, columns) - 1));
  const [width, height] = [(columns - 1) * zoom + 1, (rows - 1) * zoom + 1];
  const values = Array.from({ length: layers }, (_, layer) => {
    const fine = new Float64Array(width * height);
    for (let y = 0; y < height; y++) {
      const row = Math.min(Math.floor(y / zoom), rows - 2);
      const up = y / zoom - row;
      for (let column = 0; column < columns - 1; column++) {
        const at = (layer * rows + row) * columns + column;
        const left = now[at] + up * (now[at + columns] - now[at]);
        const slope = (now[at + 1] + up * (now[at + columns + 1] - now[at + 1]) - left) / zoom;
        for (let x = 0; x <= zoom; x++) fine[y * width + column * zoom + x] = left + x * slope;
      }
    }
    return fine;
  });
  return { width, height, values };
}

// A finer grid, each of whose lines is the blend of the coarse lines that a row of `blend` gives.
function blended({ values }, { data, shape: [fine, side] }) {
  const turn = (grid, lines) => {
    const out = new Float64Array(fine * lines);
    for (let i = 0; i < fine; i++) {
      for (let j = 0; j < lines; j++) for (let k = 0; k < side; k++) out[i * lines + j] += data[i * side + k] * grid[j * side + k];
    }
    return out;
  };
  return { width: fine, height: fine, values: values.map((layer) => turn(turn(layer, side), fine)) };
}

// Marching squares: line pieces, in shares of the grid, wherever neighbours' labels differ.
// `crossing(a, b)` says how far from node a to node b the change lies.
function traceBorders({ width, height }, label, crossing, pieces = []) {
  for (let y = 0; y < height - 1; y++) {
    for (let x = 0; x < width - 1; x++) {
      const a = y * width + x;
      const b = a + 1, c = a + width, d = c + 1;
      if (label[a] === label[b] && label[a] === label[c] && label[a] === label[d]) continue;
      const ends = [];
      if (label[a] !== label[b]) ends.push([x + crossing(a, b), y]);
      if (label[c] !== label[d]) ends.push([x + crossing(c, d), y + 1]);
      if (label[a] !== label[c]) ends.push([x, y + crossing(a, c)]);
      if (label[b] !== label[d]) ends.push([x + 1, y + crossing(b, d)]);
      const middle = ends.length === 2 ? ends.pop() : [x + 0.5, y + 0.5];
      for (const end of ends) {
        pieces.push([end[0] / (width - 1), end[1] / (height - 1), middle[0] / (width - 1), middle[1] / (height - 1)]);
      }
    }
  }
  return pieces;
}

function fieldBox(mark, view) {
  const [left, bottom] = view.place(mark.extent[0], mark.extent[2]);
  const [right, top] = view.place(mark.extent[1], mark.extent[3]);
  return { left, bottom, across: right - left, up: top - bottom };
}

// One colour, as opaque at each pixel as `fade` is at that node.
function fadeImage({ data, shape: [height, width] }, color) {
  const pixels = new ImageData(width, height);
  const tint = color.match(/\w\w/g).map((hex) => parseInt(hex, 16));
  data.forEach((share, i) => pixels.data.set([...tint, 255 * share], 4 * i));
  const image = Object.assign(document.createElement("canvas"), { width, height });
  image.getContext("2d").putImageData(pixels, 0, 0);
  return image;
}

function fadeOf(mark, view) {
  if (mark.faded?.paper !== view.paper) mark.faded = { paper: view.paper, image: fadeImage(mark.fade, view.color(mark.color)) };
  return mark.faded.image;
}

function strokePieces(pen, pieces, mark, view) {
  const { left, bottom, across, up } = fieldBox(mark, view);
  pen.beginPath();
  for (const [x, y, x1, y1] of pieces) {
    pen.moveTo(left + x * across, bottom + y * up);
    pen.lineTo(left + x1 * across, bottom + y1 * up);
  }
  // Round caps on hundreds of short pieces are slow, and thin lines hide the joints anyway.
  pen.lineCap = mark.width > 1.5 ? "square" : "butt";
  if (!mark.fade) return stroke(pen, view, mark.color, mark.width, false);
  const image = fadeOf(mark, view);
  const ink = pen.createPattern(image, "no-repeat");
  ink.setTransform(new DOMMatrix([across / (image.width - 1), 0, 0, up / (image.height - 1), left, bottom]).translate(-0.5, -0.5));
  stroke(pen, { ...view, color: () => ink }, mark.color, mark.width, false);
}

function reuse(mark, view, build) {
  const still = mark.layers.shape.length < 4 && mark.levels?.shape.length !== 2;
  const time = still ? 0 : mark.glide ? view.time : Math.floor(view.time);
  const key = `${time} ${view.paper}`;
  if (mark.drawn?.key !== key) mark.drawn = { key, ...build(time) };
  return mark.drawn;
}

function paintRegions(pen, mark, view) {
  const { image, pieces } = reuse(mark, view, (time) => {
    const grid = mark.blend ? blended(sampleLayers(mark.layers, time, 1), mark.blend) : sampleLayers(mark.layers, time, FINE_CELLS);
    const { width, height, values } = grid;
    if (values.length === 1) values.unshift(new Float64Array(width * height).fill(channel(mark.levels ?? 0, time, mark.glide)(0)));
    const tints = mark.colors.map((code) => view.color(code).match(/\w\w/g).map((hex) => parseInt(hex, 16)));
    const label = new Uint8Array(width * height);
    const pixels = new ImageData(width, height);
    const steps = mark.ramp.length - 1;
    for (let i = 0; i < label.length; i++) {
      let best = 0, second = -Infinity;
      for (let k = 1; k < values.length; k++) {
        if (values[k][i] > values[best][i]) [second, best] = [values[best][i], k];
        else if (values[k][i] > second) second = values[k][i];
      }
      label[i] = best;
      for (let part = 0; part < 3; part++) pixels.data[4 * i + part] = tints[best][part];
      const lead = (values[best][i] - second) / mark.reach;
      pixels.data[4 * i + 3] = 255 * mark.ramp[Math.round(Math.min(1, lead) * steps)];
    }
    const image = mark.drawn?.image ?? Object.assign(document.createElement("canvas"), { width, height });
    const brush = image.getContext("2d");
    brush.putImageData(pixels, 0, 0);
    if (mark.fade) {
      const mask = fadeOf(mark, view);
      brush.globalCompositeOperation = "destination-in";
      const [dx, dy] = [(width - 1) / (mask.width - 1), (height - 1) / (mask.height - 1)];
      brush.drawImage(mask, 0.5 - dx / 2, 0.5 - dy / 2, mask.width * dx, mask.height * dy);
    }
    const crossing = (a, b) => {
      const [mine, theirs] = [values[label[a]], values[label[b]]];
      return (mine[a] - theirs[a]) / (mine[a] - theirs[a] - mine[b] + theirs[b]);
    };
    return { image, pieces: traceBorders(grid, label, crossing) };
  });
  const { left, bottom, across, up } = fieldBox(mark, view);
  pen.save();
  pen.transform(across, 0, 0, up, left, bottom);
  pen.drawImage(image, 0.5, 0.5, image.width - 1, image.height - 1, 0, 0, 1, 1);
  pen.restore();
  strokePieces(pen, pieces, mark, view);
}

function paintContours(pen, mark, view) {
  const { pieces } = reuse(mark, view, (time) => {
    const grid = sampleLayers(mark.layers, time, 1);
    const [values] = grid.values;
    const levels = channel(mark.levels, time, mark.glide);
    const above = new Uint8Array(values.length);
    const pieces = [];
    for (let k = 0; k < mark.levels.shape.at(-1); k++) {
      const level = levels(k);
      for (let i = 0; i < above.length; i++) above[i] = values[i] > level;
      traceBorders(grid, above, (a, b) => (level - values[a]) / (values[b] - values[a]), pieces);
    }
    return { pieces };
  });
  pen.globalAlpha = mark.opacity;
  strokePieces(pen, pieces, mark, view);
}
