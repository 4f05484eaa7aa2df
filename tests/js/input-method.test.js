import assert from "node:assert/strict";
import { beforeEach, mock, test } from "node:test";
import { Decoder } from "../../static/js/input-method/decoder.js";

const HINT = "(hint)";
const EVERY_KEY = [..."abcdefghijklmnopqrstuvwxyz0123456789,.+-=?"];
const TONE_KEYS = { telex: "sfrxj", vni: "12345" };
const TONES = "\u0301\u0300\u0309\u0303\u0323";
const MARK_KEYS = {
  telex: { aa: "â", aw: "ă", ee: "ê", oo: "ô", ow: "ơ", uw: "ư", dd: "đ" },
  vni: { a6: "â", a8: "ă", e6: "ê", o6: "ô", o7: "ơ", u7: "ư", d9: "đ" },
};

beforeEach(() => {
  mock.timers.reset();
  mock.timers.enable({ apis: ["setTimeout"] });
});

/** A model of UniKey that marks a word's first letter. It gives the word after one more key. */
function typed(method, word, key) {
  const tone = [...word.normalize("NFD")].find((piece) => TONES.includes(piece)) ?? "";
  const [letter = "", ...rest] = word.normalize("NFD").replace(tone, "").normalize("NFC");
  const bare = letter.normalize("NFD").slice(0, 1).replace("đ", "d");
  const spell = (first, newTone, added = "") => [first, newTone, ...rest, added].join("").normalize("NFC");
  const [newTone, marked] = [TONES[TONE_KEYS[method].indexOf(key)], MARK_KEYS[method][bare + key]];
  if (marked) return marked === letter ? spell(bare, tone, key) : spell(marked, tone);
  if (!/[aeiouy]/.test(bare)) return word + (method === "telex" && key === "w" ? "ư" : key);
  if (newTone) return newTone === tone ? spell(letter, "", key) : spell(letter, newTone);
  return tone && key === { telex: "z", vni: "0" }[method] ? spell(letter, "") : word + key;
}

function keyboard() {
  const actions = [];
  const decoder = new Decoder({
    onPress: ({ key, shift }) => actions.push(shift ? `shift+${key}` : key),
    onUnknown: (_backspaces, retyped) => retyped && actions.push(HINT),
  });
  const wait = (ms) => {
    for (let waited = 0; waited < ms; waited += 20) mock.timers.tick(20);
  };
  /** Deliver one press as the page gets it, with `<` for Backspace, and return what was done. */
  function arrive(events, { place, released, shift = false } = {}) {
    for (const key of events) {
      const name = { "<": "Backspace", "\n": "Enter" }[key] ?? key;
      if (!decoder.down({ key: name, shift, place })) actions.push(name);
    }
    wait(80);
    if (released) decoder.up({ key: released, shift, place: released });
    wait(600);
    return actions.splice(0);
  }
  return arrive;
}

function* sequences() {
  for (const first of "adeiuw")
    for (const second of EVERY_KEY) for (const third of EVERY_KEY) yield [first, second, third];
}

for (const method of ["telex", "vni"]) {
  for (const releases of [true, false]) {
    test(`${method}, ${releases ? "with" : "without"} releases: each press is its own action${releases ? "" : " or a hint"}`, () => {
      for (const keys of sequences()) {
        const arrive = keyboard();
        let word = "";
        for (const key of keys) {
          const next = typed(method, word, key);
          const isAppended = next.startsWith(word);
          const events = isAppended ? next.slice(word.length) : "<".repeat(word.length) + next;
          const actions = arrive(events, { released: releases && key });
          const expected = !releases && actions[0] === HINT ? HINT : key;
          assert.deepEqual(actions, [expected], `${keys} at ${key}`);
          word = /\w/.test(key) ? next : "";
        }
      }
    });
  }
}

const CASES = {
  "U F F: the second F tells that it is Telex": [
    ["u", "<ù", "<uf", "u", "<ù"],
    ["u", HINT, "f", "u", "f"],
  ],
  "U 2 2: the second 2 tells that it is VNI": [
    ["u", "<ù", "<u2", "u", "<ù"],
    ["u", HINT, "2", "u", "2"],
  ],
  "U F Z is no second U": [
    ["u", "<ù", "<uf", "u", "<ù", "<u"],
    ["u", HINT, "f", "u", "f", "z"],
  ],
  "W W": [
    ["ư", "<w"],
    ["w", "w"],
  ],
  "a tone that moves": [
    ["ư", "o", "<ò", "a", "<<oàn"],
    ["w", "o", "f", "a", "n"],
  ],
  "a word that is spelt out again at a comma": [
    ["ư", "e", "<ẻ", "h", "<<erh,"],
    ["w", "e", "r", "h", ","],
  ],
  "a word that is spelt out again at Enter": [
    ["ư", "e", "<ẻ", "h", "<<erh\n"],
    ["w", "e", "r", "h", "Enter"],
  ],
  "a filler against autocompletion": [
    ["ư", "u", "\u202f<<ù"],
    ["w", "u", "f"],
  ],
  "a word that was begun on the page before": [
    ["<<ùt", "t"],
    [HINT, "t"],
  ],
  "a Backspace by itself": [
    ["t", "<", "f"],
    ["t", "f"],
  ],
};
for (const [name, [presses, expected]] of Object.entries(CASES)) {
  test(name, () => {
    const arrive = keyboard();
    assert.deepEqual(
      presses.flatMap((events) => arrive(events)),
      expected,
    );
  });
}

test("a tone key that is held down acts once", () => {
  const arrive = keyboard();
  arrive("u");
  arrive("<ù", { released: "f" });
  arrive("u");
  assert.deepEqual(
    ["<ù", "<uf", "f"].flatMap((events) => arrive(events)),
    ["f"],
  );
  arrive("", { released: "f" });
  assert.deepEqual(arrive("f"), ["f"]);
});

test("Shift is kept, and a keyboard with Vietnamese letters of its own is left alone", () => {
  const arrive = keyboard();
  arrive("u");
  assert.deepEqual(arrive("<ù", { released: "f", shift: true }), ["shift+f"]);
  assert.deepEqual(arrive("ă", { place: "1" }), ["ă"]);
});
