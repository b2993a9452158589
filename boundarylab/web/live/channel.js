// The browser's end of server/live.py: sends changes, and hands out what comes back.

import { add, setText } from "../dom.js";
import { splitPacket } from "../packet.js";
import { emit } from "./events.js";

/** @import { Bytes } from "../packet.js" */
/** @import { Change } from "./events.js" */
/** @typedef {{ token: string, serial: number, layout: string, query: string }} Page */

const PATIENCE = 250; // ms; a slower answer dims the picture
const GIVE_UP = 600; // ms; after this, a newer value replaces the request
const SLIVER = 24; // pixels of a tab that may show
const LONGEST_RETRY = 4000; // ms

export class Channel {
  /** @type {Page | undefined} */
  #page;
  /** @type {WebSocket | undefined} */
  #socket;
  /** Not yet sent, and not yet answered. The newest change to each name wins.
   * @type {Record<"unsent" | "unanswered", Map<string, Change>>} */
  #changes = { unsent: new Map(), unanswered: new Map() };
  /** The scenes of the latest answer, by digest. @type {Map<string, Bytes>} */
  #scenes = new Map();
  #status = add(document.body, "div", { class: "lab-status", role: "status" });
  #words = add(this.#status, "span");
  #bar = add(this.#status, "progress");
  #wanted = false; // an answer, even if nothing has changed
  #held = false;
  #tabsAreHidden = false; // as they were when the slider was taken hold of
  #id = 0;
  #sentAt = 0; // 0 once the newest request is answered
  #serial = 0;
  #failures = 0;
  #timer = 0;
  /** Asks Streamlit to run the page again. */
  rerun = () => {};
  /** Hears of each screen that the page comes to rest on. @param {any} _screen */
  onArrive = (_screen) => {};

  /** Streamlit has begun the page, whose sliders must work during its first fit.
   * @param {string} token */
  open(token) {
    this.#page ??= { token, serial: 0, layout: "", query: "" };
    this.#connect();
  }

