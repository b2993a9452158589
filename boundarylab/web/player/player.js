import { add } from "../dom.js";
import { unpackScene } from "../packet.js";
import { readTheme, themeKey } from "../theme.js";
import { frameAt } from "../typed.js";
import { PlayBar } from "./bar.js";
import { saveAnimation, savePicture } from "./save.js";
import { listenToKeys } from "./shortcuts.js";
import { Stage } from "./stage.js";

/** @import { Bytes } from "../packet.js" */
/** @import { Cue, Scene, Theme } from "../types.js" */
/** @import { Action } from "./bar.js" */
/** @typedef {{ cue: Cue, packed: Bytes, scene: Scene, theme: Theme }} Shown */

const SLOWEST = 1.2; // frames a second
const LONGEST_TICK = 100; // ms; after a stall the picture goes on from where it was
const REPORT_DELAY = 120; // ms; a burst of key presses is reported once
const BELOW_FOLD_DELAY = 120; // ms; a player off the screen lets the one on it go first

/** Plays scenes along their axis. It knows nothing about models, nor where its packets come from. */
export class Player {
  /** @type {Shown | undefined} */
  shown;
  time = 0;
  playing = false;
  /** The picture's name on its page. */
  name = "";
  /** @type {(rest: { story: string, frame: number }) => void} */
  onRest = () => {};
  /**
   * Unset where nothing answers a click, and then no panel invites one.
   * @type {((pick: { panel: string, id: number, to?: number[] }) => void) | undefined}
   */
  onPick;
  /** @type {(panel: string) => void} */
  onEnlarge = () => {};
  /** Called when the words are in place, before the panels take the room that is left. */
  beforeLayOut = () => {};
  #reportedFrame = 0;
  #reportTimer = 0;
  #animation = 0;
  #queue = Promise.resolve();
  /** @type {Cue | undefined} */
  #newest;
  #bar = new PlayBar(this);
  #stopListening;

  /** @param {Element} parent */
  constructor(parent) {
    this.root = add(parent, "div", { class: "lab-player", tabindex: -1 });
    this.stage = new Stage(this.root, () => this.#enqueue(() => this.#layOut()));
    this.stage.onEnlarge = (number) => this.enlarge(number);
    this.stage.caption.before(this.#bar.root);
    this.root.addEventListener("lab-pick", (event) => {
      this.onPick?.(/** @type {CustomEvent} */ (event).detail);
    });
    this.root.addEventListener("lab-scrub", (event) => {
      const { frame, done } = /** @type {CustomEvent} */ (event).detail;
      if (done) this.rest(frame);
      else this.seek(frame);
    });
    this.#stopListening = listenToKeys(this);
  }

  get frame() {
    return Math.floor(this.time);
  }

  get lastFrame() {
    return this.shown ? this.shown.scene.labels.length - 1 : 0;
  }

  /** Shows a scene, unless a newer one comes first. @param {Cue} cue @param {Bytes} packed */
  show(cue, packed) {
    [this.#newest, this.name] = [cue, cue.picture];
    this.#enqueue(async () => {
      if (this.#newest === cue) await this.#show(cue, packed);
    });
  }

  /** Jobs that wait on Plotly must not overlap. @param {() => Promise<void>} job */
  #enqueue(job) {
    this.#queue = this.#queue.then(job).catch(reportError);
  }

  /** @param {Cue} cue @param {Bytes} packed */
  async #show(cue, packed) {
    const { top, bottom } = this.root.getBoundingClientRect();
    if (top > innerHeight || bottom < 0) {
      if (cue.held) return; // the scene comes again once the slider is let go
      await new Promise((resolve) => setTimeout(resolve, BELOW_FOLD_DELAY));
    }
    const before = this.shown;
    const scene = cue.digest === before?.cue.digest ? before.scene : await unpackScene(packed);
    if (!this.#newest) return; // removed meanwhile
    const theme = readTheme(this.root, scene.palette, cue.scale);
    this.shown = { cue, packed, scene, theme };

    const newStory = cue.story !== before?.cue.story;
    const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const autoplay = newStory && !cue.pinned && cue.frame > 0 && !reducedMotion;
    const changed = scene !== before?.scene || themeKey(theme) !== themeKey(before.theme);
    if (changed) this.#describe(scene, theme);
    if (cue.panel !== before?.cue.panel) {
      const [picture, number] = (cue.panel ?? "").split(".");
      this.stage.enlarge(picture === cue.picture ? Number(number) : 0);
    }
    if (newStory || cue.jump !== before.cue.jump) {
      this.#setPlaying(false);
      if (cue.sticky && before) this.time = frameAt(scene, before.scene.values[this.frame]);
      else this.time = autoplay ? 0 : cue.frame;
      this.#reportedFrame = cue.frame;
    }
    this.time = Math.min(this.time, this.lastFrame);
    this.#write();
    if (changed || cue.held !== before.cue.held) await this.#layOut();
    else this.#paint();
    for (const [i, viewpoint] of cue.viewpoints?.entries() ?? []) {
      if (viewpoint) await this.stage.panels[i].restore(viewpoint);
    }
    this.root.dataset.scene = cue.digest;
    if (autoplay) this.#play(cue.frame);
  }

  /** @param {Scene} scene @param {Theme} theme */
  #describe(scene, theme) {
    this.root.style.setProperty("--scale", `${theme.scale}`);
    this.root.classList.toggle("lab-still", !this.lastFrame);
    this.root.classList.toggle("lab-picks", Boolean(this.onPick));
    this.stage.describe(scene, theme);
    this.#bar.describe(scene);
  }

