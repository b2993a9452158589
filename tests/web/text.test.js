import assert from "node:assert/strict";
import { test } from "node:test";
import { letters } from "../../boundarylab/web/paint/text.js";

test("text splits into the letters that Unicode's own rules give", () => {
  for (const text of ["", "x₁ ≤ 2\n", "e\u0301tude", "决策树𠮷", "👩🏽‍🔬❤️🇳🇿🇯🇵", "น้ี"]) {
    const expected = [...new Intl.Segmenter().segment(text)].map((each) => each.segment);
    assert.deepEqual(letters(text), expected);
  }
});
