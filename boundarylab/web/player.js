// Plays a scene: linked panels along one axis. It knows nothing about models.

const ARRAY_TYPES = { uint8: Uint8Array, int32: Int32Array, float32: Float32Array, float64: Float64Array };
const ICONS = {
  restart: "M12 5V1L7 6l5 5V7a6 6 0 1 1-6 6H4a8 8 0 1 0 8-8z",
  back: "M6 6h2v12H6zm3.5 6L18 18V6z",
  play: "M8 5v14l11-7z",
  pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  forward: "M16 6h2v12h-2zM6 18l8.5-6L6 6z",
};
const icon = (name) => `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
const button = (name, label) => `<button data-do="${name}" title="${label}" aria-label="${label}">${icon(name)}</button>`;
const MARKUP = `
  <div class="lab-scores"></div>
  <div class="lab-panels"></div>
  <div class="lab-bar">
    ${button("restart", "Restart")}${button("back", "Step back")}${button("play", "Play")}${button("forward", "Step forward")}
    <input type="range" min="0" step="1"><span class="lab-where"></span>
    <select aria-label="Speed" title="Speed">${[0.25, 0.5, 1, 2, 4].map((speed) => `<option value="${speed}" ${speed === 1 ? "selected" : ""}>${speed}×</option>`).join("")}</select>
    <details class="lab-save"><summary>Save</summary><div>
      <button data-do="png">Picture (PNG)</button>
      <button data-do="html">Animation (HTML)<small>Plays offline. It contains the plotted rows.</small></button>
    </div></details>
  </div>
  <p class="lab-caption"></p>`;

// A length-prefixed JSON text, and the bytes after it.
function splitPacket(bytes) {
  const end = 8 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  return [new TextDecoder().decode(bytes.subarray(8, end)), bytes.subarray(end)];
}

async function unpackScene(packed) {
  const stream = new Response(packed).body.pipeThrough(new DecompressionStream("deflate"));
  const [text, arrays] = splitPacket(new Uint8Array(await new Response(stream).arrayBuffer()));
  const scene = JSON.parse(text);
  for (const mark of scene.panels.flatMap((panel) => panel.marks ?? [])) {
    for (const value of Object.values(mark).filter((each) => each?.dtype)) {
      const length = value.shape.reduce((product, side) => product * side);
      value.data = new ARRAY_TYPES[value.dtype](arrays.buffer, arrays.byteOffset + value.offset, length);
    }
  }
  return scene;
}

const players = new Set();
let lastTouched = null;

class Player {
  panels = [];
  time = 0;
  playing = false;
  heldUntil = 0;
  queue = Promise.resolve();

  constructor(parent) {
    this.root = element("div", "lab-player", parent);
    this.root.innerHTML = MARKUP;
    this.root.tabIndex = -1;
    this.find = (selector) => this.root.querySelector(selector);
    this.scrubber = this.find("input");
    this.scrubber.oninput = () => this.seek(+this.scrubber.value);
    this.scrubber.onchange = () => this.rest();
    this.root.onpointerdown = () => (lastTouched = this);
    this.find(".lab-bar").onclick = (event) => this.act(event.target.closest("[data-do]")?.dataset.do);
    this.resizes = new ResizeObserver(() => this.enqueue(() => this.scene && this.layOut()));
    players.add(this);
  }

  enqueue(job) {
    this.queue = this.queue.then(job).catch(reportError);
  }

  // `tell(name, value)` reports back to the server, if there is one.
  receive(bytes, tell = () => {}) {
    this.tell = tell;
    this.waiting = bytes;
    this.enqueue(() => this.waiting === bytes && this.show(bytes));
  }

  async show(bytes) {
    // A player below the fold lets the one on screen go first.
    if (this.root.getBoundingClientRect().top > innerHeight) await new Promise((done) => setTimeout(done, 120));
    const [text, packed] = splitPacket(bytes);
    const [before, cue] = [this.cue, JSON.parse(text)];
    const look = this.readLook(cue);
    const fresh = cue.digest !== before?.digest;
    const changed = fresh || look.key !== this.look.key;
    const scene = fresh ? await unpackScene(packed) : this.scene;
    Object.assign(this, { cue, packed, look, scene });
    const retold = cue.story !== before?.story;
    const autoplay = retold && !cue.pinned && cue.frame > 0 && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (retold || cue.jump !== before.jump) {
      this.setPlaying(false);
      this.time = autoplay ? 0 : cue.frame;
      this.told = cue.frame;
    }
    this.time = Math.min(this.time, this.last);
    if (changed) {
      this.describe();
      await this.layOut();
    } else this.paint();
    this.root.dataset.scene = cue.digest;
    this.heldUntil = 0;
    if (autoplay) this.play(cue.frame);
  }

  get last() {
    return this.scene.labels.length - 1;
  }

  readLook({ palette, scale }) {
    const style = getComputedStyle(this.root);
    const dark = +style.color.match(/\d+/g)[1] > 128;
    const color = (code) => palette[code in palette ? code : code % 10][+dark];
    this.root.style.setProperty("--scale", scale);
    return { key: `${dark} ${scale}`, color, scale, paper: color(palette.paper), font: style.fontFamily };
  }

  describe() {
    const { panels, scores, axis } = this.scene;
    const kept = panels.findIndex((spec, i) => spec.kind !== this.panels[i]?.spec.kind);
    for (const panel of this.panels.splice(kept < 0 ? panels.length : kept)) panel.remove();
    const pick = (panel, id) => this.tell("pick", { panel, id, at: Date.now() });
    panels.forEach((spec, i) => {
      if (!this.panels[i]) {
        this.panels[i] = new PANELS[spec.kind](this.find(".lab-panels"), pick);
        this.resizes.observe(this.panels[i].body);
      }
      this.panels[i].describe(spec, this.look);
    });
    this.find(".lab-scores").replaceChildren();
    this.scores = scores.flatMap(({ label, value, detail }) => {
      const score = element("div", "lab-score", this.find(".lab-scores"));
      return [[element("b", "", score), value], [element("span", "", score), label], [element("small", "", score), detail]];
    });
    this.root.classList.toggle("lab-still", !this.last);
    this.scrubber.max = this.last;
    this.scrubber.setAttribute("aria-label", axis);
    this.find(".lab-where").style.minWidth = `${Math.max(...this.scene.labels.map((label) => label.length)) * 0.9}ch`;
    this.write();
  }

  async layOut() {
    for (const panel of this.panels) panel.label(this.time);
    for (const panel of this.panels) panel.measure?.();
    await Promise.all(this.panels.map((panel) => panel.layOut()));
    this.paint();
  }

  write() {
    const frame = Math.floor(this.time);
    for (const [target, text] of this.scores) setText(target, channel(text, frame)(0));
    setText(this.find(".lab-caption"), channel(this.scene.caption, frame)(0));
    setText(this.find(".lab-where"), this.scene.labels[frame]);
    this.scrubber.value = frame;
    this.scrubber.setAttribute("aria-valuetext", this.scene.labels[frame]);
    this.root.dataset.frame = frame;
  }

  paint(ratio) {
    for (const panel of this.panels) panel.paint(this.time, ratio);
    if (+this.root.dataset.frame !== Math.floor(this.time)) this.write();
  }

  setPlaying(playing) {
    cancelAnimationFrame(this.request);
    this.playing = playing;
    this.root.dataset.playing = playing;
    const toggle = this.find('[data-do="play"]');
    toggle.querySelector("path").setAttribute("d", ICONS[playing ? "pause" : "play"]);
    toggle.ariaLabel = toggle.title = playing ? "Pause" : "Play";
    this.find(".lab-caption").ariaLive = playing ? "off" : "polite";
  }

  play(until = this.last) {
    if (this.time >= until) this.time = 0;
    this.setPlaying(true);
    const framesPerMs = Math.max(this.last / this.scene.seconds, 1.2) / 1000;
    let previous;
    const tick = (now) => {
      const elapsed = Math.min(now - (previous ?? now), 100);
      previous = now;
      if (now > this.heldUntil) {
        this.time = Math.min(until, this.last, this.time + elapsed * framesPerMs * this.find("select").value);
        this.paint();
      }
      if (this.time < Math.min(until, this.last)) this.request = requestAnimationFrame(tick);
      else this.rest();
    };
    this.request = requestAnimationFrame(tick);
  }

  seek(frame) {
    this.setPlaying(false);
    clearTimeout(this.report);
    this.time = Math.max(0, Math.min(this.last, frame));
    this.paint();
  }

  // A burst of key presses is reported once.
  rest() {
    this.seek(Math.floor(this.time));
    const { time: frame, cue: { story } } = this;
    this.report = setTimeout(() => {
      if (frame === this.told || story !== this.cue.story) return;
      this.told = frame;
      this.tell("rest", { story, frame, at: Date.now() });
    }, 120);
  }

  act(action) {
    if (!this.scene || !action) return;
    const frame = Math.floor(this.time);
    const target = { back: frame - 1, forward: frame + 1, first: 0, last: this.last }[action];
    if (target !== undefined) {
      this.seek(target);
      this.rest();
    } else if (action === "restart") {
      this.seek(0);
      this.play();
    } else if (action === "play") {
      if (this.playing) this.rest();
      else this.play();
    } else {
      this.find("details").open = false;
      this.enqueue(() => (action === "png" ? savePicture : saveAnimation)(this));
    }
  }

  remove() {
    this.setPlaying(false);
    clearTimeout(this.report);
    this.resizes.disconnect();
    for (const panel of this.panels.splice(0)) panel.remove();
    this.root.remove();
    players.delete(this);
  }
}

// A grabbed slider means that this scene is about to go, so the processor is left to the next one.
document.addEventListener("pointerdown", (event) => {
  if (!event.target.closest?.('[role="group"][data-orientation]')) return;
  const hold = (until) => players.forEach((player) => (player.heldUntil = until));
  hold(Infinity);
  const grab = new AbortController();
  const release = () => {
    grab.abort();
    hold(performance.now() + 300);
  };
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, release, { capture: true, signal: grab.signal });
}, true);

document.addEventListener("keydown", (event) => {
  const action = { " ": "play", ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last" }[event.key];
  if (!action || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  const owner = [...players].find((player) => player.root.contains(event.target));
  const busy = owner
    ? event.target.closest(action === "play" ? "button, select, summary" : "select")
    : event.target.closest("input, textarea, select, button, a, summary, [role], [contenteditable]");
  const onScreen = (player) => {
    const { top, bottom } = player.root.getBoundingClientRect();
    return player.scene && player.last && top < innerHeight && bottom > 0;
  };
  const player = owner ?? [lastTouched, ...players].find((each) => players.has(each) && onScreen(each));
  if (busy || !player || (!owner && ["first", "last"].includes(action))) return;
  event.preventDefault();
  player.act(action);
});
