import { add } from "../dom.js";
import { nearest, onAxes, valuesAt } from "../geometry/projections.js";
import { changedRanges, steadyFigure } from "../geometry/steady.js";
import Plotly from "../plotly.js";
import { smallestText, themeKey } from "../theme.js";
import { CanvasPanel } from "./canvas.js";
import { Handles } from "./handles.js";

/** @import { Plot } from "../plotly.js" */
/** @import { ChartSpec, Point, Theme } from "../types.js" */

const SCALED = new Set(["size", "l", "b", "standoff"]); // lengths that grow with the text

/**
 * Plotly draws the axes and handles hover and zoom; the marks lie underneath, aligned with it.
 * @extends {CanvasPanel<ChartSpec>}
 */
export class ChartPanel extends CanvasPanel {
  plot = /** @type {Plot} */ (add(this.body, "div", { class: "lab-plot" }));
  #handles = new Handles(this.body, (id, pixel) => this.#drop(id, pixel));
  /** The figure on show, and the theme and size in which it was plotted. */
  #plotted = { figure: "", look: "" };
  /** @type {object[] | undefined} */
  #traces;
  /** @type {object[] | undefined} */
  #hoverTraces;

  /** @param {Element} parent @param {ChartSpec} spec @param {Theme} theme */
  constructor(parent, spec, theme) {
    super(parent, spec, theme);
    this.plot.onpointerenter = this.plot.onpointermove = () => this.#addHoverTraces();
    this.body.addEventListener("pointerdown", (event) => this.#scrub(event), { capture: true });
  }

  /** Dragging across a chart that has the scene's axis along it moves the playhead.
   * @param {PointerEvent} down */
  #scrub(down) {
    const [places, projection] = [this.spec.scrub, this.projection()];
    if (!places || !projection || down.button) return;
    const { left } = this.canvas.getBoundingClientRect();
    const pixels = places.map((x) => left + projection.place(x ?? Number.NaN, 0)[0]);
    const drag = new AbortController();
    /** @param {PointerEvent} event */
    const move = ({ type, clientX }) => {
      const done = type === "pointerup" || type === "pointercancel";
      if (type !== "pointercancel") frame = nearest(pixels, clientX);
      if (done) drag.abort();
      this.body.dispatchEvent(
        new CustomEvent("lab-scrub", { detail: { frame, done }, bubbles: true }),
      );
    };
    let frame = Math.floor(this.time);
    for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
      addEventListener(type, move, { capture: true, signal: drag.signal });
    }
    if (down.pointerType === "mouse") move(down); // a finger may be about to scroll instead
  }

  /** @param {number} id @param {Point} pixel */
  #drop(id, pixel) {
    const [{ xaxis: x, yaxis: y } = {}, projection] = [this.plot._fullLayout, this.projection()];
    if (!x || !y || !projection) return;
    const to = valuesAt(projection.clip, [x.range, y.range], pixel);
    const detail = { panel: this.spec.name, id, to };
    this.body.dispatchEvent(new CustomEvent("lab-pick", { detail, bubbles: true }));
  }

  /** @override */
  paint(time = this.time, ratio = devicePixelRatio) {
    super.paint(time, ratio);
    const projection = this.projection();
    if (projection) this.#handles.show(this.spec.handles, projection);
  }

  /** @override @param {boolean} steady */
  async layOut(steady) {
    const [{ theme, size, spec }, old] = [this, this.#plotted];
    const figure = steady && old.figure ? steadyFigure(old.figure, spec.figure) : spec.figure;
    const look = `${themeKey(theme)} ${size.width} ${size.height}`;
    if ((figure === old.figure && look === old.look) || !size.width) return;
    // Where only the ranges differ, moving the axes takes half as long as a replot.
    const ranges = look === old.look && !this.viewpoint() && changedRanges(old.figure, figure);
    this.#plotted = { figure, look };
    await (ranges ? Plotly.relayout(this.plot, ranges) : this.#replot(figure));
    if (!old.figure) this.#followZoom();
  }

  /** @param {string} figure */
  async #replot(figure) {
    const { theme, size, spec, plot } = this;
    const { data, layout, config } = JSON.parse(figure, (key, value) => {
      if (key === "color" && Array.isArray(value)) return value.map(theme.color);
      if (key.endsWith("font") && value.size)
        value.size = Math.max(value.size, smallestText(theme));
      if (typeof value !== "number") return value;
      if (key.endsWith("color")) return theme.color(value);
      return SCALED.has(key) ? value * theme.scale : value;
    });
    layout.font.family = theme.font;
    if (spec.scrub) layout.dragmode = false;
    this.body.classList.toggle("lab-scrubbable", Boolean(spec.scrub));
    [this.#traces, this.#hoverTraces] = [data, undefined];
    await Plotly.react(plot, data, { ...layout, ...size }, config);
  }

  #followZoom() {
    this.plot.on("plotly_relayouting", () => this.paint());
    this.plot.on("plotly_relayout", () => this.viewpoint() && this.paint());
    // Plotly's own reset would go back to the ranges of the last replot.
    this.plot.on("plotly_doubleclick", () => this.restore(this.#ends()).then(() => this.paint()));
  }

  /** Of both axes, when they are not zoomed. @returns {number[]} */
  #ends() {
    const { xaxis, yaxis } = JSON.parse(this.#plotted.figure).layout;
    return [...xaxis.range, ...yaxis.range];
  }

  /** @override */
  viewpoint() {
    const { xaxis: x, yaxis: y } = this.plot._fullLayout ?? {};
    const ends = x && y ? [...x.range, ...y.range] : null;
    return ends && `${ends}` !== `${this.#ends()}` ? ends : null;
  }

  /** @override @param {number[]} ends */
  async restore(ends) {
    const ranges = { "xaxis.range": ends.slice(0, 2), "yaxis.range": ends.slice(2) };
    await Plotly.relayout(this.plot, ranges);
  }

  /** Traces that only answer the pointer are not plotted until it comes. */
  #addHoverTraces() {
    const { plot, spec } = this;
    if (!this.#traces || this.#hoverTraces === spec.hover) return;
    this.#hoverTraces = spec.hover;
    if (spec.hover.length || plot.data.length > this.#traces.length) {
      Plotly.react(plot, [...this.#traces, ...spec.hover], plot.layout);
    }
  }

  /** @override */
  projection() {
    const { xaxis: x, yaxis: y } = this.plot._fullLayout ?? {};
    if (!x || !y) return undefined;
    const clip = { left: x._offset, top: y._offset, width: x._length, height: y._length };
    return onAxes(clip, x, y);
  }

  /** @override */
  remove() {
    Plotly.purge(this.plot);
    super.remove();
  }
}
