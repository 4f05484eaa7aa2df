// One person's unsent work, in the browser's storage. Each entry has a key of its own, so tabs never overwrite each other.

/**
 * @typedef {object} Described what the list of unsent work shows of an entry
 * @property {string} corpus its id
 * @property {string} corpusName
 * @property {string} title
 * @property {string} page where it was made
 * @property {string} [text] what was typed, so that it can be copied whatever has become of its page
 */
/** @typedef {Described & {id: string, kind: "draft" | "request", order: number}} Entry */

const FOLDER = "unsent";

/** Dispatches `change` when this page has changed an entry. */
export class Store extends EventTarget {
  /** @type {Storage} */
  #storage;
  /** @type {string} */
  #prefix;
  /** @type {Map<string, Entry>} those that the storage had no room for */
  #unstored = new Map();

  /**
   * @param {Storage} storage
   * @param {string} user an id
   */
  constructor(storage, user) {
    super();
    this.#storage = storage;
    this.#prefix = `vtbreview/${user}/${FOLDER}/`;
  }

  /** Whether some work would go with the page. */
  get isFull() {
    return this.#unstored.size > 0;
  }

  /** @returns {Entry[]} the oldest first */
  all() {
    const stored = keysOf(this.#storage).filter((key) => key.startsWith(this.#prefix));
    const ids = new Set([...stored.map((key) => key.slice(this.#prefix.length)), ...this.#unstored.keys()]);
    return [...ids].flatMap((id) => this.get(id) ?? []).sort((a, b) => a.order - b.order);
  }

  /**
   * @param {string} id
   * @returns {Entry | null}
   */
  get(id) {
    return this.#unstored.get(id) ?? JSON.parse(this.#storage.getItem(this.#prefix + id) ?? "null");
  }

  /** The `order` of a new entry: the time, unless the clock has gone back or stood still. */
  nextOrder() {
    return Math.max(Date.now(), (this.all().at(-1)?.order ?? 0) + 1);
  }

  /**
   * @template {Entry} E
   * @param {E} entry
   */
  put(entry) {
    try {
      this.#storage.setItem(this.#prefix + entry.id, JSON.stringify(entry));
      this.#unstored.delete(entry.id);
    } catch {
      this.#unstored.set(entry.id, entry);
    }
    this.dispatchEvent(new Event("change"));
  }

  /** @param {string} id */
  remove(id) {
    this.#storage.removeItem(this.#prefix + id);
    this.#unstored.delete(id);
    this.dispatchEvent(new Event("change"));
  }
}

/** @param {Storage} storage */
export function keysOf(storage) {
  return Array.from({ length: storage.length }, (_unused, i) => storage.key(i) ?? "");
}

/** @param {Storage} storage */
export function holdsAnybodysWork(storage) {
  return keysOf(storage).some((key) => key.split("/")[2] === FOLDER);
}

/** A random UUID. `crypto.randomUUID` is missing on plain HTTP. */
export function uuid() {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
