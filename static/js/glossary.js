// @ts-nocheck
// The meanings of the corpus's labels.
import { byId } from "./dom.js";

/** @type {Record<string, any>} */
export const glossary = JSON.parse(byId("glossary")?.textContent ?? "{}");

/** @type {(kind: string, name: string) => string | undefined} */
const look = (kind, name) => (Object.hasOwn(glossary[kind] ?? {}, name) ? glossary[kind][name] : undefined);

/**
 * @param {string} label
 * @param {boolean} onWord `S` is both a clause and a word tag
 */
export function meaning(label, onWord) {
  const [category, ...functions] = /^\p{L}/u.test(label) ? label.split(/[-=]/) : [label];
  const kinds = onWord ? ["words", "phrases"] : ["phrases", "words"];
  const suffixes = Object.entries({ ...glossary.word_suffixes, ...glossary.phrase_suffixes });
  const derived = suffixes.find(([suffix]) => category.endsWith(suffix) && look("words", category.slice(0, -suffix.length)));
  const main = look(kinds[0], category) ?? look(kinds[1], category);
  const parts = main ? [main] : derived ? [look("words", category.slice(0, -derived[0].length)), derived[1]] : [];
  return [...parts, ...functions.map((name) => look("functions", name))].filter(Boolean).join(" · ");
}
