import { ARROW_KEYS, add, penOf, setText } from "../dom.js";
import { contains, onAxes, valuesAt } from "../geometry/projections.js";
import { paintMarks } from "../paint/marks.js";
import { load, store } from "../tab/storage.js";
import { readTheme } from "../theme.js";
import { paintAxes } from "./axes.js";
import { Drawing } from "./drawing.js";
import { Toolbar } from "./toolbar.js";

/** @import { Messages, Palette, Point, Points, Report } from "../types.js" */
/** @import { Dot, Plain } from "./drawing.js" */
/** @typedef {keyof RADIUS} Tool */
/**
 * @typedef {{ work: string, edition: number, drawing: Plain,
 *   shapes: number[], most: number, scale: number, palette: Palette & { muted: number },
 *   messages: Messages }} PadData `edition` counts the times that the server replaced the points.
 */

const STORED = "pad";
const RADIUS = { point: 6, brush: 26, erase: 18 }; // pixels
const MARGIN = { left: 50, right: 10, top: 10, bottom: 38 };
const BRUSH_SPACING = 7; // pixels of travel between two points
const FIRST_DAB = 5; // points that the brush leaves where it is put down
/** @type {Record<string, Tool | undefined>} */
const TOOL_KEYS = { p: "point", b: "brush", e: "erase" };

/** A sheet to draw points on, by pointer or keyboard. It reports each finished stroke. */
export class Pad {
  /** @type {Tool} */
  tool = "point";
  classCode = 0;
  /** @type {Report} */
  report = () => {};
  /** @type {Point | undefined} */
  #cursor;
  /** @type {{ before: Dot[], last: Point } | undefined} */
  #stroke;
  #work = ""; // whose drawing this is
  #root;
  #toolbar;
  #canvas;
  #readout;
  #resizes = new ResizeObserver(() => this.paint());

  /** @param {Element} parent @param {PadData} data */
  constructor(parent, data) {
    this.data = data;
    this.drawing = new Drawing(data.drawing);
    this.#root = add(parent, "div", { class: "lab-draw" });
    this.theme = readTheme(this.#root, data.palette, data.scale);
    this.#toolbar = new Toolbar(this.#root, this);
    const sheet = { class: "lab-draw-sheet", tabindex: 0, role: "application" };
    this.#canvas = add(this.#root, "canvas", sheet);
    this.#readout = add(this.#root, "div", { class: "lab-small", role: "status" });
    this.#canvas.onpointerdown = (event) => this.#press(event);
    this.#canvas.onpointermove = (event) => this.#move(event);
    this.#canvas.onlostpointercapture = () => this.#release();
    this.#canvas.onpointerleave = () => {
      this.#cursor = undefined;
      this.paint();
    };
    this.#root.onkeydown = (event) => this.#key(event);
    this.#resizes.observe(this.#canvas);
  }

  /** The server's points may lag behind a stroke, so only new ones count. @param {PadData} data */
  receive(data) {
    const before = this.data;
    this.data = data;
    if (data.work !== this.#work) this.#resume();
    else if (data.edition !== before.edition) this.#startAgain();
    this.theme = readTheme(this.#root, data.palette, data.scale);
    this.#canvas.setAttribute("aria-label", data.messages.sheet);
    this.#toolbar.describe();
    this.paint();
  }

  /** Carries on from the tab's copy, which has the history and any stroke that never arrived. */
  #resume() {
    const [{ work, edition, drawing }, kept] = [this.data, load(STORED)];
    this.#work = work;
    this.drawing = new Drawing(drawing);
    if (kept?.work !== work) return;
    this.drawing.unpack(kept.drawing);
    if (kept.edition !== edition) this.#startAgain();
    else if (`${this.drawing.points}` !== `${drawing.points}`) this.#reportPoints();
  }

  #startAgain() {
    this.drawing.startAgain(this.data.drawing);
    this.#keep();
  }

