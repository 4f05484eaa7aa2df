// @ts-nocheck
// The tree editor. The draft is bracket text, and the server makes each edit in it.
import { call } from "../api.js";
import { _, byId, html, put } from "../dom.js";
import { refusing } from "../keys.js";
import * as stage from "../stage.js";
import { nodeAt } from "../tree/nodes.js";
import { openDraft } from "../unsent/list.js";
import { here, outbox } from "../unsent/work.js";
import { indented } from "./brackets.js";
import { TreeDraft } from "./draft.js";
import { OPERATIONS, WORD_OPERATIONS } from "./operations.js";
import { openQuestion } from "./prompt.js";
import { MOVES, extended } from "./selection.js";
import { clearSide, showClash, showPreview, showProblem } from "./side.js";
import { Turns } from "./turns.js";

/** @typedef {import("../tree/nodes.js").Node} Node */
/**
 * @typedef {object} Task
 * @property {import("../stage.js").Sentence} sentence
 * @property {import("../tree/nodes.js").Outline | null} tree
 * @property {number[] | null} path the node to start at
 * @property {import("../repairs.js").Repair} [proposal] to start from, in place of the sentence's own text
 * @property {string} [waiting] the person's own tree to start from, which waits for a second review
 * @property {number} [occurrence] the flag that the edit mends
 * @property {number} [finding] what was shown of that flag
 * @property {(saved: any) => void} onSave
 * @property {() => void} onClose
 */

const { view } = stage;
const TYPING_MS = 250; // after the last key, until the typed tree is drawn

/** Show a long one-line tree with a line for each phrase. Saving gives it its file's layout again. @param {string} text */
const legible = (text) => (text.length < 120 || /[\r\n]/.test(text) ? text : indented(text));

export class Editor {
  isOpen = false;
  /** @type {TreeDraft} */
  #draft;
  /** @type {boolean[] | null} while clashes are being settled: for each so far, whether the other's version is taken */
  #choices = null;
  #drawn = ""; // the text of the tree on the stage
  #turns = new Turns((failure) => this.#fail(failure));
  #typing;
  #isSaving = false;
  #answersOnTheirWay = 0; // in the prompt or to the server. They are not in the draft yet.
  /** @type {import("../keys.js").Commands} */
  #edits = { z: () => this.#step("undo"), "shift+z": () => this.#step("redo"), i: () => this.#onSelection(([node]) => this.#coindex(node)) };

