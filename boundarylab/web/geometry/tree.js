// Where a tree's nodes go in a panel, and which of them have room for a label.
//
// Text never shrinks. Every level has the panel's whole width to itself, so a label fits if its
// level's nodes fit side by side and all the levels fit one above another.

/** @import { Box, Point } from "../types.js" */
/**
 * @typedef {{ width: number, height: number }} Size
 * @typedef {object} Sized A node to place. Nodes come level by level, from left to right.
 * @property {number} parent Its place in the list; −1 for the root.
 * @property {number} share Of the root's rows.
 * @property {Size[]} labels The room that it needs with a brief label, and with a full one.
 * @typedef {Box & { detail: number }} Spot
 */

export const [BARE, BRIEF, FULL] = [0, 1, 2];

// Lengths are in ems. A label that matters may crowd its neighbours; the others may not.
const CROWDED = { gap: 0.3, squeeze: 0.2, fill: 1 };
const ROOMY = { gap: 0.9, squeeze: 1, fill: 0.88 };
const [BETWEEN, LONGEST_BRANCH, WIDEST_LEAF] = [0.3, 14, 14];

/** @param {number[]} values */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * @param {Sized[]} nodes @param {Size} room @param {number} em The text's size in pixels.
 * @param {number[]} chief Nodes to label before any other, and in full if that fits.
 * @param {number[]} route Nodes to label next.
 * @returns {Spot[]}
 */
export function layOutTree(nodes, room, em, chief = [], route = []) {
  const levels = new Levels(nodes, room, em);
  if (!levels.label([...nodes.keys()], FULL, { ...ROOMY, fill: 1 })) {
    for (const i of [0, ...chief, ...route]) {
      if (!levels.label([i], BRIEF, CROWDED)) levels.label([i], FULL, CROWDED);
    }
    for (const i of [0, ...chief]) levels.label([i], FULL, { ...CROWDED, gap: 0.6 });
    for (const level of levels.members) {
      const readable = level.filter((i) => levels.detail[nodes[i].parent]);
      readable.sort((a, b) => nodes[b].share - nodes[a].share);
      for (const i of readable) levels.label([i], BRIEF, ROOMY);
    }
    for (const level of levels.members) {
      const labelled = level.filter((i) => levels.detail[i]);
      levels.label(labelled, FULL, ROOMY);
    }
  }
  return levels.spots();
}

/** The room that each level takes, as its nodes get their labels. */
class Levels {
  /** @type {number[][]} */
  members = [];
  /** @type {number[]} */
  depth = [];

  /** @param {Sized[]} nodes @param {Size} room @param {number} em */
  constructor(nodes, room, em) {
    this.nodes = nodes;
    this.room = room;
    this.em = em;
    for (const [i, { parent }] of nodes.entries()) {
      this.depth[i] = parent < 0 ? 0 : this.depth[parent] + 1;
      this.members[this.depth[i]] ??= [];
      this.members[this.depth[i]].push(i);
    }
    this.detail = nodes.map(() => BARE);
    this.bareHeight = Math.min(0.75 * em, (0.4 * room.height) / this.members.length);
    this.needs = this.members.map((level) => this.#need(level));
  }

  /** Without a label, a node is the wider the more rows it holds. @param {number} i */
  #size(i) {
    const { labels, share } = this.nodes[i];
    const width = this.em * (0.5 + 3.5 * Math.sqrt(share));
    return labels[this.detail[i] - 1] ?? { width, height: this.bareHeight };
  }

