// Builds the page. Users' text only ever reaches it through textContent or a canvas.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 */
export function add(parent, tag, attributes = {}, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.textContent = text;
  return element;
}

/** Leaves equal text alone, which spares a layout. @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Names a control that shows no words. @param {HTMLElement} control @param {string} label */
export function setLabel(control, label) {
  control.title = label;
  control.setAttribute("aria-label", label);
}

/** @param {Element} button @param {string} path On a grid of 24. */
export function setIcon(button, path) {
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${path}"/></svg>`;
}

/** @param {number} width @param {number} height */
export const newCanvas = (width, height) =>
  Object.assign(document.createElement("canvas"), { width, height });

/** @param {HTMLCanvasElement} canvas */
export const penOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @param {Event} event */
export const targetOf = (event) => /** @type {Element} */ (event.target);

/** @type {Record<string, [across: number, down: number] | undefined>} */
export const ARROW_KEYS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/**
 * Empties a canvas, and gives a pen that draws on it in CSS pixels.
 * @param {HTMLCanvasElement} canvas @param {{ width: number, height: number }} size
 * @param {number} ratio Device pixels per CSS pixel.
 */
export function clearedPen(canvas, size, ratio) {
  const [width, height] = [Math.round(size.width * ratio), Math.round(size.height * ratio)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = penOf(canvas);
  pen.resetTransform();
  pen.clearRect(0, 0, width, height);
  pen.scale(ratio, ratio);
  return pen;
}
