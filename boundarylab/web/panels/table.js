import { add, setText } from "../dom.js";
import { textAt } from "../geometry/channels.js";
import { Panel } from "./panel.js";

/** @import { TableSpec, Theme, Words } from "../types.js" */

/** A table whose cells may change with the frame. @extends {Panel<TableSpec>} */
export class TablePanel extends Panel {
  /** @type {{ cell: Element, words: Words }[]} */
  #cells = [];

  /** @override @param {TableSpec} spec @param {Theme} theme */
  describe(spec, theme) {
    super.describe(spec, theme);
    this.body.classList.add("lab-sheet");
    this.body.tabIndex = 0;
    this.body.replaceChildren();
    const table = add(this.body, "table", spec.header ? {} : { class: "lab-lines" });
    table.style.setProperty("--rows", `${spec.rows.length}`);
    this.#cells = spec.rows.flatMap((cells, i) => {
      const row = add(table, "tr");
      const tag = spec.header && !i ? "th" : "td";
      return cells.map((words, j) => ({
        cell: add(row, tag, spec.header && j ? {} : { class: "lab-words" }),
        words,
      }));
    });
    const [label, attributes] = spec.button;
    this.head.querySelector(".lab-csv")?.remove();
    add(this.head, "button", attributes, label);
  }

  /** @override @param {number} time */
  paint(time) {
    super.paint(time);
    for (const { cell, words } of this.#cells) setText(cell, textAt(words, time));
  }
}
