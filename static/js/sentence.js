// One sentence on the desk, flagged or not.
import { call } from "./api.js";
import { byId, put } from "./dom.js";
import { Editor } from "./editor/editor.js";
import { offerSameFix, sameFixCommands } from "./editor/same-fix.js";
import { listen } from "./keys.js";
import * as stage from "./stage.js";

const { sentence: id, annotates } = document.querySelector(".desk").dataset;
const editor = annotates === undefined ? null : new Editor();
const sentence = await call("GET", `sentences/${id}/`);
const { before: tree } = sentence.problem ? { before: null } : await call("POST", `sentences/${id}/preview/`, { text: sentence.text });

const show = () => stage.show(sentence, tree, null);

/** @type {(saved: object) => void} */
function onSave(saved) {
  sessionStorage.saved = JSON.stringify(saved);
  location.reload();
}
const edit = () => editor?.open({ sentence, tree, path: null, onSave, onClose: show });

const commands = { ...stage.commands, ...sameFixCommands, e: edit, j: () => byId("next")?.click(), k: () => byId("previous")?.click() };
listen(() => (editor?.isOpen ? editor.commands : commands));
put(byId("reason"), sentence.problem);
show();
if (sentence.problem || editor?.hasDraft(sentence)) edit();
if (sessionStorage.saved) offerSameFix(JSON.parse(sessionStorage.saved));
sessionStorage.removeItem("saved");
