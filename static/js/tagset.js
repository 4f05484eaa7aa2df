// Edit the tag set. The page reloads only once the server has stored it, so a refusal loses nothing that was typed.
import { call, corpusPage, Failure, identity, showFailure } from "./api.js";
import { _, byId, put } from "./dom.js";

const CONFLICT = 409;
/** A refusal starts with the key at fault, as in `heads.NP: …`. */
const KEY_AT_FAULT = /^(?<key>[a-z_]+)(?:\.(?<label>\S+))?: (?<cause>.*)/;

/** @type {HTMLFormElement} */
const form = byId("tagset");
/** @type {HTMLInputElement} */
const picker = byId("file");
let hasEdits = false;
/** @type {(version: string) => Promise<unknown>} what was last sent, in case it is to replace somebody else's */
let lastRequest = saveForm;

/**
 * A translated text that was left alone goes back as it is stored.
 * @param {HTMLTextAreaElement} input
 * @returns {string | string[]}
 */
function contentOf(input) {
  const typed = input.value.replaceAll("\n", " ").trim();
  const text = input.value === input.defaultValue ? (input.dataset.stored ?? input.value) : typed;
  return "list" in input.dataset ? text.split(/\s+/).filter(Boolean) : text;
}

/** @param {Element} section */
function rowsOf(section) {
  return [...section.querySelectorAll("tbody tr")].map((row) => ({
    label: /** @type {HTMLInputElement} */ (row.querySelector("input")),
    content: /** @type {HTMLTextAreaElement} */ (row.querySelector("textarea")),
  }));
}

/**
 * @param {string} refusal
 * @returns {HTMLElement | null | undefined}
 */
function fieldAtFault(refusal) {
  const { key, label, cause } = KEY_AT_FAULT.exec(refusal)?.groups ?? {};
  if (!key) return null;
  const section = form.querySelector(`[data-table=${key}]`);
  if (!section) return form.querySelector(`textarea[name=${key}]`);
  const rows = rowsOf(section);
  if (label) return rows.find((row) => row.label.value.trim() === label)?.content;
  const named = rows.findLast((row) => {
    const name = row.label.value.trim();
    return cause.includes(`“${name}”`) || (name && ` ${cause}`.includes(` ${name} `));
  });
  return named?.label ?? section.querySelector("button[data-add]");
}

/** @param {string} refusal */
function showFieldAtFault(refusal) {
  const field = fieldAtFault(refusal);
  if (!field) return;
  field.ariaInvalid = "true";
  field.focus({ preventScroll: true });
  field.scrollIntoView({ block: "center" });
}

/** @param {HTMLElement} section */
function readTable(section) {
  /** @type {Map<string, string | string[]>} */
  const table = new Map();
  for (const { label, content } of rowsOf(section)) {
    const name = label.value.trim();
    if (!name && !content.value.trim()) continue;
    if (table.has(name)) {
      throw new Error(_("{key}: {label} is listed twice.", { key: section.dataset.table ?? "", label: name }));
    }
    table.set(name, contentOf(content));
  }
  return Object.fromEntries(table);
}

/** @param {string} version */
async function saveForm(version) {
  /** @type {Record<string, unknown>} */
  const definition = {};
  for (const input of form.querySelectorAll("textarea")) {
    if (input.name) definition[input.name] = contentOf(input);
  }
  for (const section of form.querySelectorAll("section")) {
    if (section.dataset.table) definition[section.dataset.table] = readTable(section);
  }
  await call("POST", "tagset/", { version, definition });
}

/**
 * @param {File} file
 * @param {string} version
 */
async function saveFile(file, version) {
  const body = new FormData();
  body.append("file", file);
  body.append("version", version);
  const address = `${document.body.dataset.api}tagset/file/`;
  const response = await fetch(address, { method: "POST", headers: identity(), body }).catch(() => null);
  if (!response?.ok) throw new Failure(response?.status ?? 0, await response?.json().catch(() => null));
}

/**
 * @param {(version: string) => Promise<unknown>} request
 * @param {boolean} [overwrites] whether it replaces what somebody else has saved since this page was opened
 */
async function save(request, overwrites = false) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  lastRequest = request;
  put(byId("problem"));
  for (const field of form.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
  try {
    await request(overwrites ? (await call("GET", "tagset/")).version : form.dataset.version);
    hasEdits = false;
    location.assign(`${corpusPage}tagset/?saved`);
  } catch (error) {
    const failure = /** @type {Failure} */ (error);
    showFailure(byId("problem"), failure);
    byId("clash").hidden = failure.status !== CONFLICT;
    if (request === saveForm) showFieldAtFault(failure.message);
  } finally {
    form.ariaBusy = null;
  }
}

/** @param {MouseEvent} event */
function addOrRemoveRow({ target }) {
  if (!(target instanceof HTMLButtonElement)) return;
  const section = target.closest("section");
  if ("remove" in target.dataset) {
    target.closest("tr")?.remove();
    /** @type {HTMLElement | null | undefined} */ (section?.querySelector("[data-add]"))?.focus({
      preventScroll: true,
    });
    hasEdits = true;
  } else if ("add" in target.dataset && section) {
    const blank = /** @type {HTMLTemplateElement} */ (section.querySelector("template"));
    const rows = /** @type {HTMLElement} */ (section.querySelector("tbody"));
    rows.append(blank.content.cloneNode(true));
    const { label, content } = rowsOf(section)[rows.children.length - 1];
    label.value = target.dataset.add ?? "";
    (label.value ? content : label).focus();
    if (label.value) {
      target.closest("li")?.remove();
      hasEdits = true;
    }
  }
}

form.addEventListener("click", addOrRemoveRow);
form.addEventListener("input", () => {
  hasEdits = true;
});
// A text wraps in its field, but is one line, so Enter saves as it does in the other fields.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !(event.target instanceof HTMLTextAreaElement)) return;
  event.preventDefault();
  form.requestSubmit();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  save(saveForm);
});
byId("overwrite").addEventListener("click", () => save(lastRequest, true));
byId("choose-file").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  const file = picker.files?.[0];
  picker.value = ""; // so that the same file can be chosen again once it is mended
  if (
    file &&
    confirm(_("Replace the corpus's tag set with {file}? No copy of the present one is kept.", { file: file.name }))
  ) {
    save((version) => saveFile(file, version));
  }
});
addEventListener("beforeunload", (event) => {
  if (hasEdits) event.preventDefault();
});
