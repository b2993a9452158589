// A table as it is printed, as CSV for a spreadsheet.

/** @typedef {{ text: string, isWords: boolean }} Cell Words may be users' own text. */

const NUMBER = /^[-−+]?(\d{1,3}(,\d{3})+|\d+)(\.\d+)?(e[-−+]?\d+)?%?$/;
const FORMULA = /^(\s*[-=+@＝＋－＠]|[\t\r])/; // as in tables/writer.py
const UNDEFINED = "–";
const UTF8_MARK = "\ufeff"; // Excel needs it

/** @param {Cell} cell */
function readable({ text, isWords }) {
  const bare = text.trim();
  // Among words, "1,234" may be a name. A true minus sign is the page's own.
  if (NUMBER.test(bare) && (!isWords || bare.startsWith("−"))) {
    return bare.replaceAll("−", "-").replace(/^\+|,/g, "");
  }
  if (bare === UNDEFINED && !isWords) return "";
  return FORMULA.test(text) && !NUMBER.test(text) ? `'${text}` : text;
}

/** Some spreadsheets split at a semicolon or a tab. @param {string} text */
const quoted = (text) => (/[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

/** @param {Cell[][]} rows */
export const toCsv = (rows) =>
  UTF8_MARK + rows.map((row) => `${row.map(readable).map(quoted).join(",")}\r\n`).join("");
