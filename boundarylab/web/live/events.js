// How controls, players and the channel talk: by events on the document, so that none needs another.

/** @import { Bytes } from "../packet.js" */
/** @import { Cue, SliderSpec } from "../types.js" */
/**
 * @typedef {{ name: string, text: string } | { name: string, story: string, frame: number }} Change
 *   A slider's new value, or the frame at which a player rests.
 * @typedef {{
 *   "lab-change": { change?: Change, held: boolean },
 *   "lab-picture": { cue: Cue, packed: Bytes },
 *   "lab-address": null,
 *   "lab-slider": SliderSpec,
 * }} Events
 */

/** @template {keyof Events} Name @param {Name} name @param {Events[Name]} detail */
export function emit(name, detail) {
  document.dispatchEvent(new CustomEvent(name, { detail }));
}

/** @template {keyof Events} Name @param {Name} name @param {(detail: Events[Name]) => void} hear */
export function on(name, hear) {
  document.addEventListener(name, (event) => hear(/** @type {CustomEvent} */ (event).detail));
}
