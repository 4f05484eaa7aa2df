// @ts-nocheck
// One sentence on the desk, flagged or not. An unreadable one opens in the editor, with its likeliest repair.
import { call } from "./api.js";
import { _, byId, put } from "./dom.js";
import { draftLeftHere } from "./editor/draft.js";
import { Editor } from "./editor/editor.js";
import { offerSameFix, sameFixCommands } from "./editor/same-fix.js";
import { listen } from "./keys.js";
import { listRepairs, showBroken } from "./repairs.js";
import * as stage from "./stage.js";
import { undoOf } from "./unsent/outbox.js";
import { here, outbox } from "./unsent/work.js";

const { sentence: id, annotates } = document.querySelector(".desk").dataset;
const editor = annotates === undefined ? null : new Editor();
const sentence = await call("GET", `sentences/${id}/`);
const { before: tree } = sentence.problem ? { before: null } : await call("POST", `sentences/${id}/preview/`, { text: sentence.text });
const saved = JSON.parse(sessionStorage.getItem("saved"));
sessionStorage.removeItem("saved");

put(byId("reason"), sentence.problem);
if (sentence.problem) showBroken(sentence.text, []);
const { repairs = [], offset } = sentence.problem ? await call("GET", `sentences/${id}/repairs/`).catch((failure) => (stage.trouble(failure), {})) : {};
/** @type {import("./repairs.js").Repair | undefined} */
let chosen = repairs.find((repair) => repair.text === draftLeftHere()?.content.proposal) ?? repairs[0];

function showChosen() {
  listRepairs(repairs, chosen);
  showBroken(sentence.text, chosen?.offsets ?? (offset === undefined ? [] : [offset]));
}

const show = () => stage.show(sentence, chosen?.tree ?? tree, chosen?.path ?? null);

/** @param {object} receipt */
function onSave(receipt) {
  sessionStorage.saved = JSON.stringify(receipt);
  location.reload();
}

function edit() {
  const task = { sentence, tree: chosen?.tree ?? tree, path: chosen?.path ?? null, proposal: chosen, onSave };
  task.onClose = () => (task.sentence === sentence ? show() : location.reload()); // it has met a newer version
  editor?.open(task);
}

/** @param {import("./repairs.js").Repair} repair */
function choose(repair) {
  if (editor && !editor.isOpen) edit();
  if (editor && !editor.startFrom(repair)) return;
  chosen = repair;
  showChosen();
  if (!editor) show();
}

function undo() {
  if (byId("undo").hidden) return;
  byId("undo").hidden = true;
  const title = `${_("Undo")} · ${stage.placeOf(sentence)}`;
  outbox.send({ ...here, title, ...undoOf(saved.batch) }).then(() => location.reload(), stage.trouble);
}

const choices = Object.fromEntries(repairs.map((repair, i) => [i + 1, () => choose(repair)]));
const follow = (link) => () => byId(link)?.click();
const commands = { ...stage.commands, ...sameFixCommands, e: edit, z: undo, j: follow("next"), k: follow("previous"), n: follow("next-unreadable") };
listen(() => ({ ...choices, ...(editor?.isOpen ? editor.commands : commands) }));
show();
if (sentence.problem || draftLeftHere()) edit();
if (sentence.problem) showChosen();
if (saved) offerSameFix(saved);
byId("undo").hidden = !saved;
