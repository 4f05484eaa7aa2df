// The steps of an edit, to go back and forth in.

/**
 * @typedef {object} Step
 * @property {string} text the tree in brackets
 * @property {number} version of the sentence that it builds on
 * @property {string} [waiting] the person's own proposal that it builds on, if it is edited from a flag
 * @property {boolean} changeWords the person means to change the words
 */

const PAUSE_MS = 700; // typing after a longer one is a new step

export class Steps {
  /** @type {Step[]} */
  #earlier = [];
  /** @type {Step[]} */
  #later = [];
  #typedAt = -Infinity;

  /** @param {Step} first */
  constructor(first) {
    this.current = first;
  }

  /** @param {Partial<Step>} change */
  take(change) {
    this.#earlier.push(this.current);
    this.#later = [];
    this.#typedAt = -Infinity;
    this.amend(change);
  }

  /** @param {Partial<Step>} change to the current step */
  amend(change) {
    this.current = { ...this.current, ...change };
  }

  /**
   * A step of typing ends at a pause, and at the end of a word or a node.
   * @param {string} text
   * @param {number} time in milliseconds
   * @param {boolean} endsWord
   */
  type(text, time, endsWord) {
    if (time - this.#typedAt > PAUSE_MS) this.take({ text });
    else this.amend({ text });
    this.#typedAt = endsWord ? -Infinity : time;
  }

  /** @returns {boolean} whether there was a step to take back */
  undo() {
    return this.#move(this.#earlier, this.#later);
  }

  /** @returns {boolean} whether there was a step to take again */
  redo() {
    return this.#move(this.#later, this.#earlier);
  }

  /**
   * @param {Step[]} from
   * @param {Step[]} to
   */
  #move(from, to) {
    const step = from.pop();
    if (!step) return false;
    to.push(this.current);
    this.current = step;
    this.#typedAt = -Infinity;
    return true;
  }
}
