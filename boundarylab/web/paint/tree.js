// Measures and paints the nodes and branches of a tree.

import { BRIEF, FULL } from "../geometry/tree.js";

/** @import { Spot } from "../geometry/tree.js" */
/** @import { Box, Theme, TreeNode, TreeSpec } from "../types.js" */
/**
 * @typedef {{ above: string, title: string[], small: string[], width: number, height: number }} Label
 * @typedef {Spot & { node: TreeNode, isSplit: boolean, label?: Label }} Drawn
 * @typedef {{ em: number, nodes: Map<number, Drawn> }} Drawing By place in the spec's list.
 */

const [LINE, BAR, PAD, WIDEST_LINE] = [1.12, 0.36, 0.3, 8.5]; // ems
const HEADROOM = 0.12; // ems either side of a node's top edge, which Chinese letters would touch

/** @param {Theme} theme @param {number} em */
const fontOf = (theme, em, bold = false) => `${bold ? 600 : 400} ${em}px ${theme.font}`;

/**
 * A node's brief label and its full one.
 * @param {TreeNode} node @param {boolean} isSplit @param {number} em
 * @param {(text: string, bold: boolean) => number} ems The width of a text.
 * @returns {Label[]}
 */
export function labelsOf(node, isSplit, em, ems) {
  const title = isSplit ? node.name + node.test : node.prediction;
  const wraps = isSplit && node.test.length > 1 && ems(title, true) > WIDEST_LINE;
  return [BRIEF, FULL].map((detail) => {
    const isFull = detail === FULL;
    const above = isFull || node.by_category || node.parent === 0 ? node.answer : "";
    const lines = isFull && wraps ? [node.name, node.test.trim()] : [title];
    const small = isFull ? [node.rows, node.impurity] : [];
    const widths = [
      ...lines.map((line) => ems(line, true)),
      ...[above, ...small].map((line) => ems(line, false)),
    ];
    const count = lines.length + small.length + (above ? 1 : 0);
    const width = em * (Math.max(1, ...widths) + 2 * PAD);
    return {
      above,
      title: lines,
      small,
      width,
      height: em * (count * LINE + BAR + 0.15 + HEADROOM),
    };
  });
}

/** Measures text in ems, each text once. @param {CanvasRenderingContext2D} pen @param {Theme} theme */
export function ruler(pen, theme) {
  /** @type {Map<string, number>} */
  const known = new Map();
  return (/** @type {string} */ text, /** @type {boolean} */ bold) => {
    const key = `${bold} ${text}`;
    if (!known.has(key)) {
      pen.font = fontOf(theme, 16, bold);
      known.set(key, pen.measureText(text).width / 16);
    }
    return known.get(key) ?? 0;
  };
}

/** A node without the answer written above it. @param {Drawn} drawn @param {number} em */
function frameOf({ left, top, width, height, label }, em) {
  const above = label?.above ? LINE * em : 0;
  return { left, top: top + above, width, height: height - above };
}

/** Where the sign that folds or opens a node goes. @param {Drawn} drawn @param {number} em */
export function handleOf({ left, top, width, height, node }, em) {
  const wide = em * (0.6 + 0.6 * Math.max(node.folded.length, 1));
  return { left: left + (width - wide) / 2, top: top + height - 1, width: wide, height: em };
}

/**
 * @param {CanvasRenderingContext2D} pen @param {Drawing} drawing @param {TreeSpec} spec
 * @param {Theme} theme
 * @param {{ newest: number[], lit: number[], handles: number[] }} marked `lit` is a route.
 */
export function paintTree(pen, { em, nodes }, spec, theme, { newest, lit, handles }) {
  const { ink, muted, accent, news } = spec.colors;
  /** @param {Box} box @param {number} color @param {number} opacity */
  const trace = ({ left, top, width, height }, color, opacity, grow = 0) => {
    pen.beginPath();
    const radius = Math.min(4, height / 4) + grow;
    pen.roundRect(left - grow, top - grow, width + 2 * grow, height + 2 * grow, radius);
    pen.fillStyle = pen.strokeStyle = theme.color(color);
    pen.globalAlpha = opacity;
  };
  /** @param {string} text @param {Box} box @param {number} line @param {number} color */
  const write = (text, { left, top, width }, line, color, bold = false) => {
    const [x, y] = [
      left + width / 2,
      top + ((line + 0.55) * LINE + (line < 0 ? -1 : 1) * HEADROOM) * em,
    ];
    Object.assign(pen, { font: fontOf(theme, em, bold), fillStyle: theme.color(color) });
    pen.globalAlpha = 1;
    if (line < 0) {
      Object.assign(pen, { strokeStyle: theme.paper, lineWidth: em / 3 });
      pen.strokeText(text, x, y);
    }
    pen.fillText(text, x, y);
  };
  /** @param {Box} box */
  const clear = ({ left, top, width, height }) => {
    Object.assign(pen, { fillStyle: theme.paper, globalAlpha: 1 });
    pen.fillRect(left, top, width, height);
  };
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });

  for (const [i, { node, left, top, width }] of nodes) {
    const parent = nodes.get(node.parent);
    if (!parent) continue;
    const onRoute = lit.includes(i) || spec.route.includes(i);
    const isNew = newest.includes(node.parent);
    pen.beginPath();
    pen.moveTo(parent.left + parent.width / 2, parent.top + parent.height - 1);
    pen.lineTo(left + width / 2, top + 1);
    pen.strokeStyle = theme.color(onRoute ? accent : isNew ? news : muted);
    pen.globalAlpha = onRoute || isNew ? 1 : 0.55;
    pen.lineWidth = theme.scale * ((onRoute || isNew ? 2 : 1) + 5 * node.share);
    pen.stroke();
  }
  for (const [i, drawn] of nodes) {
    const { node, label, isSplit } = drawn;
    const box = frameOf(drawn, em);
    clear(box);
    trace(box, isSplit ? muted : node.label, isSplit ? 0.08 : 0.2);
    pen.fill();
    Object.assign(pen, { globalAlpha: 1, lineWidth: 1 });
    if (label) pen.stroke();
    const [inset, bar] = label ? [1.5, BAR * em - 1] : [0, box.height];
    let left = box.left + inset;
    for (const [code, share] of node.mix) {
      const width = share * (box.width - 2 * inset);
      pen.fillStyle = theme.color(code);
      pen.fillRect(left, box.top + box.height - inset - bar, width, bar);
      left += width;
    }
    if (label) {
      if (label.above) write(label.above, box, -1, ink);
      for (const [line, text] of [...label.title, ...label.small].entries()) {
        write(text, box, line, ink, line < label.title.length);
      }
    }
    const isChosen = i === lit[0] || spec.selected.includes(i);
    if (isChosen || newest.includes(i)) {
      trace(box, isChosen ? accent : news, 1, 1);
      pen.lineWidth = 2.5 * theme.scale;
      pen.stroke();
    }
  }
  for (const drawn of handles.flatMap((i) => nodes.get(i) ?? [])) {
    const box = handleOf(drawn, em);
    clear(box);
    trace(box, muted, 0.25);
    pen.fill();
    write(
      drawn.node.folded || "−",
      { ...box, top: box.top - (0.08 + HEADROOM) * em },
      0,
      ink,
      true,
    );
  }
}
