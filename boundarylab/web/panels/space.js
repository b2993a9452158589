import { ARROW_KEYS } from "../dom.js";
import { ofCube } from "../geometry/projections.js";
import { CanvasPanel } from "./canvas.js";

/** @import { CanvasSpec, Theme } from "../types.js" */

const PIXELS_PER_RADIAN = 150;
const PIXELS_PER_KEY = 15;

/**
 * Marks inside a cube, which the viewer turns by dragging or with the arrow keys.
 * @extends {CanvasPanel<CanvasSpec>}
 */
export class SpacePanel extends CanvasPanel {
  #yaw = 0.6;
  #pitch = 0.3;

  /** @param {Element} parent @param {CanvasSpec} spec @param {Theme} theme */
  constructor(parent, spec, theme) {
    super(parent, spec, theme);
    const { body } = this;
    body.classList.add("lab-space");
    body.tabIndex = 0;
    body.onpointerdown = (event) => body.setPointerCapture(event.pointerId);
    body.onpointermove = (event) => event.buttons && this.#turn(event.movementX, event.movementY);
    body.onkeydown = (event) => {
      const arrow = ARROW_KEYS[event.key];
      if (!arrow) return;
      event.preventDefault();
      this.#turn(arrow[0] * PIXELS_PER_KEY, arrow[1] * PIXELS_PER_KEY);
    };
  }

  /** @param {number} across @param {number} down */
  #turn(across, down) {
    this.#yaw += across / PIXELS_PER_RADIAN;
    this.#pitch = Math.max(0, Math.min(Math.PI / 2, this.#pitch + down / PIXELS_PER_RADIAN));
    this.paint();
  }

  /** @override */
  viewpoint() {
    return [this.#yaw, this.#pitch];
  }

  /** @override @param {number[]} viewpoint */
  async restore(viewpoint) {
    [this.#yaw, this.#pitch] = viewpoint;
    this.paint();
  }

  /** @override */
  projection() {
    return ofCube(this.size, this.#yaw, this.#pitch);
  }
}
