// Send an upload and follow its import. If the page closes meanwhile, the next visit can tell what became of it.
import { call, Failure, identity } from "./api.js";
import { _ } from "./dom.js";

/**
 * @typedef {object} Job
 * @property {number} id
 * @property {string} state
 * @property {string} stage
 * @property {number} progress
 * @property {string | null} outcome
 * @property {string | null} finished
 * @property {boolean} unattended
 * @property {number | null} corpus
 * @property {{ field: string, answers: { value: string, title: string }[] } | null} question
 */
/** @typedef {(stage: string, done: number) => void} Report */

const POLL_MS = 400;
const UNSENT = "unsent";
const { user, corpus } = document.body.dataset;
const route = corpus ? `/api/corpora/${corpus}/uploads/` : "/api/imports/";
/** Holds the import's id, or `UNSENT` if the server had not confirmed the files. */
const interruptedKey = `vtbreview-upload/${user}/${corpus}`;

/** One upload, from its first byte to the end of its import. */
export class Transfer {
  #report;
  #request = new XMLHttpRequest(); // `fetch` does not report an upload's progress
  #allSent = false;
  #cancelled = false;

  /** @param {Report} report */
  constructor(report) {
    this.#report = report;
  }

  /**
   * @param {FormData} data
   * @returns {Promise<Job | null>} the finished import, or null if it was cancelled before the files arrived
   */
  async send(data) {
    const job = await notingIfClosed(UNSENT, this.#post(data));
    return job && this.follow(job);
  }

  /**
   * @param {Job} job
   * @returns {Promise<Job>} the finished import
   */
  follow(job) {
    return notingIfClosed(String(job.id), this.#poll(job));
  }

  /** Once the server has every byte it will import them, so it must then be told. */
  cancel() {
    this.#cancelled = true;
    if (!this.#allSent) this.#request.abort();
  }

  /**
   * @param {FormData} data
   * @returns {Promise<Job | null>}
   */
  #post(data) {
    const request = this.#request;
    this.#report(_("Sending the files"), 0);
    return new Promise((resolve, reject) => {
      request.open("POST", route);
      for (const [name, value] of Object.entries(identity())) request.setRequestHeader(name, value);
      request.responseType = "json";
      request.upload.onprogress = (event) => {
        this.#allSent = event.loaded === event.total;
        this.#report(_("Sending the files"), event.loaded / event.total);
      };
      request.onabort = () => resolve(null);
      request.onloadend = () => {
        if (request.status === 202 && request.response) resolve(request.response[0]);
        else reject(new Failure(request.status, request.response));
      };
      request.send(data);
    });
  }

  /**
   * The import goes on while the server is out of reach, so this waits for it to come back.
   * @param {Job} job
   * @returns {Promise<Job>}
   */
  async #poll(job) {
    const path = `/api/imports/${job.id}/`;
    for (;;) {
      try {
        /** @type {Job} */
        const now = await (this.#cancelled ? call("POST", `${path}cancel/`) : call("GET", path));
        if (now.finished) return now;
        const waiting = now.unattended ? _("No worker is taking this job. Ask the administrator.") : _("Waiting");
        this.#report(now.stage || waiting, now.progress);
      } catch (failure) {
        if (!(failure instanceof Failure && failure.passing)) throw failure;
        this.#report(failure.message, 0);
      }
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }
}

/**
 * Wait for some work, and leave a note for the next visit if the page closes first.
 * @template T
 * @param {string} note
 * @param {Promise<T>} work
 * @returns {Promise<T>}
 */
async function notingIfClosed(note, work) {
  const leave = () => localStorage.setItem(interruptedKey, note);
  addEventListener("pagehide", leave);
  try {
    return await work;
  } finally {
    removeEventListener("pagehide", leave);
  }
}

/**
 * Return, once, the upload that this form was busy with when its page closed.
 * @returns {Promise<Job | "unsent" | null>}
 */
export async function takeInterrupted() {
  const note = localStorage.getItem(interruptedKey);
  localStorage.removeItem(interruptedKey);
  if (!note) return null;
  if (note === UNSENT) return UNSENT;
  return call("GET", `/api/imports/${note}/`).catch(() => null);
}
