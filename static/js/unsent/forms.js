// The forms of ordinary pages that go through the outbox: replies in a thread, and rulings with their undo.
import { showFailure } from "../api.js";
import { _, html } from "../dom.js";
import { hint } from "../keys.js";
import { NoteField } from "./note.js";
import { uuid } from "./store.js";
import { here, outbox } from "./work.js";

/** @type {NoteField[]} */
const replies = [];
let hasDecided = false; // the page shows one flag, and takes no second decision until it has been loaded anew

/**
 * Reload once the server has answered, or else say why not.
 * @param {HTMLFormElement} form
 * @param {Promise<unknown>} answer
 * @returns {Promise<boolean>} false if it was refused
 */
async function awaitAnswer(form, answer) {
  form.querySelector("[data-answer]")?.remove();
  const problem = form.appendChild(html("p", { class: "notice bad whole-row", role: "alert", "data-answer": "" }));
  const waits = _("It is kept in this browser, and sent as soon as possible.");
  outbox.caughtUp(here.corpus).catch((obstacle) => showFailure(problem, obstacle, waits));
  try {
    await answer;
    location.reload();
    return true;
  } catch (failure) {
    showFailure(problem, /** @type {any} */ (failure));
    return false;
  }
}

/** @param {HTMLFormElement} form one with the `data-occurrence` and `data-rule` of its flag */
function setUpReply(form) {
  const [text, question] = form.querySelectorAll("input");
  const field = new NoteField(text, question);
  field.showFor({ id: Number(form.dataset.occurrence), rule: form.dataset.rule ?? "" });
  replies.push(field);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const answer = field.send();
    if (answer) awaitAnswer(form, answer);
  });
}

/** @param {HTMLFormElement} form one whose `data-decide` is its route, and whose `data-title` names the decision */
function setUpDecision(form) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (hasDecided) return hint(_("That did nothing, because your last decision is still on its way."));
    hasDecided = true;
    const fields = Object.fromEntries(new FormData(form, event.submitter));
    if (fields.occurrence) for (const reply of replies) reply.send()?.catch(() => {}); // it is listed as unsent
    const { decide: path = "", title = "" } = form.dataset;
    const subject = fields.occurrence && `flag/${fields.occurrence}`;
    hasDecided = await awaitAnswer(
      form,
      outbox.send({ ...here, title, subject, path, data: { ...fields, batch: uuid() } }),
    );
  });
}

for (const form of document.forms) {
  if (form.dataset.occurrence) setUpReply(form);
  if (form.dataset.decide) setUpDecision(form);
}
