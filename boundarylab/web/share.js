// The Share button. Its dialog reads the address, so it says whatever the address says.

import { add, setText } from "./dom.js";
import { on } from "./live/events.js";

/** @import { Messages } from "./types.js" */

const dialog = add(document.body, "dialog", { class: "lab-share", "aria-labelledby": "lab-share" });
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
let refresh = () => {};
on("lab-address", () => dialog.open && refresh());

/** @param {URL} address */
const isLocal = ({ hostname }) => /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);

/** @param {Element} parent @param {string} label @param {Messages} messages */
function copyableField(parent, label, messages) {
  const field = add(add(parent, "label", {}, label), "textarea", { readonly: "", rows: 4 });
  const button = add(parent, "button", {}, messages.copy);
  button.onclick = () => {
    field.select();
    // Unlike the clipboard API, this also works on plain http.
    if (document.execCommand("copy")) setText(button, messages.copied);
  };
  return field;
}

/** @param {Messages} messages @param {Element} opener */
function open(messages, opener) {
  dialog.replaceChildren();
  const { color, fontFamily } = getComputedStyle(opener);
  const background = getComputedStyle(opener).getPropertyValue("--st-background-color");
  Object.assign(dialog.style, { color, fontFamily, background });
  const sheet = add(dialog, "div");
  const [words, code] = [add(sheet, "div"), add(sheet, "img", { alt: messages.code })];
  add(words, "h2", { id: "lab-share" }, messages.share);
  const link = copyableField(words, messages.link, messages);
  const snippet = copyableField(words, messages.snippet, messages);
  const notes = add(words, "p");
  add(words, "button", {}, messages.close).onclick = () => dialog.close();
  refresh = () => {
    const address = new URL(location.href);
    if (messages.room && isLocal(address)) address.host = new URL(messages.room).host;
    link.value = address.href;
    code.src = `lab-qr?${new URLSearchParams({ link: address.href })}`;
    address.searchParams.set("embed", "true");
    const size = { width: 960, height: 540, style: "border: 0" };
    const frame = document.implementation.createHTMLDocument().body;
    snippet.value = add(frame, "iframe", {
      src: address.href,
      title: document.title,
      ...size,
    }).outerHTML;
    const isPrivate = ["upload", "drawn"].includes(address.searchParams.get("data") ?? "");
    setText(
      notes,
      [isLocal(address) && messages.local, isPrivate && messages.private, messages.own]
        .filter(Boolean)
        .join(" "),
    );
  };
  refresh();
  dialog.showModal();
}

/** @type {import("./loader.js").Component<Messages>} */
export default ({ parentElement, data }) => {
  const button = parentElement.querySelector("button") ?? add(parentElement, "button");
  setText(button, data.share);
  button.onclick = () => open(data, button);
};
