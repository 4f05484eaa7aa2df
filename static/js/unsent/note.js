// A field for a note on a flag. What stands in it is a draft until it is sent.
import { _ } from "../dom.js";
import { drafts, flagPage, here, outbox } from "./work.js";

/** @typedef {{id: number, rule: string}} Flag an occurrence */

export class NoteField {
  /** @type {Flag | undefined} */
  #flag;
  /** @type {HTMLInputElement | HTMLTextAreaElement} */
  #text;
  /** @type {HTMLInputElement} */
  #question;

  /**
   * @param {HTMLInputElement | HTMLTextAreaElement} text
   * @param {HTMLInputElement} question a checkbox
   */
  constructor(text, question) {
    this.#text = text;
    this.#question = question;
    for (const field of [text, question]) field.addEventListener("input", () => this.#keep());
  }

  get #subject() {
    return `note/${this.#flag?.id}`;
  }

  /** @param {Flag} flag */
  showFor(flag) {
    if (flag.id === this.#flag?.id) return;
    drafts.putAway(this.#subject);
    this.#flag = flag;
    const draft = drafts.resume(this.#subject);
    this.#text.value = draft?.text ?? "";
    this.#question.checked = draft?.content.question ?? false;
  }

  focusAsQuestion() {
    this.#question.checked = true;
    this.#keep();
    this.#text.focus();
  }

  /** @returns {Promise<unknown> | undefined} as from the outbox, if there was anything to send */
  send() {
    const draft = drafts.resume(this.#subject);
    if (!draft) return;
    const { id, title, page, text, content } = draft;
    drafts.discard(draft);
    this.#text.value = "";
    this.#question.checked = false;
    const data = { batch: id, occurrence: this.#flag?.id, text, question: content.question };
    return outbox.send({ ...here, title, page, text, path: "notes/", data });
  }

  #keep() {
    const [text, question] = [this.#text.value, this.#question.checked];
    if (!this.#flag || !text.trim()) return drafts.drop(this.#subject);
    const { id, rule } = this.#flag;
    const title = question ? _("Question on {rule}", { rule }) : _("Note on {rule}", { rule });
    drafts.keep({ ...here, title, page: flagPage(id), text, subject: this.#subject, content: { question } });
  }
}
