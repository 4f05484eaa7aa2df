// The decisions that were made on this page: each marks its items at once, and goes to the server through the outbox.
import { uuid } from "../api.js";
import { _ } from "../dom.js";
import * as stage from "../stage.js";
import { undoOf } from "../unsent/outbox.js";
import { flagPage, here, outbox } from "../unsent/work.js";

/** @import { Item, Queue } from "./queue.js" */
/** @typedef {Map<Item, string | null>} Marks */
/**
 * @typedef {object} Press
 * @property {string} batch
 * @property {Item} item
 * @property {Item[]} related others that it may change
 * @property {Marks} marks those that the items which it covers had before
 * @property {boolean} [isUnconfirmedFix]
 */
/** @typedef {import("../unsent/outbox.js").Decision & {action: string}} Request */

export class Decisions {
  /** @type {Set<Press>} those that Z can take back, the oldest first */
  #presses = new Set();
  /** @type {Queue} */
  #queue;
  /** @type {(items: Item[], sentences: number[]) => Promise<void>} */
  #reload;

  /**
   * @param {Queue} queue
   * @param {(items: Item[], sentences: number[]) => Promise<void>} reload
   */
  constructor(queue, reload) {
    this.#queue = queue;
    this.#reload = reload;
  }

  /**
   * @param {Item} item
   * @param {string} kind
   * @param {string} action its name
   * @param {boolean} wholeRule
   */
  judge(item, kind, action, wholeRule) {
    const examples = wholeRule
      ? this.#queue.items.filter((other) => other.occurrence.flag === item.occurrence.flag)
      : [];
    const covered = [item, ...examples.filter((other) => !other.mark)];
    const data = { ...asShown(item), kind, whole_rule: wholeRule };
    const marks = new Map(covered.map((each) => [each, kind]));
    return this.#press(item, marks, examples, { path: "verdicts/", data, action });
  }

  /**
   * The suggestion's button shows which words change, so the key press is the confirmation.
   * @param {Item} item
   * @param {Item["fixes"][number]} fix
   */
  applyFix(item, { title, text, words }) {
    const data = { ...asShown(item), text, change_words: Boolean(words), suggested: true };
    const request = { path: `sentences/${item.sentence.id}/correct/`, data, action: title };
    return this.#press(item, new Map([[item, "corrected"]]), this.#queue.inSentence(item.sentence.id), request);
  }

  /**
   * Until its fix is saved, an item shows a tree that is no longer the one to decide on.
   * @param {Item} item
   */
  awaitsFix(item) {
    return [...this.#presses].some((press) => press.item === item && press.isUnconfirmedFix);
  }

  /**
   * Let Z take back a save of the editor's.
   * @param {Item} item
   * @param {string} batch
   */
  addSaved(item, batch) {
    this.#presses.add({
      batch,
      item,
      related: this.#queue.inSentence(item.sentence.id),
      marks: new Map([[item, item.mark]]),
    });
  }

  /** @returns {Item | undefined} the item of the last decision, which is taken back. None, if this page knows of none. */
  undo() {
    const press = [...this.#presses].at(-1);
    if (!press) return;
    this.#presses.delete(press);
    const request = { ...undoOf(press.batch), action: _("Undo") };
    this.#send(press.item, press.marks, press.related, request).catch(() => {}); // it is shown, and listed as unsent
    return press.item;
  }

  /**
   * @param {Item} item
   * @param {Marks} marks
   * @param {Item[]} related
   * @param {Request} request
   * @returns {Promise<any>} the server's answer, while the decision stands
   */
  async #press(item, marks, related, request) {
    const before = new Map([...marks.keys()].map((each) => [each, each.mark]));
    const press = {
      batch: request.data.batch,
      item,
      related,
      marks: before,
      isUnconfirmedFix: "suggested" in request.data,
    };
    this.#presses.add(press);
    const subject = `flag/${item.occurrence.id}`;
    const answer = await this.#send(item, marks, related, { ...request, subject }).catch(() => null);
    press.isUnconfirmedFix = false;
    return this.#presses.has(press) ? answer : null;
  }

  /**
   * Give items their marks at once, shown as saved only when the server has confirmed them. Then show what it made of them.
   * @param {Item} item
   * @param {Marks} marks
   * @param {Item[]} related
   * @param {Request} request
   */
  async #send(item, marks, related, { action, ...decision }) {
    const [rule, place] = [item.occurrence.rule, stage.placeOf(item.sentence)];
    const before = new Map([...marks.keys()].map((each) => [each, each.mark]));
    for (const [each, mark] of marks) Object.assign(each, { mark, saving: (each.saving ?? 0) + 1 });
    stage.trouble();
    const title = _("{action} · {rule} at {place}", { action, rule, place });
    let answer;
    try {
      answer = await outbox.send({ ...here, ...decision, title, page: flagPage(item.occurrence.id) });
      if (answer?.notice) stage.tell(8, answer.notice);
      return answer;
    } catch (failure) {
      for (const [each, mark] of before) each.mark = mark;
      stage.tell(0);
      stage.trouble(/** @type {any} */ (failure), _("Not saved: your decision on {rule} at {place}.", { rule, place }));
      throw failure;
    } finally {
      for (const each of marks.keys()) each.saving = (each.saving ?? 1) - 1;
      this.#queue.draw();
      this.#reload([...marks.keys(), ...related], answer?.sentences ?? []).catch(() => {}); // the next one's will do
    }
  }
}

/** @param {Item} item */
function asShown({ occurrence, sentence }) {
  return { batch: uuid(), occurrence: occurrence.id, finding: occurrence.finding, version: sentence.version };
}
