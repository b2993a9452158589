// The browser's end of server/tab.py: keeps a copy of the work, and gives it to each new visit.

import { add } from "../dom.js";
import { joinPacket } from "../packet.js";
import { setDoneLessons } from "../progress.js";
import { load, store, storedFiles, withFiles } from "./storage.js";

/** @typedef {{ id: string, name: string }} NamedFile */
/** @typedef {{ key: string, files: NamedFile[], drawing: unknown, settings?: object }} State From visit/tab.py. */
/** @typedef {{ token: string, state: State, forgotten: boolean, messages: Record<string, string> }} TabData */

const ABANDONED = 7 * 24 * 3600 * 1000; // ms after which a closed tab's files are cleared away
const CONNECTION = "data-test-connection-state";

export class Tab {
  /** @type {State | null} */
  #state = load("work");
  /** @type {TabData | undefined} */
  #data;
  /** Our own history entries are marked, so an address without the mark was typed or pasted. */
  #isLink = !history.state?.lab;
  /** What the visitor has been told cannot be held: files by id, or all of the work. */
  #notHeld = new Set();
  #isLeaving = false; // what the server still sends must not be kept
  #copying = Promise.resolve();
  #note = add(document.body, "div", { class: "lab-tab-note", role: "alert", hidden: "" });
  /** Asks Streamlit to run the page again. */
  rerun = () => {};

  constructor() {
    // Streamlit reconnects in silence. Only a run shows whether the server still has the visit.
    new MutationObserver(() => {
      if (document.querySelector(`[${CONNECTION}=CONNECTED]`)) this.rerun();
    }).observe(document.body, { subtree: true, attributeFilter: [CONNECTION] });
    // A page that the browser kept for Back is older than the tab's copy.
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  }

  /** Streamlit has run the page. Says whether it shows this tab's work. @param {TabData} data */
  follow(data) {
    if (this.#isLeaving) return false;
    const before = this.#data;
    this.#data = data;
    if (data.forgotten) this.#forget();
    else if (before && before.token !== data.token) {
      // The server has lost the visit, and began another from the address that was first loaded.
      this.#isLeaving = true;
      location.reload();
    } else if (!this.#state || this.#state.key === data.state.key) {
      if (document.body.classList.contains("lab-restoring")) this.#say("");
      document.body.classList.remove("lab-restoring");
      history.replaceState({ lab: true }, "");
      const earlier = this.#state?.files ?? [];
      this.keep(data.state);
      this.#copying = this.#copying.then(() => this.#copyFiles(data, earlier));
      return true;
    } else if (!before) this.#restore(data, this.#state);
    return false;
  }

  /** @param {Partial<State>} news */
  keep(news) {
    if (this.#isLeaving) return;
    this.#state = /** @type {State} */ ({ ...this.#state, ...news });
    if (!store("work", this.#state)) this.#warn("work", this.#data?.messages.work_not_held ?? "");
  }

  /** @param {TabData} data @param {NamedFile[]} earlier */
  async #copyFiles({ token, state, messages }, earlier) {
    const [stored, wanted] = [await storedFiles(), idsOf(state.files)];
    const own = idsOf(earlier);
    for (const { id, storedAt } of stored) {
      const isUnused = !wanted.has(id) && (own.has(id) || storedAt < Date.now() - ABANDONED);
      if (isUnused) await withFiles((files) => files.delete(id)).catch(() => {});
    }
    const held = idsOf(stored);
    for (const { id, name } of state.files) {
      if (held.has(id) || this.#notHeld.has(id)) continue;
      const response = await request(`lab-tab/${id}`, token);
      if (!response?.ok) continue; // the next run tries again
      try {
        const file = { id, blob: await response.blob(), storedAt: Date.now() };
        await withFiles((files) => files.put(file));
      } catch {
        this.#warn(id, messages.file_not_held.split("{file}").join(name));
      }
    }
  }

  /** @param {TabData} data @param {State} state */
  async #restore({ token, messages }, state) {
    const own = idsOf(state.files);
    if (own.size || state.drawing) {
      document.body.classList.add("lab-restoring"); // or the page would ask for them
      this.#say(messages.restoring);
    }
    const files = (await storedFiles()).filter(({ id }) => own.has(id));
    const sizes = files.map(({ id, blob }) => [id, blob.size]);
    const blobs = new Blob(files.map(({ blob }) => blob));
    const body = joinPacket({ state, sizes, isLink: this.#isLink }, blobs);
    const response = await request("lab-tab", token, { method: "POST", body });
    if (response?.ok) return this.rerun();
    const reason = response?.status === 507 ? await response.text() : "";
    this.#say(`${messages.not_restored} ${reason}`, messages.start_afresh, () => this.#forget());
  }

  async #forget() {
    const own = idsOf(this.#state?.files ?? []);
    this.#isLeaving = true;
    for (const name of ["work", "pad"]) store(name, null);
    setDoneLessons([]);
    await this.#copying;
    for (const id of own) await withFiles((files) => files.delete(id)).catch(() => {});
    location.replace(new URL(".", location.href));
  }

  /** @param {string} about @param {string} text */
  #warn(about, text) {
    if (this.#notHeld.has(about)) return;
    this.#notHeld.add(about);
    this.#say(text, this.#data?.messages.dismiss, () => this.#say(""));
  }

  /** @param {string} text @param {string} [button] @param {() => void} [action] */
  #say(text, button, action) {
    Object.assign(this.#note, { textContent: text, hidden: !text });
    if (action) add(this.#note, "button", { type: "button" }, button).onclick = action;
  }
}

/** @param {{ id: string }[]} files */
const idsOf = (files) => new Set(files.map(({ id }) => id));

/** Gives nothing if the server is out of reach.
 * @param {string} path @param {string} token @param {RequestInit} options */
const request = (path, token, options = {}) =>
  fetch(path, { ...options, headers: { "X-Lab-Token": token } }).catch(() => undefined);
