// @ts-nocheck
// What each key asks for. The server does the editing, so each of these only names an operation.
import { _ } from "../dom.js";
import { glossary } from "../glossary.js";
import { relabelling, withoutIndex } from "./labels.js";
import { ask, askLabel } from "./prompt.js";

/** @typedef {import("../tree/nodes.js").Node} Node */
/** @typedef {{op: string, text?: string | null}} Request a null text means that the person cancelled */

/** @typedef {(node: Node, typed?: string) => Request | Promise<Request>} Operation `typed` is an earlier answer, to mend */

export const WORD_OPERATIONS = ["split", "join", "respell"];

/** @type {(op: string) => Operation} */
const addEmpty = (op) => async (_node, typed) => {
  const shapes = glossary.empties.map((empty) => (glossary.empty_tag ? `NP (${glossary.empty_tag} ${empty})` : `NP ${empty}`));
  return { op, text: await ask(_("Label and empty element"), typed ?? shapes[0] ?? "NP *", Object.fromEntries(shapes.map((shape) => [shape, ""]))) };
};

/** @type {Record<string, Operation>} */
export const OPERATIONS = {
  async r(node, typed) {
    const shown = withoutIndex(node.label);
    return relabelling(shown, await askLabel(_("New label"), typed ?? shown, node.word && !node.silent ? glossary.words : glossary.phrases));
  },
  f: async (_node, typed) => ({ op: "function", text: await askLabel(_("Function tag to add or remove"), typed ?? "", glossary.functions) }),
  m: () => ({ op: "head", text: glossary.head_mark }),
  w: async (_node, typed) => ({ op: "wrap", text: await askLabel(_("New phrase"), typed ?? "", glossary.phrases) }),
  u: () => ({ op: "unwrap" }),
  h: () => ({ op: "raise" }),
  l: () => ({ op: "raise_last" }),
  ",": () => ({ op: "lower_left" }),
  ".": () => ({ op: "lower_right" }),
  0: addEmpty("empty_before"),
  9: addEmpty("empty_after"),
  x: () => ({ op: "remove_empty" }),
  s: async (node, typed) => ({ op: "split", text: await ask(_("Put a | where the word splits"), typed ?? node.word?.replace(/[ _]/, "|") ?? "") }),
  j: () => ({ op: "join" }),
  p: async (node, typed) => ({ op: "respell", text: await ask(_("New spelling"), typed ?? node.word ?? "") }),
};
