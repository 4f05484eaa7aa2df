// @ts-nocheck
// Talk to the API, and turn every failure into a sentence.
import { _, html, put } from "./dom.js";

export { uuid } from "./unsent/store.js";

export const corpusPage = `/corpora/${document.body.dataset.corpus}/`;
/** Starts the names of what this person keeps in the browser for this corpus. */
export const storagePrefix = `vtbreview/${document.body.dataset.user}/${document.body.dataset.corpus}/`;

export class Failure extends Error {
  /**
   * @param {number} status 0 where the server did not answer
   * @param {any} body
   */
  constructor(status, body) {
    const fallback = status ? _("The server failed ({status}).", { status }) : _("The connection is lost.");
    super(status === 401 ? _("You are no longer signed in as {name}.", { name: document.body.dataset.name }) : (body?.detail ?? fallback));
    this.status = status;
    this.body = body;
    /** Whether the same request may succeed later. */
    this.passing = [0, 401, 429].includes(status) || status >= 500 || this.message.startsWith("CSRF");
  }
}

/** Dispatches `answer` whenever a call has succeeded. */
export const connection = new EventTarget();

/** The server refuses a request if somebody other than its author has signed in since this page was opened. */
export const identity = () => ({
  "X-CSRFToken": document.cookie.match(/\bcsrftoken=([^;]+)/)?.[1] ?? "",
  "X-Author": document.body.dataset.user ?? "",
});

/**
 * @param {string} method
 * @param {string} path absolute, or below this page's corpus
 * @param {object} [data]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function call(method, path, data, signal) {
  const response = await fetch(path.startsWith("/") ? path : document.body.dataset.api + path, {
    method,
    signal,
    headers: { "Content-Type": "application/json", ...identity() },
    body: data && JSON.stringify(data),
  }).catch(() => null);
  const body = response?.status === 204 ? {} : await response?.json().catch(() => null);
  if (!response?.ok || !body) throw new Failure(response?.ok ? 0 : (response?.status ?? 0), body);
  connection.dispatchEvent(new Event("answer"));
  return body;
}

/**
 * @param {HTMLElement} place
 * @param {Failure} failure
 * @param {string} [more]
 */
export function showFailure(place, failure, more = "") {
  const signIn = failure.status === 401 && html("a", { href: "/sign-in/", target: "_blank" }, _("Sign in again"));
  put(place, `${failure.message} ${more} `, signIn);
}
