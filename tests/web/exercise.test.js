import assert from "node:assert/strict";
import { test } from "node:test";
import { judge, readAnswer } from "../../boundarylab/web/exercise.js";

const words = {
  ...Object.fromEntries(["right", "short", "close", "wrong", "unread"].map((key) => [key, key])),
  carried: "carried {answer}",
};
const step = {
  label: "",
  digits: "",
  places: 3,
  choices: [],
  answer: "0.667",
  accepted: [0.667, 0.666],
  margin: 0.003,
  slips: [{ values: [0.462], words: "ln" }],
};

test("numbers are read as people type them", () => {
  const half = ["-0.5", "−0,5", "– .5", "-1/2", "1 / -2", "-50 %", "= -0.500", "－０。５", "-½"];
  for (const text of half) assert.equal(readAnswer(text).value, -0.5, text);
  assert.equal(readAnswer("1,441").value, 1.441);
  assert.equal(readAnswer("+5e-2").value, 0.05);
  for (const text of ["one", "1.2.3", "1/2/3", "0x10", "-", "%", "1 1/2", "1-2"])
    assert.ok(Number.isNaN(readAnswer(text).value), text);
});

test("a value is judged to the digits asked for", () => {
  const verdicts = {
    right: ["0.667", "2/3", "66,7%", "0.666667", "0.6674"],
    "carried 0.667": ["0.666"],
    ln: ["0.462", "0.4621"],
    short: ["0.67", "0.7", "67%"],
    close: ["0.668", "0.670", "0.6676"],
    wrong: ["0.6", "1", "7/10", "-0.667"],
    unread: ["two", "1/0"],
    "": [" "],
  };
  for (const [verdict, texts] of Object.entries(verdicts))
    for (const text of texts) assert.equal(judge(step, text, words).text, verdict, text);
});

test("a count must be exact", () => {
  const count = { ...step, places: 0, accepted: [4], margin: 0, slips: [] };
  const states = ["4", "4.0", "4.2", "5"].map((text) => judge(count, text, words).state);
  assert.deepEqual(states, ["right", "right", "wrong", "wrong"]);
});
