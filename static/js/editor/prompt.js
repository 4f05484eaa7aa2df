// Ask for a label or a word, with completion. A question stays until it is answered or cancelled, wherever the focus goes.
import { byId, html, put } from "../dom.js";
import { completions, partsOf } from "./labels.js";

const MOST_OFFERED = 9;
/** @type {Record<string, number>} */
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

class Question {
  /** @type {PromiseWithResolvers<string | null>} */
  #answer = Promise.withResolvers();
  answered = this.#answer.promise;
  /** @type {HTMLInputElement} */
  #input = byId("answer");
  #listening = new AbortController();
  /** @type {Record<string, string>} */
  #meanings;
  /** @type {string[]} */
  #offered = [];
  #chosen = -1;

  /**
   * @param {string} initial
   * @param {Record<string, string>} meanings
   * @param {boolean} isLabel then only its category is selected and completed
   */
  constructor(initial, meanings, isLabel) {
    this.#meanings = meanings;
    this.#input.toggleAttribute("data-label", isLabel);
    this.#input.value = initial;
    const { signal } = this.#listening;
    this.#input.addEventListener("input", () => this.#offer(this.#parts().category), { signal });
    this.#input.addEventListener("keydown", (event) => this.#onKey(event), { signal });
    byId("prompt").addEventListener("submit", (/** @type {Event} */ event) => this.#onSubmit(event), { signal });
    showPrompt(true);
    this.#input.focus();
    this.#input.setSelectionRange(0, this.#parts().category.length);
    this.#offer("");
  }

  /** Answer with what the prompt shows. */
  accept() {
    const { category, tags } = this.#parts();
    this.close((this.#offered[this.#chosen] ?? category) + tags || null);
  }

  /** @param {string | null} answer */
  close(answer) {
    this.#listening.abort();
    this.#input.blur();
    showPrompt(false);
    open = undefined;
    this.#answer.resolve(answer);
  }

  #parts() {
    const typed = this.#input.value.trim();
    return this.#input.hasAttribute("data-label") ? partsOf(typed) : { category: typed, tags: "" };
  }

  /** @param {string} typed */
  #offer(typed) {
    const { names, completes } = completions(typed, this.#meanings);
    this.#offered = names.slice(0, MOST_OFFERED);
    this.#choose(completes ? 0 : -1);
  }

  /** @param {number} place in the list, or -1 for what was typed */
  #choose(place) {
    this.#chosen = Math.max(-1, Math.min(this.#offered.length - 1, place));
    const rows = this.#offered.map((name, i) => {
      const attributes = {
        class: i === this.#chosen && "chosen",
        onclick: () => this.close(name + this.#parts().tags),
      };
      return html("li", attributes, html("b", {}, name), " ", this.#meanings[name]);
    });
    put(byId("choices"), ...rows);
    rows[this.#chosen]?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Event} event */
  #onSubmit(event) {
    event.preventDefault();
    this.accept();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.isComposing || !(event.key in STEPS || event.key === "Escape")) return;
    event.preventDefault();
    if (event.key === "Escape") this.close(null);
    else this.#choose(this.#chosen + STEPS[event.key]);
  }
}

/** @type {Question | undefined} */
let open;

/** @param {boolean} isShown */
function showPrompt(isShown) {
  byId("prompt").hidden = !isShown;
  byId("operations").hidden = isShown;
}

export const openQuestion = () => open;

/**
 * @param {string} question
 * @param {string} initial
 * @param {Record<string, string>} meanings of the answers to offer
 * @returns {Promise<string | null>} null if the person thinks better of it
 */
export function ask(question, initial, meanings = {}, isLabel = false) {
  open?.close(null);
  put(byId("question"), question);
  open = new Question(initial, meanings, isLabel);
  return open.answered;
}

/** @type {(question: string, initial: string, meanings?: Record<string, string>) => Promise<string | null>} */
export const askLabel = (question, initial, meanings) => ask(question, initial, meanings, true);
