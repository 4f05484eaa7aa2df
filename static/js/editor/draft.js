// A tree that is being edited, kept among the unsent work from its first change until it is saved or discarded.
import { _ } from "../dom.js";
import { placeOf } from "../stage.js";
import { uuid } from "../unsent/store.js";
import { drafts, here } from "../unsent/work.js";
import { Steps } from "./steps.js";

/** @import { Sentence } from "../stage.js" */
/**
 * @typedef {object} Origin
 * @property {Sentence} sentence
 * @property {number} [occurrence] the flag that the edit mends
 * @property {{text: string}} [proposal] to start from, in place of the sentence's own text
 */

/** @param {Origin} origin */
const subjectOf = ({ sentence, occurrence }) => `tree/${sentence.id}${occurrence ? `/${occurrence}` : ""}`;

/** The tree that this tab was editing last on this very page, if it has not been saved. */
export function draftLeftHere() {
  return drafts.own().findLast((draft) => draft.subject.startsWith("tree/") && draft.page === here.page);
}

export class TreeDraft {
  /** @type {Origin} */
  #origin;
  /** @type {string} the text that the editor opens with where there is no draft */
  #untouched;

  /** @param {Origin} origin it may be given a newer sentence or another proposal later */
  constructor(origin) {
    const kept = drafts.resume(subjectOf(origin));
    const fresh = {
      text: (origin.proposal ?? origin.sentence).text,
      version: origin.sentence.version,
      changeWords: false,
    };
    const { text, version, changeWords } = kept?.content ?? fresh;
    this.#origin = origin;
    this.#untouched = kept?.content.untouched ?? fresh.text;
    this.steps = new Steps({ text, version, changeWords });
    /** @type {string} */
    this.reason = kept?.content.reason ?? "";
    this.isKept = Boolean(kept);
    /** It stays while nothing changes, so a save whose answer was lost can be sent again. */
    this.batch = kept?.id ?? uuid();
  }

  /** A draft of the same sentence that is not this one: from another tab, or from another of its flags. */
  get rival() {
    const isOfSentence = (/** @type {string} */ subject) =>
      `${subject}/`.startsWith(`tree/${this.#origin.sentence.id}/`);
    return drafts.all().findLast((draft) => draft.id !== this.batch && isOfSentence(draft.subject));
  }

  /** Call this after each change. */
  keep() {
    const { sentence, occurrence, proposal } = this.#origin;
    const { text } = this.steps.current;
    if (!this.reason && [sentence.text, this.#untouched].includes(text)) return this.drop();
    const title = _("Tree at {place}", { place: placeOf(sentence) });
    const origin = { occurrence, proposal: proposal?.text, untouched: this.#untouched };
    const content = { ...this.steps.current, ...origin, reason: this.reason };
    this.batch = drafts.keep({ ...here, title, text, subject: subjectOf(this.#origin), content }).id;
    this.isKept = true;
  }

  /** Call this when it leaves the screen. */
  putAway() {
    drafts.putAway(subjectOf(this.#origin));
  }

  drop() {
    drafts.drop(subjectOf(this.#origin));
    this.batch = uuid();
    this.isKept = false;
  }
}
