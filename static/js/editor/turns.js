// Keys may come faster than the server answers, so each of the editor's actions waits for the one before.

export class Turns {
  #last = Promise.resolve();
  /** Stands for the actions that are still wanted. */
  #wanted = new AbortController();
  /** @type {(failure: any) => void} */
  #onFailure;

  /** @param {(failure: any) => void} onFailure */
  constructor(onFailure) {
    this.#onFailure = onFailure;
  }

  /** For the action that is running to see, after a wait, whether it has been cancelled. */
  get signal() {
    return this.#wanted.signal;
  }

  /**
   * If an action fails, those that wait for it are dropped: Enter must not save a tree without a change that was refused.
   * @param {() => unknown} action
   * @returns {Promise<void>} fulfilled once it has run, failed or been dropped
   */
  run(action) {
    const { signal } = this.#wanted;
    this.#last = this.#last.then(async () => {
      try {
        if (!signal.aborted) await action();
      } catch (failure) {
        if (signal.aborted) return;
        this.cancel();
        this.#onFailure(failure);
      }
    });
    return this.#last;
  }

  /** Drop all that has been asked for so far. */
  cancel() {
    this.#wanted.abort();
    this.#wanted = new AbortController();
  }
}
