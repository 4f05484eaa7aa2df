// The signed-in person's unsent work, as this page sees it. Every page loads this, and so sends what waits.
import { call } from "../api.js";
import { _ } from "../dom.js";
import { Drafts } from "./drafts.js";
import { Outbox } from "./outbox.js";
import { takeOverReleased } from "./released.js";
import { Store } from "./store.js";

const RETRY_MS = 2000;
const ANSWER_MS = 30_000; // after that, a connection that merely hangs counts as lost
const { user = "", corpus = "", corpusName = "" } = document.body.dataset;

export const store = new Store(localStorage, user);
export const drafts = new Drafts(store, new Store(sessionStorage, user));
export const outbox = new Outbox(store, (method, path, data) =>
  call(method, path, data, AbortSignal.timeout(ANSWER_MS)),
);
/** The part of an entry's description that is this page's. */
export const here = { corpus, corpusName, page: location.pathname + location.search + location.hash };

/** @param {number | string} occurrence */
export const flagPage = (occurrence) => `/corpora/${corpus}/review/?state=any&occurrence=${occurrence}`;

const ownDraftIds = () => String(drafts.own().map((draft) => draft.id));
let draftsWhenLeft = "";

takeOverReleased(localStorage, user, store, { request: _("A decision"), draft: _("A tree") });
outbox.flush();
setInterval(() => outbox.flush(), RETRY_MS);
addEventListener("online", () => outbox.flush());
addEventListener("storage", () => {
  drafts.relist();
  store.dispatchEvent(new Event("change"));
});
addEventListener("pagehide", () => {
  drafts.relist(); // a tab that was asleep has heard of no change
  draftsWhenLeft = ownDraftIds();
});
// Back brings a page out of the browser's cache as it was left, though its drafts may have been written on since.
addEventListener("pageshow", (event) => {
  if (event.persisted && ownDraftIds() !== draftsWhenLeft) location.reload();
});
addEventListener("beforeunload", (event) => {
  if (store.isFull) event.preventDefault();
});
