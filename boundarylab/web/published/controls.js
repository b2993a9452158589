// A published lesson's controls. Each value only names the state that it leads to.

import { add } from "../dom.js";
import { nearest } from "../geometry/projections.js";
import { emit } from "../live/events.js";
import { Slider } from "../live/slider.js";

/** @import { SliderSpec } from "../types.js" */
/** @typedef {SliderSpec & { kind: "slider" | "list" | "switch", leadsTo: number[] }} ControlSpec */
/** @typedef {{ root: HTMLElement, describe: (spec: ControlSpec) => void }} Control */

/** @param {Element} parent @param {ControlSpec} spec @returns {Control} */
export function addControl(parent, { kind, name, label, help }) {
  if (kind === "slider") return new Slider(parent);
  const root = add(parent, "label", { class: `lab-${kind}`, title: help }, label);
  /** @param {string} text */
  const report = (text) => emit("lab-change", { change: { name, text }, held: false });
  if (kind === "switch") {
    const box = add(root, "input", { type: "checkbox" });
    box.onchange = () => report(box.checked ? "1" : "0");
    return { root, describe: ({ texts, at }) => (box.checked = texts[at] === "1") };
  }
  const list = add(root, "select");
  list.onchange = () => report(list.value);
  return {
    root,
    describe: ({ texts, labels, at }) =>
      list.replaceChildren(...texts.map((text, i) => new Option(labels[i], text, false, i === at))),
  };
}

/** A typed number goes to the nearest that was published. @param {ControlSpec} spec @param {string} text */
export function stateFor({ texts, leadsTo }, text) {
  return leadsTo[
    texts.includes(text) ? texts.indexOf(text) : nearest(texts.map(Number), Number(text))
  ];
}
