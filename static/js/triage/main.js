// @ts-nocheck
// The triage screen: one key decides and advances.
import { call, corpusPage, uuid } from "../api.js";
import { _, byId } from "../dom.js";
import { listen } from "../keys.js";
import * as stage from "../stage.js";
import { Editor } from "../editor/editor.js";
import { offerSameFix, sameFixCommands } from "../editor/same-fix.js";
import { previewFix, showDecided, showEnd, showItem, showThread } from "./evidence.js";
import * as outbox from "./outbox.js";
import { Queue } from "./queue.js";

/** @typedef {import("./queue.js").Item} Item */
/** @typedef {{count: number, occurrence: number | null, sentences: number[], notice: string}} Receipt */
/**
 * @typedef {object} Press a decision made on this page
 * @property {string} batch
 * @property {Item} item
 * @property {Item[]} examples the loaded ones of its rule, if it judged the whole rule
 * @property {Map<Item, string | null>} marks those that the items which it covers had before
 */

const queue = new Queue(showCurrent);
const annotates = "annotates" in document.querySelector(".desk").dataset;
/** @type {Set<Press>} */
const presses = new Set();
const editor = annotates ? new Editor() : null;
const adjudicating = annotates && location.hash === "#adjudicate"; // here only to edit one tree
let previewed = -1;
let busy = false; // a correction or an undo is on its way
let undosWaiting = 0; // presses of Z meanwhile

function showCurrent() {
  previewed = -1;
  editor?.leave();
  if (!queue.current) return showEnd(queue.exhausted);
  showItem(queue.current);
  if (adjudicating || editor?.hasDraft(queue.current.sentence)) edit();
}

/**
 * Fetch items anew, with all that are loaded of the sentences that have changed.
 * @param {Item[]} items
 * @param {number[]} [sentences]
 */
async function reload(items, sentences = []) {
  const { current } = queue;
  const [version, finding] = [current?.sentence.version, current?.occurrence.finding];
  await queue.reload(queue.items.filter((each) => items.includes(each) || sentences.includes(each.sentence.id)));
  if (!queue.current || editor?.isOpen) return;
  const isAsShown = queue.current === current && current.sentence.version === version && current.occurrence.finding === finding;
  if (!isAsShown) return showItem(queue.current);
  showDecided(current);
  showThread(current);
}

/** Hold the keys back until an action has ended, so that none lands on the wrong item. @param {() => Promise<void>} action */
async function exclusively(action) {
  busy = true;
  stage.trouble();
  await outbox.caughtUp();
  await action().catch((failure) => {
    undosWaiting = 0; // they would take back something other than what was meant
    stage.tell(0);
    stage.trouble(failure);
  });
  busy = false;
  while (undosWaiting && !busy) {
    undosWaiting -= 1;
    undo();
  }
}

/**
 * @param {Item} item
 * @param {{batch: string}} saved
 */
async function afterSave(item, saved) {
  presses.add({ batch: saved.batch, item, examples: [], marks: new Map() });
  await reload([], [item.sentence.id]);
  offerSameFix(saved);
  queue.advance();
}

function backToAdjudication() {
  const page = `${location.origin}${corpusPage}adjudication/`;
  location.assign(document.referrer.startsWith(page) ? document.referrer : page);
}

function edit() {
  const item = queue.current;
  if (!item) return;
  sendNote();
  const back = adjudicating && backToAdjudication;
  const onSave = back || ((saved) => exclusively(() => afterSave(item, saved)));
  const { id: occurrence, finding } = item.occurrence;
  editor.open({ ...item, occurrence, finding, onSave, onClose: back || (() => showItem(item)) });
}

/** Add what stands in the note field to the thread. */
function sendNote() {
  const [item, text, question] = [queue.current, byId("note").value.trim(), byId("asking").checked];
  if (!text) return;
  [item.note, byId("note").value, byId("asking").checked] = ["", "", false];
  outbox.send("notes/", { batch: uuid(), occurrence: item.occurrence.id, text, question }).then(
    () => reload([item]).catch(stage.trouble),
    () => (item.note = text),
  );
}

/** @param {number} number */
function applyFix(number) {
  const item = queue.current;
  if (!item?.fixes[number]) return;
  const { sentence, occurrence, fixes } = item;
  const { text, words } = fixes[number];
  // The button shows which words change, so the key press is the confirmation.
  const data = { batch: uuid(), version: sentence.version, text, change_words: Boolean(words), occurrence: occurrence.id, finding: occurrence.finding };
  sendNote();
  exclusively(async () => {
    try {
      await afterSave(item, await call("POST", `sentences/${sentence.id}/correct/`, data));
    } catch (failure) {
      if (failure.status !== 409) throw failure;
      await reload([], [sentence.id]);
      if (item.sentence.version === sentence.version) throw failure;
      stage.tell(8, _("Somebody has just changed this sentence. Look at it again."));
    }
  });
}