  async #layOut() {
    if (!this.shown?.cue.held) this.beforeLayOut();
    await this.stage.layOut(this.time, this.shown?.cue.held);
    this.#paint();
  }

  #write() {
    this.stage.write(this.frame);
    this.#bar.showFrame(this.frame);
    this.root.dataset.frame = `${this.frame}`;
  }

  #paint() {
    this.stage.paint(this.time);
    if (this.root.dataset.frame !== `${this.frame}`) this.#write();
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    cancelAnimationFrame(this.#animation);
    this.playing = playing;
    this.root.dataset.playing = `${playing}`;
    this.#bar.showPlaying(playing);
    this.stage.caption.setAttribute("aria-live", playing ? "off" : "polite");
  }

  #play(until = this.lastFrame) {
    if (!this.shown) return;
    if (this.time >= until) this.time = 0;
    this.#setPlaying(true);
    const framesPerMs = Math.max(this.lastFrame / this.shown.scene.seconds, SLOWEST) / 1000;
    /** @param {number} now @param {number} previous */
    const tick = (now, previous) => {
      const end = Math.min(until, this.lastFrame);
      const elapsed = Math.min(now - previous, LONGEST_TICK);
      this.time = Math.min(end, this.time + elapsed * framesPerMs * this.#bar.speed);
      this.#paint();
      if (this.time < end) this.#animation = requestAnimationFrame((next) => tick(next, now));
      else this.rest();
    };
    this.#animation = requestAnimationFrame((now) => tick(now, now));
  }

  /** @param {number} frame */
  seek(frame) {
    if (!this.shown) return;
    this.#setPlaying(false);
    clearTimeout(this.#reportTimer);
    this.time = Math.max(0, Math.min(this.lastFrame, frame));
    this.#paint();
  }

  /** Goes at once to where the scene would come to rest. */
  finish() {
    if (this.playing && this.shown) this.seek(this.shown.cue.frame);
  }

  /** Stops at a frame, and reports it. */
  rest(target = this.frame) {
    this.seek(target);
    const [frame, story] = [this.frame, this.shown?.cue.story ?? ""];
    this.#reportTimer = window.setTimeout(() => {
      if (frame === this.#reportedFrame || story !== this.shown?.cue.story) return;
      this.#reportedFrame = frame;
      this.onRest({ story, frame });
    }, REPORT_DELAY);
  }

  /** Lets one panel fill the stage. The same number again, or 0, shows all. @param {number} number */
  enlarge(number) {
    const { enlarged, panels } = this.stage;
    if (number > panels.length || !(number || enlarged)) return;
    this.stage.enlarge(number === enlarged ? 0 : number);
    this.onEnlarge(this.stage.enlarged ? `${this.name}.${number}` : "");
  }

  /** @param {Action} action */
  act(action) {
    const actions = {
      first: () => this.rest(0),
      back: () => this.rest(this.frame - 1),
      forward: () => this.rest(this.frame + 1),
      last: () => this.rest(this.lastFrame),
      play: () => (this.playing ? this.rest() : this.#play()),
      restart: () => {
        this.seek(0);
        this.#play();
      },
      png: () => this.#save(savePicture),
      html: () => this.#save(saveAnimation),
    };
    actions[action]();
  }

  /** @param {(player: Player, shown: Shown) => Promise<void>} save */
  #save(save) {
    if (this.playing) this.rest();
    this.#enqueue(async () => {
      if (this.shown) await save(this, this.shown).catch(() => this.#bar.showNotSaved());
    });
  }

  remove() {
    cancelAnimationFrame(this.#animation);
    clearTimeout(this.#reportTimer);
    this.#newest = this.shown = undefined;
    this.#stopListening();
    this.stage.remove();
    this.root.remove();
  }
}
