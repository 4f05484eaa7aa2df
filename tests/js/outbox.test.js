import assert from "node:assert/strict";
import { test } from "node:test";
import { Outbox } from "../../static/js/unsent/outbox.js";
import { takeOverReleased } from "../../static/js/unsent/released.js";
import { holdsAnybodysWork, Store } from "../../static/js/unsent/store.js";
import { described, dice, MemoryStorage, Server } from "./parts.js";

function browser() {
  const [storage, server] = [new MemoryStorage(), new Server()];
  const openPage = (user = "1") => new Outbox(new Store(storage, user), server.call);
  return { storage, server, openPage, outbox: openPage() };
}

function send(outbox, batch, { undone, ...more } = {}) {
  const answer = outbox.send({ ...described, path: "verdicts/", data: { batch, undone }, ...more });
  answer.catch(() => {});
  return answer;
}

async function flush(outbox, times = 1) {
  for (let i = 0; i < times; i++) await outbox.flush();
}

const ids = (requests) => requests.map((request) => request.id);

for (const status of [0, 401, 404, 429, 500, 502, 503]) {
  test(`while everything answers ${status}, decisions wait, and then arrive in order from another page`, async () => {
    const { server, outbox, openPage } = browser();
    server.fails = () => status;
    const answers = ["a", "b", "c"].map((batch) => send(outbox, batch));
    await flush(outbox, 10);
    assert.deepEqual(ids(outbox.waiting("1")), ["a", "b", "c"]);
    await assert.rejects(outbox.caughtUp("1"), { status });

    server.fails = () => undefined;
    await flush(openPage());
    assert.deepEqual(server.stored, ["a", "b", "c"]);
    await flush(outbox);
    assert.deepEqual(await Promise.all(answers), [null, null, null]);
    assert.equal(outbox.obstacle("1"), undefined);
  });
}

for (const status of [400, 403, 404, 409, 500, 504]) {
  test(`one decision that always gets ${status} is set aside, and can be sent again`, async () => {
    const { server, outbox } = browser();
    server.fails = ({ batch }) => (batch === "a" ? status : undefined);
    const [first, second] = [send(outbox, "a"), send(outbox, "b")];
    await flush(outbox, 3);
    await assert.rejects(first, { message: `status ${status}` });
    assert.deepEqual([await second, ids(outbox.all())], [{ batch: "b" }, ["a"]]);

    server.fails = () => undefined;
    await flush(outbox);
    assert.deepEqual(server.stored, ["b"]);
    await outbox.sendAgain(outbox.all()[0]);
    assert.deepEqual([server.stored, outbox.all()], [["b", "a"], []]);
  });
}

test("a decision that was set aside goes when it is undone, or its flag is decided anew", async () => {
  const { server, outbox } = browser();
  server.fails = ({ batch }) => (["a", "b", "c", "undo"].includes(batch) ? 400 : undefined);
  for (const batch of ["a", "b", "c"]) send(outbox, batch, { subject: `flag ${batch}` });
  send(outbox, "undo", { undone: "a" });
  await send(outbox, "again", { subject: "flag b" });
  assert.deepEqual(ids(outbox.all()), ["c"]);
});

test("a corpus that is out of reach holds up no other", async () => {
  const { server, outbox } = browser();
  server.fails = ({ path }) => (path.startsWith("/api/corpora/1/") ? 404 : undefined);
  send(outbox, "a");
  await send(outbox, "b", { corpus: "2" });
  assert.deepEqual([server.stored, ids(outbox.waiting("1"))], [["b"], ["a"]]);
});

test("another person's pages neither see nor send what waits", async () => {
  const { storage, server, outbox, openPage } = browser();
  assert.equal(holdsAnybodysWork(storage), false);
  server.fails = () => 401;
  send(outbox, "a");
  await flush(outbox);
  server.fails = () => undefined;
  const other = openPage("11");
  await flush(other);
  assert.deepEqual([server.stored, other.all(), holdsAnybodysWork(storage)], [[], [], true]);
});

test("with the storage full, a decision is still sent", async () => {
  const [storage, server] = [Object.assign(new MemoryStorage(), { isFull: true }), new Server()];
  const store = new Store(storage, "1");
  const answer = send(new Outbox(store, server.call), "a");
  assert.equal(store.isFull, true);
  assert.deepEqual([await answer, store.isFull], [{ batch: "a" }, false]);
});

test("decisions that version 0.1.0 left are sent in their order", async () => {
  const { storage, server, outbox } = browser();
  storage.setItem("vtbreview/1/1/outbox/1700000000002/b", JSON.stringify(["verdicts/", { batch: "b" }]));
  storage.setItem("vtbreview/1/1/outbox/1700000000001/a", JSON.stringify(["notes/", { batch: "a", text: "sai" }]));
  storage.setItem("vtbreview/2/1/outbox/1700000000003/c", JSON.stringify(["verdicts/", { batch: "c" }]));
  takeOverReleased(storage, "1", new Store(storage, "1"), { request: "A decision", draft: "A tree" });
  await flush(outbox);
  assert.deepEqual([server.stored, storage.length], [["a", "b"], 1]);
});

test("whatever two tabs, reloads and a bad connection do, every decision arrives once and in order", async () => {
  for (let seed = 1; seed <= 40; seed++) {
    const [roll, { server, openPage }, sent] = [dice(seed), browser(), []];
    const tabs = [openPage(), openPage()];
    server.fails = () => [0, 401, 503, undefined, undefined][roll(5)];
    for (let step = 0; step < 40; step++) {
      const [tab, action] = [roll(2), roll(5)];
      if (action < 2) send(tabs[tab], `batch ${sent.push(`batch ${sent.length + 1}`)}`);
      else if (action === 2) tabs[tab] = openPage();
      else if (action === 3) tabs[tab].flush();
      else await new Promise(setImmediate);
    }
    server.fails = () => undefined;
    await flush(openPage());
    assert.deepEqual(server.stored, sent, `seed ${seed}`);
  }
});
