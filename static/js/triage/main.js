// The triage screen: one key decides and advances.
import { call, corpusPage, uuid } from "../api.js";
import { _, byId } from "../dom.js";
import { listen } from "../keys.js";
import * as stage from "../stage.js";
import { Editor } from "../editor/editor.js";
import { offerSameFix, sameFixCommands } from "../editor/same-fix.js";
import { previewFix, showEnd, showItem, showThread } from "./evidence.js";
import * as outbox from "./outbox.js";
import { Queue, stateOf } from "./queue.js";

/** @typedef {import("./queue.js").Item} Item */

const queue = new Queue(showCurrent);
const annotates = "annotates" in document.querySelector(".desk").dataset;
/** @type {(() => void)[]} */
const undoers = [];
const editor = annotates ? new Editor() : null;
const adjudicating = annotates && location.hash === "#adjudicate"; // here only to edit one tree
let previewed = -1;
let busy = false; // a correction or its undoing is on its way

function showCurrent() {
  previewed = -1;
  editor?.leave();
  if (!queue.current) return showEnd(queue.exhausted);
  showItem(queue.current);
  if (adjudicating || editor?.hasDraft(queue.current.sentence)) edit();
}

/** Fetch anew the loaded items of a sentence that has changed. @param {Item} item */
async function reload(item) {
  const affected = queue.items.filter((each) => each.sentence.id === item.sentence.id);
  await Promise.all(affected.map(async (each) => Object.assign(each, await call("GET", `occurrences/${each.occurrence.id}/`))));
}

/** Hold the keys back until an action has ended, so that none lands on the wrong item. @param {() => Promise<void>} action */
async function exclusively(action) {
  busy = true;
  stage.trouble();
  await action().catch(stage.trouble);
  busy = false;
}

/**
 * @param {Item} item
 * @param {string} batch
 * @param {{change: {id: number} | null, same_fix: object | null}} saved
 */
async function afterSave(item, batch, saved) {
  undoers.push(() =>
    exclusively(async () => {
      if (saved.change) await call("POST", `changes/${saved.change.id}/undo/`, {});
      else await call("POST", "verdicts/undo/", { undone: batch });
      await reload(item);
      stage.tell(3, _("The correction is undone."));
      queue.moveTo(queue.items.indexOf(item));
    }),
  );
  if (!item.verdict) byId("today").textContent = Number(byId("today").textContent) + 1;
  await reload(item);
  offerSameFix(saved);
  queue.advance();
}

function edit() {
  const item = queue.current;
  if (!item) return;
  sendNote();
  const back = adjudicating && (() => location.assign(`${corpusPage}adjudication/`));
  const onSave = back || ((batch, saved) => exclusively(() => afterSave(item, batch, saved)));
  editor.open({ ...item, occurrence: item.occurrence.id, onSave, onClose: back || (() => showItem(item)) });
}

/** Add what stands in the note field to the thread. */
function sendNote() {
  const [item, text, question] = [queue.current, byId("note").value.trim(), byId("asking").checked];
  if (!text) return;
  [item.note, byId("note").value, byId("asking").checked] = ["", "", false];
  const shown = () => (item.notes.push({ author: document.body.dataset.name, text, question }), queue.current === item && showThread(item));
  outbox.send("notes/", { batch: uuid(), occurrence: item.occurrence.id, text, question }).then(shown, () => (item.note = text));
}

/** @param {number} number */
function applyFix(number) {
  const [item, batch] = [queue.current, uuid()];
  if (!item?.fixes[number]) return;
  const { sentence, occurrence, fixes } = item;
  const data = { batch, version: sentence.version, text: fixes[number].text, occurrence: occurrence.id };
  sendNote();
  exclusively(async () => {
    try {
      await afterSave(item, batch, await call("POST", `sentences/${sentence.id}/correct/`, data));
    } catch (failure) {
      if (failure.status !== 409) throw failure;
      await reload(item);
      showCurrent();
      stage.tell(8, _("Somebody has just changed this sentence. Look at it again."));
    }
  });
}

/**
 * Give items their verdicts at once, shown as saved only when the server has confirmed them.
 * @param {Map<Item, string | null>} verdicts
 * @param {string} path
 * @param {{batch: string}} data
 * @returns {Map<Item, string | null>} the verdicts that they had
 */
function record(verdicts, path, data) {
  const before = new Map([...verdicts.keys()].map((item) => [item, item.verdict]));
  for (const [item, verdict] of verdicts) {
    Object.assign(item, { verdict, saving: (item.saving ?? 0) + 1 });
    if (!verdict) item.occurrence.state = "open";
  }
  const judged = (some) => [...some.values()].filter(Boolean).length;
  outbox
    .send(path, data)
    .then(({ count }) => {
      const unseen = (count - verdicts.size) * (judged(verdicts) ? 1 : -1);
      byId("today").textContent = Math.max(0, Number(byId("today").textContent) + judged(verdicts) - judged(before) + unseen);
    })
    .catch(() => before.forEach((verdict, item) => (item.verdict = verdict)))
    .finally(() => {
      for (const item of verdicts.keys()) item.saving -= 1;
      queue.draw();
    });
  return before;
}

/**
 * @param {string} kind
 * @param {boolean} wholeRule
 */
function judge(kind, wholeRule) {
  const item = queue.current;
  if (!item) return;
  const covers = (other) => other === item || (wholeRule && other.occurrence.flag === item.occurrence.flag && (other.verdict || !stateOf(other)));
  const data = { batch: uuid(), occurrence: item.occurrence.id, kind, whole_rule: wholeRule };
  sendNote();
  const before = record(new Map(queue.items.filter(covers).map((each) => [each, kind])), "verdicts/", data);
  undoers.push(() => {
    record(before, "verdicts/undo/", { batch: uuid(), undone: data.batch });
    queue.moveTo(queue.items.indexOf(item));
  });
  if (wholeRule) stage.tell(3, _("Judged for all of the rule's examples."));
  queue.advance();
}

function undo() {
  if (undoers.length) return undoers.pop()();
  const item = queue.items.findLast((each) => each.verdict && stateOf(each) !== "corrected"); // from an earlier visit
  if (!item) return stage.tell(3, _("There is nothing to undo."));
  record(new Map([[item, null]]), "verdicts/", { batch: uuid(), occurrence: item.occurrence.id, kind: "cleared" });
  queue.moveTo(queue.items.indexOf(item));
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
listen(() => (busy ? {} : editor?.isOpen ? editor.commands : commands));
outbox.flush().then(() => queue.start());
