import { add, setLabel, setText } from "../dom.js";
import { swatch } from "../paint/marks.js";

/** @import { Pad } from "./pad.js" */

const TOOLS = /** @type {const} */ (["point", "brush", "erase"]);
const ZOOM = 1.5;

/** A pad's buttons. */
export class Toolbar {
  #pad;
  #groups;
  #classes;
  #buttons;

  /** @param {Element} parent @param {Pad} pad */
  constructor(parent, pad) {
    const bar = add(parent, "div", { class: "lab-draw-bar" });
    const group = () => add(bar, "div", { role: "group" });
    /** @param {Element} within @param {() => void} action */
    const button = (within, action, text = "") => {
      const made = add(within, "button", { type: "button" }, text);
      made.onclick = () => {
        action();
        pad.paint();
      };
      return made;
    };
    const [classes, tools, edits, view] = [group(), group(), group(), group()];
    this.#pad = pad;
    this.#groups = { classes, tools, edits, view };
    this.#classes = [0, 1, 2, 3].map((code) => button(classes, () => pad.chooseClass(code)));
    this.#buttons = {
      point: button(tools, () => pad.chooseTool("point")),
      brush: button(tools, () => pad.chooseTool("brush")),
      erase: button(tools, () => pad.chooseTool("erase")),
      undo: button(edits, () => pad.undo()),
      clear: button(edits, () => pad.clear()),
      zoomOut: button(view, () => pad.drawing.zoom(ZOOM), "−"),
      zoomIn: button(view, () => pad.drawing.zoom(1 / ZOOM), "+"),
    };
  }

  /** Writes the labels. */
  describe() {
    const { data, theme } = this.#pad;
    const { zoomOut, zoomIn, ...worded } = this.#buttons;
    for (const [name, group] of Object.entries(this.#groups)) {
      group.setAttribute("aria-label", data.messages[name]);
    }
    for (const [name, button] of Object.entries(worded)) setText(button, data.messages[name]);
    setLabel(zoomOut, data.messages.zoom_out);
    setLabel(zoomIn, data.messages.zoom_in);
    for (const [code, button] of this.#classes.entries()) {
      const marker = swatch(this.#pad.markers([[8, 8, code]]), theme, 16, 16);
      button.replaceChildren(marker, this.#pad.drawing.names.classes[code]);
    }
  }

  /** Shows what is chosen, and what can be done. */
  update() {
    const { classCode, tool, drawing } = this.#pad;
    for (const [code, button] of this.#classes.entries()) {
      button.setAttribute("aria-pressed", `${code === classCode}`);
    }
    for (const name of TOOLS) this.#buttons[name].setAttribute("aria-pressed", `${name === tool}`);
    this.#buttons.undo.setAttribute("aria-disabled", `${!drawing.canUndo}`);
    this.#buttons.clear.setAttribute("aria-disabled", `${!drawing.points.length}`);
  }
}
