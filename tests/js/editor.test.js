import assert from "node:assert/strict";
import { test } from "node:test";
import { excerpt } from "../../static/js/editor/excerpts.js";
import { completions, relabelling, withoutIndex } from "../../static/js/editor/labels.js";
import { Steps } from "../../static/js/editor/steps.js";
import { Turns } from "../../static/js/editor/turns.js";

test("actions run in order, and a failure drops only those that were waiting", async () => {
  const done = [];
  const turns = new Turns((failure) => done.push(failure.message));
  turns.run(() => new Promise(setImmediate).then(() => done.push("slow")));
  turns.run(() => Promise.reject(new Error("refused")));
  await turns.run(() => done.push("save"));
  await turns.run(() => done.push("later"));
  assert.deepEqual(done, ["slow", "refused", "later"]);
});

test("an excerpt is what differs, with a little around it", () => {
  const [mine, theirs] = ["a b c d X e f g h", "a b c d e f g h"];
  assert.deepEqual(excerpt(mine, theirs), { before: "… b c d", differing: "X", after: "e f g …" });
  assert.equal(excerpt(theirs, mine).differing, "");
});

test("typing is undone a word or a pause at a time, and redone", () => {
  const steps = new Steps({ text: "", version: 0, changeWords: false });
  steps.type("a", 0, false);
  steps.type("a ", 100, true);
  steps.type("a b", 200, false);
  steps.type("a bc", 300, false);
  steps.type("a bcd", 5000, false);
  const texts = [];
  while (steps.undo()) texts.push(steps.current.text);
  while (steps.redo()) texts.push(steps.current.text);
  assert.deepEqual(texts, ["a bc", "a ", "", "a ", "a bc", "a bcd"]);
});

test("undo takes back leave to change the words, and the version that a draft builds on", () => {
  const first = { text: "a", version: 0, changeWords: false };
  const steps = new Steps(first);
  steps.take({ text: "b", version: 1, changeWords: true });
  steps.undo();
  assert.deepEqual(steps.current, first);
  steps.take({ text: "c" });
  assert.equal(steps.redo(), false);
});

test("the label in the prompt is the label that the node gets", () => {
  assert.deepEqual(relabelling("NP-SUB", "NP"), { op: "relabel", text: "NP" });
  assert.deepEqual(relabelling("NP-SUB", "XP-SUB"), { op: "category", text: "XP" });
  assert.deepEqual(relabelling("NP", "PP-LOC"), { op: "relabel", text: "PP-LOC" });
  assert.equal(relabelling("NP", null).text, null);
  assert.deepEqual(["NP-SUB-1", "NP=2", "-NONE-", "-"].map(withoutIndex), ["NP-SUB", "NP", "-NONE-", "-"]);
});

test("the exact name comes first, and a meaning alone completes nothing", () => {
  const meanings = { Np: "proper noun", NP: "noun phrase", N: "noun" };
  assert.deepEqual(completions("NP", meanings), { names: ["NP", "Np"], completes: true });
  assert.deepEqual(completions("phrase", meanings), { names: ["NP"], completes: false });
});
