// Saves what a player shows. Nothing is sent to the server.

import { add, newCanvas, penOf } from "../dom.js";
import { download } from "../files.js";
import { joinPacket } from "../packet.js";
import { letters } from "../paint/text.js";
import { ChartPanel } from "../panels/chart.js";
import Plotly from "../plotly.js";

/** @import { Player, Shown } from "./player.js" */

const RATIO = 2; // of a picture's pixels to the page's
const MARGIN = 12;
const HEADING = 28; // the height of the line that names the data

/**
 * Adds the scene to the empty page that figures/offline.py makes.
 * @param {Player} player @param {Shown} shown
 */
export async function saveAnimation({ frame, stage }, { cue, packed, scene, theme }) {
  const response = await fetch(new URL("../offline.html", import.meta.url));
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  page.title = `${cue.subject} · ${document.title}`;
  page.documentElement.lang = scene.messages.language;
  page.documentElement.classList.toggle("lab-dark", theme.dark);
  const viewpoints = stage.panels.map((panel) => (panel.root.hidden ? null : panel.viewpoint()));
  const panel = `${cue.picture}.${stage.enlarged}`;
  const packet = await base64(
    joinPacket({ ...cue, frame, pinned: true, viewpoints, panel }, packed),
  );
  add(page.body, "h1", { class: "lab-subject" }, cue.subject);
  add(page.body, "div", { "data-packet": packet });
  const html = `<!doctype html>${page.documentElement.outerHTML}`;
  download(new Blob([html], { type: "text/html" }), `${cue.name}.html`);
}

/** @param {Player} player @param {Shown} shown */
export async function savePicture(player, { cue, theme }) {
  const { root, stage } = player;
  const charts = stage.panels
    .filter((panel) => panel instanceof ChartPanel)
    .filter((chart) => !chart.root.hidden);
  const axes = await Promise.all(charts.map(axesImage));
  const box = root.getBoundingClientRect();
  const heading = HEADING * theme.scale;
  const [width, height] = [box.width + 2 * MARGIN, box.height + heading + 2 * MARGIN];
  const canvas = newCanvas(RATIO * width, RATIO * height);
  const pen = penOf(canvas);
  pen.fillStyle = theme.paper;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(RATIO, RATIO);
  pen.font = `600 ${15 * theme.scale}px ${theme.font}`;
  pen.fillStyle = getComputedStyle(root).color;
  pen.fillText(cue.subject, MARGIN, MARGIN + heading / 2, box.width);
  pen.translate(MARGIN - box.left, MARGIN + heading - box.top);
  /** @param {CanvasImageSource} image @param {Element} place */
  const copy = (image, place) => {
    const { left, top, width, height } = place.getBoundingClientRect();
    pen.drawImage(image, left, top, width, height);
  };
  stage.paint(player.time, RATIO);
  for (const layer of root.querySelectorAll("canvas")) copy(layer, layer);
  stage.paint(player.time);
  for (const [i, chart] of charts.entries()) copy(axes[i], chart.plot);
  for (const part of root.querySelectorAll(
    ".lab-scores, .lab-panel:not([hidden]), .lab-where, .lab-caption",
  )) {
    copyText(pen, part);
  }
  const png = await new Promise((resolve) => canvas.toBlob(resolve));
  download(png, `${cue.name}.png`);
}

/** @param {ChartPanel} chart */
async function axesImage({ plot, size }) {
  const image = new Image();
  image.src = await Plotly.toImage(plot, { format: "svg", ...size });
  await image.decode();
  return image;
}

/**
 * Copies text letter by letter from where the browser laid it, so that wrapping is kept.
 * @param {CanvasRenderingContext2D} pen @param {Element} part
 */
function copyText(pen, part) {
  const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  pen.textBaseline = "middle";
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const parent = node.parentElement;
    if (!parent || parent.closest(".lab-zoom, .lab-plot, .lab-csv, .lab-hint")) continue;
    const style = getComputedStyle(parent);
    const bounds = (parent.closest(".lab-body, .lab-key") ?? part).getBoundingClientRect();
    pen.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    pen.fillStyle = style.color;
    let start = 0;
    for (const letter of letters(node.textContent ?? "")) {
      range.setStart(node, start);
      start += letter.length;
      range.setEnd(node, start);
      const box = range.getBoundingClientRect();
      const hidden = box.bottom > bounds.bottom + 4 || box.right > bounds.right + 1;
      if (!hidden) pen.fillText(letter, box.left, box.top + box.height / 2);
    }
  }
}

/** @param {Blob} blob @returns {Promise<string>} */
function base64(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
    reader.readAsDataURL(blob);
  });
}
