// @ts-nocheck
// The tree editor. The draft is bracket text, kept in the browser's storage until it is saved or discarded.
import { call, showFailure, storagePrefix, uuid } from "../api.js";
import { _, byId, html, put } from "../dom.js";
import * as stage from "../stage.js";
import { nodeAt } from "../tree/nodes.js";
import { TreeView } from "../tree/view.js";
import { indented, samePlace } from "./brackets.js";
import { OPERATIONS, WORD_OPERATIONS } from "./operations.js";
import { MOVES, extended } from "./selection.js";

/** @typedef {import("../tree/nodes.js").Node} Node */
/**
 * @typedef {object} Task
 * @property {import("../stage.js").Sentence} sentence
 * @property {import("../tree/nodes.js").Outline | null} tree
 * @property {number[] | null} path the node to start at
 * @property {import("../repairs.js").Repair} [proposal] to start from, in place of the sentence's own text
 * @property {number} [occurrence] the flag that the edit mends
 * @property {number} [finding] what was shown of that flag
 * @property {(saved: any) => void} onSave
 * @property {() => void} onClose
 */

const { view } = stage;
/** @type {(sentence: {id: number}) => string} */
const draftKey = (sentence) => `${storagePrefix}draft/${sentence.id}`;

/** Show a long one-line tree with a line for each phrase. Saving gives it its file's layout again. @param {string} text */
const legible = (text) => (text.length < 120 || /[\r\n]/.test(text) ? text : indented(text));

export class Editor {
  isOpen = false;
  /** @type {import("../keys.js").Commands} */
  commands = { ...stage.commands, enter: () => this.#inTurn(() => this.#save()), escape: () => this.#discard() };
  #turn = Promise.resolve();
  #typing;

  constructor() {
    for (const [key, move] of Object.entries(MOVES)) {
      this.commands[key] = () => this.#onSelection((selected) => move(selected).every(Boolean) && view.select(move(selected)));
    }
    for (const [key, request] of Object.entries(OPERATIONS)) {
      this.commands[key] = () => {
        // Ask at once, so that what is typed next lands in the question and is not taken for keys.
        const asked = view.selected.length && request(view.selected[0], view.root);
        this.#onSelection(async (selected) => this.#apply(await asked, selected));
      };
    }
    this.commands.i = () => this.#onSelection(([node]) => this.#coindex(node));
    this.commands.z = () => this.#inTurn(() => this.earlier.length && this.#preview(this.earlier.pop(), null));
    byId("brackets").addEventListener("input", () => this.#typed());
    byId("keep-mine").addEventListener("click", () => this.#rebase(this.draft.text));
    byId("take-theirs").addEventListener("click", () => this.#rebase(this.task.sentence.text));
    for (const id of ["brackets", "why"]) {
      byId(id).addEventListener("keydown", (event) => {
        const saves = event.key === "Enter" && (id === "why" || event.ctrlKey || event.metaKey);
        if (event.isComposing || (!saves && event.key !== "Escape")) return;
        event.preventDefault();
        byId(id).blur();
        if (saves) this.commands.enter();
      });
    }
  }

  /** @param {{id: number}} sentence */
  hasDraft(sentence) {
    return draftKey(sentence) in localStorage;
  }

  /** @param {Task} task */
  open(task) {
    const { sentence, tree, path, proposal } = task;
    const kept = JSON.parse(localStorage.getItem(draftKey(sentence)));
    Object.assign(this, { task, isOpen: true, earlier: [], partner: null });
    this.draft = kept ?? { text: (proposal ?? sentence).text, version: sentence.version };
    document.querySelector(".desk").classList.add("editing");
    [byId("brackets").value, byId("why").value, byId("change-words").checked] = [kept ? this.draft.text : legible(this.draft.text), "", Boolean(kept?.words)];
    for (const id of ["difference", "conflict", "words-label"]) byId(id).hidden = true;
    for (const id of ["edit-problem", "told"]) put(byId(id));
    view.onPick = (node, event) => view.select(event.shiftKey ? extended(view.selected, node) : [node]);
    view.onDrag = (node, target) => {
      const selected = view.selected.includes(node) ? view.selected : [node];
      this.#inTurn(() => this.#apply({ op: "move", target: target.path }, selected));
    };
    stage.show(sentence, tree, path);
    if (tree) view.select([nodeAt(view.root, path ?? [0])]);
    else view.selected = [];
    if (kept) stage.tell(4, _("Your unsaved draft is back."));
    if (kept || sentence.problem) this.#inTurn(() => this.#preview(this.draft.text, null, true));
    if (!tree) byId("brackets").focus();
  }

  /**
   * Put a proposed tree in place of the draft. Undo brings the draft back.
   * @param {import("../repairs.js").Repair} proposal
   */
  startFrom(proposal) {
    this.#inTurn(async () => {
      if (proposal.text !== this.draft.text) this.earlier.push(this.draft.text);
      this.task.proposal = proposal;
      await this.#preview(proposal.text, null);
      view.select([nodeAt(view.root, proposal.path)]);
    });
  }

  /** Close the editor. A draft stays in storage. */
  leave() {
    clearTimeout(this.#typing);
    this.isOpen = false;
    view.onPick = view.onDrag = null;
    document.querySelector(".desk").classList.remove("editing");
  }

  /** Keys may come faster than answers, so each action waits for the one before. @param {() => unknown} action */
  #inTurn(action) {
    this.#turn = this.#turn.then(() => this.isOpen && action()).catch((failure) => this.#complain(failure));
  }

  /** @param {(selected: Node[]) => unknown} action */
  #onSelection(action) {
    this.#inTurn(() => view.selected.length && action(view.selected));
  }

  /**
   * @param {{op: string, text?: string | null, target?: number[]}} request
   * @param {Node[]} selected
   */
  async #apply(request, selected) {
    if (!request || request.text === null) return;
    const before = this.draft.text;
    if (WORD_OPERATIONS.includes(request.op)) this.draft.words = byId("change-words").checked = true;
    await this.#preview(before, { ...request, path: selected[0].path, width: selected.length });
    this.earlier.push(before);
  }

