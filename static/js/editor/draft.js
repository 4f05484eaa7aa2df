// A tree that is being edited, kept among the unsent work from its first change until it is saved or discarded.
import { _ } from "../dom.js";
import { placeOf } from "../stage.js";
import { undoOf } from "../unsent/outbox.js";
import { uuid } from "../unsent/store.js";
import { drafts, here, outbox } from "../unsent/work.js";
import { Steps } from "./steps.js";

/** @import { Sentence } from "../stage.js" */
/**
 * @typedef {object} Origin
 * @property {Sentence} sentence
 * @property {number} [occurrence] the flag that the edit mends
 * @property {string} [waiting] the person's own tree, which waits for that flag's second review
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
  /** @type {string | undefined} from the first try to save until the next change, so that a second try counts once */
  #batch;

  /** @param {Origin} origin it may be given a newer sentence or another proposal later */
  constructor(origin) {
    const kept = drafts.resume(subjectOf(origin));
    const { sentence, proposal, waiting } = origin;
    const fresh = {
      text: waiting || (proposal ?? sentence).text,
      version: sentence.version,
      waiting,
      changeWords: false,
    };
    const content = kept?.content ?? {};
    this.#origin = origin;
    this.#untouched = content.untouched ?? fresh.text;
    this.#batch = content.batch;
    this.steps = new Steps(content.step ?? fresh);
    /** @type {string} */
    this.reason = content.reason ?? "";
    /** @type {string[]} the batches of the saves that got no answer, and so may have been stored */
    this.unanswered = content.unanswered ?? [];
    this.isKept = Boolean(kept);
  }

  /** While this one is not kept, a draft of the same sentence: from another tab, or from another of its flags. */
  get rival() {
    const isOfSentence = (/** @type {string} */ subject) =>
      `${subject}/`.startsWith(`tree/${this.#origin.sentence.id}/`);
    return drafts.all().findLast((draft) => isOfSentence(draft.subject));
  }

  /** Call this after each change. */
  keep() {
    this.#batch = undefined;
    this.#store();
  }

  /** @returns {string} the batch to save it with */
  beginSave() {
    this.#batch ??= uuid();
    this.unanswered = [...new Set([...this.unanswered, this.#batch])];
    this.#store();
    return this.#batch;
  }

  /** Call this when the server has refused the last save. */
  refused() {
    this.unanswered = this.unanswered.filter((batch) => batch !== this.#batch);
    this.#store();
  }

  /** Call this when the person has been shown what the server holds, so that no save is in doubt. */
  caughtUp() {
    this.unanswered = [];
    this.#store();
  }

  #store() {
    const { sentence, occurrence, proposal } = this.#origin;
    const { text } = this.steps.current;
    if (!this.reason && [sentence.text, this.#untouched].includes(text)) return this.drop();
    const title = _("Tree at {place}", { place: placeOf(sentence) });
    const origin = { occurrence, proposal: proposal?.text, untouched: this.#untouched };
    const saving = { batch: this.#batch, unanswered: this.unanswered };
    const content = { step: this.steps.current, reason: this.reason, ...origin, ...saving };
    drafts.keep({ ...here, title, text, subject: subjectOf(this.#origin), content });
    this.isKept = true;
  }

  /** Call this when it leaves the screen. */
  putAway() {
    drafts.putAway(subjectOf(this.#origin));
  }

  /** A tree that is discarded must not stay saved by a request whose answer was lost. */
  discard() {
    this.drop();
    const title = `${_("Undo")} · ${placeOf(this.#origin.sentence)}`;
    for (const undone of this.unanswered) {
      outbox.send({ ...here, title, ...undoOf(undone), mayBeNeedless: true }).catch(() => {}); // it is listed
    }
  }

  drop() {
    drafts.drop(subjectOf(this.#origin));
    this.isKept = false;
  }
}
