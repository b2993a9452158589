// A published lesson. Every state was computed ahead, so a control only picks which one to show.

import { add, setText } from "../dom.js";
import { on } from "../live/events.js";
import { fromBase64 } from "../packet.js";
import { Player } from "../player/player.js";
import { doneLessons, setDoneLessons } from "../progress.js";
import { addControl, stateFor } from "./controls.js";

/** @import { Cue } from "../types.js" */
/** @import { Control, ControlSpec } from "./controls.js" */
/** @typedef {string | { cue: Cue, sticky: boolean, packed: string }} Part HTML, or a picture. */
/**
 * @typedef {{ name: string, states: { path: string, controls: ControlSpec[] }[],
 *   panel: string, missing: string }} LessonData From publishing/site.py.
 */

export class PublishedLesson {
  #state = 0;
  #held = false;
  #isOpen = false;
  /** @type {Map<string, Promise<Part[]>>} */
  #loaded = new Map();
  /** @type {Map<string, Control>} */
  #controls = new Map();
  /** @type {{ slot: HTMLElement, html?: string, player?: Player }[]} */
  #places = [];

  /** @param {Element} main @param {LessonData} data */
  constructor(main, data) {
    this.data = data;
    this.toolbar = /** @type {Element} */ (main.querySelector(".lab-controls"));
    this.stage = /** @type {Element} */ (main.querySelector(".lab-stage"));
    this.problem = add(this.stage, "p", { class: "lab-say lab-error", role: "alert" });
    main
      .querySelector("details")
      ?.addEventListener("toggle", () => setDoneLessons([...doneLessons(), data.name]));
    on("lab-change", ({ change, held }) => {
      const spec = data.states[this.#state].controls.find(({ name }) => name === change?.name);
      this.#held = held;
      this.go(spec && change && "text" in change ? stateFor(spec, change.text) : this.#state);
      for (const state of spec?.leadsTo ?? []) this.#load(state).catch(() => {}); // likely to be next
    });
  }

  /** @param {number} state */
  async go(state) {
    this.#state = state;
    this.#describe(this.data.states[state].controls);
    const parts = await this.#load(state).catch(() => undefined);
    if (state !== this.#state) return;
    setText(this.problem, parts ? "" : this.data.missing);
    this.#show(parts ?? []);
    this.#isOpen = true;
  }

  /** @param {number} state @returns {Promise<Part[]>} */
  #load(state) {
    const { path } = this.data.states[state];
    /** @type {Promise<Part[]>} */
    const parts =
      this.#loaded.get(path) ??
      new Promise((resolve, reject) => {
        const script = add(document.head, "script", { src: path });
        script.onload = () => resolve(Object(script).parts);
        script.onerror = (error) => {
          this.#loaded.delete(path);
          reject(error);
        };
      });
    this.#loaded.set(path, parts);
    return parts;
  }

  /** @param {ControlSpec[]} specs */
  #describe(specs) {
    for (const [name, { root }] of this.#controls)
      root.hidden = !specs.some((spec) => spec.name === name);
    for (const spec of specs) {
      const control = this.#controls.get(spec.name) ?? addControl(this.toolbar, spec);
      this.#controls.set(spec.name, control);
      control.describe(spec);
    }
  }

  /** @param {Part[]} parts */
  #show(parts) {
    for (const { slot, player } of this.#places.splice(parts.length)) {
      player?.remove();
      slot.remove();
    }
    for (const [i, part] of parts.entries()) {
      this.#places[i] ??= { slot: add(this.stage, "div") };
      const place = this.#places[i];
      if (typeof part !== "string") {
        if (!place.player) place.slot.replaceChildren();
        [place.html, place.player] = [undefined, place.player ?? new Player(place.slot)];
        this.#play(place.player, part);
      } else if (part !== place.html) {
        place.player?.remove();
        // The HTML comes from views/markup.py, which escapes users' text.
        [place.slot.innerHTML, place.html, place.player] = [part, part, undefined];
      }
    }
  }

  /** @param {Player} player @param {Exclude<Part, string>} picture */
  #play(player, { cue, sticky, packed }) {
    const { panel } = this.data;
    const pinned = cue.pinned || this.#isOpen;
    const common = {
      ...cue,
      pinned,
      panel,
      held: this.#held,
      sticky,
      serial: 0,
      jump: 0,
      scale: 1,
    };
    player.show(common, fromBase64(packed));
  }
}
