// Single-key commands that survive a Vietnamese input method and never fire while typing.
import { _, byId, put } from "./dom.js";
import { Decoder } from "./input-method/decoder.js";

/** @import { Press } from "./input-method/decoder.js" */
/** @typedef {Record<string, () => unknown>} Commands by the names of keys: `t`, `shift+t`, `?`, `arrowup` */

const HINT_MS = 5000;
const MODIFIERS = ["Shift", "Control", "Alt", "Meta", "CapsLock"];
const NAMELESS = ["Process", "Unidentified", "Dead"];
const MAY_REPEAT = /^(arrow|[jk+-]$)/; // a key held down must not judge a run of flags
const FIELDS = "input:not([type=checkbox], [type=radio]), textarea, select";
/** A field for labels, which are never Vietnamese. It gets the keys as they were pressed. */
const LABEL_FIELD = "input[data-label]";
/** @type {ReturnType<typeof setTimeout> | undefined} */
let hinting;

/**
 * Say why a key did nothing.
 * @param {string} text
 */
export function hint(text) {
  put(byId("hint"), text);
  clearTimeout(hinting);
  hinting = setTimeout(() => put(byId("hint")), HINT_MS);
}

/**
 * Make keys do nothing but say why.
 * @param {string[]} keys
 * @param {string} reason
 * @returns {Commands}
 */
export function refusing(keys, reason) {
  return Object.fromEntries(keys.map((key) => [key, () => hint(reason)]));
}

/**
 * @param {KeyboardEvent} event
 * @returns {Press}
 */
function pressOf({ key, code, shiftKey }) {
  return { key, shift: shiftKey, place: code.match(/^(?:Key|Digit)(.)$/)?.[1].toLowerCase() };
}

/** @param {Press} press */
function nameOf({ key, shift, place }) {
  const isForeign = NAMELESS.includes(key) || /^[^ -~]$/.test(key);
  const name = isForeign && place ? place : key.toLowerCase();
  return shift && /^[a-z]/.test(name) ? `shift+${name}` : name;
}

function focusedLabelField() {
  return /** @type {HTMLInputElement | null} */ (document.activeElement?.closest(LABEL_FIELD) ?? null);
}

/**
 * @param {HTMLInputElement} field
 * @param {number} backspaces
 * @param {string} text
 */
function typeInto(field, backspaces, text) {
  const [start, end] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
  const beforeSelection = start < end ? Math.max(0, backspaces - 1) : backspaces;
  field.setRangeText(text, Math.max(0, start - beforeSelection), end, "end");
  field.dispatchEvent(new Event("input"));
}

/** Whether keys are not commands just now. */
function isTyping() {
  return Boolean(document.activeElement?.closest(FIELDS) || document.querySelector("dialog[open]"));
}

/**
 * Run commands by key, or by a click on a button with that `data-key`.
 * @param {() => Commands} commands those that apply just now
 */
export function listen(commands) {
  /** @param {(() => unknown) | undefined} command */
  function run(command) {
    if (!command) return;
    hint("");
    command();
  }

  const decoder = new Decoder({
    onPress(press) {
      const field = focusedLabelField();
      if (field) typeInto(field, 0, press.shift ? press.key.toUpperCase() : press.key);
      else if (!isTyping()) run(commands()[nameOf(press)]);
    },
    onUnknown(backspaces, retyped) {
      const field = focusedLabelField();
      if (field) typeInto(field, backspaces, retyped);
      else if (retyped) hint(_("Your input method changed that key, so it did nothing. Press it again."));
    },
  });

  /** @param {KeyboardEvent} event */
  function decode(event) {
    const inField = Boolean(focusedLabelField());
    if (event.ctrlKey || event.metaKey || event.altKey || MODIFIERS.includes(event.key)) return;
    if (inField ? event.isComposing || (event.repeat && event.key === "Backspace") : isTyping()) return;
    if (decoder.down(pressOf(event), inField)) event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  function runCommand(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || isTyping()) return;
    const name = nameOf(pressOf(event));
    const command = commands()[name];
    if (!command || (name === "enter" && target.closest("button, a, summary"))) return;
    event.preventDefault();
    if (!event.repeat || MAY_REPEAT.test(name)) run(command);
  }

  /** @param {MouseEvent} event */
  function runButton(event) {
    const button = /** @type {HTMLElement} */ (event.target).closest("[data-key]");
    if (!(button instanceof HTMLElement)) return;
    if (event.detail) button.blur(); // after a mouse click, Enter should not press it again
    const [all, key] = [commands(), button.dataset.key ?? ""];
    const isRepeat = event.detail > 1 && !MAY_REPEAT.test(key) && !button.closest("[data-repeats]");
    if (isRepeat) return hint(_("A double click counts once."));
    run((event.shiftKey && all[`shift+${key}`]) || all[key]);
  }

  document.addEventListener("keydown", decode, { capture: true });
  document.addEventListener("keydown", runCommand);
  document.addEventListener("keyup", (event) => decoder.up(pressOf(event)));
  document.addEventListener("pointerdown", () => decoder.finish(), { capture: true });
  document.addEventListener("click", runButton);
}