  constructor() {
    for (const [key, move] of Object.entries(MOVES)) {
      this.#edits[key] = () => this.#onSelection((selected) => move(selected).every(Boolean) && view.select(move(selected)));
    }
    for (const [key, operation] of Object.entries(OPERATIONS)) this.#edits[key] = () => this.#operate(operation);
    addEventListener("beforeunload", (event) => this.#answersOnTheirWay && event.preventDefault());
    byId("brackets").addEventListener("input", (event) => this.#typed(event));
    for (const id of ["why", "change-words"]) byId(id).addEventListener("input", () => this.#keepFields());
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

  /** @returns {import("../keys.js").Commands} */
  get commands() {
    const [edits, exits] = [this.#edits, { enter: () => this.#askToSave(), escape: () => this.#discard() }];
    if (this.#isSaving) {
      const keys = [...Object.keys({ ...edits, ...exits }), "t", "k"]; // the last two are meant for the next flag
      return { ...stage.commands, ...refusing(keys, _("That key did nothing, because the tree is still being saved.")) };
    }
    if (this.#choices) {
      const waiting = refusing([...Object.keys(edits), "enter"], _("Choose between the two versions first."));
      return { ...stage.commands, ...exits, ...waiting, 1: () => this.#choose(false), 2: () => this.#choose(true) };
    }
    return { ...stage.commands, ...exits, ...(!openQuestion() && edits) };
  }

  /** @param {Task} task */
  open(task) {
    const { sentence, tree, path } = task;
    Object.assign(this, { task, isOpen: true, partner: null });
    const draft = (this.#draft = new TreeDraft(task));
    document.querySelector(".desk").classList.add("editing");
    this.#fillFields(draft.isKept ? draft.steps.current.text : legible(draft.steps.current.text));
    clearSide();
    view.onPick = (node, event) => openQuestion() || view.select(event.shiftKey ? extended(view.selected, node) : [node]);
    view.onDrag = (node, target) => {
      const selected = view.selected.includes(node) ? view.selected : [node];
      if (!openQuestion() && !this.#choices) this.#turns.run(() => this.#apply({ op: "move", target: target.path }, selected));
    };
    stage.show(sentence, tree, path);
    this.#drawn = sentence.text;
    if (tree) view.select([nodeAt(view.root, path ?? [0])]);
    else view.selected = [];
    this.#tellOfDrafts();
    if (this.#isOutdatedBy(task)) this.#turns.run(() => this.#rebase([]));
    else if (draft.steps.current.text !== sentence.text || sentence.problem) this.#turns.run(() => this.#draw());
    if (!tree) byId("brackets").focus();
  }

  /**
   * Put a proposed tree in place of the draft, if the person agrees to give up their own changes.
   * @param {import("../repairs.js").Repair} proposal
   * @returns {boolean} whether they do
   */
  startFrom(proposal) {
    const isEdited = this.#draft.isKept && this.#text !== this.task.proposal?.text;
    if (this.#isSaving || (isEdited && !confirm(_("Discard your changes to this tree?")))) return false;
    this.#turns.run(async () => {
      this.task.proposal = proposal;
      if (proposal.text !== this.#text) this.#take({ text: proposal.text });
      await this.#draw();
      view.select([nodeAt(view.root, proposal.path)]);
    });
    return true;
  }

  /** Close the editor. A draft stays among the unsent work. */
  leave() {
    clearTimeout(this.#typing);
    openQuestion()?.close(null);
    this.#turns.cancel();
    this.#draft?.putAway();
    this.isOpen = false;
    this.#choices = view.onPick = view.onDrag = null;
    document.querySelector(".desk").classList.remove("editing");
  }

  get #text() {
    return this.#draft.steps.current.text;
  }

  /** @param {{sentence: import("../stage.js").Sentence, waiting?: string}} saved */
  #isOutdatedBy({ sentence, waiting }) {
    const step = this.#draft.steps.current;
    return step.version !== sentence.version || (step.waiting ?? "") !== (waiting ?? "");
  }

  #tellOfDrafts() {
    const { isKept, rival } = this.#draft;
    if (isKept) return stage.tell(6, _("Your unsaved draft is back."));
    if (this.task.waiting) return stage.tell(6, _("This is your proposed tree. Saving replaces that proposal."));
    if (!rival) return stage.tell(0);
    const button = html("button", { class: "quiet", onclick: () => openDraft(rival) }, _("Open"));
    stage.tell(20, _("You have another draft of this sentence."), " ", button);
  }

  /** @param {import("../api.js").Failure} failure */
  #fail(failure) {
    openQuestion()?.close(null);
    showProblem(failure, this.#draft);
  }

  /**
   * Ask at once, so that what is typed next lands in the question and is not taken for keys. If the edit fails, ask again.
   * @param {import("./operations.js").Operation} operation
   * @param {string} [typed] the answer that failed
   */
  async #operate(operation, typed) {
    const asked = view.selected.length && operation(view.selected[0], typed);
    const question = openQuestion();
    const { signal } = this.#turns;
    if (question) this.#answersOnTheirWay += 1;
    await this.#onSelection(async (selected) => this.#apply(await asked, selected));
    if (question) this.#answersOnTheirWay -= 1;
    const answer = await question?.answered;
    if (answer && signal.aborted && this.isOpen && !this.#choices && !openQuestion()) this.#operate(operation, answer);
  }

  /** @param {(selected: Node[]) => unknown} action */
  #onSelection(action) {
    return this.#turns.run(async () => {
      if (this.#drawn !== this.#text) await this.#draw();
      if (view.selected.length) await action(view.selected);
    });
  }

  /**
   * @param {string} route below the sentence
   * @param {object} data
   * @returns {Promise<any>} null if the draft has been typed in, or closed, meanwhile
   */
  async #ask(route, data) {
    const [{ signal }, text] = [this.#turns, this.#text];
    const answer = await call("POST", `sentences/${this.task.sentence.id}/${route}/`, { text, ...data });
    return !signal.aborted && text === this.#text ? answer : null;
  }

  /**
   * @param {{op: string, text?: string | null, target?: number[]}} request
   * @param {Node[]} selected
   */
  async #apply(request, selected) {
    if (!request || request.text === null) return;
    const preview = await this.#ask("preview", { edit: { ...request, path: selected[0].path, width: selected.length } });
    if (!preview) return;
    this.#take({ text: preview.text, ...(WORD_OPERATIONS.includes(request.op) && { changeWords: true }) });
    this.#show(preview);
  }

  /** @param {Node} node */
  #coindex(node) {
    const first = this.partner;
    this.partner = first ? null : node.path;
    if (first) return this.#apply({ op: "coindex", target: first }, [node]);
    stage.tell(8, _("Select its partner and press I again. Pressing I on the same node removes its index."));
  }

  /** @param {"undo" | "redo"} direction */
  #step(direction) {
    this.#turns.run(() => {
      if (!this.#draft.steps[direction]()) return;
      this.#draft.keep();
      this.#fillFields(legible(this.#text));
      this.#drawSoon(0);
    });
  }

  /** @param {Partial<import("./steps.js").Step>} change */
  #take(change) {
    this.#stopChoosing();
    this.#draft.steps.take(change);
    this.#draft.keep();
    this.#fillFields(legible(this.#text));
  }

