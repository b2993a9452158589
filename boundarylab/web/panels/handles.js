import { add } from "../dom.js";

/** @import { Handle, Point, Projection } from "../types.js" */

/** Knobs over a chart. One that is let go sends a "lab-pick" event with its new place. */
export class Handles {
  /** @type {HTMLElement[]} */
  #knobs = [];
  #layer;
  #guide;
  #dragging = false;

  /** @param {Element} parent @param {(id: number, pixel: Point) => void} onDrop */
  constructor(parent, onDrop) {
    this.#layer = add(parent, "div", { class: "lab-handles" });
    this.#guide = add(this.#layer, "div", { class: "lab-guide" });
    this.onDrop = onDrop;
  }

  /** @param {Handle[]} handles @param {Projection} projection */
  show(handles, { place }) {
    if (this.#dragging) return;
    this.#guide.style.display = "none";
    for (const knob of this.#knobs.splice(handles.length)) knob.remove();
    for (const [id, { x, y, label, pivot }] of handles.entries()) {
      this.#knobs[id] ??= add(this.#layer, "div", { class: "lab-handle" });
      const knob = this.#knobs[id];
      knob.dataset.label = label;
      moveTo(knob, place(x, y));
      knob.onpointerdown = (down) => this.#drag(id, down, pivot && place(...pivot));
    }
  }

  /** @param {number} id @param {PointerEvent} down @param {Point | null} pivot */
  #drag(id, down, pivot) {
    const knob = this.#knobs[id];
    /** @type {Point | undefined} */
    let pixel;
    this.#dragging = true;
    knob.setPointerCapture(down.pointerId);
    knob.onpointermove = ({ clientX, clientY }) => {
      const { left, top, right, bottom } = this.#layer.getBoundingClientRect();
      const [x, y] = [Math.min(clientX, right) - left, Math.min(clientY, bottom) - top];
      pixel = [Math.max(x, 0), Math.max(y, 0)];
      moveTo(knob, pixel);
      if (!pivot) return;
      moveTo(this.#guide, pivot);
      const angle = Math.atan2(pixel[1] - pivot[1], pixel[0] - pivot[0]);
      Object.assign(this.#guide.style, { display: "block", rotate: `${angle}rad` });
    };
    knob.onpointerup = knob.onpointercancel = ({ type }) => {
      [this.#dragging, knob.onpointermove] = [false, null];
      if (pixel && type === "pointerup") this.onDrop(id, pixel);
    };
  }
}

/** @param {HTMLElement} element @param {Point} pixel */
function moveTo(element, [x, y]) {
  Object.assign(element.style, { left: `${x}px`, top: `${y}px` });
}
