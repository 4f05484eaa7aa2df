// @ts-nocheck
// Single-key commands that survive a Vietnamese input method and never fire while typing.

/** Telex turns a second key into a mark on the first letter. This gives the key back. */
const TELEX = { "\u0300": "f", "\u0301": "s", "\u0309": "r", "\u0303": "x", "\u0323": "j", "\u031b": "w", "\u0306": "w" };

/**
 * Name a key press: `t`, `shift+t`, `?`, `arrowup`.
 * @param {KeyboardEvent} event
 */
function keyName(event) {
  let key = event.key.toLowerCase();
  if (["process", "unidentified", "dead"].includes(key) || /^[^ -~]$/.test(key)) {
    const [letter, ...marks] = key.normalize("NFD");
    const physical = event.code.match(/^(?:Key|Digit)(.)$/)?.[1].toLowerCase();
    key = physical ?? (key.length > 1 ? key : letter === "đ" ? "d" : (TELEX[marks.at(-1)] ?? letter));
  }
  return event.shiftKey && /^[a-z]/.test(key) ? `shift+${key}` : key;
}

/** @typedef {Record<string, () => unknown>} Commands */

/**
 * Run commands by key, or by a click on a button with that `data-key`.
 * @param {() => Commands} commands those that apply just now
 */
export function listen(commands) {
  document.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (target.closest("input:not([type=checkbox]), textarea, select") || document.querySelector("dialog[open]")) return;
    const name = keyName(event);
    const command = commands()[name];
    if (!command || (name === "enter" && target.closest("button, a, summary"))) return;
    event.preventDefault();
    if (!event.repeat || /^(arrow|[jk+-]$)/.test(name)) command(); // a key held down must not judge a run of flags
  });
  document.addEventListener("click", (event) => {
    const button = /** @type {HTMLElement} */ (event.target).closest("[data-key]");
    if (!button) return;
    if (event.detail) button.blur(); // after a mouse click, Enter should not press it again
    const all = commands();
    ((event.shiftKey && all[`shift+${button.dataset.key}`]) || all[button.dataset.key])?.();
  });
}
