import { add, penOf } from "../dom.js";
import { idAt } from "../geometry/items.js";
import { paintMarks } from "../paint/marks.js";
import { Panel } from "./panel.js";

/** @import { CanvasSpec, Projection, Theme, View } from "../types.js" */

/**
 * Marks on a canvas. A click on one with an id sends a "lab-pick" event up the page.
 * @template {CanvasSpec} Spec
 * @extends {Panel<Spec>}
 */
export class CanvasPanel extends Panel {
  canvas = add(this.body, "canvas", { class: "lab-marks" });
  size = { width: 0, height: 0 };
  time = 0;
  /** @type {View | undefined} */
  #view;

  /** @param {Element} parent @param {Spec} spec @param {Theme} theme */
  constructor(parent, spec, theme) {
    super(parent, spec, theme);
    this.body.setAttribute("role", "img");
    this.body.onclick = (event) => {
      const detail = { panel: this.spec.name, id: this.#idUnder(event) };
      if (detail.id === undefined) return;
      this.body.dispatchEvent(new CustomEvent("lab-pick", { detail, bubbles: true }));
    };
    this.body.onpointermove = (event) => {
      this.body.classList.toggle("lab-pickable", this.#idUnder(event) !== undefined);
    };
  }

  /** @param {MouseEvent} event */
  #idUnder({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return this.#view && idAt(this.spec.marks, this.#view, [clientX - left, clientY - top]);
  }

  /** @override @param {Spec} spec @param {Theme} theme */
  describe(spec, theme) {
    super.describe(spec, theme);
    this.body.setAttribute("aria-label", spec.alt);
  }

  /** @override */
  measure() {
    this.size = { width: this.body.clientWidth, height: this.body.clientHeight };
  }

  /** Where the marks go, once that is known. @returns {Projection | undefined} */
  projection() {
    return undefined;
  }

  /** @override */
  paint(time = this.time, ratio = devicePixelRatio) {
    super.paint(time);
    this.time = time;
    const projection = this.size.width && this.projection();
    if (!projection) return;
    const { canvas, size } = this;
    const [width, height] = [Math.round(size.width * ratio), Math.round(size.height * ratio)];
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const pen = penOf(canvas);
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    pen.scale(ratio, ratio);
    this.#view = { ...this.theme, ...projection, time, ratio };
    paintMarks(pen, this.spec.marks, this.#view);
  }
}
