// Shows an exercise and checks what is typed. Python has worked out every number; this compares.

import { add } from "./dom.js";

/**
 * @typedef {object} Step
 * @property {string} label
 * @property {string} digits How many are asked for, in words.
 * @property {number} places
 * @property {string[]} choices If there are any, the values below are positions among them.
 * @property {string} answer As it is printed.
 * @property {number[]} accepted The answer, then those that follow from rounded earlier steps.
 * @property {number} margin A wrong value within this is close.
 * @property {{ values: number[], words: string }[]} slips
 *
 * @typedef {object} Exercise The question and the solution are HTML that is already escaped.
 * @property {number} number
 * @property {string} heading
 * @property {string} question
 * @property {Step[]} steps
 * @property {string} solution
 *
 * @typedef {Record<string, string>} Words
 * @typedef {{ name: string, title: string, words: Words, variants: Exercise[] }} Kind
 * @typedef {{ state: "right" | "close" | "wrong" | "", text: string }} Verdict
 */

const DECIMAL = String.raw`[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`;
const TYPED = new RegExp(String.raw`^=?\s*(${DECIMAL})\s*(?:/\s*(${DECIMAL})|(%))?$`, "i");

/** @param {string} text @param {Record<string, string | number>} places */
const filled = (text, places) => text.replace(/\{(\w+)\}/g, (_, name) => `${places[name]}`);

/**
 * The value, which is NaN if there is none, and its decimal places. No answer reaches a thousand,
 * so a comma is always a decimal mark.
 * @param {string} text
 */
export function readAnswer(text) {
  const plain = text
    .normalize("NFKC") // full-width digits, and ½
    .replace(/[-−–—]\s*/g, "-")
    .replace(/[,。]/g, ".")
    .replace(/[⁄÷]/g, "/");
  const [, top, bottom, percent] = TYPED.exec(plain.trim()) ?? [];
  const value = Number(top) / Number(bottom ?? (percent ? 100 : 1));
  const written = (top?.split(".")[1]?.length ?? 0) + (percent ? 2 : 0);
  return { value, places: bottom ? Number.POSITIVE_INFINITY : written };
}

/** @param {Step} step @param {string} text @param {Words} words @returns {Verdict} */
export function judge(step, text, words) {
  if (!text.trim()) return { state: "", text: "" };
  const { value, places } = readAnswer(text);
  if (!Number.isFinite(value)) return { state: "close", text: words.unread };
  /** @param {number[]} values @param {number} distance */
  const within = (values, distance) =>
    values.some((each) => Math.abs(each - value) <= distance + 1e-9);
  const half = step.places ? 0.5 / 10 ** step.places : 0; // a count must be exact
  if (within(step.accepted.slice(0, 1), half)) return { state: "right", text: words.right };
  if (within(step.accepted, half))
    return { state: "right", text: filled(words.carried, { answer: step.answer }) };
  const slip = step.slips.find(({ values }) => within(values, step.margin / 2));
  if (slip) return { state: "wrong", text: slip.words };
  if (places > 0 && places < step.places && within(step.accepted, 0.5 / 10 ** places))
    return { state: "close", text: words.short };
  if (within(step.accepted, step.margin)) return { state: "close", text: words.close };
  return { state: "wrong", text: words.wrong };
}

let stepsShown = 0; // for ids, which labels need

