// A sheet to draw points on. It holds the points and their history, and reports each finished stroke.

const TOOLS = { p: "Point", b: "Brush", e: "Erase" };
const REACH = { p: 6, b: 26, e: 18 }; // pixels
const MARGIN = { left: 50, right: 10, top: 10, bottom: 38 };
const BRUSH_SPACING = 7; // pixels of travel between two points
const MOST_UNDONE = 200;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// The points' range, with room around it for an outlier.
function rangeOf(points, side) {
  const values = points.map((point) => point[side]);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return high > low ? [low - 0.3 * (high - low), high + 0.3 * (high - low)] : [Math.min(low, 0) - 3, Math.max(high, 0) + 3];
}

function ticksOf([low, high]) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 8));
  const step = power * [1, 2, 5, 10].find((each) => (high - low) / (each * power) <= 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => +((first + i) * step).toPrecision(6));
}

class Sheet {
  points = [];
  history = [];
  tool = "p";
  code = 0;
  cursor = null;

  constructor(parent) {
    this.root = add(parent, "div", { className: "lab-draw" });
    const bar = add(this.root, "div", { className: "lab-draw-bar" });
    const group = (ariaLabel) => add(bar, "div", { role: "group", ariaLabel });
    const button = (within, textContent, action) =>
      add(within, "button", { type: "button", textContent, onclick: () => (action(), this.paint()) });
    const [classes, tools, edits, zooms] = ["Class", "Tool", "Edit", "View"].map(group);
    this.classButtons = [0, 1, 2, 3].map((code) => button(classes, "", () => this.chooseClass(code)));
    this.toolButtons = Object.entries(TOOLS).map(([tool, name]) => [tool, button(tools, name, () => (this.tool = tool))]);
    this.undoButton = button(edits, "Undo", () => this.undo());
    this.clearButton = button(edits, "Clear", () => this.edit(() => (this.points = [])));
    Object.assign(button(zooms, "−", () => this.zoom(1.5)), { ariaLabel: "Zoom out", title: "Zoom out" });
    Object.assign(button(zooms, "+", () => this.zoom(1 / 1.5)), { ariaLabel: "Zoom in", title: "Zoom in" });
    this.canvas = add(this.root, "canvas", {
      className: "lab-draw-sheet",
      tabIndex: 0,
      role: "application",
      ariaLabel: "Drawing sheet. Arrows move the cross, Space draws or erases, 1 to 4 choose a class.",
      onpointerdown: (event) => this.press(event),
      onpointermove: (event) => this.move(event),
      onlostpointercapture: () => this.release(),
      onpointerleave: () => ((this.cursor = null), this.paint()),
    });
    this.readout = add(this.root, "div", { className: "lab-small", role: "status" });
    this.root.onkeydown = (event) => this.key(event);
    this.resizes = new ResizeObserver(() => this.paint());
    this.resizes.observe(this.canvas);
  }

  // The server's points are taken only when it has replaced them, as they may lag behind a stroke.
  receive(data, tell) {
    if (data.edition !== this.data?.edition) {
      if (this.data) this.keep();
      this.points = data.points;
      this.origin = data.edition;
      this.ranges = [0, 1].map((side) => rangeOf(this.points, side));
    }
    Object.assign(this, { data, tell });
    const style = getComputedStyle(this.root);
    const dark = +style.color.match(/\d+/g)[1] > 128;
    const color = (code) => data.palette[code][+dark];
    this.look = { color, paper: color(data.palette.paper), font: style.fontFamily, scale: 1, time: 0 };
    this.classButtons.forEach((button, code) => {
      button.replaceChildren();
      const pen = add(button, "canvas", { width: 48, height: 48 }).getContext("2d");
      pen.scale(3, 3);
      BoundaryLab.paintMarks(pen, [this.dots([[8, 8, code]])], { ...this.look, ratio: 3, place: (x, y) => [x, y] });
      button.append(data.classes[code]);
    });
    this.paint();
  }

  chooseClass(code) {
    this.code = code;
    if (this.tool === "e") this.tool = "p";
  }

