import assert from "node:assert/strict";
import { test } from "node:test";
import { toCsv } from "../../boundarylab/web/csv.js";

/** @param {string[]} texts @param {boolean} isWords */
const line = (texts, isWords) => toCsv([texts.map((text) => ({ text, isWords }))]).slice(1, -2);

test("printed numbers become ones that a spreadsheet reads", () => {
  const printed = ["1,234,567", "−1,234.5", "+0.25", "−2.5e−7", "80.3%", "–", "∞", "< 0.0001"];
  assert.equal(line(printed, false), "1234567,-1234.5,0.25,-2.5e-7,80.3%,,∞,< 0.0001");
});

test("names stay as they are, and none can run as a formula", () => {
  assert.equal(
    line(["1,234", "007", 'a "b"', "x\ny", "-5"], true),
    '"1,234",007,"a ""b""","x\ny",-5',
  );
  for (const isWords of [true, false]) {
    const formulas = ["=1+1", " @SUM(A1)", "-1+A1", "＋A1", "a;=1"];
    assert.equal(line(formulas, isWords), `'=1+1,' @SUM(A1),'-1+A1,'＋A1,"a;=1"`);
  }
});
