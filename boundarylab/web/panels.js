// The kinds of panel. Users' text only ever reaches the page through textContent or a canvas.

function element(tag, className, parent, text) {
  const made = parent.appendChild(document.createElement(tag));
  if (className) made.className = className;
  if (text !== undefined) made.textContent = text;
  return made;
}

function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

class Panel {
  constructor(parent) {
    this.root = element("figure", "lab-panel", parent);
    this.head = element("figcaption", "lab-head", this.root);
    this.title = element("b", "", this.head);
    this.body = element("div", "lab-body", this.root);
    this.foot = element("div", "lab-foot", this.root);
  }

  describe(spec, look) {
    Object.assign(this, { spec, look });
    this.root.dataset.span = spec.span;
    this.root.style.setProperty("--span", spec.span);
    this.root.style.setProperty("--tall", spec.tall);
    const legend = JSON.stringify([spec.legend, look.key]);
    if (legend === this.legend) return;
    this.legend = legend;
    this.head.replaceChildren(this.title);
    for (const key of spec.legend ?? []) {
      const entry = element("span", "lab-key", this.head);
      const swatch = element("canvas", "", entry);
      [swatch.width, swatch.height] = [48, 36];
      const pen = swatch.getContext("2d");
      pen.scale(3, 3);
      const mark = { ...key, count: 2, opacity: 1, x: key.kind === "line" ? [0, 16] : 8, y: 6 };
      paintMarks(pen, [mark], { ...look, scale: 1, ratio: 3, time: 0, place: (x, y) => [x, y] });
      element("span", "", entry, key.label);
    }
  }

  label(time) {
    setText(this.title, channel(this.spec.title, time)(0));
    setText(this.foot, channel(this.spec.note, time)(0));
  }

  async layOut() {}

  remove() {
    this.root.remove();
  }
}

class TablePanel extends Panel {
  describe(spec, look) {
    super.describe(spec, look);
    this.body.classList.add("lab-sheet");
    this.body.tabIndex = 0;
    this.body.replaceChildren();
    const table = element("table", spec.header ? "" : "lab-lines", this.body);
    this.cells = spec.rows.flatMap((cells, row) => {
      const line = element("tr", "", table);
      return cells.map((text) => [element(spec.header && !row ? "th" : "td", "", line), text]);
    });
  }

  paint(time) {
    this.label(time);
    for (const [cell, text] of this.cells) setText(cell, channel(text, time)(0));
  }
}

class CanvasPanel extends Panel {
  constructor(parent, onPick) {
    super(parent);
    this.canvas = element("canvas", "lab-marks", this.body);
    this.body.setAttribute("role", "img");
    const idUnder = (event) => {
      const box = this.canvas.getBoundingClientRect();
      return this.view && idAt(this.spec.marks, this.view, event.clientX - box.left, event.clientY - box.top);
    };
    this.body.onclick = (event) => {
      const id = idUnder(event);
      if (typeof id === "number") onPick(this.spec.name, id);
    };
    this.body.onpointermove = (event) => this.body.classList.toggle("lab-pickable", typeof idUnder(event) === "number");
  }

  describe(spec, look) {
    super.describe(spec, look);
    this.body.setAttribute("aria-label", spec.alt);
  }

  measure() {
    this.size = { width: this.body.clientWidth, height: this.body.clientHeight };
  }

  paint(time = this.time, ratio = devicePixelRatio) {
    this.time = time;
    this.label(time);
    const space = this.size?.width && this.projection();
    if (!space) return;
    const [width, height] = [this.size.width, this.size.height].map((side) => Math.round(side * ratio));
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    const pen = this.canvas.getContext("2d");
    pen.reset();
    pen.scale(ratio, ratio);
    const [left, top, across, down] = space.clip;
    const near = (x, y) => x > left - 300 && x < left + across + 300 && y > top - 50 && y < top + down + 50;
    this.view = { ...this.look, ...space, time, ratio, near };
    pen.beginPath();
    pen.rect(...space.clip);
    pen.clip();
    paintMarks(pen, this.spec.marks, this.view);
  }
}

// Plotly draws the axes and handles hover and zoom; the marks lie underneath, aligned with it.
class ChartPanel extends CanvasPanel {
  constructor(parent, onPick) {
    super(parent, onPick);
    this.plot = element("div", "lab-plot", this.body);
    this.plot.onpointermove = () => this.addHover();
    // The wheel alone scrolls the page; with Ctrl, or as a pinch, it zooms a chart that allows it.
    const keepForPage = (event) => event.ctrlKey || event.metaKey || event.stopPropagation();
    this.body.addEventListener("wheel", keepForPage, { capture: true, passive: true });
  }

