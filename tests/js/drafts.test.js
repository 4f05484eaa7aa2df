import assert from "node:assert/strict";
import { test } from "node:test";
import { completions, relabelling, withoutIndex } from "../../static/js/editor/labels.js";
import { Steps } from "../../static/js/editor/steps.js";
import { Drafts } from "../../static/js/unsent/drafts.js";
import { takeOverReleased } from "../../static/js/unsent/released.js";
import { Store } from "../../static/js/unsent/store.js";
import { described, dice, MemoryStorage } from "./parts.js";

function openTab(local, session = new MemoryStorage()) {
  const drafts = new Drafts(new Store(local, "1"), new Store(session, "1"));
  const write = (text) => drafts.keep({ ...described, subject: "tree/1", text, content: {} });
  return { drafts, session, write, read: () => drafts.resume("tree/1")?.text };
}

const listed = (tab) => tab.drafts.all().map((draft) => draft.text);

test("a closed tab's draft is listed, and another tab can go on from it without losing its own", () => {
  const local = new MemoryStorage();
  openTab(local).write("closed");
  const tab = openTab(local);
  assert.equal(tab.read(), undefined);
  tab.write("own");
  tab.drafts.adopt(tab.drafts.all()[0]);
  assert.equal(tab.read(), "closed");
  tab.write("closed, and more");
  assert.deepEqual(listed(tab), ["own", "closed, and more"]);
});

test("however tabs write, save, reload and are duplicated, each has what it wrote last", () => {
  for (let seed = 1; seed <= 50; seed++) {
    const [roll, local] = [dice(seed), new MemoryStorage()];
    const tabs = [{ ...openTab(local), wrote: undefined }];
    for (let step = 0; step < 30; step++) {
      const [tab, action] = [tabs[roll(tabs.length)], roll(5)];
      if (action < 2) tab.wrote = tab.write(`text ${step}`).text;
      else if (action === 2) tab.wrote = tab.drafts.drop("tree/1");
      else if (action === 3) Object.assign(tab, openTab(local, tab.session));
      else tabs.push({ ...openTab(local, tab.session.copy()), wrote: tab.wrote });
      for (const each of tabs) assert.equal(each.read(), each.wrote, `seed ${seed}`);
      assert.deepEqual(new Set(listed(tab)), new Set(tabs.map((each) => each.wrote).filter(Boolean)));
    }
  }
});

test("a draft that version 0.1.0 left is listed, and opens on its sentence", () => {
  const local = new MemoryStorage();
  local.setItem("vtbreview/1/3/draft/70", JSON.stringify({ text: "(S (N a))", version: 2, batch: "b", words: true }));
  takeOverReleased(local, "1", new Store(local, "1"), { request: "A decision", draft: "A tree" });
  const [{ page, subject, content }] = openTab(local).drafts.all();
  assert.deepEqual([page, subject, local.length], ["/corpora/3/sentences/70/", "tree/70", 1]);
  assert.deepEqual(content, { text: "(S (N a))", version: 2, changeWords: true, reason: "" });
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
