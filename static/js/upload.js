// @ts-nocheck
// The upload form: dropped files and folders, sent with a progress bar.
import { Failure, call, csrfToken, showFailure } from "./api.js";
import { _, byId } from "./dom.js";

const form = byId("upload");
const [drop, picker, bar, problem] = [".drop", "[type=file]", "progress", "[role=alert]"].map((s) => form.querySelector(s));
/** @type {Map<string, File>} by path */
let chosen = new Map();
let corpus = document.body.dataset.corpus;

/**
 * @param {any} entry a dropped file or folder
 * @returns {Promise<[string, File][]>}
 */
async function filesOf(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...then) => entry.file(...then))]];
  const reader = entry.createReader();
  const found = [];
  for (let batch; (batch = await new Promise((...then) => reader.readEntries(...then))).length; ) {
    for (const child of batch) if (child.isFile || !child.name.startsWith(".")) found.push(...(await filesOf(child)));
  }
  return found;
}

/** @param {[string, File][]} files */
function choose(files) {
  chosen = new Map(files.sort(([a], [b]) => (a < b ? -1 : 1)));
  const paths = [...chosen.keys()];
  form.querySelector("output").value = paths.length > 3 ? _("Files chosen: {n}", { n: paths.length }) : paths.join(", ");
  if (form.elements.name && paths.length) form.elements.name.value ||= paths[0].split(/[/.]/)[0].slice(0, 100);
  problem.textContent = "";
}

/** @param {FormData} data */
function send(data) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // `fetch` does not report an upload's progress
    request.open("POST", `/api/corpora/${corpus}/uploads/`);
    request.setRequestHeader("X-CSRFToken", csrfToken());
    request.responseType = "json";
    request.upload.onprogress = (event) => (bar.value = event.loaded / event.total);
    request.onloadend = () => (request.status === 202 ? resolve() : reject(new Failure(request.status, request.response)));
    request.send(data);
  });
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [data, limit] = [new FormData(form), Number(form.dataset.limit)];
  [bar.hidden, event.submitter.disabled] = [false, true];
  try {
    if (!chosen.size) throw new Error(_("Choose some files first."));
    if ([...chosen.values()].reduce((sum, file) => sum + file.size, 0) > limit) {
      throw new Error(_("The upload is larger than the limit of {mb} MB. Pack it, or send it in parts.", { mb: limit >> 20 }));
    }
    for (const [path, file] of chosen) {
      data.append("files", file);
      data.append("paths", path);
    }
    corpus ||= (await call("POST", "/api/corpora/", { name: data.get("name") })).id;
    await send(data);
    location.assign(`/corpora/${corpus}/`);
  } catch (failure) {
    showFailure(problem, failure);
    [bar.hidden, event.submitter.disabled] = [true, false];
  }
});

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
  const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesOf(entry) : [[file.name, file]];
  });
  choose((await Promise.all(dropped)).flat());
});
