// Take over the decisions and drafts that version 0.1.0 left in a browser.
import { keysOf, uuid } from "./store.js";

/** @import { Store } from "./store.js" */

/**
 * @param {Storage} storage
 * @param {string} user an id
 * @param {Store} store
 * @param {{request: string, draft: string}} titles
 */
export function takeOverReleased(storage, user, store, titles) {
  for (const key of keysOf(storage)) {
    const [, owner, corpus, folder, number] = key.match(/^vtbreview\/(\d+)\/(\d+)\/(outbox|draft)\/(\d+)/) ?? [];
    if (owner !== user) continue;
    const value = JSON.parse(storage.getItem(key) ?? "null");
    if (folder === "outbox") {
      const [path, data] = value;
      const described = { corpus, corpusName: "", title: titles.request, page: `/corpora/${corpus}/review/` };
      store.put({ ...described, id: data.batch, kind: "request", order: Number(number), text: data.text, path, data });
    } else {
      const { text, version, words } = value;
      const described = {
        corpus,
        corpusName: "",
        title: titles.draft,
        page: `/corpora/${corpus}/sentences/${number}/`,
      };
      const writing = {
        subject: `tree/${number}`,
        content: { step: { text, version, changeWords: Boolean(words) } },
      };
      store.put({ ...described, ...writing, id: uuid(), kind: "draft", order: store.nextOrder(), text });
    }
    if (!store.isFull) storage.removeItem(key);
  }
}