  /** @param {Node} node */
  #coindex(node) {
    const first = this.partner;
    this.partner = first ? null : node.path;
    if (first) return this.#apply({ op: "coindex", target: first }, [node]);
    stage.tell(8, _("Select its partner and press I again. Pressing I on the same node removes its index."));
  }

  #typed() {
    this.#keep(byId("brackets").value);
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => this.#inTurn(() => this.#preview(this.draft.text, null, true)), 250);
  }

  /** @param {string} text */
  #keep(text) {
    this.draft = { ...this.draft, text, batch: uuid() };
    if ([this.task.sentence.text, this.task.proposal?.text].includes(text)) localStorage.removeItem(draftKey(this.task.sentence));
    else localStorage.setItem(draftKey(this.task.sentence), JSON.stringify(this.draft));
  }

  /**
   * @param {string} text
   * @param {object | null} edit
   * @param {boolean} typed the text is the person's own, and is left as they typed it
   */
  async #preview(text, edit, typed = false) {
    const { sentence } = this.task;
    const result = await call("POST", `sentences/${sentence.id}/preview/`, { text, edit: edit ?? undefined });
    if (!this.isOpen || sentence.id !== this.task.sentence.id) return;
    if (!typed) {
      this.#keep(result.text);
      byId("brackets").value = legible(result.text);
    }
    const path = result.path ?? view.selected[0]?.path ?? [0];
    stage.show(sentence, result.tree, null, path);
    view.select([nodeAt(view.root, path)]);
    put(byId("edit-problem"));
    byId("words-label").hidden = !result.words_changed;
    byId("conflict").hidden = this.draft.version === sentence.version;
    byId("difference").hidden = !result.changed || !result.before;
    byId("before").hidden = !result.before;
    if (result.before && result.changed) new TreeView(byId("before")).show(result.before, null, path);
    const rules = result.rules.slice(0, 6).map(({ rule, count }) =>
      html("p", { class: count ? "good" : "bad" }, count ? _("✓ {rule} is attested ({count})", { rule, count }) : _("✗ {rule} is not attested", { rule })),
    );
    const labels = result.unknown_labels.map((label) => html("p", { class: "bad" }, _("✗ {label} is not in the tag set", { label })));
    put(byId("attested"), ...labels, ...rules);
  }

  /** @param {import("../api.js").Failure} failure */
  #complain(failure) {
    const [place, offset] = [byId("edit-problem"), failure.body?.offset];
    showFailure(place, failure, failure.passing ? _("Your draft is kept in this browser.") : "");
    if (offset === undefined) return;
    const letters = [...this.draft.text.trim()];
    const part = (start, end) => letters.slice(Math.max(0, start), end).join("").replace(/\s+/g, " ");
    const caret = samePlace(this.draft.text.trim(), offset, byId("brackets").value);
    const go = () => (byId("brackets").focus(), byId("brackets").setSelectionRange(caret, caret + 1));
    const spot = html("code", {}, part(offset - 24, offset), html("mark", {}, part(offset, offset + 1) || "␣"), part(offset + 1, offset + 16));
    place.append(html("button", { class: "quiet", onclick: go }, spot));
  }

  async #save() {
    const { sentence, occurrence, finding, proposal, onSave } = this.task;
    const { text, version, batch = uuid() } = this.draft;
    const reason = byId("why").value || (text === proposal?.text ? proposal.title : "");
    const data = { text, version, batch, occurrence, finding, reason, change_words: byId("change-words").checked };
    try {
      const saved = await call("POST", `sentences/${sentence.id}/correct/`, data);
      localStorage.removeItem(draftKey(sentence));
      this.leave();
      onSave(saved);
    } catch (failure) {
      if (failure.status !== 409) throw failure;
      const saved = await call("GET", `sentences/${sentence.id}/`).catch(() => null);
      if (!saved || saved.version === version) throw failure; // something other than a newer version is in the way
      this.task.sentence = saved;
      await this.#preview(text, null, true);
    }
  }

  /** Go on from the version that somebody else saved. @param {string} text */
  #rebase(text) {
    document.activeElement.blur();
    this.earlier.push(this.draft.text);
    this.draft.version = this.task.sentence.version;
    this.#inTurn(() => this.#preview(text, null));
  }

  #discard() {
    if (this.hasDraft(this.task.sentence) && !confirm(_("Discard your changes to this tree?"))) return;
    localStorage.removeItem(draftKey(this.task.sentence));
    this.leave();
    this.task.onClose();
  }
}
