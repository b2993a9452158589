// Connects a player to Streamlit and to the live channel.

import { emit, on } from "./live/events.js";
import { splitPacket } from "./packet.js";
import { fitToWindow } from "./page.js";
import { Player } from "./player/player.js";

/** @import { Events } from "./live/events.js" */

/** @type {Map<Element, Player>} */
const players = new Map();
/** Streamlit may bring an older scene than the channel has. @type {Map<string, Events["lab-picture"]>} */
const newest = new Map();

on("lab-picture", ({ cue, packed }) => {
  newest.set(cue.picture, { cue, packed });
  for (const player of players.values()) if (player.name === cue.picture) player.show(cue, packed);
});

// A slider has moved, so the scene is about to go, and the processor is left to the next one.
on("lab-change", ({ change }) => {
  if (change && "text" in change && change.name !== "panel")
    for (const player of players.values()) player.finish();
});

/** @type {import("./loader.js").Component<Uint8Array>} */
export default ({ parentElement, data, setStateValue }) => {
  const player = players.get(parentElement) ?? new Player(parentElement);
  players.set(parentElement, player);
  const { head: cue, body: packed } = splitPacket(new Uint8Array(data));
  // The time makes each click differ from the last, or Streamlit would drop a repeated one.
  player.onPick = (pick) => setStateValue("pick", { ...pick, at: Date.now() });
  player.onRest = (rest) =>
    emit("lab-change", { change: { name: cue.picture, ...rest }, held: false });
  player.onEnlarge = (text) => emit("lab-change", { change: { name: "panel", text }, held: false });
  player.beforeLayOut = fitToWindow;
  const live = newest.get(cue.picture);
  if (live && live.cue.serial > cue.serial) player.show(live.cue, live.packed);
  else player.show(cue, packed);
  return () => {
    players.delete(parentElement);
    player.remove();
  };
};
