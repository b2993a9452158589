// Paints marks on a canvas. `view` maps data to pixels and carries the time, palette and scale.
// A channel is one value, one value an item, or one row of those a frame.

function channel(value, time, glide = false) {
  if (Array.isArray(value)) {
    const row = Array.isArray(value[0]) ? value[Math.floor(time)] : value;
    return (i) => row[row.length > 1 ? i : 0];
  }
  if (!value?.shape) return () => value;
  const { data, shape } = value;
  const width = shape.at(-1);
  const stride = width > 1 ? 1 : 0;
  if (shape.length === 1) return (i) => data[i * stride];
  const frame = Math.floor(time);
  const from = frame * width;
  const share = glide ? time - frame : 0;
  if (!share) return (i) => data[from + i * stride];
  return (i) => {
    const now = data[from + i * stride];
    const change = data[from + width + i * stride] - now;
    return Number.isFinite(change) ? now + share * change : now;
  };
}

const GLIDING = new Set(["x", "y", "z", "x1", "y1", "z1", "opacity", "upto"]);

function channels(mark, time) {
  const read = {};
  for (const name in mark) read[name] = channel(mark[name], time, mark.glide && GLIDING.has(name));
  return read;
}

// An item lives from frame `start` until just before frame `end`, and may fade on its way out.
function eachItem(mark, view, visit) {
  const read = channels(mark, view.time);
  for (let i = 0; i < mark.count; i++) {
    const left = read.end ? read.end(i) - view.time : Infinity;
    if (left <= 0 || (read.start && view.time < read.start(i))) continue;
    const opacity = read.opacity(i) * (mark.fade ? Math.min(1, left) : 1);
    const [x, y] = view.place(read.x(i), read.y(i), read.z?.(i));
    if (opacity > 0 && !Number.isNaN(x + y)) visit(read, i, x, y, opacity);
  }
}

const polygon = (sides, turn, radius) =>
  Array.from({ length: sides }, (_, i) => {
    const angle = turn + (2 * Math.PI * i) / sides;
    const reach = typeof radius === "number" ? radius : radius[i % radius.length];
    return [reach * Math.sin(angle), -reach * Math.cos(angle)];
  });

// Circle, triangle, square, diamond, and on; the last is the cross that marks a mistake.
const SHAPES = [
  polygon(24, 0, 1),
  polygon(3, 0, 1.35),
  polygon(4, Math.PI / 4, 1.25),
  polygon(4, 0, 1.3),
  polygon(3, Math.PI, 1.35),
  polygon(10, 0, [1.45, 0.65]),
  polygon(5, 0, 1.15),
  polygon(3, Math.PI / 2, 1.35),
  polygon(3, -Math.PI / 2, 1.35),
  polygon(8, 0, [1.5, 0.6]),
  polygon(8, Math.PI / 4, [1.4, 0.3]),
];

const sprites = new Map();

// Stamping a ready-made marker is several times faster than filling a path for every row.
function sprite(shape, color, size, hollow, paper, ratio) {
  const key = `${shape} ${color} ${size} ${hollow} ${paper} ${ratio}`;
  if (!sprites.has(key)) {
    const canvas = document.createElement("canvas");
    canvas.width = canvas.height = Math.ceil((1.5 * size + 4) * ratio);
    const pen = canvas.getContext("2d");
    pen.setTransform(ratio, 0, 0, ratio, canvas.width / 2, canvas.height / 2);
    for (const [x, y] of SHAPES[shape]) pen.lineTo((x * size) / 2, (y * size) / 2);
    pen.closePath();
    pen.lineJoin = "round";
    pen.lineWidth = [1.4, size / 4.5, size / 10][hollow];
    pen.strokeStyle = hollow ? color : paper;
    pen.fillStyle = hollow ? paper : color;
    if (hollow === 1) pen.fill();
    pen.stroke();
    if (!hollow) pen.fill();
    sprites.set(key, canvas);
  }
  return sprites.get(key);
}

function paintPoints(pen, mark, view) {
  const stamps = new Map();
  eachItem(mark, view, (read, i, x, y, opacity) => {
    const [shape, color, size, hollow] = [read.shape(i), read.color(i), read.size(i), +read.hollow(i)];
    const key = ((size * 256 + color) * 16 + shape) * 4 + hollow;
    if (!stamps.has(key)) {
      stamps.set(key, sprite(shape, view.color(color), size * view.scale, hollow, view.paper, view.ratio));
    }
    const stamp = stamps.get(key);
    const side = stamp.width / view.ratio;
    const snap = (edge) => Math.round((edge - side / 2) * view.ratio) / view.ratio;
    pen.globalAlpha = opacity;
    pen.drawImage(stamp, snap(x), snap(y), side, side);
  });
}

