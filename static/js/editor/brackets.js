// @ts-nocheck
// Bracket text laid out for reading. It need not be a readable tree, and only its white space changes.

const STEP = "  ";
const DEEPEST = 40; // levels of indentation, so that a text of opening brackets stays small
const LONGEST = 50_000; // characters; a longer text is left as it is
const WIDTH = 42; // columns that words may fill
// Where a node starts. A bracket after a backslash, or as in `()`, `(/SS` and `cat(s)`, may be part of a word.
const NODE_START = /(?<!\\)(?=\((?!\s*\)|\/[A-Z]))(?!(?<=[^\s()])\([^\s()]+\))/;

/**
 * Give each phrase a line, as deep as the brackets before it put it. Words that are sisters share a line while they fit.
 * @param {string} text
 */
export function indented(text) {
  if (text.length > LONGEST) return text;
  const lines = [""];
  let [depth, before] = [0, ""];
  for (const piece of text.split(NODE_START)) {
    const closers = piece.split(")").length - 1;
    const node = piece.trim().replace(/\)\s+(?=\))/g, ")");
    const line = lines.at(-1) + (/\s$/.test(before) ? " " : "") + node;
    const isAtStart = ["", "("].includes(lines.at(-1));
    const afterPhrase = /\)\s*\)/.test(before);
    if (isAtStart || (closers && !afterPhrase && line.length <= WIDTH)) lines[lines.length - 1] = line;
    else lines.push(STEP.repeat(Math.min(DEEPEST, Math.max(0, depth))) + node);
    depth += piece.split("(").length - 1 - closers;
    before = piece;
  }
  return lines.join("\n");
}

/**
 * Find a character of one text in another that differs from it only in white space.
 * @param {string} text
 * @param {number} offset in code points, as the server counts
 * @param {string} other
 * @returns {number} an index into `other`
 */
export function samePlace(text, offset, other) {
  let ink = [...text].slice(0, offset).join("").replace(/\s/g, "").length;
  for (const { index } of other.matchAll(/\S/g)) {
    if (ink === 0) return index;
    ink -= 1;
  }
  return other.trimEnd().length;
}
