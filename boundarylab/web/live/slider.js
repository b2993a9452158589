import { add, setText } from "../dom.js";
import { typedNumber } from "../typed.js";
import { emit } from "./events.js";

/** @import { SliderSpec } from "../types.js" */

const KEY_RELEASE = 350; // ms without another key press, after which the slider counts as let go

/** A slider that reports every value while it is held, with a box to type any other. */
export class Slider {
  /** @type {SliderSpec | undefined} */
  spec;
  /** Until the answer to the newest change has come, older values must not move the thumb. */
  held = false;
  #timer = 0;
  /** While a pointer is down. @type {AbortController | undefined} */
  #pointer;

  /** @param {Element} parent */
  constructor(parent) {
    this.root = add(parent, "div", { class: "lab-slider" });
    const head = add(this.root, "div");
    this.label = add(head, "span", { tabindex: -1 });
    this.box = add(head, "input", { type: "text", inputmode: "decimal", autocomplete: "off" });
    this.range = add(this.root, "input", { type: "range", role: "slider", min: 0, step: 1 });
    this.help = add(this.root, "small", { class: "lab-help" });
    this.refusal = add(this.root, "small", { class: "lab-refusal", role: "alert" });

    this.range.onpointerdown = () => {
      const release = () => this.#release();
      this.held = true;
      this.#pointer = new AbortController();
      for (const end of ["pointerup", "pointercancel"]) {
        addEventListener(end, release, { capture: true, signal: this.#pointer.signal });
      }
    };
    this.range.oninput = () => {
      this.held = true;
      this.#report(this.spec?.texts[this.range.valueAsNumber] ?? "");
      this.#write();
      clearTimeout(this.#timer);
      if (!this.#pointer) this.#timer = window.setTimeout(() => this.#release(), KEY_RELEASE);
    };
    this.box.onfocus = () => {
      this.box.value = this.spec?.texts[this.range.valueAsNumber] ?? "";
      this.box.select();
    };
    this.box.onchange = () => this.#typed();
    this.box.onblur = () => this.#write();
  }

  /** @param {SliderSpec} spec */
  describe(spec) {
    if (this.held && this.spec) return;
    const moved = spec.texts[spec.at] !== this.spec?.texts[this.range.valueAsNumber];
    this.spec = spec;
    setText(this.label, spec.label);
    setText(this.help, spec.help);
    this.range.setAttribute("aria-label", spec.label);
    this.range.setAttribute("aria-description", spec.help);
    this.box.setAttribute("aria-label", spec.type_label);
    this.range.max = `${spec.texts.length - 1}`;
    this.range.valueAsNumber = spec.at;
    if (moved || document.activeElement !== this.box) this.#write();
  }

  #write() {
    const [at, last] = [this.range.valueAsNumber, Number(this.range.max)];
    this.box.value = this.spec?.labels[at] ?? "";
    this.range.setAttribute("aria-valuetext", this.box.value);
    this.root.style.setProperty("--filled", `${(100 * at) / (last || 1)}%`);
    setText(this.refusal, "");
  }

  #typed() {
    if (!this.spec) return;
    const { texts, whole, refusal } = this.spec;
    const value = typedNumber(this.box.value);
    const fits = value >= Number(texts[0]) && value <= Number(texts.at(-1));
    if (fits && (!whole || Number.isInteger(value))) this.#report(`${value}`);
    else setText(this.refusal, refusal);
  }

  /** @param {string} text */
  #report(text) {
    if (this.spec) emit("lab-change", { change: { name: this.spec.name, text }, held: this.held });
  }

  #release() {
    this.#pointer?.abort();
    this.#pointer = undefined;
    this.held = false;
    emit("lab-change", { held: false });
  }
}
