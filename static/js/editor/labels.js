// Labels as they are typed into the prompt.

/**
 * `NP-SUB-H` has the category `NP` and the tags `-SUB-H`. Punctuation, and the likes of `-NONE-`, are all category.
 * @param {string} label
 */
export function partsOf(label) {
  const category = label.match(/^\p{L}[^-=]*/u)?.[0] ?? label;
  return { category, tags: label.slice(category.length) };
}

/** @param {string} label */
export function withoutIndex(label) {
  return label.replace(/(?<=[^-=])([-=]\d+)+$/, "");
}

/**
 * Name the edit that gives a node the label in the prompt. Tags that were left alone are not sent, because an earlier
 * key that was still on its way may have changed them.
 * @param {string} shown
 * @param {string | null} answer null if the person thought better of it
 */
export function relabelling(shown, answer) {
  const { category, tags } = partsOf(answer ?? "");
  if (answer && tags === partsOf(shown).tags) return { op: "category", text: category };
  return { op: "relabel", text: answer };
}

/**
 * Return the names that fit what was typed, the best first, and whether that one begins with it.
 * @param {string} typed
 * @param {Record<string, string>} meanings by name
 */
export function completions(typed, meanings) {
  const lower = typed.toLowerCase();
  const begun = (/** @type {string} */ name) => name.toLowerCase().startsWith(lower);
  const names = Object.keys(meanings);
  const fitting = [
    ...names.filter((name) => name === typed),
    ...names.filter((name) => name.startsWith(typed)),
    ...names.filter(begun),
    ...names.filter((name) => meanings[name].includes(lower)),
  ];
  return { names: [...new Set(fitting)], completes: typed !== "" && names.some(begun) };
}
