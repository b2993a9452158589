import { add, setText } from "../dom.js";
import { emit } from "./events.js";

/** @import { SliderSpec } from "../types.js" */

/** A list, or a box for a whole number. The live channel can rewrite it, with no rerun. */
export class Field {
  /** @type {SliderSpec | undefined} */
  spec;

  /** @param {Element} parent @param {SliderSpec["kind"]} kind */
  constructor(parent, kind) {
    this.root = add(parent, "div", { class: "lab-slider lab-field" });
    this.label = add(add(this.root, "div"), "span", { tabindex: -1 });
    this.input =
      kind === "list"
        ? add(this.root, "select")
        : add(this.root, "input", { type: "number", required: "" });
    this.help = add(this.root, "small", { class: "lab-help" });
    this.refusal = add(this.root, "small", { class: "lab-refusal", role: "alert" });
    this.input.onchange = () => this.#report();
  }

  /** @param {SliderSpec} spec */
  describe(spec) {
    const { label, help, texts, labels, at } = spec;
    const [input, before] = [this.input, this.spec];
    this.spec = spec;
    setText(this.label, label);
    setText(this.help, help);
    input.setAttribute("aria-label", label);
    input.setAttribute("aria-description", help);
    if (input instanceof HTMLInputElement) [input.min, input.max] = [texts[0], texts.at(-1) ?? ""];
    else if (`${[texts, labels]}` !== `${[before?.texts, before?.labels]}`)
      input.replaceChildren(...texts.map((text, i) => new Option(labels[i], text)));
    const isBeingTyped = input instanceof HTMLInputElement && document.activeElement === input;
    if (isBeingTyped && texts[at] === before?.texts[before.at]) return;
    input.value = texts[at];
    setText(this.refusal, "");
  }

  #report() {
    if (!this.spec) return;
    const [{ name, refusal }, { value, validity }] = [this.spec, this.input];
    setText(this.refusal, validity.valid ? "" : refusal);
    if (validity.valid) emit("lab-change", { change: { name, text: value }, held: false });
  }
}