  async layOut() {
    const { look, size } = this;
    const state = `${look.key} ${size.width} ${size.height} ${this.spec.figure}`;
    if (state === this.plotted || !size.width) return;
    const first = !this.plotted;
    this.plotted = state;
    const themed = (key, value) => {
      if (typeof value !== "number") return value;
      if (key.endsWith("color")) return look.color(value);
      return ["size", "l", "b", "standoff"].includes(key) ? value * look.scale : value;
    };
    const { data, layout, config } = JSON.parse(this.spec.figure, themed);
    layout.font.family = look.font;
    Object.assign(this, { traces: data, hover: null });
    await Plotly.react(this.plot, data, { ...layout, ...size }, config);
    if (first) for (const event of ["plotly_relayout", "plotly_relayouting"]) this.plot.on(event, () => this.paint());
  }

  addHover() {
    const { plot, spec } = this;
    if (!this.traces || this.hover === spec.hover) return;
    this.hover = spec.hover;
    if (spec.hover.length || plot.data.length > this.traces.length) {
      Plotly.react(plot, [...this.traces, ...spec.hover], plot.layout);
    }
  }

  projection() {
    const { xaxis, yaxis } = this.plot._fullLayout ?? {};
    if (!xaxis) return null;
    const scale = ({ range: [low, high], type }, origin, length) => (value) => {
      const share = ((type === "log" ? Math.log10(value) : value) - low) / (high - low);
      // Infinite and far-off values land well outside the plot, where a canvas still copes.
      return origin + length * Math.max(-1e3, Math.min(1e3, share));
    };
    const toX = scale(xaxis, xaxis._offset, xaxis._length);
    const toY = scale(yaxis, yaxis._offset + yaxis._length, -yaxis._length);
    const clip = [xaxis._offset, yaxis._offset, xaxis._length, yaxis._length];
    const pixelsPerUnit = xaxis._length / Math.abs(xaxis.range[1] - xaxis.range[0]);
    const camera = this.spec.marks.find((mark) => mark.kind === "camera");
    if (!camera) return { place: (x, y) => [toX(x), toY(y)], clip, pixelsPerUnit };
    const read = channels(camera, this.time);
    const [x0, y0, x1, y1] = [read.x(0), read.y(0), read.x1(0), read.y1(0)];
    const zoom = (pixelsPerUnit / clip[2]) * Math.min(clip[2] / (x1 - x0), clip[3] / (y1 - y0));
    const place = (x, y) => [toX(0.5) + (x - (x0 + x1) / 2) * zoom, toY(0.5) - (y - (y0 + y1) / 2) * zoom];
    return { place, clip, pixelsPerUnit: zoom };
  }

  remove() {
    Plotly.purge(this.plot);
    super.remove();
  }
}

// Marks inside the cube from -1 to 1, which the viewer turns by dragging or with the arrow keys.
class SpacePanel extends CanvasPanel {
  yaw = 0.6;
  pitch = 0.3;

  constructor(parent, onPick) {
    super(parent, onPick);
    this.body.classList.add("lab-space");
    this.body.tabIndex = 0;
    const turn = (across, down) => {
      this.yaw += across / 150;
      this.pitch = Math.max(0, Math.min(Math.PI / 2, this.pitch + down / 150));
      this.paint();
    };
    this.body.onpointerdown = (event) => this.body.setPointerCapture(event.pointerId);
    this.body.onpointermove = (event) => event.buttons && turn(event.movementX, event.movementY);
    this.body.onkeydown = (event) => {
      const move = { ArrowLeft: [-15, 0], ArrowRight: [15, 0], ArrowUp: [0, -15], ArrowDown: [0, 15] }[event.key];
      if (!move) return;
      event.preventDefault();
      turn(...move);
    };
  }

  projection() {
    const { width, height } = this.size;
    const [wide, high] = [Math.min(width / 3.3, height / 2.2), Math.min(width, height) / 3.1];
    const [cos, sin] = [Math.cos(this.yaw), Math.sin(this.yaw)];
    const place = (x, y, z) => [
      width / 2 + wide * (x * cos - y * sin),
      height / 2 - high * ((x * sin + y * cos) * Math.sin(this.pitch) + z * Math.cos(this.pitch)),
    ];
    return { place, clip: [0, 0, width, height] };
  }
}

const PANELS = { chart: ChartPanel, table: TablePanel, space: SpacePanel };
