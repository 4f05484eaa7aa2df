// @ts-nocheck
// The upload form: choosing files and folders, and answering what the import asks about them.
import { showFailure, uuid } from "./api.js";
import { _, byId, html, put } from "./dom.js";
import { Transfer, takeInterrupted } from "./transfer.js";

const form = byId("upload");
const [drop, picker, problem] = [".drop", "[type=file]", "[role=alert]"].map((s) => form.querySelector(s));
const [busy, sendButton, answerButtons, cancelButton] = ["busy", "send", "answers", "cancel"].map((name) =>
  form.querySelector(`[data-${name}]`),
);
/** @type {Map<string, File>} by path */
let chosen = new Map();
/** @type {string[]} the hidden folders, such as `.git`, inside what was dropped */
let hiddenFolders = [];
/** Names this upload, so that it counts once if it is sent again after a cut connection. */
let batch = uuid();
/** @type {Transfer | null} */
let transfer = null;
/** @type {Record<string, string>} what the lead has answered about the chosen files */
let answers = {};
let suggestedName = "";

/**
 * @param {any} entry a dropped file or folder
 * @returns {Promise<[string, File][]>}
 */
async function filesOf(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...then) => entry.file(...then))]];
  const reader = entry.createReader();
  const found = [];
  for (let batch; (batch = await new Promise((...then) => reader.readEntries(...then))).length; ) {
    for (const child of batch) {
      if (child.isFile || !child.name.startsWith(".")) found.push(...(await filesOf(child)));
      else hiddenFolders.push(child.fullPath.slice(1));
    }
  }
  return found;
}

/** @param {[string, File][]} files */
function choose(files) {
  chosen = new Map(files.sort(([a], [b]) => (a < b ? -1 : 1)));
  const paths = [...chosen.keys()];
  form.querySelector("output").value = paths.length > 3 ? _("Files chosen: {n}", { n: paths.length }) : paths.join(", ");
  const folders = hiddenFolders.slice(0, 3).join(", ") + (hiddenFolders.length > 3 ? ", …" : "");
  put(form.querySelector("[data-left-out]"), folders && _("Hidden folders are left out: {folders}", { folders }));
  hiddenFolders = [];
  const name = form.elements.name;
  if (name && paths.length && ["", suggestedName].includes(name.value)) {
    suggestedName = paths[0].split(/[/.]/)[0].slice(0, 100);
    name.value = suggestedName;
  }
}

/** Show the form at rest, with a message or a question. Without a question, earlier answers no longer count. */
function rest(message = "", question = null) {
  if (!question) answers = {};
  const button = ({ value, title }) => html("button", { type: "button", onclick: () => answer(question.field, value) }, title);
  put(answerButtons, ...(question?.answers ?? []).map(button));
  problem.className = question ? "notice warn" : "notice bad";
  problem.textContent = message;
  [busy.hidden, sendButton.hidden, cancelButton.hidden] = [true, Boolean(question), !question];
  if (message) sendButton.parentElement.scrollIntoView({ block: "nearest" });
}

function answer(field, value) {
  answers[field] = value;
  send();
}

/** @type {import("./transfer.js").Report} */
function showProgress(stage, done) {
  busy.querySelector("[role=status]").textContent = stage;
  busy.querySelector("progress").value = done;
}

/**
 * Keep the form busy until an import has ended, and then show how.
 * @param {(transfer: Transfer) => Promise<import("./transfer.js").Job | null>} work
 */
async function seeThrough(work) {
  put(answerButtons);
  put(problem);
  [busy.hidden, sendButton.hidden, cancelButton.hidden, drop.inert] = [false, true, false, true];
  transfer = new Transfer(showProgress);
  try {
    const job = await work(transfer);
    batch = uuid();
    if (job?.state === "done") location.assign(`/corpora/${job.corpus}/?uploaded`);
    else if (job?.state !== "failed") rest(_("The upload was cancelled. Nothing was changed."));
    else if (job.question && !chosen.size) rest(`${job.outcome}\n${_("Choose the files again to answer.")}`);
    else rest(job.outcome, job.question);
  } catch (failure) {
    rest(failure.message);
    showFailure(problem, failure, failure.status === 0 ? _("Upload the files again.") : "");
  } finally {
    [transfer, drop.inert] = [null, false];
  }
}

function send() {
  if (transfer) return;
  const [data, limit] = [new FormData(form), Number(form.dataset.limit)];
  if (!chosen.size) return rest(_("Choose some files first."));
  if ([...chosen.values()].reduce((sum, file) => sum + file.size, 0) > limit) {
    return rest(_("The upload is larger than the limit of {mb} MB. Pack it, or send it in parts.", { mb: limit >> 20 }));
  }
  for (const [name, value] of Object.entries({ ...answers, batch })) data.append(name, value);
  for (const [path, file] of chosen) {
    data.append("files", file);
    data.append("paths", path);
  }
  seeThrough((transfer) => transfer.send(data));
}

/** Other files or settings make another upload, which the last message was not about. */
function startOver() {
  batch = uuid();
  if (!transfer) rest();
}

/** Say what became of an upload whose page was closed. */
async function resume() {
  const interrupted = await takeInterrupted();
  if (interrupted === "unsent") rest(_("The last upload was interrupted. Upload the files again."));
  else if (interrupted && interrupted.state !== "done") seeThrough((transfer) => transfer.follow(interrupted));
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  send();
});
form.addEventListener("input", startOver);
cancelButton.addEventListener("click", () => {
  if (transfer) transfer.cancel();
  else rest(_("The upload was cancelled. Nothing was changed."));
});
addEventListener("pageshow", (event) => event.persisted && location.reload()); // the form may have been left busy
resume();

drop.querySelector("button").addEventListener("click", () => picker.click());
const pick = () => choose([...picker.files].map((file) => [file.name, file]));
picker.addEventListener("change", pick);
pick();
document.addEventListener("dragleave", () => drop.classList.remove("over"));
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
document.addEventListener("drop", async (event) => {
  event.preventDefault();
  drop.classList.remove("over");
  if (transfer) return;
  const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesOf(entry) : [[file.name, file]];
  });
  choose((await Promise.all(dropped)).flat());
  startOver();
});
