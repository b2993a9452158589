// Which lessons are done: those whose explanation was opened. Only this browser knows.

import { targetOf } from "./dom.js";

const KEY = "lab-lessons-done";

/** @returns {string[]} */
export function doneLessons() {
  try {
    return localStorage.getItem(KEY)?.split(" ") ?? [];
  } catch {
    return []; // storage is switched off
  }
}

/** @param {string[]} names */
export function setDoneLessons(names) {
  try {
    if (names.length) localStorage.setItem(KEY, [...new Set(names)].join(" "));
    else localStorage.removeItem(KEY);
  } catch {
    // Storage is switched off or full; the lessons work without it.
  }
}

/** @param {Event} event */
export function noteExplanationOpened(event) {
  if (!targetOf(event).closest(".st-key-reveal summary")) return;
  const lesson = new URLSearchParams(location.search).get("lesson");
  if (lesson) setDoneLessons([...doneLessons(), lesson]);
}
