// Connects the live channel and the tab's copy of the work to Streamlit.

import "./files.js";
import { Channel } from "./live/channel.js";
import { on } from "./live/events.js";
import { Tab } from "./tab/tab.js";

const channel = new Channel();
on("lab-change", ({ change, held }) => channel.request(change, held));

const tab = new Tab();
channel.onArrive = (/** @type {{ settings: object }} */ { settings }) => tab.keep({ settings });

/** @type {import("./loader.js").Component<import("./live/channel.js").Page & import("./tab/tab.js").TabData & { language?: string, unfinished?: boolean }>} */
export default ({ data, setStateValue }) => {
  channel.rerun = tab.rerun = () => setStateValue("rerun", { at: Date.now() });
  if (data.language) document.documentElement.lang = data.language;
  if (!data.serial) channel.open(data.token);
  else if (tab.follow(data)) {
    channel.follow(data);
    if (document.body.classList.toggle("lab-unfinished", data.unfinished)) channel.rerun();
  }
};

// Plotly takes a second to load, which can pass while a file is chosen. The loader retries a failure.
import("./mount.js").catch(() => {});
