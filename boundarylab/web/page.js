// Fits the page to the window: the main picture ends where the tabs still show.

import { targetOf } from "./dom.js";
import { noteExplanationOpened } from "./progress.js";

const MAIN = '[data-testid="stMainBlockContainer"]';
const MARGIN = 4; // pixels

/** Tells the style sheet how much of the first screen is not the main picture's panels. */
export function fitToWindow() {
  const main = document.querySelector(MAIN);
  const player = main?.querySelector(".lab-player");
  const panels = player?.querySelector(".lab-panels");
  if (!main || !(player instanceof HTMLElement) || !panels) return;
  if (player.closest('[role="tabpanel"]')) return;
  sizes.observe(main);
  // Streamlit tells only components its colours, and controls that stick need the background's.
  const paper = getComputedStyle(player).getPropertyValue("--st-background-color");
  document.body.style.setProperty("--lab-paper", paper);
  const last = main.querySelector('[role="tablist"]') ?? player;
  const reach = last.getBoundingClientRect().bottom - main.getBoundingClientRect().top;
  const around = Math.ceil(reach - panels.getBoundingClientRect().height) + MARGIN;
  const before = Number.parseInt(player.style.getPropertyValue("--lab-around"), 10);
  if (!(Math.abs(around - before) <= 1)) player.style.setProperty("--lab-around", `${around}px`);
}

/** A chosen tab comes up from the bottom edge. @param {Event} event */
function showTab(event) {
  const tabs = targetOf(event).closest('[role="tablist"]');
  if (event instanceof KeyboardEvent && event.key === "Tab") return;
  if (!tabs || tabs.getBoundingClientRect().top < innerHeight / 2) return;
  const reduced = matchMedia("(prefers-reduced-motion: reduce)").matches;
  tabs.scrollIntoView({ behavior: reduced ? "auto" : "smooth" });
}

/** On a phone the links are under the picture, and Streamlit keeps its place within one page.
 * @param {Event} event */
function showLessonTop(event) {
  if (targetOf(event).closest(".st-key-lesson-links a"))
    document.querySelector(MAIN)?.scrollIntoView();
}

// Streamlit adds the tabs, notices and controls one by one, and each moves the rest.
const sizes = new ResizeObserver(() => {
  if (!document.body.classList.contains("lab-waiting")) requestAnimationFrame(fitToWindow);
});

for (const listener of [noteExplanationOpened, showLessonTop])
  document.addEventListener("click", listener, { capture: true });
for (const type of ["click", "keyup"]) document.addEventListener(type, showTab, { capture: true });