  /** Streamlit has run the page. @param {Page} page */
  follow(page) {
    const isBehind = page.token === this.#page?.token && page.serial < this.#serial;
    this.#page = page;
    if (isBehind) this.request(undefined, this.#held);
    else this.#arrive(page);
    this.#connect();
  }

  /** @param {Change | undefined} change @param {boolean} held */
  request(change, held) {
    if (change) this.#changes.unsent.set(`${"text" in change} ${change.name}`, change);
    if (held && !this.#held) this.#tabsAreHidden = tabsAreHidden();
    [this.#wanted, this.#held] = [true, held];
    document.body.classList.add("lab-waiting");
    this.#send();
  }

  #connect() {
    if (this.#socket) return;
    const address = new URL("lab-live", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address);
    this.#socket = Object.assign(socket, { binaryType: "arraybuffer" });
    socket.onopen = () => this.#send();
    socket.onmessage = ({ data }) =>
      typeof data === "string"
        ? this.#progress(JSON.parse(data))
        : this.#receive(new Uint8Array(data));
    socket.onclose = ({ wasClean }) => {
      const { unanswered, unsent } = this.#changes;
      this.#changes.unsent = new Map([...unanswered, ...unsent]);
      this.#wanted ||= this.#sentAt > 0;
      [this.#socket, this.#sentAt] = [undefined, 0];
      if (wasClean && this.#wanted && !this.#failures) this.rerun();
      setTimeout(() => this.#connect(), Math.min(100 * 2 ** this.#failures++, LONGEST_RETRY));
    };
  }

  /** One request is in flight at a time, until it has taken too long. */
  #send() {
    if (!this.#wanted || !this.#page) return;
    const waited = performance.now() - this.#sentAt;
    const hasNews = this.#changes.unsent.size > 0;
    const isFree = !this.#sentAt || (hasNews && waited >= GIVE_UP);
    if (isFree && this.#socket?.readyState === WebSocket.OPEN) {
      const { unanswered, unsent } = this.#changes;
      const [id, changes, digests] = [++this.#id, [...unsent.values()], [...this.#scenes.keys()]];
      const skipsTabs = this.#held && this.#tabsAreHidden;
      this.#socket.send(
        JSON.stringify({ token: this.#page.token, id, changes, digests, skipsTabs }),
      );
      this.#changes = { unsent: new Map(), unanswered: new Map([...unanswered, ...unsent]) };
      [this.#wanted, this.#sentAt] = [false, performance.now()];
    }
    this.#timer ||= window.setTimeout(() => this.#overdue(), PATIENCE);
  }

  #overdue() {
    this.#timer = 0;
    document.body.classList.add("lab-behind");
    this.#send();
  }

  /** @param {{ share: number | null, text: string }} note */
  #progress({ share, text }) {
    if (!this.#sentAt) return;
    setText(this.#words, text);
    if (share === null) this.#bar.removeAttribute("value");
    else this.#bar.value = share;
  }

  /** @param {Bytes} packet */
  #receive(packet) {
    const { head, body } = splitPacket(packet);
    const [known, isNewest] = [this.#scenes, head.id === this.#id];
    this.#failures = 0;
    // An older request's answer must not drop a scene that the newest one counts on.
    this.#scenes = isNewest ? new Map() : known;
    let offset = 0;
    const pictures = head.pictures.map((/** @type {any} */ { cue, length }) => {
      const packed = length ? body.slice(offset, offset + length) : known.get(cue.digest);
      offset += length;
      if (packed) this.#scenes.set(cue.digest, packed);
      return { cue: { ...cue, pinned: true, held: this.#held }, packed };
    });
    if (isNewest) {
      this.#sentAt = 0;
      this.#changes.unanswered.clear();
      clearTimeout(this.#timer);
      this.#timer = 0;
      this.#wanted ||= head.unfinished;
    }
    const isSettled = isNewest && !this.#wanted && !this.#held;
    const isCurrent = isNewest && !this.#changes.unsent.size;
    this.#send(); // before painting, so that the server works meanwhile
    if (isNewest) {
      document.body.classList.remove("lab-behind");
      setText(this.#words, "");
      this.#bar.removeAttribute("value");
    }
    for (const picture of pictures) if (picture.packed) emit("lab-picture", picture);
    if (isCurrent)
      for (const spec of head.sliders) emit("lab-slider", { ...spec, serial: head.serial });
    this.#serial = head.serial;
    if (head.layout === this.#page?.layout) writeTexts(head.texts);
    else if (isSettled) this.rerun();
    if (!isSettled) return;
    if (this.#page?.serial) this.#arrive(head); // or else the rerun brings the first whole page
    document.body.classList.remove("lab-waiting");
  }

  /** Streamlit's own way to write the address would add a history entry each time.
   * @param {{ serial: number, query: string }} screen */
  #arrive(screen) {
    const { serial, query } = screen;
    this.onArrive(screen);
    this.#serial = serial;
    // Streamlit hides `embed` and `embed_options` from the server, but reads them at each rerun.
    const embedding = location.search.match(/\bembed(_options)?=[^&]*/gi) ?? [];
    const search = [query, ...embedding].filter(Boolean).join("&");
    history.replaceState(history.state, "", location.pathname + (search && `?${search}`));
    emit("lab-address", null);
  }
}

function tabsAreHidden() {
  const tabs = document.querySelector('[role="tablist"]');
  return (tabs?.getBoundingClientRect().bottom ?? 0) > innerHeight - SLIVER;
}

/** @type {WeakMap<Element, string>} */
const written = new WeakMap();

/** The HTML comes from views/markup.py, which escapes users' text.
 * @param {Record<string, string>} texts */
function writeTexts(texts) {
  for (const element of document.querySelectorAll("[data-lab-text]")) {
    const html = texts[element.getAttribute("data-lab-text") ?? ""];
    if (html === undefined || written.get(element) === html) continue;
    written.set(element, html);
    element.innerHTML = html;
  }
}
