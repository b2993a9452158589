// Connects the live channel to Streamlit.

import "./files.js";
import { Channel } from "./live/channel.js";
import { on } from "./live/events.js";

const channel = new Channel();
on("lab-change", ({ change, held }) => channel.request(change, held));

/** @type {import("./loader.js").Component<import("./live/channel.js").Page>} */
export default ({ data, setStateValue }) => {
  channel.rerun = () => setStateValue("rerun", { at: Date.now() });
  channel.follow(data);
};
