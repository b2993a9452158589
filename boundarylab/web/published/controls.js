// A published lesson's controls. Each value only names the state that it leads to.

import { add } from "../dom.js";
import { nearest } from "../geometry/projections.js";
import { emit } from "../live/events.js";
import { Field } from "../live/field.js";
import { Slider } from "../live/slider.js";

/** @import { SliderSpec } from "../types.js" */
/** @typedef {Omit<SliderSpec, "kind"> & { kind: "slider" | "list" | "switch", leadsTo: number[] }} ControlSpec */
/** @typedef {{ root: HTMLElement, describe: (spec: any) => void }} Control */

/** @param {Element} parent @param {ControlSpec} spec @returns {Control} */
export function addControl(parent, { kind, name, label, help }) {
  if (kind === "slider") return new Slider(parent);
  if (kind === "list") return new Field(parent, kind);
  const root = add(parent, "label", { class: "lab-switch", title: help }, label);
  const box = add(root, "input", { type: "checkbox" });
  box.onchange = () =>
    emit("lab-change", { change: { name, text: box.checked ? "1" : "0" }, held: false });
  return { root, describe: ({ texts, at }) => (box.checked = texts[at] === "1") };
}

/** A typed number goes to the nearest that was published. @param {ControlSpec} spec @param {string} text */
export function stateFor({ texts, leadsTo }, text) {
  return leadsTo[
    texts.includes(text) ? texts.indexOf(text) : nearest(texts.map(Number), Number(text))
  ];
}
