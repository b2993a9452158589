// Connects a drawing pad to Streamlit.

import { Pad } from "./pad/pad.js";

/** @type {Map<Element, Pad>} */
const pads = new Map();

/** @type {import("./loader.js").Component<import("./pad/pad.js").PadData>} */
export default ({ parentElement, data, setStateValue }) => {
  const pad = pads.get(parentElement) ?? new Pad(parentElement, data);
  pads.set(parentElement, pad);
  pad.report = (name, value) => setStateValue(name, { ...value, at: Date.now() });
  pad.receive(data);
  return () => {
    pads.delete(parentElement);
    pad.remove();
  };
};
