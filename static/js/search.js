// @ts-nocheck
// Apply a previewed edit to every match that is still ticked, on this page of results or another.
import { call, corpusPage, showFailure, storagePrefix, uuid } from "./api.js";
import { _, byId, html, put } from "./dom.js";

/**
 * Say what was held back or left alone, which History would not show.
 * @param {HTMLFormElement} form
 * @param {{id: number | null, notice: string}} done
 */
function showResult(form, done) {
  const link = done.id && html("a", { href: `${corpusPage}history/${done.id}/` }, _("See the change set"));
  put(form, html("p", { class: "notice", role: "status" }, `${done.notice} `, link));
}

/** @param {HTMLFormElement} form */
function setUp(form) {
  const { kind = "pattern", query, op, text = "" } = Object.fromEntries(new URLSearchParams(location.search));
  const key = `${storagePrefix}fix/${JSON.stringify([kind, query, op, text])}`;
  const kept = JSON.parse(sessionStorage.getItem(key));
  // Node numbers hold for one moment of the corpus, so the unticked ones keep the moment they were chosen at.
  const asOf = kept?.asOf ?? Number(form.dataset.asOf);
  const unticked = new Set(kept?.unticked ?? JSON.parse(form.dataset.unticked));
  const [button, batch] = [form.querySelector("button"), uuid()];

  function update() {
    button.textContent = _("Apply to the ticked matches ({n})", { n: form.dataset.count - unticked.size });
  }
  for (const box of document.querySelectorAll("[data-match]")) {
    box.checked = !unticked.has(box.dataset.match);
    box.addEventListener("change", () => {
      unticked[box.checked ? "delete" : "add"](box.dataset.match);
      sessionStorage.setItem(key, JSON.stringify({ asOf, unticked: [...unticked] }));
      update();
    });
  }
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    button.disabled = true;
    const excluded = [...unticked].map((match) => match.split(",").map(Number));
    try {
      const done = await call("POST", "fixes/", { kind, query, op, text, batch, excluded, as_of: asOf, reason: form.reason.value });
      sessionStorage.removeItem(key);
      if (done.held || done.passed_over) return showResult(form, done);
      location.assign(done.kind ? corpusPage : `${corpusPage}history/${done.id}/`);
    } catch (failure) {
      showFailure(form.querySelector("[role=alert]"), failure);
      button.disabled = false;
    }
  });
  update();
}

if (byId("fix")) setUp(byId("fix"));
