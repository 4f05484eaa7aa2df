// @ts-nocheck
// Where each node goes. Every subtree owns a strip of its own, so nothing can overlap.
import { ancestors, wordsOf } from "./nodes.js";

/** @typedef {import("./nodes.js").Node} Node */
/** @typedef {{top: Node, open: Set<Node>}} Folding the highest node drawn, and the phrases that show their daughters */
/** @typedef {{node: Node, left: number, width: number, x: number, y: number, text: string | null, children: Box[]}} Box */

const ROW = 44;
const GAP = 14;
const LONGEST_WORD = 26;
const pen = document.createElement("canvas").getContext("2d");
const style = getComputedStyle(document.documentElement);
const widths = new Map();

/** @type {(text: string, font: string) => number} */
function measure(text, font) {
  if (!widths.has(font + text)) {
    pen.font = font;
    widths.set(font + text, pen.measureText(text).width);
  }
  return widths.get(font + text);
}
const [LABEL_FONT, WORD_FONT] = [`700 13px ${style.getPropertyValue("--sans")}`, `15px ${style.getPropertyValue("--serif")}`];

/** @type {(node: Node) => number} */
export const labelWidth = (node) => Math.max(22, measure(node.label || "ROOT", LABEL_FONT) + 12);

/** The text on the baseline under a word's tag or a folded phrase. @param {Node} node */
function baselineText(node) {
  const cut = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
  if (node.word) return cut(node.word, LONGEST_WORD);
  const words = wordsOf(node);
  const whole = words.join(" ") || node.leaves[0].word;
  if (whole.length <= 18) return whole;
  const ends = `${words[0]} … ${words.at(-1)}`;
  return words.length > 2 && ends.length <= 22 ? ends : cut(whole, 13);
}

/**
 * @param {Folding} folding
 * @returns {{root: Box, width: number, height: number, baseline: number}}
 */
export function layout({ top, open }) {
  let deepest = 0;
  /** @type {(node: Node, left: number, depth: number) => Box} */
  function place(node, left, depth) {
    deepest = Math.max(deepest, depth);
    const box = { node, left, y: depth * ROW, children: [], text: null };
    let edge = left;
    if (node.children.length && open.has(node)) {
      for (const child of node.children) {
        box.children.push(place(child, edge, depth + 1));
        edge += box.children.at(-1).width;
      }
    } else {
      box.text = baselineText(node);
      edge += measure(box.text, WORD_FONT) + GAP;
    }
    const half = labelWidth(node) / 2 + 2;
    box.width = Math.max(edge - left, 2 * half);
    box.children.forEach((child) => shift(child, (box.width - (edge - left)) / 2));
    const middle = box.text ? left + box.width / 2 : (box.children[0].x + box.children.at(-1).x) / 2;
    box.x = Math.min(Math.max(middle, left + half), left + box.width - half);
    return box;
  }
  const root = place(top, 0, 0);
  const baseline = deepest * ROW + 42;
  return { root, width: root.width, height: baseline + 22, baseline };
}

/** @type {(box: Box, by: number) => void} */
function shift(box, by) {
  if (!by) return;
  box.left += by;
  box.x += by;
  box.children.forEach((child) => shift(child, by));
}

/**
 * Open the tree outwards from the nodes of interest for as long as it fits.
 * @param {Node[]} focus
 * @param {number} width
 * @param {number} height
 * @returns {Folding}
 */
export function fold(focus, width, height) {
  const lines = focus.map((node) => [node, ...ancestors(node)]);
  let top = lines[0].find((node) => lines.every((line) => line.includes(node)));
  if (focus.includes(top) && climbable(top)) top = top.mother;
  const open = new Set(lines.flatMap((line) => line.slice(0, line.indexOf(top) + 1)));
  const fits = (folding) => {
    const size = layout(folding);
    return size.width <= width && size.height <= height;
  };
  const seen = new Set(focus);
  for (const node of seen) {
    if (node === top.mother) {
      if (!climbable(top) || !fits({ top: node, open: open.add(node) })) continue;
      top = node;
    } else if (node.children.length && !open.has(node) && !fits({ top, open: open.add(node) })) {
      open.delete(node);
      continue;
    }
    for (const next of [node.mother, ...node.children]) if (next) seen.add(next);
  }
  return { top, open };
}

/** A wrapper is drawn only where it has several daughters. @param {Node} node */
export const climbable = (node) => Boolean(node.mother && (node.mother.mother || node.mother.children.length > 1));
