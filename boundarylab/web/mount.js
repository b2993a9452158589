// Connects a player to Streamlit.

import { targetOf } from "./dom.js";
import { Player } from "./player/player.js";

const STREAMLIT_SLIDER = '[role="group"][data-orientation]';
const HOLD_AFTER_RELEASE = 300; // ms

/** @type {Map<Element, Player>} */
const players = new Map();

/** @type {import("./loader.js").Component<Uint8Array>} */
export default ({ parentElement, data, setStateValue }) => {
  const player = players.get(parentElement) ?? new Player(parentElement);
  players.set(parentElement, player);
  // The time makes each report differ from the last, or Streamlit would drop a repeated one.
  player.report = (name, value) => setStateValue(name, { ...value, at: Date.now() });
  player.receive(new Uint8Array(data));
  return () => {
    players.delete(parentElement);
    player.remove();
  };
};

/** @param {number} until */
function hold(until) {
  for (const player of players.values()) player.heldUntil = until;
}

/** A grabbed slider means that a scene is about to go, so the processor is left to the next one.
 * @param {PointerEvent} event */
function holdWhileGrabbed(event) {
  if (!targetOf(event).closest(STREAMLIT_SLIDER)) return;
  hold(Infinity);
  const grab = new AbortController();
  const release = () => {
    grab.abort();
    hold(performance.now() + HOLD_AFTER_RELEASE);
  };
  for (const end of ["pointerup", "pointercancel"]) {
    addEventListener(end, release, { capture: true, signal: grab.signal });
  }
}

document.addEventListener("pointerdown", holdWhileGrabbed, { capture: true });
