// Connects a slider, or another live control, to Streamlit.

import { on } from "./live/events.js";
import { Field } from "./live/field.js";
import { Slider } from "./live/slider.js";

/** @import { SliderSpec } from "./types.js" */

/** @type {Map<Element, Slider | Field>} */
const sliders = new Map();
/** Streamlit may repeat an old description, as when the theme changes. @type {Map<string, SliderSpec>} */
const newest = new Map();

on("lab-slider", (spec) => {
  newest.set(spec.name, spec);
  for (const slider of sliders.values()) if (slider.spec?.name === spec.name) slider.describe(spec);
});

/** @type {import("./loader.js").Component<SliderSpec>} */
export default ({ parentElement, data }) => {
  const slider =
    sliders.get(parentElement) ??
    (data.kind === "slider" ? new Slider(parentElement) : new Field(parentElement, data.kind));
  sliders.set(parentElement, slider);
  const live = newest.get(data.name);
  slider.describe(live && live.serial > data.serial ? live : data);
  return () => {
    sliders.delete(parentElement);
    slider.root.remove();
  };
};
