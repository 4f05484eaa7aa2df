// @ts-nocheck
// The triage screen: one key decides and advances.
import { call, corpusPage } from "../api.js";
import { _, byId } from "../dom.js";
import { hint, listen, refusing } from "../keys.js";
import * as stage from "../stage.js";
import { draftLeftHere } from "../editor/draft.js";
import { Editor } from "../editor/editor.js";
import { forgetSameFix, offerSameFix, sameFixCommands } from "../editor/same-fix.js";
import { Turns } from "../editor/turns.js";
import { NoteField } from "../unsent/note.js";
import { undoOf } from "../unsent/outbox.js";
import { here, outbox } from "../unsent/work.js";
import { Decisions } from "./decisions.js";
import { previewFix, showDecided, showEnd, showItem, showThread } from "./evidence.js";
import { Queue, stateNames } from "./queue.js";

/** @typedef {import("./queue.js").Item} Item */

const START_MS = 2000; // for earlier decisions to arrive, so that their flags are not drawn again

const queue = new Queue(showCurrent);
const decisions = new Decisions(queue, reload);
const undos = new Turns(stage.trouble);
const annotates = "annotates" in document.querySelector(".desk").dataset;
const editor = annotates ? new Editor() : null;
const note = annotates ? new NoteField(byId("note"), byId("asking")) : null;
const adjudicating = annotates && location.hash === "#adjudicate"; // here only to edit one tree
let previewed = -1;
let undosAwaited = 0; // only the server knows which flag each brings back, so the other keys wait while it answers

function showCurrent() {
  previewed = -1;
  editor?.leave();
  if (!queue.current) return showEnd(queue);
  showItem(queue.current);
  note?.showFor(queue.current.occurrence);
  if (adjudicating) edit();
}

/**
 * Fetch items anew, with all that are loaded of the sentences that have changed.
 * @param {Item[]} items
 * @param {number[]} [sentences]
 */
async function reload(items, sentences = []) {
  const changed = await queue.reload(queue.items.filter((each) => items.includes(each) || sentences.includes(each.sentence.id)));
  if (!queue.current || editor?.isOpen) return;
  if (changed.includes(queue.current)) return showItem(queue.current);
  showDecided(queue.current);
  showThread(queue.current);
}

function backToAdjudication() {
  const page = `${location.origin}${corpusPage}adjudication/`;
  location.assign(document.referrer.startsWith(page) ? document.referrer : page);
}

/** @returns {Item | undefined} the flag on the screen, if it can be decided on */
function toDecide() {
  if (!queue.current || !decisions.awaitsFix(queue.current)) return queue.current;
  hint(_("That key did nothing, because your fix of this flag is not saved yet. Z takes back your last decision."));
}

function edit() {
  const item = toDecide();
  if (!item) return;
  const reloadSentence = () => reload([], [item.sentence.id]).catch(stage.trouble);
  function onSave(saved) {
    sendNote();
    if (adjudicating) return backToAdjudication();
    decisions.addSaved(item, saved.batch);
    item.mark = "corrected";
    offerSameFix(saved);
    if (queue.current === item) queue.advance();
    reloadSentence();
  }
  function onClose() {
    if (adjudicating) return backToAdjudication();
    showItem(item);
    outbox.caughtUp(here.corpus).then(reloadSentence, () => {}); // the stage says why not
  }
  const { id: occurrence, finding } = item.occurrence;
  editor.open({ ...item, occurrence, finding, waiting: item.proposed_text, onSave, onClose });
}

/** Add what stands in the note field to the thread. */
function sendNote() {
  const item = queue.current;
  note.send()?.then(() => reload([item])).catch(stage.trouble);
}

/** @param {number} number */
async function applyFix(number) {
  const item = toDecide();
  if (!item?.fixes[number]) return;
  sendNote();
  const answer = decisions.applyFix(item, item.fixes[number]);
  queue.advance();
  const saved = await answer;
  if (saved) offerSameFix(saved);
}

/**
 * @param {string} kind
 * @param {boolean} wholeRule
 */
function judge(kind, wholeRule) {
  if (!toDecide()) return;
  sendNote();
  decisions.judge(queue.current, kind, stateNames()[kind], wholeRule);
  if (wholeRule) stage.tell(3, _("Judged for this rule's examples, apart from those that you judged one by one."));
  queue.advance();
}

/** Take back this page's last decision or, when there is none, the last that the server knows of. */
async function undo() {
  forgetSameFix();
  const item = decisions.undo();
  if (item) return queue.moveTo(queue.items.indexOf(item));
  stage.trouble();
  undosAwaited += 1;
  await undos.run(undoServersLast);
  undosAwaited -= 1;
}

/** The undo names its decision, so that it cannot take back a later one if it has to wait. */
async function undoServersLast() {
  await outbox.caughtUp(here.corpus);
  const { batch: undone } = await call("GET", "verdicts/last/");
  const answer = outbox.send({ ...here, title: _("Undo"), ...undoOf(undone) });
  const isPrompt = outbox.caughtUp(here.corpus).then(() => true, () => false);
  const shown = Promise.all([answer, isPrompt]).then(([receipt, goesThere]) => showUndone(receipt, goesThere));
  shown.catch(stage.trouble);
  if (await isPrompt) await shown;
}

/**
 * @param {any} receipt null if another page has sent the undo
 * @param {boolean} goesThere not if it was late, and the person has gone on
 */
async function showUndone(receipt, goesThere) {
  if (receipt) stage.tell(8, receipt.notice);
  if (!receipt?.occurrence || !goesThere) return reload(queue.items);
  const place = await queue.placeOf(receipt.occurrence);
  await reload(receipt.count > 1 ? queue.items : [queue.items[place]], receipt.sentences);
  queue.moveTo(place);
}

/** Open on the tree that this tab was editing, or else on the first flag that waits. */
async function start() {
  const caughtUp = outbox.caughtUp(here.corpus).catch(() => {}); // the stage says why not
  await Promise.race([caughtUp, new Promise((resolve) => setTimeout(resolve, START_MS))]);
  const occurrence = annotates && draftLeftHere()?.content.occurrence;
  await queue.start(occurrence);
  if (occurrence && queue.current?.occurrence.id === occurrence && !editor.isOpen) edit();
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
  commands.q = () => queue.current && note.focusAsQuestion();
  byId("note").addEventListener("keydown", (event) => {
    if (event.isComposing || event.shiftKey || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    byId("note").blur();
    if (event.key === "Enter") sendNote();
  });
}
const whileBusy = refusing(Object.keys(commands), _("That key did nothing, because an undo is still on its way."));
whileBusy.z = undo;
listen(() => (undosAwaited ? whileBusy : editor?.isOpen ? editor.commands : commands));
outbox.addEventListener("sent", ({ detail }) => {
  if (detail.corpus !== here.corpus || !queue.items.length) return;
  stage.trouble();
  reload(queue.items).catch(stage.trouble);
});
start();
