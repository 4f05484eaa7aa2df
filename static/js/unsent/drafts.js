// Trees and notes that are still being written. Each belongs to one tab, and outlives it.
//
// A tab has its own copy of its drafts, and the shared store has one that every page can list. Each change gives a
// draft a new id, so a duplicated tab parts from its twin at the first change, and neither can overwrite the other.
import { uuid } from "./store.js";

/** @import { Described, Entry, Store } from "./store.js" */
/**
 * @typedef {object} Writing
 * @property {string} subject what it is a draft of. A tab has one draft for each.
 * @property {any} content
 */
/** @typedef {Entry & Writing & {relisted?: boolean}} Draft */

export class Drafts {
  /** @type {Store} */
  #shared;
  /** @type {Store} */
  #own;
  /** @type {Set<string>} subjects */
  #onScreen = new Set();

  /**
   * @param {Store} shared
   * @param {Store} own this tab's
   */
  constructor(shared, own) {
    this.#shared = shared;
    this.#own = own;
  }

  /** This tab's drafts, the oldest first. */
  own() {
    return /** @type {Draft[]} */ (this.#own.all());
  }

  /** The drafts of all tabs, open or closed. */
  all() {
    return /** @type {Draft[]} */ (this.#shared.all().filter((entry) => entry.kind === "draft"));
  }

  /**
   * Return this tab's draft, which is on the screen from now on.
   * @param {string} subject
   */
  resume(subject) {
    this.#onScreen.add(subject);
    this.relist();
    return this.#find(subject);
  }

  /** @param {string} subject */
  putAway(subject) {
    this.#onScreen.delete(subject);
  }

  /** List the drafts on this screen again, if another tab has gone on from them or discarded them. */
  relist() {
    for (const draft of this.own()) {
      if (this.#onScreen.has(draft.subject) && !this.#shared.get(draft.id))
        this.#shared.put({ ...draft, relisted: true });
    }
  }

  /**
   * @param {Described & Writing} writing
   * @returns {Draft} its id is new, so it can serve as the batch of the request that sends a note
   */
  keep(writing) {
    const earlier = this.#find(writing.subject);
    /** @type {Draft} */
    const draft = { ...writing, id: uuid(), kind: "draft", order: this.#shared.nextOrder() };
    this.#own.put(draft);
    this.#shared.put(draft);
    if (earlier) this.discard(earlier);
    return draft;
  }

  /**
   * Forget this tab's draft, which has been saved or given up.
   * @param {string} subject
   */
  drop(subject) {
    const draft = this.#find(subject);
    if (draft) this.discard(draft);
  }

  /** @param {Draft} draft of any tab */
  discard(draft) {
    this.#own.remove(draft.id);
    this.#shared.remove(draft.id);
  }

  /**
   * Make any tab's draft this tab's latest. One that it had of the same subject stays listed.
   * @param {Draft} draft
   */
  adopt(draft) {
    const earlier = this.#find(draft.subject);
    if (earlier) this.#own.remove(earlier.id);
    this.#own.put({ ...draft, order: this.#own.nextOrder() });
  }

  /** @param {string} subject */
  #find(subject) {
    return this.own().find((draft) => draft.subject === subject);
  }
}
