// @ts-nocheck
// The panel of an unreadable sentence: the proposed repairs, and its brackets with the fault marked.
import { _, byId, html, put } from "./dom.js";
import { indented, samePlace } from "./editor/brackets.js";

/**
 * @typedef {object} Repair
 * @property {string} title
 * @property {string} text
 * @property {import("./tree/nodes.js").Outline} tree
 * @property {number[]} path the node that it concerns
 * @property {number[]} offsets where it changes the broken text
 */

const MOST_LINES = 10_000; // twice the nodes that a tree may have

/**
 * @param {Repair[]} repairs
 * @param {Repair} [chosen]
 */
export function listRepairs(repairs, chosen) {
  const buttons = repairs.map((repair, i) =>
    html("button", { class: "fix", "data-key": i + 1, "aria-pressed": String(repair === chosen) }, html("kbd", {}, i + 1), repair.title),
  );
  put(byId("repairs"), ...buttons, !repairs.length && html("p", { class: "soft" }, _("No repair is likely enough to propose.")));
  if (byId("take")) byId("take").hidden = !chosen;
}

/**
 * Show a text indented by its brackets, with some of its places marked.
 * @param {string} text
 * @param {number[]} offsets
 */
export function showBroken(text, offsets) {
  const shown = text.startsWith("(") || text.endsWith(")") ? indented(text) : text;
  const marks = offsets.map((offset) => markAt(text, offset, shown)).sort((a, b) => a.start - b.start);
  const lines = [...shown.matchAll(/^( *)(.+)$/gm)].slice(0, MOST_LINES).map(({ 0: whole, 1: indent, index }) => {
    const line = html("div");
    let done = index + indent.length;
    for (const { start, end } of marks.filter(({ start }) => start >= index && start <= index + whole.length)) {
      line.append(shown.slice(done, start), html("mark", {}, shown.slice(start, end)));
      done = end;
    }
    line.append(shown.slice(done, index + whole.length));
    line.style.setProperty("--indent", `${indent.length}ch`); // so that a line which wraps stays indented
    return line;
  });
  put(byId("broken"), ...lines);
  byId("broken").querySelector("mark")?.scrollIntoView({ block: "nearest" });
}

/**
 * Find what to mark for an offset of `text`: its character or, where it has none, the gap after the one before.
 * @type {(text: string, offset: number, shown: string) => {start: number, end: number}}
 */
function markAt(text, offset, shown) {
  const character = [...text][offset]?.trim() ?? "";
  const next = samePlace(text, offset, shown);
  const start = character ? next : shown.slice(0, next).trimEnd().length;
  return { start, end: start + character.length };
}