  zoom(factor) {
    this.ranges = this.ranges.map(([low, high]) => {
      const half = Math.min(Math.max(((high - low) * factor) / 2, 0.05), 1e5);
      return [(low + high) / 2 - half, (low + high) / 2 + half];
    });
  }

  get box() {
    const { left, right, top, bottom } = MARGIN;
    return { left, top, width: this.canvas.clientWidth - left - right, height: this.canvas.clientHeight - top - bottom };
  }

  // Gives the function from data to pixels.
  placer() {
    const [{ left, top, width, height }, [[x0, x1], [y0, y1]]] = [this.box, this.ranges];
    return (x, y) => [left + (width * (x - x0)) / (x1 - x0), top + (height * (y1 - y)) / (y1 - y0)];
  }

  valuesAt([px, py]) {
    const [{ left, top, width, height }, [[x0, x1], [y0, y1]]] = [this.box, this.ranges];
    return [x0 + ((x1 - x0) * (px - left)) / width, y1 - ((y1 - y0) * (py - top)) / height].map((value) => +value.toFixed(4));
  }

  inside([px, py]) {
    const { left, top, width, height } = this.box;
    return px >= left && px <= left + width && py >= top && py <= top + height;
  }

  // Lists of points are replaced and never changed, so the history can share them.
  apply([px, py], dabs = 1) {
    if (this.tool === "e") {
      const place = this.placer();
      const kept = this.points.filter(([x, y]) => {
        const [across, down] = place(x, y);
        return Math.hypot(across - px, down - py) > REACH.e;
      });
      if (kept.length < this.points.length) this.points = kept;
      return;
    }
    for (let i = 0; i < (this.tool === "b" ? dabs : 1); i++) {
      const [reach, angle] = [this.tool === "b" ? REACH.b * Math.sqrt(Math.random()) : 0, 2 * Math.PI * Math.random()];
      const at = [px + reach * Math.cos(angle), py + reach * Math.sin(angle)];
      if (this.inside(at) && this.points.length < this.data.most) this.points = [...this.points, [...this.valuesAt(at), this.code]];
    }
  }

  press(event) {
    if (event.button || this.stroke) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.cursor = [event.offsetX, event.offsetY];
    this.stroke = { before: this.points, last: this.cursor };
    this.apply(this.cursor, 5);
    this.paint();
  }

  move(event) {
    const [x, y] = (this.cursor = [event.offsetX, event.offsetY]);
    while (this.stroke && this.tool !== "p") {
      const [lastX, lastY] = this.stroke.last;
      const share = BRUSH_SPACING / Math.hypot(x - lastX, y - lastY);
      if (share > 1) break;
      this.apply((this.stroke.last = [lastX + share * (x - lastX), lastY + share * (y - lastY)]));
    }
    this.paint();
  }

  release() {
    if (this.stroke) this.edit(() => {}, this.stroke.before);
    this.stroke = null;
    this.paint();
  }

  key(event) {
    const key = event.key.toLowerCase();
    const onSheet = event.target === this.canvas;
    const { left, top, width, height } = this.box;
    const [x, y] = this.cursor ?? [left + width / 2, top + height / 2];
    if (event.ctrlKey || event.metaKey || event.altKey) {
      if (key !== "z" || event.shiftKey) return;
      this.undo();
    } else if (key in TOOLS) this.tool = key;
    else if (/^[1-4]$/.test(key)) this.chooseClass(key - 1);
    else if (onSheet && event.key in ARROWS) {
      const [dx, dy] = ARROWS[event.key].map((sign) => sign * (event.shiftKey ? 50 : 10));
      this.cursor = this.inside([x + dx, y + dy]) ? [x + dx, y + dy] : [x, y];
    } else if (onSheet && (key === " " || key === "enter")) this.edit(() => this.apply((this.cursor = [x, y]), 5));
    else return;
    event.preventDefault();
    event.stopPropagation(); // Streamlit has shortcuts of its own
    this.paint();
  }

  keep(points = this.points) {
    this.history = [...this.history.slice(-MOST_UNDONE), { points, ranges: this.ranges, origin: this.origin }];
  }

