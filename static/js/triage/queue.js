// @ts-nocheck
// The list of items: what was judged, what is on the desk, and what is already loaded to come next.
import { call } from "../api.js";
import { _, byId, html, put } from "../dom.js";
import { trouble } from "../stage.js";

/** @typedef {{before: string[], after: string[]}} ChangedWords */
/**
 * @typedef {object} Item as the API's queue gives it
 * @property {{id: number, flag: number, rule: string, state: string, [field: string]: any}} occurrence
 * @property {import("../stage.js").Sentence} sentence
 * @property {import("../tree/nodes.js").Outline | null} tree
 * @property {number[] | null} path
 * @property {string | null} kind_title
 * @property {{title: string, text: string, tree: import("../tree/nodes.js").Outline, words: ChangedWords | null}[]} fixes
 * @property {string | null} verdict this person's own
 * @property {string | null} mark what the list shows; without one, it waits for this person
 * @property {{author: string, kind: string, final: boolean}[]} verdicts those that stand
 * @property {string[]} notices
 * @property {import("../tree/nodes.js").Outline | null} proposed this person's own tree, while it waits
 * @property {string} proposed_text the same in brackets, if it fits the sentence as it stands
 * @property {{author: string, text: string, question: boolean, created: string}[]} notes
 * @property {number} [saving] decisions on it that the server has not confirmed
 */

const AHEAD = 8;
const KEPT_BEHIND = 200;
const SIGNS = { error: "✗", false_alarm: "✓", unsure: "?", disputed: "≠", corrected: "✎", explained: "–", withdrawn: "–" };

export const stateNames = () => ({
  error: _("True error"),
  false_alarm: _("False alarm"),
  unsure: _("Unsure"),
  disputed: _("Disputed"),
  corrected: _("Corrected"),
  explained: _("No longer suspicious"),
  withdrawn: _("No longer flagged"),
});

export class Queue {
  /** @type {Item[]} */
  items = [];
  position = 0;
  exhausted = false;
  #loading = false;
  #filters = Object.fromEntries([...new URLSearchParams(location.search)].filter(([, value]) => value));
  #drawing = (this.#filters.state ?? "open") === "open" && !this.#filters.mine; // not merely looking through a list

  /** @param {() => void} onMove called when another item is to be shown */
  constructor(onMove) {
    this.onMove = onMove;
  }

  /** @returns {Item | undefined} */
  get current() {
    return this.items[this.position];
  }

  /** @param {number} [occurrence] to open on */
  async start(occurrence) {
    if (!Object.keys(this.#filters).length) this.items = await call("GET", "queue/recent/").catch(() => []);
    this.position = this.items.length;
    this.moveTo(occurrence ? await this.placeOf(occurrence).catch(() => this.position) : this.position);
  }

  /** @param {number} id */
  inSentence(id) {
    return this.items.filter((item) => item.sentence.id === id);
  }

  /** @returns {Promise<{held: number, assigned: number} | null>} the matching flags that are left to colleagues */
  async withheld() {
    return this.#drawing ? call("GET", `queue/withheld/?${new URLSearchParams(this.#filters)}`) : null;
  }

  /** @param {number} position */
  moveTo(position) {
    this.position = Math.max(0, Math.min(position, this.items.length));
    this.onMove();
    this.draw();
    this.#refill();
  }

  /**
   * Fetch loaded items anew. One that has been judged again meanwhile is left to its own answer.
   * @param {Item[]} items
   * @returns {Promise<Item[]>} those whose tree or finding has changed
   */
  async reload(items) {
    const changed = [];
    for (const fresh of await this.#fetch(items.slice(-KEPT_BEHIND).map((item) => item.occurrence.id))) {
      const item = items.find((each) => each.occurrence.id === fresh.occurrence.id);
      if (item.saving || fresh.sentence.version < item.sentence.version) continue;
      if (fresh.sentence.version !== item.sentence.version || fresh.occurrence.finding !== item.occurrence.finding) changed.push(item);
      Object.assign(item, fresh);
    }
    this.draw();
    return changed;
  }

  /**
   * Return an occurrence's place in the list, after fetching it if it is not there.
   * @param {number} id
   */
  async placeOf(id) {
    const place = this.items.findIndex((item) => item.occurrence.id === id);
    if (place >= 0) return place;
    this.items.splice(this.position, 0, ...(await this.#fetch([id])));
    return this.position;
  }

  /**
   * @param {number[]} ids
   * @returns {Promise<Item[]>}
   */
  async #fetch(ids) {
    const query = new URLSearchParams([["reviewing", this.#drawing], ...ids.map((id) => ["id", id])]);
    const { items, today } = await call("GET", `queue/again/?${query}`);
    byId("today").textContent = today;
    return items;
  }

  /** Go on to the next item that needs a decision. */
  advance() {
    const next = this.items.findIndex((item, i) => i > this.position && !(this.#drawing && item.mark));
    this.moveTo(next < 0 ? this.items.length : next);
  }

  async #refill() {
    const ahead = this.items.slice(this.position).filter((item) => !(this.#drawing && item.mark));
    if (this.#loading || ahead.length > AHEAD - 3) return;
    this.#loading = true;
    try {
      const shown = this.items.slice(-5000).map((item) => item.occurrence.id);
      const fresh = await call("POST", "queue/", { ...this.#filters, shown, count: AHEAD + 1 - ahead.length });
      const waited = !this.current;
      this.exhausted = !fresh.length;
      this.items.push(...fresh.filter((item) => !this.items.some((each) => each.occurrence.id === item.occurrence.id)));
      if (waited) this.onMove();
      this.draw();
    } catch (failure) {
      if (!this.current) trouble(failure);
      if (failure.passing) setTimeout(() => this.#refill(), 2000);
    } finally {
      this.#loading = false;
    }
  }

  draw() {
    const names = stateNames();
    const first = Math.max(0, this.position - KEPT_BEHIND);
    const rows = this.items.slice(first).map((item, i) => {
      const state = item.saving ? null : item.mark;
      const attributes = {
        class: state,
        title: `${item.occurrence.rule}\n${item.occurrence.file}:${item.occurrence.line}`,
        tabindex: first + i === Math.min(this.position, this.items.length - 1) ? 0 : -1,
        "aria-current": first + i === this.position && "true",
        onclick: () => this.moveTo(first + i),
      };
      let sign = html("i", { title: names[state] }, SIGNS[state] ?? "·");
      if (item.proposed) sign = html("i", { class: "proposed", title: _("Your proposed tree") }, SIGNS.corrected);
      if (item.saving) sign = html("i", { title: _("Saving…") }, "…");
      return html("li", {}, html("button", attributes, sign, html("span", {}, item.occurrence.rule)));
    });
    put(byId("queue"), ...rows);
    rows[Math.min(this.position - first + 4, rows.length - 1)]?.scrollIntoView({ block: "nearest" });
    rows[this.position - first]?.scrollIntoView({ block: "nearest" });
  }
}
