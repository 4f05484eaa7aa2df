// @ts-nocheck
// The triage screen: one key decides and advances.
import { call, corpusPage, uuid } from "../api.js";
import { _, byId } from "../dom.js";
import { listen, refusing } from "../keys.js";
import * as stage from "../stage.js";
import { draftLeftHere } from "../editor/draft.js";
import { Editor } from "../editor/editor.js";
import { forgetSameFix, offerSameFix, sameFixCommands } from "../editor/same-fix.js";
import { NoteField } from "../unsent/note.js";
import { here, outbox } from "../unsent/work.js";
import { Decisions } from "./decisions.js";
import { previewFix, showDecided, showEnd, showItem, showThread } from "./evidence.js";
import { Queue, stateNames } from "./queue.js";

/** @typedef {import("./queue.js").Item} Item */

const queue = new Queue(showCurrent);
const decisions = new Decisions(queue, reload);
const annotates = "annotates" in document.querySelector(".desk").dataset;
const editor = annotates ? new Editor() : null;
const note = annotates ? new NoteField(byId("note"), byId("asking")) : null;
const adjudicating = annotates && location.hash === "#adjudicate"; // here only to edit one tree
let previewed = -1;
let busy = false; // an undo is on its way, and only the server knows what it brings back
let undosWaiting = 0; // presses of Z meanwhile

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

function edit() {
  const item = queue.current;
  if (!item) return;
  sendNote();
  const reloadSentence = () => reload([], [item.sentence.id]).catch(stage.trouble);
  function onSave(saved) {
    decisions.addSaved(item, saved.batch);
    item.mark = "corrected";
    offerSameFix(saved);
    if (queue.current === item) queue.advance();
    reloadSentence();
  }
  function onClose() {
    showItem(item);
    reloadSentence();
  }
  const back = adjudicating && backToAdjudication;
  const { id: occurrence, finding } = item.occurrence;
  editor.open({ ...item, occurrence, finding, onSave: back || onSave, onClose: back || onClose });
}

/** Add what stands in the note field to the thread. */
function sendNote() {
  const item = queue.current;
  note.send()?.then(() => reload([item])).catch(stage.trouble);
}

/** @param {number} number */
async function applyFix(number) {
  const item = queue.current;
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
  if (!queue.current) return;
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
  busy = true;
  stage.trouble();
  try {
    for (undosWaiting = 1; undosWaiting; undosWaiting -= 1) await undoOnServer();
  } catch (failure) {
    stage.trouble(failure, failure.passing ? _("Nothing was undone.") : "");
  }
  busy = false;
}

async function undoOnServer() {
  await outbox.caughtUp(here.corpus);
  const receipt = await call("POST", "verdicts/undo/", { batch: uuid() });
  stage.tell(8, receipt.notice);
  const place = receipt.occurrence ? await queue.placeOf(receipt.occurrence) : queue.position;
  await reload(receipt.count > 1 ? queue.items : [queue.items[place]], receipt.sentences);
  queue.moveTo(place);
}

/** Open on the tree that this tab was editing, or else on the first flag that waits. */
async function start() {
  await outbox.caughtUp(here.corpus).catch(() => {}); // the stage says why not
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
whileBusy.z = () => (undosWaiting += 1);
listen(() => (busy ? whileBusy : editor?.isOpen ? editor.commands : commands));
outbox.addEventListener("sent", ({ detail }) => {
  if (detail.corpus !== here.corpus || !queue.items.length) return;
  stage.trouble();
  reload(queue.items).catch(stage.trouble);
});
start();
