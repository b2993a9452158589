// A lesson's picture on the Lessons page, and whether the lesson is done.

import { add } from "./dom.js";
import { splitPacket, unpackScene } from "./packet.js";
import { Stage } from "./player/stage.js";
import { doneLessons } from "./progress.js";
import { readTheme } from "./theme.js";

/** @type {import("./loader.js").Component<Uint8Array>} */
export default ({ parentElement, data }) => {
  const { head, body } = splitPacket(new Uint8Array(data));
  parentElement.querySelector(".lab-thumbnail")?.remove();
  const root = add(parentElement, "div", { class: "lab-thumbnail" });
  const draw = () => stage.layOut(head.frame).then(() => stage.paint(head.frame));
  const stage = new Stage(add(root, "div", { inert: "" }), draw);
  if (doneLessons().includes(head.lesson)) add(root, "b", { class: "lab-done" }, `✓ ${head.done}`);
  unpackScene(body).then((scene) =>
    stage.describe(scene, readTheme(root, scene.palette, head.scale)),
  );
  return () => {
    stage.remove();
    root.remove();
  };
};