/** @param {Element} list @param {Step} step @param {Words} words */
function addStep(list, step, words) {
  const id = `lab-step-${stepsShown++}`;
  const item = add(list, "li", { "data-state": "" });
  const label = add(item, "label", { id: `${id}-label`, for: id }, `${step.label} `);
  add(label, "small", {}, step.digits);
  const named = { id, "aria-labelledby": label.id, "aria-describedby": `${id}-verdict` };
  // No `inputmode`: phones' number pads lack the minus sign and the slash.
  const field = step.choices.length
    ? add(item, "div", { ...named, role: "radiogroup" })
    : add(item, "input", { ...named, type: "text", autocomplete: "off", spellcheck: "false" });
  for (const [value, choice] of step.choices.entries()) {
    const option = add(field, "label");
    add(option, "input", { type: "radio", name: id, value });
    option.append(choice);
  }
  const reply = add(item, "p");
  const verdict = add(reply, "span", { id: `${id}-verdict`, "aria-live": "polite" });
  const reveal = add(reply, "button", { type: "button", hidden: "" }, words.reveal);

  /** @param {Verdict} given */
  function tell({ state, text }) {
    item.dataset.state = state;
    verdict.textContent = text;
    field.setAttribute("aria-invalid", `${state === "wrong"}`);
    reveal.hidden = state === "" || state === "right" || step.choices.length > 0;
  }
  /** @param {Event} event */
  const check = ({ target }) =>
    tell(judge(step, /** @type {HTMLInputElement} */ (target).value, words));

  field.addEventListener("input", () => tell({ state: "", text: "" }));
  field.addEventListener(step.choices.length ? "change" : "blur", (event) => {
    if (!verdict.textContent) check(event);
  });
  item.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || event.target !== field) return;
    check(event);
    if (item.dataset.state === "right") item.nextElementSibling?.querySelector("input")?.focus();
  });
  reveal.addEventListener("click", () => {
    tell({ state: "", text: filled(words.revealed, { answer: step.answer }) });
    field.focus();
  });
}

/**
 * Shows one exercise in place of what `element` holds.
 * @param {Element} element @param {Exercise} exercise @param {Words} words
 */
export function mountExercise(element, exercise, words) {
  element.replaceChildren();
  const root = add(element, "div", { class: "lab-exercise" });
  const question = add(root, "div", { class: "lab-question" });
  add(question, "h2", { class: "lab-heading" }, exercise.heading);
  question.insertAdjacentHTML("beforeend", exercise.question);

  const work = add(root, "div", { class: "lab-work" });
  add(work, "p", { class: "lab-say lab-small" }, words.how);
  const list = add(work, "ol");
  for (const step of exercise.steps) addStep(list, step, words);
  const progress = add(work, "p", { class: "lab-say lab-tally", role: "status" });
  function count() {
    const right = list.querySelectorAll('[data-state="right"]').length;
    const steps = exercise.steps.length;
    const text = right === steps ? words.done : filled(words.progress, { right, steps });
    if (progress.textContent !== text) progress.textContent = text;
  }
  for (const name of ["input", "change", "focusout", "keydown"]) list.addEventListener(name, count);
  count();

  const fold = add(root, "details");
  add(fold, "summary", {}, words.solution);
  const solution = add(fold, "div");
  // Only while it is open, or searching the page would give the answers away.
  fold.addEventListener("toggle", () => {
    solution.innerHTML = fold.open ? exercise.solution : "";
  });
}

/**
 * Shows a choice of kind and number, "Another one", and the exercise.
 * @param {Element} element @param {Kind[]} kinds From publishing/exercises.py.
 */
export function mountPractice(element, kinds) {
  const { words, variants } = kinds[0];
  element.replaceChildren();
  const bar = add(element, "div", { class: "lab-chooser" });
  /** @param {string} label @param {string[]} options */
  function addChoice(label, options) {
    const select = add(add(bar, "label", {}, label), "select", { "aria-label": label });
    for (const option of options) add(select, "option", {}, option);
    return select;
  }
  const titles = kinds.map((each) => each.title);
  const numbers = variants.map((each) => `${each.number}`);
  const [kind, number] = [addChoice(words.kind, titles), addChoice(words.number, numbers)];
  const another = add(bar, "button", { type: "button" }, words.another);
  const slot = add(element, "div");
  const show = () =>
    mountExercise(slot, kinds[kind.selectedIndex].variants[number.selectedIndex], words);
  bar.addEventListener("change", show);
  another.addEventListener("click", () => {
    number.selectedIndex = (number.selectedIndex + 1) % number.length;
    show();
  });
  show();
}

/** @type {import("./loader.js").Component<{ exercise: Exercise, words: Words }>} */
export default ({ parentElement, data }) => {
  const slot = parentElement.querySelector("[data-heading]") ?? add(parentElement, "div");
  // Streamlit calls again on every rerun, which must not clear what has been typed.
  if (slot.getAttribute("data-heading") === data.exercise.heading) return;
  slot.setAttribute("data-heading", data.exercise.heading);
  mountExercise(slot, data.exercise, data.words);
};
