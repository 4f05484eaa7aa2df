// Decisions wait here until the server has confirmed them. Each corpus's go in order, from whichever page is open.
// Each carries a batch id, so one that is sent twice, or by two tabs, counts once.
import { uuid } from "./store.js";

/** @import { Described, Entry, Store } from "./store.js" */
/**
 * @typedef {object} Decision
 * @property {string} path below the corpus's API
 * @property {{batch: string, undone?: string, occurrence?: number, [field: string]: unknown}} data
 * @property {boolean} [mayBeNeedless] it undoes what may never have been saved, so a refusal is as good as an answer
 * @property {string} [subject] a later decision on the same subject takes the place of one that was set aside
 */
/** @typedef {Entry & Decision & {faults?: number, refusal?: string}} Request one with a refusal is set aside */
/** @typedef {Error & {status: number, passing: boolean}} Failure */
/** @typedef {(method: string, path: string, data?: object) => Promise<any>} Call */

const MOST_FAULTS = 3; // of the server on one request, before the others go ahead without it
const UNAVAILABLE = 503; // says nothing against the request

/**
 * @param {string} undone the batch of the decision to take back
 * @returns {Decision}
 */
export function undoOf(undone) {
  return { path: "verdicts/undo/", data: { batch: uuid(), undone } };
}

/** Dispatches `change` after each attempt to send, and `sent` with each request that no page of this tab waits for. */
export class Outbox extends EventTarget {
  /** @type {Store} */
  #store;
  /** @type {Call} */
  #call;
  /** @type {Map<string, {corpus: string, resolve: (answer: any) => void, reject: (error: Error) => void}>} by id */
  #awaited = new Map();
  /** @type {Map<string, Promise<void>>} by corpus */
  #sending = new Map();
  /** @type {Map<string, Failure>} by corpus */
  #obstacles = new Map();

  /**
   * @param {Store} store
   * @param {Call} call
   */
  constructor(store, call) {
    super();
    this.#store = store;
    this.#call = call;
  }

  all() {
    return /** @type {Request[]} */ (this.#store.all().filter((entry) => entry.kind === "request"));
  }

  /** @param {string} corpus */
  waiting(corpus) {
    return this.all().filter((request) => request.corpus === corpus && !request.refusal);
  }

  /**
   * Why a corpus's requests cannot go just now.
   * @param {string} corpus
   */
  obstacle(corpus) {
    return this.#obstacles.get(corpus);
  }

  /**
   * @param {Described & Decision} decision
   * @returns {Promise<any>} the server's answer, or null if it was sent elsewhere or discarded. Rejected if it is set aside.
   */
  send(decision) {
    const { corpus, data } = decision;
    const { promise, resolve, reject } = Promise.withResolvers();
    this.#awaited.set(data.batch, { corpus, resolve, reject });
    this.#store.put({ ...decision, id: data.batch, kind: "request", order: this.#store.nextOrder() });
    if (!this.obstacle(corpus)) this.#sendAll(corpus);
    return promise;
  }

  /** @param {Request} request one that was set aside */
  sendAgain(request) {
    this.#store.put({ ...request, faults: 0, refusal: undefined });
    return this.flush();
  }

  /** @param {string} batch */
  discard(batch) {
    this.#store.remove(batch);
    return this.flush();
  }

  /** Try all that waits, from this page or any other. */
  async flush() {
    const corpora = [...this.all(), ...this.#awaited.values()].map((each) => each.corpus);
    await Promise.all([...new Set([...corpora, ...this.#obstacles.keys()])].map((corpus) => this.#sendAll(corpus)));
  }

  /**
   * Wait for a corpus's requests, so that what follows does not overtake them. Rejected if they cannot go.
   * @param {string} corpus
   */
  async caughtUp(corpus) {
    await this.#sendAll(corpus);
    const obstacle = this.obstacle(corpus);
    if (obstacle) throw obstacle;
  }

  /** @param {string} corpus */
  #sendAll(corpus) {
    const sending = this.#sending.get(corpus) ?? Promise.resolve().then(() => this.#sendInOrder(corpus));
    this.#sending.set(corpus, sending);
    return sending;
  }

  /** @param {string} corpus */
  async #sendInOrder(corpus) {
    /** @type {Failure | undefined} */
    let obstacle;
    do {
      const [request] = this.waiting(corpus);
      obstacle = request && (await this.#attempt(request));
      if (obstacle) this.#obstacles.set(corpus, obstacle);
      else this.#obstacles.delete(corpus);
      this.#settleAwaited(corpus);
      this.dispatchEvent(new Event("change"));
    } while (!obstacle && this.waiting(corpus).length);
    this.#sending.delete(corpus);
  }

  /**
   * @param {Request} request
   * @returns {Promise<Failure | undefined>} what keeps it and the later ones waiting
   */
  async #attempt(request) {
    try {
      this.#delivered(
        request,
        await this.#call("POST", `/api/corpora/${request.corpus}/${request.path}`, request.data),
      );
    } catch (failure) {
      return this.#failed(request, /** @type {Failure} */ (failure));
    }
  }

  /**
   * @param {Request} request
   * @param {unknown} answer
   */
  #delivered(request, answer) {
    for (const each of [request, ...this.#overtakenBy(request)]) this.#store.remove(each.id);
    if (!this.#awaited.has(request.id)) this.dispatchEvent(new CustomEvent("sent", { detail: request }));
    this.#awaited.get(request.id)?.resolve(answer);
    this.#awaited.delete(request.id);
  }

  /**
   * @param {Request} request
   * @param {Failure} failure
   */
  async #failed(request, failure) {
    const isFault = failure.status >= 500 && failure.status !== UNAVAILABLE;
    if (failure.passing && !isFault) return failure;
    // The request is to blame only if its corpus answers. That may be deleted for a while, or the whole server down.
    try {
      await this.#call("GET", `/api/corpora/${request.corpus}/`);
    } catch (outOfReach) {
      return /** @type {Failure} */ (outOfReach);
    }
    if (!this.#store.get(request.id)) return;
    const faults = (request.faults ?? 0) + 1;
    if (isFault && faults < MOST_FAULTS) {
      this.#store.put({ ...request, faults });
      return failure;
    }
    const undoesUnsaved = request.mayBeNeedless || this.all().some((each) => each.id === request.data.undone);
    if (undoesUnsaved && !isFault) this.#delivered(request, null);
    else this.#store.put({ ...request, refusal: failure.message });
  }

  /**
   * The requests that were set aside, and that this one undoes or decides anew.
   * @param {Request} request
   */
  #overtakenBy({ data, subject, order }) {
    const earlier = this.all().filter((each) => each.refusal && each.order < order);
    return earlier.filter((each) => each.id === data.undone || (subject && each.subject === subject));
  }

  /** @param {string} corpus */
  #settleAwaited(corpus) {
    for (const [id, awaited] of this.#awaited) {
      const request = /** @type {Request | null} */ (this.#store.get(id));
      if (awaited.corpus !== corpus || (request && !request.refusal)) continue;
      if (request) awaited.reject(new Error(request.refusal));
      else awaited.resolve(null);
      this.#awaited.delete(id);
    }
  }
}
