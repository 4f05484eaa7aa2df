import assert from "node:assert/strict";
import { test } from "node:test";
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
  assert.deepEqual(content, { step: { text: "(S (N a))", version: 2, changeWords: true } });
});

test("a draft on one tab's screen is listed again when its twin changes", () => {
  const local = new MemoryStorage();
  const tab = openTab(local);
  tab.read();
  tab.write("first");
  openTab(local, tab.session.copy()).write("second");
  tab.drafts.relist();
  assert.deepEqual(listed(tab), ["first", "second"]);
});
