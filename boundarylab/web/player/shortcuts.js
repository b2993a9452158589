// Sends Space, the arrows, Home, End, Esc and the digits to the player that the visitor means.

import { targetOf } from "../dom.js";

/** @import { Action } from "./bar.js" */
/** @import { Player } from "./player.js" */

/** @type {Record<string, Action | undefined>} */
const ANYWHERE = { " ": "play", ArrowLeft: "back", ArrowRight: "forward" };
/** Elsewhere Home and End scroll the page. @type {Record<string, Action | undefined>} */
const INSIDE = { ...ANYWHERE, Home: "first", End: "last" };
const CONTROLS = "input, textarea, select, button, a, summary, [role], [contenteditable]";
const TYPED_IN = "input:not([type=range]), textarea, select, dialog, [role=dialog], .lab-draw";

/** The one that was last touched comes first. @type {Player[]} */
let players = [];

/** @param {Player} player @returns {() => void} Stops listening. */
export function listenToKeys(player) {
  const others = () => players.filter((each) => each !== player);
  players.push(player);
  player.root.addEventListener("pointerdown", () => {
    players = [player, ...others()];
  });
  return () => {
    players = others();
  };
}

/** @param {Player} player */
function isOnScreen(player) {
  const { top, bottom } = player.root.getBoundingClientRect();
  return top < innerHeight && bottom > 0;
}

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  const target = targetOf(event);
  const focused = players.find((player) => player.root.contains(target));
  if (/^(\d|Escape)$/.test(event.key) && !target.closest(focused ? "select" : TYPED_IN)) {
    (focused ?? players.find(isOnScreen))?.enlarge(Number(event.key) || 0);
  }
  const action = (focused ? INSIDE : ANYWHERE)[event.key];
  const ownControls = action === "play" ? "button, select, summary" : "select";
  if (!action || target.closest(focused ? ownControls : CONTROLS)) return;
  const player = focused ?? players.find((each) => each.lastFrame > 0 && isOnScreen(each));
  if (!player) return;
  event.preventDefault();
  player.act(action);
});
