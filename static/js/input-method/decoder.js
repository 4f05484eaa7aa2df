// Give back the keys that were pressed, where a Vietnamese input method such as UniKey has rewritten them.
//
// Such a program keeps a tone key's press from the page, and erases and retypes the word instead: U, then F, arrives as
// `u`, Backspace, `ù`. So does U, then 2, in VNI. The key's release, or else an earlier rewrite, tells which it was.
import { addsTone, FILLERS, keysFor } from "./marks.js";

/** @import { Keys, Method } from "./marks.js" */
/**
 * @typedef {object} Press
 * @property {string} key a character, or a name such as `Enter`
 * @property {boolean} shift
 * @property {string} [place] the letter or digit at that place of the keyboard. A retyped character has none.
 */
/**
 * @typedef {object} Rewrite what has arrived of one press
 * @property {number} backspaces
 * @property {string} erased as far as this page saw it typed
 * @property {string} retyped
 * @property {boolean} shift
 * @property {Press[]} releases
 * @property {Keys} [keys] once all of it has arrived
 */
/**
 * @typedef {object} Listener
 * @property {(press: Press) => void} onPress
 * @property {(backspaces: number, retyped: string) => void} onUnknown it was not one key, or nothing tells which
 */

const GAP_MS = 60; // between the events of one rewrite. Fingers are slower.
const RETYPING_MS = 500; // for the letters to follow their Backspaces
const RELEASE_MS = 300;
const REMEMBERED = 40; // characters

export class Decoder {
  /** @type {Listener} */
  #listener;
  /** @type {Rewrite | undefined} */
  #rewrite;
  /** @type {Method | undefined} the last that a rewrite gave away */
  #method;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #typed = ""; // what the input method believes to stand before the cursor
  #getsReleases = false;
  #held = ""; // a key that was rewritten, and has not been let go

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /**
   * @param {Press} press as the page got it
   * @param {boolean} inField there a Backspace may be the person's own, and must not be kept waiting
   * @returns {boolean} whether it is taken. If not, it is a key like any other.
   */
  down({ key, shift, place }, inField = false) {
    const isCharacter = key.length === 1;
    const goesOn = key === "Backspace" ? !this.#rewrite?.retyped : isCharacter && !this.#rewrite?.keys;
    if (!goesOn) this.finish(key);
    if (!isCharacter && key !== "Backspace") return false;

    const isFiller = !key.replace(FILLERS, "");
    const isAsPressed = isCharacter && (/[ -~]/.test(key) || Boolean(place));
    if (!this.#rewrite && (isAsPressed || isFiller)) {
      this.#typed = (this.#typed + key).slice(-REMEMBERED);
      return isFiller || key.toLowerCase() === this.#held;
    }
    this.#rewrite ??= { backspaces: 0, erased: "", retyped: "", shift: false, releases: [] };
    this.#rewrite.shift ||= shift;
    this.#add(this.#rewrite, key, inField);
    return true;
  }

  /** @param {Press} release */
  up(release) {
    if (release.place === this.#held) this.#held = "";
    this.#rewrite?.releases.push(release);
    if (this.#rewrite?.keys && releaseOf(this.#rewrite)) this.finish();
  }

  /**
   * Settle the rewrite that is under way, so that nothing overtakes it.
   * @param {string} [next] the key that has come, if any
   */
  finish(next) {
    const rewrite = this.#rewrite;
    clearTimeout(this.#timer);
    this.#rewrite = undefined;
    // Just before Enter, UniKey may spell out the keys of a word that is not Vietnamese. None was pressed again.
    if (!rewrite || (next === "Enter" && !rewrite.keys && rewrite.retyped.length > rewrite.backspaces)) return;

    rewrite.keys ??= keysOf(rewrite);
    const release = releaseOf(rewrite);
    const key = this.#choose(rewrite.keys, release);
    if (!key) return this.#listener.onUnknown(rewrite.backspaces, rewrite.retyped);
    const isRepeat = key === this.#held;
    this.#getsReleases ||= Boolean(release);
    this.#held = this.#getsReleases && !release && /\w/.test(key) ? key : "";
    if (!isRepeat) this.#listener.onPress({ key, shift: rewrite.shift || Boolean(release?.shift) });
  }

  /**
   * @param {Rewrite} rewrite
   * @param {string} key
   * @param {boolean} inField
   */
  #add(rewrite, key, inField) {
    if (key === "Backspace") {
      rewrite.backspaces += 1;
      rewrite.erased = this.#typed.slice(-1) + rewrite.erased;
      this.#typed = this.#typed.slice(0, -1);
    } else {
      rewrite.retyped += key;
      this.#typed += key;
    }
    clearTimeout(this.#timer);
    if (addsTone(rewrite.erased, rewrite.retyped)) return this.#awaitRelease(rewrite);
    const owesLetters = rewrite.retyped.length < rewrite.erased.replace(FILLERS, "").length;
    this.#timer = setTimeout(() => this.#awaitRelease(rewrite), owesLetters && !inField ? RETYPING_MS : GAP_MS);
  }

  /** @param {Rewrite} rewrite one that has arrived whole */
  #awaitRelease(rewrite) {
    rewrite.keys = keysOf(rewrite);
    const isInDoubt = new Set(Object.values(rewrite.keys)).size > 1 && !releaseOf(rewrite);
    if (isInDoubt) this.#timer = setTimeout(() => this.finish(), RELEASE_MS);
    else this.finish();
  }

  /**
   * @param {Keys} keys
   * @param {Press} [release]
   */
  #choose({ telex, vni }, release) {
    if (telex === vni) return telex;
    if (!vni || (telex && release?.place === telex)) this.#method = "telex";
    else if (!telex || release?.place === vni) this.#method = "vni";
    return this.#method && { telex, vni }[this.#method];
  }
}

/**
 * @param {Rewrite} rewrite
 * @returns {Keys}
 */
function keysOf({ backspaces, erased, retyped }) {
  return erased.length === backspaces ? keysFor(erased, retyped) : {};
}

/** @param {Rewrite} rewrite */
function releaseOf({ keys = {}, releases }) {
  return releases.find(({ place }) => place && Object.values(keys).includes(place));
}
