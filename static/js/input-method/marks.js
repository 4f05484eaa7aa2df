// Which key turns one spelling into another, in the two common ways of typing Vietnamese.

/** @typedef {"telex" | "vni"} Method */
/** @typedef {Partial<Record<Method, string>>} Keys the key in each method that could have made a change */

/** @type {Record<string, Keys>} */
const TONES = {
  "\u0301": { telex: "s", vni: "1" },
  "\u0300": { telex: "f", vni: "2" },
  "\u0309": { telex: "r", vni: "3" },
  "\u0303": { telex: "x", vni: "4" },
  "\u0323": { telex: "j", vni: "5" },
};
/** @type {Keys} */
const NO_TONE = { telex: "z", vni: "0" };
/** @type {Record<string, Keys>} */
const MARKED_LETTERS = {
  â: { telex: "a", vni: "6" },
  ê: { telex: "e", vni: "6" },
  ô: { telex: "o", vni: "6" },
  ơ: { telex: "w", vni: "7" },
  ư: { telex: "w", vni: "7" },
  ă: { telex: "w", vni: "8" },
  đ: { telex: "d", vni: "9" },
};
/** Some programs type one of these and erase it again, to shake off a browser's autocompletion. */
export const FILLERS = /[\u200b-\u200d\u202f]/g;

/**
 * Take a text apart: `tiế` has the acute tone, the letters `tiê`, and `tie` when bare.
 * @param {string} text
 */
function spelling(text) {
  const pieces = [...text.replace(FILLERS, "").toLowerCase().normalize("NFD")];
  const toneless = pieces.filter((piece) => !(piece in TONES)).join("");
  return {
    tone: pieces.find((piece) => piece in TONES),
    letters: [...toneless.normalize("NFC")],
    bare: toneless.replace(/\p{M}/gu, "").replaceAll("đ", "d"),
  };
}

/**
 * Tell whether the same letters have a new tone. Nothing more follows from such a press.
 * @param {string} erased
 * @param {string} retyped
 */
export function addsTone(erased, retyped) {
  const [before, after] = [spelling(erased), spelling(retyped)];
  return before.bare === after.bare && after.tone !== undefined && after.tone !== before.tone;
}

/**
 * @param {string} erased
 * @param {string} retyped
 * @returns {Keys} none, where no one key makes that change
 */
export function keysFor(erased, retyped) {
  const [before, after] = [spelling(erased), spelling(retyped)];
  const wordEnd = retyped.match(/[\p{P}\p{S} ]$/u)?.[0]; // there a word that is not Vietnamese is spelt out again
  if (wordEnd) return { telex: wordEnd, vni: wordEnd };
  if (before.letters.join("") === "ư" && after.bare === "w") return { telex: "w" }; // W alone is `ư`, and twice is `w`
  if (before.bare === after.bare) {
    if (after.tone !== before.tone) return after.tone ? TONES[after.tone] : NO_TONE;
    const changed = after.letters.find((letter, i) => letter !== before.letters[i]);
    return MARKED_LETTERS[changed ?? ""] ?? {};
  }
  if (before.bare !== after.bare.slice(0, -1)) return {};

  // The key's own letter was added. It has moved a mark, or taken off the one that it gives.
  const key = after.letters.at(-1) ?? "";
  if (key === "ư") return { telex: "w" };
  if (key in MARKED_LETTERS || (after.tone && !before.tone)) return {};
  const tookOffTone = before.tone && !after.tone;
  if (!tookOffTone) return { telex: key, vni: key };
  return Object.fromEntries(Object.entries(TONES[before.tone ?? ""]).filter(([, each]) => each === key));
}
