// @ts-nocheck
// Decisions wait in the browser's storage until the server has confirmed them. They go in order,
// and each carries an id, so one that is sent twice counts once.
import { call, storagePrefix } from "../api.js";
import { _ } from "../dom.js";
import { trouble } from "../stage.js";

const PREFIX = `${storagePrefix}outbox/`;
const RETRY_MS = 2000;
const POLL_MS = 10;
/** @type {Map<string, {resolve: Function, reject: Function}>} */
const waiting = new Map();
let lastStamp = 0;
let sending = false;
let troubled = false; // the last try failed, and will be repeated

const keys = () => [...new Set([...Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)), ...waiting.keys()])].sort();

/**
 * @param {string} path
 * @param {{batch: string}} data
 * @returns {Promise<any>} the server's answer; rejected only if the server refuses for good
 */
export function send(path, data) {
  lastStamp = Math.max(lastStamp + 1, Date.now());
  const key = `${PREFIX}${lastStamp}/${data.batch}`;
  localStorage.setItem(key, JSON.stringify([path, data]));
  const answer = new Promise((resolve, reject) => waiting.set(key, { resolve, reject, request: [path, data] }));
  flush();
  return answer;
}

/** Wait for the decisions that are on their way, so that the next does not overtake them. A lost connection ends the wait. */
export async function caughtUp() {
  while (sending && !troubled) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
}

/** Send all that waits, also from an earlier visit. */
export async function flush() {
  if (sending) return;
  sending = true;
  for (let key; ([key] = keys()), key; ) {
    try {
      const answer = await call("POST", ...(waiting.get(key)?.request ?? JSON.parse(localStorage[key])));
      waiting.get(key)?.resolve(answer);
      if (troubled) trouble();
      troubled = false;
    } catch (failure) {
      troubled = failure.passing;
      if (failure.passing) {
        trouble(failure, _("Decisions not saved yet: {n}. They are kept in this browser, and sent as soon as possible.", { n: keys().length }));
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        continue;
      }
      trouble(failure, _("That decision was not saved."));
      waiting.get(key)?.reject(failure);
    }
    localStorage.removeItem(key);
    waiting.delete(key);
  }
  sending = false;
}