function stroke(pen, view, color, width, dashed) {
  pen.strokeStyle = view.color(color);
  pen.lineWidth = width * view.scale;
  pen.setLineDash(dashed ? [5 * view.scale, 5 * view.scale] : []);
  if (width) pen.stroke();
}

function paintLine(pen, mark, view) {
  const read = channels(mark, view.time);
  const last = Math.min(read.upto?.(0) ?? Infinity, mark.count - 1);
  const place = (i) => view.place(read.x(i), read.y(i), read.z?.(i));
  let end = null;
  pen.beginPath();
  for (let i = 0; i < last + 1; i++) {
    let [x, y] = place(i);
    if (i > last && end) [x, y] = [x + (end[0] - x) * (i - last), y + (end[1] - y) * (i - last)];
    const drawn = !Number.isNaN(x + y);
    if (drawn) pen[end ? "lineTo" : "moveTo"](x, y);
    end = drawn ? [x, y] : null;
  }
  pen.fillStyle = view.color(read.color(0));
  pen.globalAlpha = mark.fill * read.opacity(0);
  if (mark.fill) pen.fill();
  pen.globalAlpha = read.opacity(0);
  stroke(pen, view, read.color(0), read.width(0), mark.dashed);
  if (mark.head && end) {
    pen.beginPath();
    pen.arc(...end, (read.width(0) + 2) * view.scale, 0, 2 * Math.PI);
    pen.fill();
  }
}

const farEnd = (read, i, view) => view.place(read.x1(i), read.y1(i), read.z1?.(i));

function paintSegments(pen, mark, view) {
  eachItem(mark, view, (read, i, x, y, opacity) => {
    pen.globalAlpha = opacity;
    pen.beginPath();
    pen.moveTo(x, y);
    pen.lineTo(...farEnd(read, i, view));
    stroke(pen, view, read.color(i), read.width(i), mark.dashed);
  });
}

function paintBoxes(pen, mark, view) {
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

function shortened(pen, text, room) {
  if (pen.measureText(text).width <= room) return text;
  const letters = [...text].slice(0, Math.ceil(room / 2));
  while (letters.length && pen.measureText(`${letters.join("")}…`).width > room) letters.pop();
  return `${letters.join("")}…`;
}

function paintText(pen, mark, view) {
  const unit = mark.zooms ? view.pixelsPerUnit : view.scale;
  const size = mark.size * unit;
  if (size < 4) return;
  pen.font = `${mark.bold ? 600 : 400} ${size}px ${view.font}`;
  pen.textAlign = mark.align;
  pen.textBaseline = "middle";
  pen.strokeStyle = view.paper;
  pen.lineWidth = size / 3;
  eachItem(mark, view, (read, i, x, y, opacity) => {
    if (!view.near(x, y)) return;
    const text = read.room ? shortened(pen, read.text(i), read.room(i) * unit) : read.text(i);
    const at = [x + mark.dx * unit, y + mark.dy * unit];
    pen.globalAlpha = opacity;
    pen.fillStyle = view.color(read.color(i));
    if (mark.halo) pen.strokeText(text, ...at);
    pen.fillText(text, ...at);
  });
}

const PAINTERS = {
  points: paintPoints,
  line: paintLine,
  segments: paintSegments,
  boxes: paintBoxes,
  camera: () => {},
  text: paintText,
  regions: paintRegions,
  contours: paintContours,
};

function paintMarks(pen, marks, view) {
  for (const mark of marks) {
    pen.save();
    pen.lineJoin = pen.lineCap = "round";
    PAINTERS[mark.kind](pen, mark, view);
    pen.restore();
  }
}

// The id of the topmost box or point under a pixel, among marks that carry ids.
function idAt(marks, view, px, py) {
  let found = null;
  for (const mark of marks.filter((each) => each.ids !== undefined)) {
    let nearest = 12;
    eachItem(mark, view, (read, i, x, y) => {
      if (mark.kind === "boxes") {
        const [x1, y1] = farEnd(read, i, view);
        if ((px - x) * (px - x1) <= 0 && (py - y) * (py - y1) <= 0) found = read.ids(i);
      } else if (Math.hypot(px - x, py - y) < nearest) {
        nearest = Math.hypot(px - x, py - y);
        found = read.ids(i);
      }
    });
  }
  return found;
}
