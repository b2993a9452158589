// Starts the players of a page that figures/offline.py made.

import { mountExercise } from "./exercise.js";
import { fromBase64, splitPacket } from "./packet.js";
import { Player } from "./player/player.js";

// A page for printing asks for finer pictures from the start. Chromium misplaces those that are
// painted only as printing begins.
const finest = Number(getComputedStyle(document.body).getPropertyValue("--lab-pixel-ratio"));
if (finest > devicePixelRatio) window.devicePixelRatio = finest;

for (const slot of document.querySelectorAll("[data-packet]")) {
  const { head, body } = splitPacket(fromBase64(slot.getAttribute("data-packet") ?? ""));
  new Player(slot).show(head, body);
}

for (const slot of document.querySelectorAll("[data-exercise]")) {
  const { exercise, words } = JSON.parse(slot.getAttribute("data-exercise") ?? "");
  mountExercise(slot, exercise, words);
}
