import { add, setLabel } from "../dom.js";

/** @import { Point } from "../types.js" */

const STEP = 1.6;
const DRAG_FROM = 5; // pixels; a shorter move is a click

/** Zooms and pans an element's content: by buttons, a drag, a pinch, or Ctrl and the wheel. */
export class Zoom {
  factor = 1;
  most = 1;
  /** The content's pixel at the element's top left corner. @type {Point} */
  offset = [0, 0];
  /** Whether the latest press moved, and so was no click. */
  dragged = false;
  /** @type {Map<number, Point>} */
  #pointers = new Map();

  /**
   * @param {HTMLElement} element @param {() => void} onChange
   * @param {() => Point} focus The pixel around which the buttons zoom.
   */
  constructor(element, onChange, focus) {
    this.element = element;
    this.onChange = onChange;
    this.bar = add(element, "div", { class: "lab-zoom" });
    this.buttons = ["+", "−"].map((sign, i) => {
      const button = add(this.bar, "button", { type: "button" }, sign);
      button.onclick = (event) => {
        event.stopPropagation();
        this.by(i ? 1 / STEP : STEP, focus());
      };
      return button;
    });
    /** @param {WheelEvent} event */
    const wheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return; // the wheel alone scrolls the page
      event.preventDefault();
      this.by(STEP ** Math.max(-1, Math.min(1, -event.deltaY / 60)), this.pixelOf(event));
    };
    element.addEventListener("wheel", wheel, { passive: false });
    element.addEventListener("pointerdown", (event) => {
      if (event.isPrimary) this.#pointers.clear();
      this.#pointers.set(event.pointerId, this.pixelOf(event));
      this.dragged = !event.isPrimary;
    });
    element.addEventListener("pointermove", (event) => this.#move(event));
    for (const type of /** @type {const} */ (["pointerup", "pointercancel", "pointerleave"])) {
      element.addEventListener(type, (event) => this.#pointers.delete(event.pointerId));
    }
  }

  /** @param {string[]} labels */
  name(...labels) {
    for (const [i, button] of this.buttons.entries()) setLabel(button, labels[i]);
  }

  /** @param {MouseEvent} event @returns {Point} */
  pixelOf({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** @param {number} change @param {Point} pixel Stays where it is. */
  by(change, [x, y]) {
    const factor = Math.max(1, Math.min(this.most, this.factor * change));
    const grown = factor / this.factor;
    this.offset = [(this.offset[0] + x) * grown - x, (this.offset[1] + y) * grown - y];
    this.factor = factor;
    this.element.classList.toggle("lab-zoomed", factor > 1);
    this.onChange();
  }

  /** Stops the content from leaving the element. @param {Point} farthest */
  confine([across, down]) {
    const [x, y] = this.offset;
    this.offset = [Math.max(0, Math.min(across, x)), Math.max(0, Math.min(down, y))];
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const from = this.#pointers.get(event.pointerId);
    if (!from) return;
    const to = this.pixelOf(event);
    /** @param {Point} a @param {Point} b */
    const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    this.dragged ||= apart(from, to) > DRAG_FROM;
    if (!this.dragged) return;
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.#pointers.set(event.pointerId, to);
    if (other) return this.by(apart(to, other) / (apart(from, other) || 1), other);
    this.offset = [this.offset[0] + from[0] - to[0], this.offset[1] + from[1] - to[1]];
    this.onChange();
  }
}
