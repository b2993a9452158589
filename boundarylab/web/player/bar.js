import { add, setIcon, setLabel, setText } from "../dom.js";
import { frameAt, typedNumber } from "../typed.js";

/** @import { Scene } from "../types.js" */
/** @typedef {"restart" | "back" | "play" | "forward" | "first" | "last" | "png" | "html"} Action */

const SPEEDS = [0.25, 0.5, 1, 2, 4];
const ICONS = {
  restart: "M12 5V1L7 6l5 5V7a6 6 0 1 1-6 6H4a8 8 0 1 0 8-8z",
  back: "M6 6h2v12H6zm3.5 6L18 18V6z",
  play: "M8 5v14l11-7z",
  pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  forward: "M16 6h2v12h-2zM6 18l8.5-6L6 6z",
};

/** The play bar: buttons, the slider along the axis, the speed and the Save menu. */
export class PlayBar {
  root = Object.assign(document.createElement("div"), { className: "lab-bar" });
  #buttons = {
    restart: this.#button(this.root, "restart"),
    back: this.#button(this.root, "back"),
    play: this.#button(this.root, "play"),
    forward: this.#button(this.root, "forward"),
  };
  #slider = add(this.root, "input", { type: "range", min: 0, step: 1 });
  #where = add(this.root, "span", { class: "lab-where", role: "button", tabindex: 0 });
  #box = add(this.root, "input", { class: "lab-typed", inputmode: "decimal", hidden: "" });
  #speed = add(this.root, "select");
  #menu = add(this.root, "details", { class: "lab-save" });
  #summary = add(this.#menu, "summary");
  #choices = add(this.#menu, "div");
  #png = this.#button(this.#choices, "png");
  #html = this.#button(this.#choices, "html");
  #problem = add(this.#choices, "small", { role: "alert" });
  #listener;
  /** @type {Pick<Scene, "labels" | "values" | "rounds_down" | "messages">} */
  #scene = { labels: [], values: [], rounds_down: false, messages: {} };
  #playing = false;

  /** @param {{ act(action: Action): void, seek(frame: number): void, rest(frame?: number): void }} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#slider.oninput = () => listener.seek(this.#slider.valueAsNumber);
    this.#slider.onchange = () => listener.rest();
    this.#where.onclick = () => this.#showBox(true);
    this.#where.onkeyup = (event) => {
      if (event.key === "Enter") this.#showBox(true);
    };
    this.#box.onblur = () => this.#showBox(false);
    this.#box.onkeydown = (event) => {
      event.stopPropagation(); // digits and arrows are the player's shortcuts
      if (event.key === "Escape") this.#box.value = "";
      if (event.key === "Enter" || event.key === "Escape") this.#slider.focus();
    };
    this.#box.onchange = () => {
      const value = typedNumber(this.#box.value) / (this.#box.value.includes("%") ? 100 : 1);
      if (Number.isFinite(value)) listener.rest(frameAt(this.#scene, value));
    };
    for (const speed of SPEEDS) add(this.#speed, "option", { value: speed }, `${speed}×`);
    this.#speed.value = "1";
    for (const [name, button] of Object.entries(this.#buttons)) {
      setIcon(button, ICONS[/** @type {keyof ICONS} */ (name)]);
    }
  }

  /** @param {Element} parent @param {Action} action */
  #button(parent, action) {
    const button = add(parent, "button", { "data-do": action });
    button.onclick = () => {
      this.#menu.open = false;
      setText(this.#problem, "");
      this.#listener.act(action);
    };
    return button;
  }

  /** The frame's label makes way for a box to type in. @param {boolean} shown */
  #showBox(shown) {
    if (shown) this.#box.style.width = `${this.#where.offsetWidth}px`;
    [this.#where.hidden, this.#box.hidden] = [shown, !shown];
    if (!shown) return;
    this.#box.value = "";
    this.#box.focus();
  }

  get speed() {
    return Number(this.#speed.value);
  }

  /** @param {Scene} scene */
  describe(scene) {
    const { axis, labels, messages } = scene;
    this.#scene = scene;
    for (const [name, button] of Object.entries(this.#buttons)) setLabel(button, messages[name]);
    this.showPlaying(this.#playing);
    setLabel(this.#speed, messages.speed);
    setLabel(this.#box, messages.type);
    this.#where.title = messages.type;
    this.#box.placeholder = axis;
    setText(this.#summary, messages.save);
    setText(this.#png, messages.picture);
    this.#html.textContent = messages.animation;
    add(this.#html, "small", {}, messages.animation_note);
    this.#slider.max = `${labels.length - 1}`;
    this.#slider.setAttribute("aria-label", axis);
    this.#where.style.minWidth = `${0.9 * Math.max(...labels.map((label) => label.length))}ch`;
  }

  /** @param {number} frame */
  showFrame(frame) {
    setText(this.#where, this.#scene.labels[frame]);
    this.#slider.valueAsNumber = frame;
    this.#slider.setAttribute("aria-valuetext", this.#scene.labels[frame]);
  }

  /** @param {boolean} playing */
  showPlaying(playing) {
    this.#playing = playing;
    const next = playing ? "pause" : "play";
    this.#buttons.play.querySelector("path")?.setAttribute("d", ICONS[next]);
    setLabel(this.#buttons.play, this.#scene.messages[next]);
  }

  showNotSaved() {
    this.#menu.open = true;
    setText(this.#problem, this.#scene.messages.not_saved);
  }
}
