// Starts a page that publishing/pages.py made.

import "../files.js";
import { mountPractice } from "../exercise.js";
import { fromBase64 } from "../packet.js";
import showThumbnail from "../thumbnail.js";
import { PublishedLesson } from "./lesson.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const data = JSON.parse(document.getElementById("lab-data")?.textContent ?? "");
const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
document.documentElement.classList.toggle("lab-dark", isDark);

if (main.dataset.page === "lesson") new PublishedLesson(main, data).go(0);
for (const section of main.querySelectorAll("section")) mountPractice(section, data);
for (const parentElement of main.querySelectorAll("[data-thumbnail]")) {
  const packet = fromBase64(parentElement.getAttribute("data-thumbnail") ?? "");
  showThumbnail({ parentElement, data: packet, setStateValue: () => {} });
}