  #keep() {
    const { work, edition } = this.data;
    // An outdated copy would undo newer strokes.
    if (!store(STORED, { work, edition, drawing: this.drawing.pack() })) store(STORED, null);
  }

  /** @param {Tool} tool */
  chooseTool(tool) {
    this.tool = tool;
  }

  /** @param {number} code */
  chooseClass(code) {
    this.classCode = code;
    if (this.tool === "erase") this.tool = "point";
  }

  undo() {
    if (!this.drawing.canUndo) return;
    this.drawing.undo();
    this.#toolbar.describe();
    this.#reportPoints();
  }

  clear() {
    const before = this.drawing.points;
    if (before.length) this.drawing.points = [];
    this.#finishEdit(before);
  }

  /** @param {Dot[]} before */
  #finishEdit(before) {
    if (this.drawing.points === before) return;
    this.drawing.remember(before);
    this.#reportPoints();
  }

  #reportPoints() {
    const [{ work, edition }, { names, points }] = [this.data, this.drawing];
    this.#keep();
    this.report("points", { work, edition, drawing: { ...names, points } });
  }

  get #axes() {
    const { left, right, top, bottom } = MARGIN;
    const width = this.#canvas.clientWidth - left - right;
    const height = this.#canvas.clientHeight - top - bottom;
    const [x, y] = this.drawing.ranges;
    return onAxes({ left, top, width, height }, { range: x }, { range: y });
  }

  /** @param {Point} pixel */
  #valuesAt(pixel) {
    const values = valuesAt(this.#axes.clip, this.drawing.ranges, pixel);
    return values.map((value) => Number(value.toFixed(4)));
  }

  /** Uses the tool at a pixel. @param {Point} pixel */
  #apply([px, py], brushPoints = 1) {
    const { drawing, tool } = this;
    const { clip, place } = this.#axes;
    if (tool === "erase") {
      const kept = drawing.points.filter(([x, y]) => {
        const [across, down] = place(x, y);
        return Math.hypot(across - px, down - py) > RADIUS.erase;
      });
      if (kept.length < drawing.points.length) drawing.points = kept;
      return;
    }
    const [count, spread] = tool === "brush" ? [brushPoints, RADIUS.brush] : [1, 0];
    for (let i = 0; i < count && drawing.points.length < this.data.most; i++) {
      const [radius, angle] = [spread * Math.sqrt(Math.random()), 2 * Math.PI * Math.random()];
      /** @type {Point} */
      const pixel = [px + radius * Math.cos(angle), py + radius * Math.sin(angle)];
      const [x, y] = this.#valuesAt(pixel);
      if (contains(clip, pixel)) drawing.points = [...drawing.points, [x, y, this.classCode]];
    }
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button || this.#stroke) return;
    this.#canvas.setPointerCapture(event.pointerId);
    this.#cursor = [event.offsetX, event.offsetY];
    this.#stroke = { before: this.drawing.points, last: this.#cursor };
    this.#apply(this.#cursor, FIRST_DAB);
    this.paint();
  }

  /** @param {PointerEvent} event */
  #move({ offsetX: x, offsetY: y }) {
    this.#cursor = [x, y];
    while (this.#stroke && this.tool !== "point") {
      const [lastX, lastY] = this.#stroke.last;
      const share = BRUSH_SPACING / Math.hypot(x - lastX, y - lastY);
      if (share > 1) break;
      this.#stroke.last = [lastX + share * (x - lastX), lastY + share * (y - lastY)];
      this.#apply(this.#stroke.last);
    }
    this.paint();
  }

  #release() {
    if (this.#stroke) this.#finishEdit(this.#stroke.before);
    this.#stroke = undefined;
    this.paint();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const key = event.key.toLowerCase();
    const [tool, arrow] = [TOOL_KEYS[key], ARROW_KEYS[event.key]];
    const onSheet = event.target === this.#canvas;
    const { clip } = this.#axes;
    const [x, y] = this.#cursor ?? [clip.left + clip.width / 2, clip.top + clip.height / 2];
    if (event.ctrlKey || event.metaKey || event.altKey) {
      if (key !== "z" || event.shiftKey) return;
      this.undo();
    } else if (tool) this.chooseTool(tool);
    else if (/^[1-4]$/.test(key)) this.chooseClass(Number(key) - 1);
    else if (onSheet && arrow) {
      const step = event.shiftKey ? 50 : 10;
      /** @type {Point} */
      const moved = [x + step * arrow[0], y + step * arrow[1]];
      this.#cursor = contains(clip, moved) ? moved : [x, y];
    } else if (onSheet && (key === " " || key === "enter")) {
      const before = this.drawing.points;
      this.#cursor = [x, y];
      this.#apply(this.#cursor, FIRST_DAB);
      this.#finishEdit(before);
    } else return;
    event.preventDefault();
    event.stopPropagation(); // Streamlit has shortcuts of its own
    this.paint();
  }

  /** @param {Dot[]} points @returns {Points} */
  markers(points) {
    const [x, y, color] = [0, 1, 2].map((part) => points.map((point) => point[part]));
    const shape = color.map((code) => this.data.shapes[code]);
    return { kind: "points", count: x.length, x, y, color, shape, size: 9, hollow: 0, opacity: 1 };
  }

  paint() {
    const [canvas, ratio] = [this.#canvas, devicePixelRatio];
    if (!canvas.clientWidth) return;
    canvas.width = canvas.clientWidth * ratio;
    canvas.height = canvas.clientHeight * ratio;
    const pen = penOf(canvas);
    const view = { ...this.theme, ...this.#axes, ratio, time: 0 };
    pen.scale(ratio, ratio);
    pen.fillStyle = pen.strokeStyle = view.color(this.data.palette.muted);
    paintAxes(pen, view, this.drawing.ranges, this.drawing.names.features);
    paintMarks(pen, [this.markers(this.drawing.points)], view);
    if (this.#cursor) {
      const [x, y] = this.#cursor;
      pen.beginPath();
      pen.rect(view.clip.left, view.clip.top, view.clip.width, view.clip.height);
      pen.clip();
      pen.stroke(new Path2D(`M${x - 11} ${y}h22M${x} ${y - 11}v22`));
      pen.beginPath();
      pen.arc(x, y, RADIUS[this.tool], 0, 2 * Math.PI);
      pen.stroke();
    }
    this.#toolbar.update();
    this.#writeReadout();
  }

  #writeReadout() {
    const [{ messages, most }, { features }] = [this.data, this.drawing.names];
    const count = this.drawing.points.length;
    const message = count < most ? messages.count : messages.count_at_limit;
    const values = this.#cursor ? this.#valuesAt(this.#cursor) : [];
    const parts = [
      message.replace("{count}", count.toLocaleString(messages.language)),
      ...values.map((value, side) => `${features[side]} = ${value.toFixed(2)}`),
    ];
    setText(this.#readout, parts.join(" · "));
    this.#root.dataset.points = `${count}`;
  }

  remove() {
    this.#resizes.disconnect();
    this.#root.remove();
  }
}
