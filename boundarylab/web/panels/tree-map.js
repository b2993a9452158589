import { add, clearedPen } from "../dom.js";
import { channels } from "../geometry/channels.js";
import { eachItem, farEnd, idAt } from "../geometry/items.js";
import { paintMarks } from "../paint/marks.js";

/** @import { CanvasPanel } from "./canvas.js" */
/** @import { CanvasSpec, Mark } from "../types.js" */

const VEIL = 0.72;

/**
 * Joins a tree to its map. The tree's marks are in the map's units, and their ids are nodes:
 * a box is a node's region, and a point is a row that ends in the node.
 */
export class MapLink {
  #listening = new AbortController();
  #isLit = false;

  /**
   * @param {CanvasPanel<CanvasSpec>} map @param {() => Mark[]} marks
   * @param {(node: number | undefined) => void} onPoint
   */
  constructor(map, marks, onPoint) {
    this.map = map;
    this.marks = marks;
    this.canvas = add(map.body, "canvas", { class: "lab-marks lab-lit" });
    map.canvas.after(this.canvas); // under the axes and their hover labels
    const options = { capture: true, signal: this.#listening.signal };
    /** @param {PointerEvent} event */
    const point = ({ clientX, clientY }) => {
      const [view, { left, top }] = [this.#view(), this.canvas.getBoundingClientRect()];
      onPoint(view && idAt(marks(), view, [clientX - left, clientY - top]));
    };
    map.body.addEventListener("pointermove", point, options);
    map.body.addEventListener("pointerdown", point, options);
    /** A finger leaves as soon as it lifts, but its node stays lit. @param {PointerEvent} event */
    const leave = (event) => event.pointerType === "touch" || onPoint(undefined);
    map.body.addEventListener("pointerleave", leave, { signal: options.signal });
  }

  #view() {
    const projection = this.map.projection();
    return projection && { ...this.map.theme, ...projection, time: 0, ratio: devicePixelRatio };
  }

  /**
   * Veils all of the map but a node's region and rows.
   * @param {number | undefined} node @param {(node: number) => boolean} isWithin
   */
  light(node, isWithin) {
    const view = this.#view();
    if (!view || (node === undefined && !this.#isLit)) return;
    const pen = clearedPen(this.canvas, this.map.size, view.ratio);
    this.#isLit = node !== undefined;
    if (!this.#isLit) return;
    Object.assign(pen, { fillStyle: view.paper, globalAlpha: VEIL });
    pen.fillRect(view.clip.left, view.clip.top, view.clip.width, view.clip.height);
    for (const mark of this.marks()) {
      if (mark.kind !== "boxes" && mark.kind !== "points") continue;
      const idOf = channels(mark, 0).ids;
      const ids = Array.from({ length: mark.count }, (_, i) => idOf?.(i) ?? 0);
      const opacity = ids.map((id) => Number(mark.kind === "boxes" ? id === node : isWithin(id)));
      if (mark.kind === "boxes") {
        eachItem({ ...mark, opacity }, view, (read, i, x, y) => {
          const [x1, y1] = farEnd(read, i, view);
          pen.clearRect(x, y, x1 - x, y1 - y);
        });
      }
      paintMarks(pen, [{ ...mark, opacity }], view);
    }
  }

  remove() {
    this.#listening.abort();
    this.canvas.remove();
  }
}
