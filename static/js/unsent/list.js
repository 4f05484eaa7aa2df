// The button in the top bar that counts unsent work, and the list that it opens.
import { _, byId, html, put } from "../dom.js";
import { drafts, outbox, store } from "./work.js";

/** @import { Draft } from "./drafts.js" */
/** @import { Request } from "./outbox.js" */
/** @import { Entry } from "./store.js" */

const ON_ITS_WAY_MS = 1500; // a request that is younger and meets no obstacle is not worth a flicker
const NOT_FOUND = 404;
let listed = "";

function unsentRequests() {
  const isLate = (/** @type {Request} */ request) => Date.now() - request.order > ON_ITS_WAY_MS;
  return outbox.all().filter((request) => request.refusal || outbox.obstacle(request.corpus) || isLate(request));
}

/**
 * @param {Entry} entry
 * @param {HTMLElement} status
 * @param {...(HTMLElement | false)} actions
 */
function row({ title, text, corpusName, order }, status, ...actions) {
  const time = new Date(order).toLocaleString(document.documentElement.lang, {
    dateStyle: "short",
    timeStyle: "short",
  });
  const origin = html("span", { class: "soft small" }, [corpusName, time].filter(Boolean).join(" · "));
  const about = html("div", { class: "grow wide" }, html("b", {}, title), origin, status);
  const typed = Boolean(text) && html("pre", { tabindex: 0 }, text);
  return html("li", { class: "stack" }, html("div", { class: "row" }, about, ...actions), typed);
}

/** @param {() => void} discard */
function discardButton(discard) {
  const onclick = () => confirm(_("Discard this for good?")) && discard();
  return html("button", { class: "danger", onclick }, _("Discard"));
}

/** @param {Draft} draft */
function draftRow(draft) {
  const isOwn = drafts.own().some((each) => each.id === draft.id);
  const elsewhere = draft.relisted ? _("Another tab still had this on its screen") : _("A draft of another tab");
  const status = html("span", { class: "small" }, isOwn ? _("A draft of this tab") : elsewhere);
  const discard = () => {
    drafts.discard(draft);
    if (isOwn) location.reload(); // it may be on the screen
  };
  return row(draft, status, html("button", { onclick: () => openDraft(draft) }, _("Open")), discardButton(discard));
}

/** @param {Draft} draft */
export function openDraft(draft) {
  drafts.adopt(draft);
  if (new URL(draft.page, location.href).href === location.href) location.reload();
  else location.assign(draft.page);
}

/** @param {Request} request */
function requestRow(request) {
  const discard = discardButton(() => outbox.discard(request.id));
  if (request.refusal) {
    const status = html("span", { class: "small bad" }, _("Not saved: {reason}", { reason: request.refusal }));
    const again = html("button", { onclick: () => outbox.sendAgain(request) }, _("Send again"));
    return row(request, status, html("a", { class: "button", href: request.page }, _("Open")), again, discard);
  }
  const obstacle = outbox.obstacle(request.corpus);
  const status = obstacle ? _("Waits to be sent: {reason}", { reason: describeObstacle(obstacle) }) : _("Saving…");
  return row(request, html("span", { class: "small" }, status), obstacle?.status === NOT_FOUND && discard);
}

/** @param {import("./outbox.js").Failure} obstacle */
export function describeObstacle({ status, message }) {
  return status === NOT_FOUND ? _("The corpus has been deleted, or you are no longer a member.") : message;
}

function show() {
  const [requests, writings] = [unsentRequests(), drafts.all()];
  const count = requests.length + writings.length;
  const button = byId("unsent");
  put(byId("unsent-count"), count);
  button.hidden = !count;
  button.classList.toggle("bad", store.isFull || requests.some((request) => request.refusal));
  byId("unsent-full").hidden = !store.isFull;
  if (!byId("unsent-dialog").open) return;

  const rows = [...requests.map(requestRow), ...writings.map(draftRow)];
  const shown = JSON.stringify([rows.map((each) => each.textContent), writings.map((draft) => draft.id)]);
  if (shown === listed) return; // drawing it again would take away the focus, or a selection of text
  listed = shown;
  put(byId("unsent-list"), ...rows, !count && html("li", { class: "empty" }, _("Everything is saved.")));
}

byId("unsent").addEventListener("click", () => {
  byId("unsent").blur(); // so that Enter is the page's again afterwards
  byId("unsent-dialog").showModal();
  show();
});
store.addEventListener("change", show);
outbox.addEventListener("change", show);
setInterval(show, ON_ITS_WAY_MS);
addEventListener("pageshow", show);
show();