  edit(change, before = this.points) {
    change();
    if (this.points === before) return;
    this.keep(before);
    this.report();
  }

  undo() {
    const last = this.history.pop();
    if (!last) return;
    this.points = last.points;
    if (last.origin !== this.origin) Object.assign(this, last);
    this.report();
  }

  report() {
    this.tell("points", { edition: this.data.edition, origin: this.origin, points: this.points, at: Date.now() });
  }

  dots(points) {
    const part = (index) => points.map((point) => point[index]);
    const shape = part(2).map((code) => this.data.shapes[code]);
    return { kind: "points", count: points.length, x: part(0), y: part(1), color: part(2), shape, size: 9, hollow: 0, opacity: 1 };
  }

  paint() {
    if (!this.data || !this.canvas.clientWidth) return;
    const ratio = devicePixelRatio;
    Object.assign(this.canvas, { width: this.canvas.clientWidth * ratio, height: this.canvas.clientHeight * ratio });
    const pen = this.canvas.getContext("2d");
    pen.scale(ratio, ratio);
    pen.fillStyle = pen.strokeStyle = this.look.color(this.data.palette.muted);
    this.paintAxes(pen);
    const { left, top, width, height } = this.box;
    pen.beginPath();
    pen.rect(left, top, width, height);
    pen.clip();
    BoundaryLab.paintMarks(pen, [this.dots(this.points)], { ...this.look, ratio, place: this.placer() });
    if (this.cursor) {
      const [x, y] = this.cursor;
      pen.stroke(new Path2D(`M${x - 11} ${y}h22M${x} ${y - 11}v22`));
      pen.beginPath();
      pen.arc(x, y, REACH[this.tool], 0, 2 * Math.PI);
      pen.stroke();
    }
    this.label();
  }

  paintAxes(pen) {
    const [{ left, top, width, height }, place] = [this.box, this.placer()];
    const grid = new Path2D();
    const spelt = (value) => String(value).replace("-", "−");
    Object.assign(pen, { font: `12px ${this.look.font}`, textAlign: "center", textBaseline: "middle" });
    for (const value of ticksOf(this.ranges[0])) {
      const [x] = place(value, 0);
      grid.rect(Math.round(x), top, 1, height);
      pen.fillText(spelt(value), x, top + height + 12);
    }
    for (const value of ticksOf(this.ranges[1])) {
      const [, y] = place(0, value);
      grid.rect(left, Math.round(y), width, 1);
      pen.fillText(spelt(value), left - 16, y);
    }
    pen.fillText(this.data.features[0], left + width / 2, top + height + 29);
    pen.save();
    pen.globalAlpha = 0.15;
    pen.fill(grid);
    pen.globalAlpha = 0.5;
    pen.strokeRect(left + 0.5, top + 0.5, width, height);
    pen.globalAlpha = 1;
    pen.rotate(-Math.PI / 2);
    pen.fillText(this.data.features[1], -(top + height / 2), 9);
    pen.restore();
  }

  label() {
    this.classButtons.forEach((button, code) => (button.ariaPressed = code === this.code));
    for (const [tool, button] of this.toolButtons) button.ariaPressed = tool === this.tool;
    this.undoButton.ariaDisabled = !this.history.length;
    this.clearButton.ariaDisabled = !this.points.length;
    const count = (this.root.dataset.points = this.points.length);
    const limit = count >= this.data.most ? ", which is the limit" : "";
    const where = this.cursor ? this.valuesAt(this.cursor).map((value, side) => `${this.data.features[side]} = ${value.toFixed(2)}`) : [];
    this.readout.textContent = [`${count.toLocaleString("en")} point${count === 1 ? "" : "s"}${limit}`, ...where].join(" · ");
  }

  remove() {
    this.resizes.disconnect();
    this.root.remove();
  }
}

export default function ({ parentElement, data, setStateValue }) {
  const sheet = (parentElement.sheet ??= loaded.then(() => new Sheet(parentElement)));
  sheet.then((ready) => ready.receive(data, setStateValue));
  return () => {
    delete parentElement.sheet;
    sheet.then((ready) => ready.remove());
  };
}