/**
 * Give items their marks at once, shown as saved only when the server has confirmed them. Then show what it made of them.
 * @param {Map<Item, string | null>} marks
 * @param {string} path
 * @param {{batch: string}} data
 * @param {Item[]} [related] others that the decision may change
 * @returns {Promise<Receipt | null>} null if the server refused
 */
async function record(marks, path, data, related = []) {
  const items = [...marks.keys()];
  const before = items.map((item) => item.mark);
  for (const [item, mark] of marks) Object.assign(item, { mark, saving: (item.saving ?? 0) + 1 });
  const receipt = await outbox.send(path, data).catch((failure) => {
    const { rule, file, line } = items[0].occurrence;
    stage.tell(0);
    stage.trouble(failure, _("Not saved: your decision on {rule} at {place}.", { rule, place: `${file.split("/").at(-1)}:${line}` }));
    return null;
  });
  for (const [i, item] of items.entries()) {
    item.saving -= 1;
    if (!receipt) item.mark = before[i];
  }
  if (receipt?.notice) stage.tell(8, receipt.notice);
  queue.draw();
  await reload([...items, ...related], receipt?.sentences).catch(() => {}); // the decision is saved, and the next one's answer will do
  return receipt;
}

/**
 * @param {string} kind
 * @param {boolean} wholeRule
 */
async function judge(kind, wholeRule) {
  const item = queue.current;
  if (!item) return;
  const { id, flag, finding } = item.occurrence;
  const examples = wholeRule ? queue.items.filter((other) => other.occurrence.flag === flag) : [];
  const covered = [item, ...examples.filter((other) => !other.mark)];
  const data = { batch: uuid(), occurrence: id, finding, version: item.sentence.version, kind, whole_rule: wholeRule };
  const press = { batch: data.batch, item, examples, marks: new Map(covered.map((each) => [each, each.mark])) };
  sendNote();
  presses.add(press);
  const answer = record(new Map(covered.map((each) => [each, kind])), "verdicts/", data, examples);
  if (wholeRule) stage.tell(3, _("Judged for this rule's examples, apart from those that you judged one by one."));
  queue.advance();
  if (!(await answer)) presses.delete(press);
}

/** Take back this page's last decision or, when there is none, the last that the server knows of. */
function undo() {
  const press = [...presses].pop();
  presses.delete(press);
  const data = { batch: uuid(), undone: press?.batch };
  if (press?.marks.size) {
    record(press.marks, "verdicts/undo/", data, press.examples);
    return queue.moveTo(queue.items.indexOf(press.item));
  }
  // What comes back is not known here, so the keys wait for the answer.
  exclusively(async () => {
    const receipt = await call("POST", "verdicts/undo/", data).catch((failure) => {
      if (press && failure.passing) presses.add(press);
      throw failure;
    });
    stage.tell(8, receipt.notice);
    const place = receipt.occurrence ? await queue.placeOf(receipt.occurrence) : queue.position;
    await reload(receipt.count > 1 ? queue.items : [queue.items[place]], receipt.sentences);
    queue.moveTo(place);
  });
}

/** @type {import("../keys.js").Commands} */
const commands = { ...stage.commands };
commands.j = commands.arrowdown = () => queue.moveTo(queue.position + 1);
commands.k = commands.arrowup = () => queue.moveTo(queue.position - 1);
if (annotates) {
  for (const [key, kind] of Object.entries({ t: "error", f: "false_alarm", u: "unsure" })) {
    commands[key] = () => judge(kind, byId("all").checked);
    commands[`shift+${key}`] = () => judge(kind, true);
  }
  for (const number of [1, 2, 3]) commands[number] = () => applyFix(number - 1);
  commands.p = () => queue.current && previewFix(queue.current, (previewed = (previewed + 1) % (queue.current.fixes.length + 1)));
  Object.assign(commands, sameFixCommands, { e: edit, z: undo, n: () => byId("note").focus() });
  commands.q = () => ((byId("asking").checked = true), commands.n());
  byId("note").addEventListener("input", () => (queue.current.note = byId("note").value));
  byId("note").addEventListener("keydown", (event) => {
    if (event.isComposing || event.shiftKey || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    byId("note").blur();
    if (event.key === "Enter") sendNote();
  });
}
listen(() => (busy ? { z: () => (undosWaiting += 1) } : editor?.isOpen ? editor.commands : commands));
outbox.flush().then(() => queue.start());
