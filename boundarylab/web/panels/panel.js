import { add, setText } from "../dom.js";
import { textAt } from "../geometry/channels.js";
import { swatch } from "../paint/marks.js";
import { themeKey } from "../theme.js";

/** @import { LegendEntry, Mark, PanelSpec, Theme } from "../types.js" */

/**
 * What every panel has: a title, a legend and a note around its body. For a new scene or size the
 * player calls `describe`, `measure` and `layOut`, each on all panels before the next, so that the
 * browser lays the page out only once. It calls `paint` for every moment.
 * @template {PanelSpec} [Spec=PanelSpec]
 */
export class Panel {
  #legendKey = "";

  /** @param {Element} parent @param {Spec} spec @param {Theme} theme */
  constructor(parent, spec, theme) {
    this.spec = spec;
    this.theme = theme;
    this.root = add(parent, "figure", { class: "lab-panel" });
    this.head = add(this.root, "figcaption", { class: "lab-head" });
    this.title = add(this.head, "b");
    this.enlarger = add(this.root, "button", { class: "lab-enlarge" });
    this.body = add(this.root, "div", { class: "lab-body" });
    const foot = add(this.root, "div", { class: "lab-foot" });
    this.note = add(foot, "span");
    this.hint = add(foot, "span", { class: "lab-hint" });
  }

  /** @param {Spec} spec @param {Theme} theme */
  describe(spec, theme) {
    this.spec = spec;
    this.theme = theme;
    this.root.dataset.span = `${spec.span}`;
    this.root.style.setProperty("--span", `${spec.span}`);
    this.root.style.setProperty("--fifths", `${Math.floor(5 * spec.span)}`);
    this.root.style.setProperty("--tall", `${spec.tall}`);
    setText(this.hint, spec.hint && ` ${spec.hint}`);
    const legendKey = JSON.stringify([spec.legend, themeKey(theme)]);
    if (legendKey === this.#legendKey) return;
    this.#legendKey = legendKey;
    this.head.replaceChildren(this.title);
    for (const entry of spec.legend) {
      const key = add(this.head, "span", { class: "lab-key" });
      key.append(swatch(legendMark(entry), theme, 16, 12));
      add(key, "span", {}, entry.label);
    }
  }

  /** @param {number} time */
  write(time) {
    setText(this.title, textAt(this.spec.title, time));
    setText(this.note, textAt(this.spec.note, time));
  }

  /** How the viewer has turned or zoomed it, if at all. @returns {number[] | null} */
  viewpoint() {
    return null;
  }

  /** @param {number[]} _viewpoint */
  async restore(_viewpoint) {}

  /** @param {Panel[]} _panels All of the scene's, once they are described. */
  link(_panels) {}

  measure() {}

  /** @param {boolean} _steady Keep the axes as they are, where that can be done. */
  async layOut(_steady) {}

  /** @param {number} time @param {number} [_ratio] Device pixels per CSS pixel. */
  paint(time, _ratio) {
    this.write(time);
  }

  remove() {
    this.root.remove();
  }
}

/** @param {LegendEntry} entry @returns {Mark} */
function legendMark({ color, shape, hollow, dashed }) {
  const both = { color, count: 2, y: 6, opacity: 1 };
  return shape === null
    ? { ...both, kind: "line", x: [0, 16], width: 2, dashed, fill: 0 }
    : { ...both, kind: "points", x: 8, size: 8, shape, hollow };
}
