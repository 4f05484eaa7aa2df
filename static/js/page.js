// @ts-nocheck
// What ordinary pages can ask for in their markup: forms that call the API, keys, live jobs, and drawn trees.
import { call, showFailure } from "./api.js";
import { _, html, put } from "./dom.js";
import { listen } from "./keys.js";
import { drawAll } from "./tree/view.js";
import "./unsent/list.js";
import "./unsent/forms.js";
import { here } from "./unsent/work.js";

let isFormInUse = false; // a reload would lose what was typed or chosen

/**
 * A form with `data-post`, `data-put`, `data-patch` or `data-delete` goes to that API route. Then the page reloads,
 * or goes to `data-then`, or shows the answer's `data-show` field.
 * @param {SubmitEvent} event
 */
async function submit(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const method = ["post", "put", "patch", "delete"].find((name) => name in form.dataset);
  if (!method) return;
  event.preventDefault();
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  const data = Object.fromEntries([...new FormData(form, event.submitter)].filter(([, value]) => value !== ""));
  for (const box of form.querySelectorAll("[type=checkbox][name]")) data[box.name] = box.checked;
  form.querySelector("[data-answer]")?.remove();
  form.ariaBusy = "true";
  try {
    const answer = await call(method.toUpperCase(), form.dataset[method], data);
    if (form.dataset.show) showOnce(form, answer[form.dataset.show]);
    else if (form.dataset.then) location.assign(form.dataset.then.replace("{id}", answer.id));
    else location.reload();
  } catch (failure) {
    showFailure(form.appendChild(html("p", { class: "notice bad", role: "alert", "data-answer": "" })), failure);
  } finally {
    form.ariaBusy = null;
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {string} secret
 */
function showOnce(form, secret) {
  const field = html("input", { readonly: "", value: secret });
  form.append(html("label", { class: "field notice", "data-answer": "" }, _("Copy it now. It is shown only once."), field));
  field.select();
}

/** @param {HTMLElement} card */
function offerReload(card) {
  put(card.querySelector("[data-stage]"), html("a", { href: "" }, _("There is news of this job. Reload the page to see it.")));
}

/** @param {HTMLElement} card */
async function follow(card) {
  const stage = card.querySelector("[data-stage]");
  try {
    const job = await call("GET", `jobs/${card.dataset.job}/`);
    const hasNews = job.finished || (job.outcome && !card.querySelector("[data-outcome]"));
    if (hasNews && !isFormInUse) return location.reload();
    if (hasNews) return offerReload(card);
    stage.textContent = job.stage || _("Waiting");
    card.querySelector("progress").value = job.progress;
    card.querySelector("[data-unattended]").hidden = !job.unattended;
  } catch (failure) {
    showFailure(stage, failure);
  }
  setTimeout(follow, 600, card);
}

/** Replace a part of the page that was served from a cache with its fresh form. @param {HTMLElement} part */
async function refresh(part) {
  const response = await fetch(part.dataset.refresh);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(part.id);
  if (fresh) part.replaceWith(fresh);
}

const pressable = [...document.querySelectorAll("[data-press]")];
if (pressable.length) listen(() => Object.fromEntries(pressable.map((each) => [each.dataset.press, () => each.click()])));
document.querySelectorAll("[data-refresh]").forEach(refresh);
for (const type of ["input", "drop"]) document.addEventListener(type, () => (isFormInUse = true));
document.querySelector(".top [name=next]").value = here.page; // the server does not see what follows a #
document.addEventListener("submit", submit);
document.querySelectorAll("[data-job]").forEach(follow);
drawAll();
