// Hands files to the visitor, and turns any table on the page into one. Nothing is sent anywhere.

import { toCsv } from "./csv.js";
import { targetOf } from "./dom.js";

const LONGEST_NAME = 60;

/** @param {Blob} blob @param {string} name */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Reads the page, as sliders and players rewrite tables in place. @param {MouseEvent} event */
function saveTable(event) {
  const button = targetOf(event).closest(".lab-csv");
  const holder = button?.closest(".lab-table, .lab-panel");
  const table = holder?.querySelector("table");
  // The page and its players may each have loaded this module.
  if (!button || !table || event.defaultPrevented) return;
  event.preventDefault();
  const rows = [...table.rows].map((row) =>
    [...row.cells].map((cell) => ({
      text: cell.textContent ?? "",
      isWords: cell.matches("th, .lab-words"),
    })),
  );
  const ending = button.getAttribute("data-ending");
  if (ending) rows.push([{ text: ending, isWords: true }]);
  const title = holder?.querySelector("caption span, figcaption b")?.textContent ?? "";
  const words = title.slice(0, LONGEST_NAME).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const name = ["boundary-lab", ...words, button.getAttribute("data-suffix")].filter(Boolean);
  download(new Blob([toCsv(rows)], { type: "text/csv" }), `${name.join("-").toLowerCase()}.csv`);
}

document.addEventListener("click", saveTable);
