// What the editor says beside the tree: how the draft differs, what is wrong with it, and where it clashes.
import { showFailure } from "../api.js";
import { _, byId, html, put } from "../dom.js";
import { TreeView } from "../tree/view.js";
import { samePlace } from "./brackets.js";
import { excerpt } from "./excerpts.js";

/** @import { Failure } from "../api.js" */
/** @import { Outline } from "../tree/nodes.js" */
/**
 * @typedef {object} Preview as the API gives it
 * @property {Outline | null} before
 * @property {boolean} changed
 * @property {boolean} words_changed
 * @property {{rule: string, count: number}[]} rules
 * @property {string[]} unknown_labels
 */
/** @typedef {{mine: string, theirs: string}} Clash */

const MOST_RULES = 6;
const [LETTERS_BEFORE, LETTERS_AFTER] = [24, 16]; // shown around a fault

export function clearSide() {
  for (const id of ["difference", "clashes", "joined", "words-label"]) byId(id).hidden = true;
  put(byId("edit-problem"));
}

/**
 * @param {Preview} preview
 * @param {number[]} path where to open the saved tree
 */
export function showPreview({ before, changed, words_changed, rules, unknown_labels }, path) {
  put(byId("edit-problem"));
  byId("words-label").hidden = !words_changed;
  byId("difference").hidden = !changed || !before;
  if (changed && before) new TreeView(byId("before")).show(before, null, path);
  const labels = unknown_labels.map((label) =>
    html("p", { class: "bad" }, _("✗ {label} is not in the tag set", { label })),
  );
  put(byId("attested"), ...labels, ...rules.slice(0, MOST_RULES).map(ruleLine));
}

/** @param {{rule: string, count: number}} counted */
function ruleLine({ rule, count }) {
  if (count) return html("p", { class: "good" }, _("✓ {rule} is attested ({count})", { rule, count }));
  return html("p", { class: "bad" }, _("✗ {rule} is not attested", { rule }));
}

/**
 * @param {Failure} failure
 * @param {import("./draft.js").TreeDraft} draft in which the failure may name a place
 */
export function showProblem(failure, draft) {
  const [place, offset] = [byId("edit-problem"), failure.body?.offset];
  showFailure(place, failure, failure.passing && draft.isKept ? _("Your draft is kept in this browser.") : "");
  if (offset !== undefined) place.append(faultButton(draft.steps.current.text.trim(), offset));
  place.scrollIntoView({ block: "nearest" });
}

/**
 * Quote the text around a fault, on a button that puts the cursor there.
 * @param {string} text
 * @param {number} offset
 */
function faultButton(text, offset) {
  const letters = [...text];
  /** @type {(start: number, end: number) => string} */
  const part = (start, end) => letters.slice(Math.max(0, start), end).join("").replace(/\s+/g, " ");
  const caret = samePlace(text, offset, byId("brackets").value);
  function goThere() {
    byId("brackets").focus();
    byId("brackets").setSelectionRange(caret, caret + 1);
  }
  const fault = html("mark", {}, part(offset, offset + 1) || "␣");
  const quote = html(
    "code",
    {},
    part(offset - LETTERS_BEFORE, offset),
    fault,
    part(offset + 1, offset + LETTERS_AFTER),
  );
  return html("button", { class: "quiet", onclick: goThere }, quote);
}

/**
 * Ask about one clash at a time. Keys 1 and 2 answer.
 * @param {Clash[]} clashes
 * @param {number} settled how many have been answered
 */
export function showClash(clashes, settled) {
  const { mine, theirs } = clashes[settled];
  put(byId("clash-number"), _("Clash {n} of {total}", { n: settled + 1, total: clashes.length }));
  showExcerpt(byId("clash-mine"), mine, theirs);
  showExcerpt(byId("clash-theirs"), theirs, mine);
  byId("clashes").hidden = false;
  byId("clashes").scrollIntoView({ block: "nearest" });
}

/**
 * @param {HTMLElement} place
 * @param {string} text
 * @param {string} other
 */
function showExcerpt(place, text, other) {
  const { before, differing, after } = excerpt(text, other);
  put(place, before && `${before} `, html("mark", {}, differing || "∅"), after && ` ${after}`);
}