  /** @param {number[]} level */
  #need(level) {
    const need = { labelled: 0, bare: 0, height: 0 };
    for (const i of level) {
      const { width, height } = this.#size(i);
      need[this.detail[i] ? "labelled" : "bare"] += width + BETWEEN * this.em;
      need.height = Math.max(need.height, height);
    }
    return need;
  }

  /**
   * Gives all of `some` at least this detail if that fits, and otherwise none of them.
   * @param {number[]} some @param {number} detail @param {typeof ROOMY} spacing
   */
  label(some, detail, { gap, squeeze, fill }) {
    const [before, needs] = [some.map((i) => this.detail[i]), [...this.needs]];
    for (const i of some) this.detail[i] = Math.max(detail, this.detail[i]);
    const depths = [...new Set(some.map((i) => this.depth[i]))];
    for (const depth of depths) needs[depth] = this.#need(this.members[depth]);
    const [was, height] = [this.needs, needs].map((all) => sum(all.map((need) => need.height)));
    const gaps = Math.min(gap * this.em * (needs.length - 1), 0.45 * this.room.height);
    const fits =
      (height === was || height + gaps <= this.room.height) &&
      depths.every((depth) => {
        const { labelled, bare } = needs[depth];
        return labelled + squeeze * Math.min(bare, this.room.width) <= fill * this.room.width;
      });
    if (fits) this.needs = needs;
    else for (const [k, i] of some.entries()) this.detail[i] = before[k];
    return fits;
  }

  spots() {
    const { nodes, room, em, needs } = this;
    const ideal = idealCentres(nodes, room.width, WIDEST_LEAF * em);
    const spare = room.height - sum(needs.map((need) => need.height));
    const gap = Math.min(spare / Math.max(needs.length - 1, 1), LONGEST_BRANCH * em);
    /** @type {Spot[]} */
    const spots = [];
    /** How far each node was pushed aside; its children follow. @type {number[]} */
    const pushed = [];
    let top = 0;
    for (const [depth, level] of this.members.entries()) {
      const { labelled, bare, height: tallest } = needs[depth];
      const squeeze = Math.min(1, (room.width - labelled) / (bare || 1));
      const scales = level.map((i) => (this.detail[i] ? 1 : squeeze));
      const slots = level.map((i, k) => scales[k] * (this.#size(i).width + BETWEEN * em));
      const wishes = level.map((i) => ideal[i] + 0.7 * (pushed[nodes[i].parent] ?? 0));
      for (const [k, x] of spread(wishes, slots, room.width).entries()) {
        const i = level[k];
        const [width, height] = [scales[k] * this.#size(i).width, this.#size(i).height];
        const place = { left: x - width / 2, top: top + (tallest - height) / 2 };
        spots[i] = { ...place, width, height, detail: this.detail[i] };
        pushed[i] = x - ideal[i];
      }
      top += tallest + gap;
    }
    return spots;
  }
}

/**
 * Each subtree gets a strip by its number of leaves, and a parent stands over its children.
 * @param {Sized[]} nodes @param {number} width @param {number} widestLeaf
 */
function idealCentres(nodes, width, widestLeaf) {
  const leaves = nodes.map(() => 0);
  for (let i = nodes.length - 1; i >= 0; i--) {
    leaves[i] ||= 1;
    if (i) leaves[nodes[i].parent] += leaves[i];
  }
  const step = Math.min(width / leaves[0], widestLeaf);
  const free = [(width - step * leaves[0]) / 2];
  return nodes.map(({ parent }, i) => {
    if (i) {
      free[i] = free[parent];
      free[parent] += step * leaves[i];
    }
    return free[i] + (step * leaves[i]) / 2;
  });
}

/**
 * Centres as near to `wishes` as they can be, in order, without overlap, between 0 and `room`.
 * This is isotonic regression, by pooling adjacent violators.
 * @param {number[]} wishes @param {number[]} widths @param {number} room
 */
export function spread(wishes, widths, room) {
  let total = 0;
  const packed = widths.map((width) => {
    total += width;
    return total - width / 2;
  });
  /** @type {{ shift: number, count: number }[]} */
  const pools = [];
  for (const [i, wish] of wishes.entries()) {
    let [shift, count] = [wish - packed[i], 1];
    for (let last = pools.at(-1); last && last.shift > shift; last = pools.at(-1)) {
      shift = (shift * count + last.shift * last.count) / (count + last.count);
      count += last.count;
      pools.pop();
    }
    pools.push({ shift, count });
  }
  return pools
    .flatMap(({ shift, count }) => Array(count).fill(Math.max(0, Math.min(room - total, shift))))
    .map((shift, i) => packed[i] + shift);
}

/**
 * The key of the box nearest to a pixel, if any is within `reach`.
 * @template Key @param {Iterable<[Key, Box]>} boxes @param {Point} pixel @param {number} reach
 */
export function nearestBox(boxes, [x, y], reach) {
  let [found, least] = [/** @type {Key | undefined} */ (undefined), reach];
  for (const [key, { left, top, width, height }] of boxes) {
    const across = Math.max(left - x, x - left - width, 0);
    const distance = Math.hypot(across, Math.max(top - y, y - top - height, 0));
    if (distance < least) [found, least] = [key, distance];
  }
  return found;
}
