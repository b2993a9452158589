import { add, clearedPen, penOf } from "../dom.js";
import { FULL, layOutTree, nearestBox } from "../geometry/tree.js";
import { handleOf, labelsOf, paintTree, ruler } from "../paint/tree.js";
import { CanvasPanel } from "./canvas.js";
import { Panel } from "./panel.js";
import { MapLink } from "./tree-map.js";
import { Zoom } from "./zoom.js";

/** @import { Drawing, Drawn } from "../paint/tree.js" */
/** @import { Box, Point, Theme, TreeSpec } from "../types.js" */

const TEXT_SIZES = [18, 15, 13]; // pixels; a tree gets the largest at which all is labelled in full
const MARGIN = 4;
const REACH = 14; // pixels from a node, within which the pointer is on it
const GLIDES_FROM = 0.55; // of a frame; until then the nodes stand still, to be read

/** A tree that fills its panel, with as many labels as fit. @extends {Panel<TreeSpec>} */
export class TreePanel extends Panel {
  canvas = add(this.body, "canvas", { class: "lab-marks", role: "img" });
  size = { width: 0, height: 0 };
  time = 0;
  /** As last painted. @type {Drawing} */
  drawing = { em: 0, nodes: new Map() };
  #reading = add(this.body, "div", { class: "lab-reading", hidden: "" });
  #zoom = new Zoom(
    this.body,
    () => this.paint(),
    () => this.#focus(),
  );
  /** By frame, at the zoom of `#laidOutAt`. @type {Map<number, Drawing>} */
  #drawings = new Map();
  #laidOutAt = 1;
  #ems = ruler(penOf(this.canvas), this.theme);
  /** The node under the pointer, here or on the map. @type {number | undefined} */
  #pointed;
  /** @type {MapLink | undefined} */
  #map;

  /** @param {Element} parent @param {TreeSpec} spec @param {Theme} theme */
  constructor(parent, spec, theme) {
    super(parent, spec, theme);
    this.body.classList.add("lab-tree");
    const { canvas } = this;
    canvas.onpointermove = canvas.onpointerdown = (event) => {
      const { node } = this.#under(event);
      this.body.classList.toggle("lab-pickable", this.#clickable && node !== undefined);
      this.#point(node);
    };
    canvas.onpointerleave = (event) => event.pointerType === "touch" || this.#point(undefined);
    canvas.onclick = (event) => {
      const { node, isHandle } = this.#under(event);
      if (node === undefined || this.#zoom.dragged || !this.#clickable) return;
      const { id } = this.spec.nodes[node];
      const detail = { panel: this.spec.name, id: isHandle ? -1 - id : id };
      this.body.dispatchEvent(new CustomEvent("lab-pick", { detail, bubbles: true }));
    };
  }

  /** @override @param {TreeSpec} spec @param {Theme} theme */
  describe(spec, theme) {
    // A tap selects a node too, and its reading must outlast the new scene that this brings.
    const [was, is] = [this.spec, spec].map(({ nodes }) =>
      JSON.stringify(nodes[this.#pointed ?? -1]),
    );
    if (was !== is) this.#pointed = undefined;
    super.describe(spec, theme);
    this.canvas.setAttribute("aria-label", spec.alt);
    this.#zoom.name(...spec.zoom_labels);
    this.#zoom.most = Math.max(3, spec.nodes.length / 3);
    this.#ems = ruler(penOf(this.canvas), theme);
    this.#drawings.clear();
  }

  /** The offset is a share of the size, which will differ where it is restored. @override */
  viewpoint() {
    const { factor, offset } = this.#zoom;
    return [factor, offset[0] / this.size.width, offset[1] / this.size.height];
  }

  /** @override @param {number[]} viewpoint */
  async restore([factor, across, down]) {
    this.#zoom.by(factor / this.#zoom.factor, [0, 0]);
    this.#zoom.offset = [across * this.size.width, down * this.size.height];
    this.paint();
  }

  /** @override @param {Panel[]} panels */
  link(panels) {
    this.#map?.remove();
    const map = panels.find((panel) => panel.spec.name === this.spec.map);
    const marks = () => this.spec.marks;
    this.#map =
      map instanceof CanvasPanel ? new MapLink(map, marks, (node) => this.#point(node)) : undefined;
  }

  /** @override */
  measure() {
    this.size = { width: this.body.clientWidth, height: this.body.clientHeight };
    this.#drawings.clear();
  }

  get #clickable() {
    return Boolean(this.spec.hint && this.root.closest(".lab-picks"));
  }

  /** @param {number | undefined} node */
  #point(node) {
    if (node === this.#pointed) return;
    this.#pointed = node;
    this.paint();
  }

  /** @param {MouseEvent} event */
  #under(event) {
    const [{ em, nodes }, pixel] = [this.drawing, this.#zoom.pixelOf(event)];
    const handles = this.#handles();
    /** @type {[number, Box][]} */
    const boxes = [...nodes].flatMap(([i, each]) =>
      handles.includes(i) ? [[i, handleOf(each, em)]] : [],
    );
    const handle = nearestBox(boxes, pixel, 1);
    return { node: handle ?? nearestBox(nodes, pixel, REACH), isHandle: handle !== undefined };
  }

  /** A folded node can be opened, and the selected one folded. */
  #handles() {
    const selected = this.#clickable ? this.spec.selected : [];
    return [...this.drawing.nodes]
      .filter(
        ([i, { node }]) => isSplitAt(node, this.time) && (node.folded || selected.includes(i)),
      )
      .map(([i]) => i);
  }

  /** @returns {Point} */
  #focus() {
    const chosen = this.drawing.nodes.get(this.spec.selected[0] ?? 0) ?? this.drawing.nodes.get(0);
    const { left = 0, top = 0, width = 0 } = chosen ?? {};
    return [
      Math.max(0, Math.min(this.size.width, left + width / 2)),
      Math.max(0, Math.min(this.size.height, top - MARGIN)),
    ];
  }

  /** From a node up to the root. @param {number | undefined} node */
  #ancestry(node = -1) {
    const route = [];
    for (let i = node; i >= 0; i = this.spec.nodes[i].parent) route.push(i);
    return route;
  }

  /** @param {number} frame @returns {Drawing} */
  #drawingAt(frame) {
    const { spec, size, theme } = this;
    const { factor } = this.#zoom;
    if (factor !== this.#laidOutAt) this.#drawings.clear();
    this.#laidOutAt = factor;
    let drawing = this.#drawings.get(frame);
    if (drawing) return drawing;
    const present = [...spec.nodes.keys()].filter(
      (i) => !i || isSplitAt(spec.nodes[spec.nodes[i].parent], frame),
    );
    const places = new Map(present.map((i, place) => [i, place]));
    /** @param {number[]} some */
    const placesOf = (some) => some.flatMap((i) => places.get(i) ?? []);
    const chief = placesOf([...spec.selected, ...(spec.newest[frame] ?? []).slice(0, 1)]);
    const foot = spec.nodes.some((node) => node.folded) || spec.selected[0] ? 13 * theme.scale : 0;
    const room = {
      width: Math.max(0, factor * size.width - 2 * MARGIN),
      height: Math.max(0, factor * size.height - 2 * MARGIN - foot),
    };
    drawing = this.drawing;
    for (const pixels of TEXT_SIZES) {
      const em = pixels * theme.scale;
      const sized = present.map((i) => {
        const node = spec.nodes[i];
        const isSplit = isSplitAt(node, frame);
        const labels = labelsOf(node, isSplit, em, this.#ems);
        return { node, isSplit, labels, share: node.share, parent: places.get(node.parent) ?? -1 };
      });
      const spots = layOutTree(sized, room, em, chief, placesOf(spec.route));
      /** @type {[number, Drawn][]} */
      const nodes = sized.map(({ node, isSplit, labels }, k) => [
        present[k],
        { ...spots[k], node, isSplit, label: labels[spots[k].detail - 1] },
      ]);
      drawing = { em, nodes: new Map(nodes) };
      if (spots.every((spot) => spot.detail === FULL)) break;
    }
    this.#drawings.set(frame, drawing);
    return drawing;
  }

  /** On the way from one frame's places to the next one's, as panned. @param {number} time */
  #drawingNow(time) {
    const frame = Math.floor(time);
    const { em, nodes } = this.#drawingAt(frame);
    const share = Math.max(0, (time - frame - GLIDES_FROM) / (1 - GLIDES_FROM));
    const next = share ? this.#drawingAt(frame + 1).nodes : nodes;
    const { size } = this;
    const bottom = Math.max(...[...nodes.values()].map((each) => each.top + each.height));
    const { factor } = this.#zoom;
    this.#zoom.confine([(factor - 1) * size.width, factor > 1 ? bottom + 2 * em - size.height : 0]);
    const [across, down] = this.#zoom.offset;
    /** @type {[number, Drawn][]} */
    const moved = [...nodes].map(([i, from]) => {
      const to = next.get(i) ?? from;
      const left = from.left + share * (to.left - from.left + (to.width - from.width) / 2);
      const top = from.top + share * (to.top - from.top);
      return [i, { ...from, left: left + MARGIN - across, top: top + MARGIN - down }];
    });
    return { em, nodes: new Map(moved) };
  }

  /** @override */
  paint(time = this.time, ratio = devicePixelRatio) {
    super.paint(time);
    this.time = time;
    if (!this.size.width) return;
    this.drawing = this.#drawingNow(time);
    // A row may end in a node that has not grown yet, or has been cut.
    const lit = this.#ancestry(this.#pointed).filter((i) => this.drawing.nodes.has(i));
    const newest = this.spec.newest[Math.floor(time)] ?? [];
    const pen = clearedPen(this.canvas, this.size, ratio);
    paintTree(pen, this.drawing, this.spec, this.theme, { newest, lit, handles: this.#handles() });
    this.#map?.light(lit[0], (node) => this.#ancestry(node).includes(lit[0]));
    this.#read(this.drawing.nodes.get(lit[0]));
  }

  /** All that is known of a node, in a box beside it. @param {Drawn | undefined} drawn */
  #read(drawn) {
    const [box, { nodes, classes }, { width, height }] = [this.#reading, this.spec, this.size];
    box.hidden = !drawn;
    box.replaceChildren();
    if (!drawn) return;
    const { node, isSplit } = drawn;
    add(box, "b", {}, `${node.title}: ${isSplit ? node.question : classes[node.label]}`);
    if (node.parent >= 0) add(box, "div", {}, `${nodes[node.parent].question} → ${node.branch}`);
    add(box, "div", {}, `${node.rows}, ${node.impurity}`);
    add(box, "div", {}, node.mix.map(([code, , rows]) => `${classes[code]}: ${rows}`).join(", "));
    const below = drawn.top + drawn.height + 1.3 * this.drawing.em;
    const top = below + box.offsetHeight < height ? below : drawn.top - box.offsetHeight - 8;
    const left = drawn.left + (drawn.width - box.offsetWidth) / 2;
    box.style.left = `${Math.max(0, Math.min(width - box.offsetWidth, left))}px`;
    box.style.top = `${Math.max(0, Math.min(height - box.offsetHeight, top))}px`;
  }

  /** @override */
  remove() {
    this.#map?.remove();
    super.remove();
  }
}

/** @param {{ start: number, end: number }} node @param {number} time */
const isSplitAt = ({ start, end }, time) => start <= time && time < end;
