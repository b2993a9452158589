import { add, setIcon, setLabel, setText } from "../dom.js";
import { textAt } from "../geometry/channels.js";
import { ChartPanel } from "../panels/chart.js";
import { SpacePanel } from "../panels/space.js";
import { TablePanel } from "../panels/table.js";
import { TreePanel } from "../panels/tree.js";
import style from "../style.js";

/** @import { Panel } from "../panels/panel.js" */
/** @import { PanelSpec, Scene, Theme, Words } from "../types.js" */

/** @type {Record<PanelSpec["kind"], new (parent: Element, spec: any, theme: Theme) => Panel>} */
const PANELS = { chart: ChartPanel, table: TablePanel, space: SpacePanel, treechart: TreePanel };

const ICONS = {
  enlarge: "M4 4h7v2H6v5H4zm9 0h7v7h-2V6h-5zM4 13h2v5h5v2H4zm14 0h2v7h-7v-2h5z",
  shrink: "M9 4h2v7H4V9h5zm4 0h2v5h5v2h-7zM4 13h7v7H9v-5H4zm9 0h7v2h-5v5h-2z",
};

add(document.head, "style", {}, style);

/** Shows a scene at one moment: its scores, panels and caption. */
export class Stage {
  /** @type {Panel[]} */
  panels = [];
  /** @type {{ element: Element, words: Words }[]} */
  #texts = [];
  /** The number of the panel that fills the stage, or 0. */
  enlarged = 0;
  /** @type {(number: number) => void} */
  onEnlarge = () => {};
  /** @type {Scene["messages"]} */
  #messages = {};
  #scores;
  #grid;
  #resizes;

  /** @param {Element} parent @param {() => void} onResize */
  constructor(parent, onResize) {
    this.#scores = add(parent, "div", { class: "lab-scores" });
    this.#grid = add(parent, "div", { class: "lab-panels" });
    this.caption = add(parent, "p", { class: "lab-caption" });
    this.#resizes = new ResizeObserver(onResize);
  }

  /** Keeps the panels that it can, as a new chart is slow. @param {Scene} scene @param {Theme} theme */
  describe({ panels, scores, caption, messages }, theme) {
    const differs = panels.findIndex((spec, i) => spec.kind !== this.panels[i]?.spec.kind);
    this.#removePanels(differs < 0 ? panels.length : differs);
    for (const [i, spec] of panels.entries()) {
      if (!this.panels[i]) {
        this.panels[i] = new PANELS[spec.kind](this.#grid, spec, theme);
        this.#resizes.observe(this.panels[i].body);
        setIcon(this.panels[i].enlarger, ICONS.enlarge);
        this.panels[i].enlarger.onclick = () => this.onEnlarge(i + 1);
      }
      this.panels[i].describe(spec, theme);
    }
    for (const panel of this.panels) panel.link(this.panels);
    this.#messages = messages;
    this.enlarge(this.enlarged);
    // The style sheet keeps room for the longest caption, so that nothing moves while it plays.
    this.caption.dataset.longest = [caption]
      .flat(2)
      .reduce((a, b) => (b.length > a.length ? b : a), "");
    this.#scores.replaceChildren();
    this.#texts = [{ element: this.caption, words: caption }];
    for (const { label, value, detail } of scores) {
      const score = add(this.#scores, "div", { class: "lab-score" });
      this.#texts.push(
        { element: add(score, "b"), words: value },
        { element: add(score, "span"), words: label },
        { element: add(score, "small"), words: detail },
      );
    }
  }

  /** @param {number} number */
  enlarge(number) {
    this.enlarged = number;
    const chosen = this.panels[number - 1];
    for (const { root, enlarger } of this.panels) {
      const next = root === chosen?.root ? "shrink" : "enlarge";
      root.hidden = Boolean(chosen) && next === "enlarge";
      root.classList.toggle("lab-enlarged", next === "shrink");
      enlarger.querySelector("path")?.setAttribute("d", ICONS[next]);
      setLabel(enlarger, this.#messages[next]);
    }
  }

  /** Titles and notes come first, as they decide the room that is left. @param {number} time */
  async layOut(time, steady = false) {
    for (const panel of this.panels) panel.write(time);
    for (const panel of this.panels) panel.measure();
    await Promise.all(this.panels.map((panel) => panel.layOut(steady)));
  }

  /** @param {number} frame */
  write(frame) {
    for (const { element, words } of this.#texts) setText(element, textAt(words, frame));
  }

  /** @param {number} time @param {number} [ratio] Device pixels per CSS pixel. */
  paint(time, ratio) {
    for (const panel of this.panels) panel.paint(time, ratio);
  }

  /** @param {number} from */
  #removePanels(from) {
    for (const panel of this.panels.splice(from)) {
      this.#resizes.unobserve(panel.body);
      panel.remove();
    }
  }

  remove() {
    this.#removePanels(0);
  }
}
