// @ts-nocheck
// The lead's form for assignments: a list of what can be assigned, and a warning where somebody has it already.
import { call, showFailure } from "./api.js";
import { _, byId, html, put } from "./dom.js";

/** @typedef {{value: string, title: string, waiting: number, assigned_to: string[]}} Choice */

const TYPING_PAUSE_MS = 200;
const { member, scope, value } = byId("assign").elements;
/** @type {Choice[]} */
let choices = [];
let latestRequest = 0;
let typing = 0;

async function listChoices() {
  const request = ++latestRequest;
  const query = new URLSearchParams({ scope: scope.value, search: byId("find").value });
  try {
    const answer = await call("GET", `assignments/choices/?${query}`);
    if (request !== latestRequest) return;
    choices = answer;
  } catch (failure) {
    return showFailure(byId("overlap"), failure);
  }
  put(value, ...choices.map(asOption));
  if (!choices.length) put(value, html("option", { value: "" }, _("No waiting flag matches.")));
  warnOfOverlap();
}

/** @param {Choice} choice */
function asOption(choice) {
  const facts = [choice.title, _("{n} waiting", { n: choice.waiting }), ...choice.assigned_to];
  return html("option", { value: choice.value }, facts.join(" · "));
}

function warnOfOverlap() {
  const chosen = choices.find((choice) => choice.value === value.value);
  const assignee = member.selectedOptions[0].dataset.name;
  const others = chosen?.assigned_to.filter((name) => name !== assignee) ?? [];
  const warning = _("Some of these flags are assigned to {names} already. They would go to whoever comes first.", { names: others.join(", ") });
  put(byId("overlap"), others.length > 0 && warning);
}

scope.addEventListener("change", () => {
  byId("find").value = "";
  byId("find").disabled = scope.value === "detector";
  listChoices();
});
byId("find").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(listChoices, TYPING_PAUSE_MS);
});
byId("find").addEventListener("keydown", (event) => {
  if (event.key === "Enter") event.preventDefault(); // it would assign whatever the list shows first
});
member.addEventListener("change", warnOfOverlap);
value.addEventListener("change", warnOfOverlap);
listChoices();