  /** @param {InputEvent} event */
  #typed(event) {
    openQuestion()?.close(null);
    this.#stopChoosing();
    this.#draft.steps.type(byId("brackets").value, event.timeStamp, /[\s)]/.test(event.data ?? ""));
    this.#draft.keep();
    this.#drawSoon(TYPING_MS);
  }

  #keepFields() {
    this.#draft.reason = byId("why").value;
    this.#draft.steps.amend({ changeWords: byId("change-words").checked });
    this.#draft.keep();
  }

  /** @param {string} brackets */
  #fillFields(brackets) {
    byId("brackets").value = brackets;
    byId("brackets").classList.toggle("one-line", !brackets.includes("\n"));
    byId("why").value = this.#draft.reason;
    byId("change-words").checked = this.#draft.steps.current.changeWords;
  }

  /** A text that is half typed cannot be read, and that is no reason to drop the keys that follow. @param {number} delay */
  #drawSoon(delay) {
    clearTimeout(this.#typing);
    const draw = () => this.#drawn !== this.#text && this.#draw().catch((failure) => this.isOpen && showProblem(failure, this.#draft));
    this.#drawn = "";
    this.#typing = setTimeout(() => this.#turns.run(draw), delay);
  }

  async #draw() {
    const preview = await this.#ask("preview", {});
    if (preview) this.#show(preview);
  }

  /** @param {any} preview */
  #show(preview) {
    const path = preview.path ?? view.selected[0]?.path ?? [0];
    this.#drawn = this.#text;
    stage.show(this.task.sentence, preview.tree, null, path);
    view.select([nodeAt(view.root, path)]);
    showPreview(preview, path);
  }

  /** What stands in the prompt is on the screen, so it is saved too. What is typed from now on would not be. */
  async #askToSave() {
    openQuestion()?.accept();
    this.#showSaving(true);
    await this.#turns.run(() => this.#save());
    this.#showSaving(false);
  }

  /** @param {boolean} isSaving */
  #showSaving(isSaving) {
    this.#isSaving = byId("brackets").readOnly = byId("why").readOnly = isSaving;
    document.querySelector(".desk").classList.toggle("saving", isSaving);
  }

  async #save() {
    const { sentence, occurrence, finding, proposal, onSave } = this.task;
    const { text, version, waiting, changeWords } = this.#draft.steps.current;
    const draft = this.#draft;
    const reason = draft.reason || (text === proposal?.text ? proposal.title : "");
    const data = { text, version, waiting, occurrence, finding, reason, change_words: changeWords };
    await outbox.caughtUp(here.corpus);
    try {
      const saved = await call("POST", `sentences/${sentence.id}/correct/`, { ...data, batch: draft.beginSave() });
      draft.drop();
      this.leave();
      onSave(saved);
    } catch (failure) {
      if (!failure.passing) draft.refused();
      const joined = failure.status === 409 && (await this.#askToJoin([]).catch(() => null));
      if (joined && this.#isOutdatedBy(joined)) return this.#rebase([]);
      if (failure.status === 400 && this.#drawn !== text) await this.#draw(); // it may ask about the words
      throw failure;
    }
  }

  /** @param {boolean[]} choices */
  #askToJoin(choices) {
    const { version, waiting } = this.#draft.steps.current;
    return this.#ask("rebase", { version, waiting, occurrence: this.task.occurrence, take_theirs: choices });
  }

  /**
   * Join the draft with what has been saved meanwhile, and ask where the two clash. The person then saves what they see.
   * @param {boolean[]} choices
   */
  async #rebase(choices) {
    const joined = await this.#askToJoin(choices);
    if (!joined) return;
    const { sentence, waiting, text, clashes } = joined;
    const hasMovedOn = sentence.version !== this.task.sentence.version || waiting !== (this.task.waiting ?? "");
    if (choices.length && hasMovedOn) return this.#rebase([]); // these are other clashes
    const preview = await this.#ask("preview", { text });
    if (!preview) return;
    this.#turns.cancel(); // keys that were pressed before this was on the screen
    openQuestion()?.close(null);
    stage.tell(0);
    Object.assign(this.task, { sentence, waiting });
    this.#draft.caughtUp();
    if (choices.length < clashes.length) {
      this.#choices = choices;
      byId("joined").hidden = true;
      showClash(clashes, choices.length);
    } else {
      this.#take({ text: preview.text, version: sentence.version, waiting });
      const isNew = _("This sentence was saved meanwhile, and your changes are joined with that version. Check the tree, and save.");
      put(byId("joined"), preview.changed ? isNew : _("This sentence was saved meanwhile. Your draft adds nothing to it.")).hidden = false;
    }
    this.#show(preview);
  }

  /** @param {boolean} takesTheirs */
  #choose(takesTheirs) {
    const choices = [...this.#choices, takesTheirs];
    this.#turns.run(() => this.#rebase(choices));
  }

  #stopChoosing() {
    this.#choices = null;
    byId("clashes").hidden = byId("joined").hidden = true;
  }

  #discard() {
    if (this.#draft.isKept && !confirm(_("Discard your changes to this tree?"))) return;
    this.#draft.discard();
    this.leave();
    this.task.onClose();
  }
}
