import { add, clearedPen, setText } from "../dom.js";
import { idAt } from "../geometry/items.js";
import { tipAt } from "../geometry/tips.js";
import { paintMarks } from "../paint/marks.js";
import { Panel } from "./panel.js";

/** @import { CanvasSpec, Point, Projection, Theme, View } from "../types.js" */

/**
 * Marks on a canvas. Hover or a tap shows one's tip.
 * A click on one with an id sends a "lab-pick" event up the page.
 * @template {CanvasSpec} Spec
 * @extends {Panel<Spec>}
 */
export class CanvasPanel extends Panel {
  canvas = add(this.body, "canvas", { class: "lab-marks" });
  size = { width: 0, height: 0 };
  time = 0;
  /** @type {View | undefined} */
  #view;
  #tip = add(this.body, "div", { class: "lab-tip" });
  /** @type {Point | undefined} */
  #pointer;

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
    for (const type of /** @type {const} */ (["pointerdown", "pointermove"])) {
      this.body.addEventListener(type, (event) => this.#showTip(this.#pixel(event)));
    }
    // A finger leaves as soon as it lifts, so its tip stays until the next tap or scroll.
    this.body.onpointerleave = (event) => event.pointerType === "touch" || this.#showTip();
    this.body.onpointercancel = () => this.#showTip();
  }

  /** @param {MouseEvent} event @returns {Point} */
  #pixel({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** @param {MouseEvent} event */
  #idUnder(event) {
    return this.#view && idAt(this.spec.marks, this.#view, this.#pixel(event));
  }

  /** @param {Point} [pointer] */
  #showTip(pointer) {
    const tip = this.#tip;
    this.#pointer = pointer;
    setText(tip, pointer && this.#view ? tipAt(this.spec.marks, this.#view, pointer) : "");
    if (!pointer || !tip.textContent) return;
    const [x, y] = pointer;
    const left = x > this.size.width / 2 ? x - tip.offsetWidth - 12 : x + 12;
    tip.style.left = `${Math.max(0, left)}px`;
    tip.style.top = `${Math.max(0, y - tip.offsetHeight - 8)}px`;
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
    const pen = clearedPen(this.canvas, this.size, ratio);
    this.#view = { ...this.theme, ...projection, time, ratio };
    paintMarks(pen, this.spec.marks, this.#view);
    this.#showTip(this.#pointer);
  }
}
