import assert from "node:assert/strict";
import { test } from "node:test";
import { letters, shortened } from "../../boundarylab/web/paint/text.js";

test("text splits into the letters that Unicode's own rules give", () => {
  for (const text of ["", "x₁ ≤ 2\n", "e\u0301tude", "决策树𠮷", "👩🏽‍🔬❤️🇳🇿🇯🇵", "น้ี"]) {
    const expected = [...new Intl.Segmenter().segment(text)].map((each) => each.segment);
    assert.deepEqual(letters(text), expected);
  }
});

test("text a little too wide stays whole, and text much too wide is cut to fit", () => {
  const pen = { measureText: (/** @type {string} */ text) => ({ width: 10 * text.length }) };
  assert.equal(shortened(pen, "x ≤ 5.95", 60), "x ≤ 5.95");
  assert.equal(shortened(pen, "petal length", 60), "petal…");
});
