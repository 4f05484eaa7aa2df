// @ts-nocheck
// Show an item: the rule, the reason, the tree, and how the corpus usually does it.
import { corpusPage } from "../api.js";
import { _, byId, html, put } from "../dom.js";
import * as stage from "../stage.js";
import { TreeView } from "../tree/view.js";
import { stateNames } from "./queue.js";

/** @typedef {import("./queue.js").Item} Item */

/** @param {Item} item */
export function showItem(item) {
  const { occurrence } = item;
  byId("evidence").hidden = false;
  put(byId("rule"), occurrence.rule).title = occurrence.rule;
  put(byId("kind"), item.kind_title).hidden = !item.kind_title;
  showDecided(item);
  put(byId("example"), _("Example {n} of {total}", { n: item.example, total: item.examples })).hidden = item.examples < 2;
  put(byId("reason"), ...item.reason.map(reasonPiece));
  stage.show(item.sentence, item.tree, item.path);
  showFixes(item);
  showUsual(item.usual);
  showScores(occurrence);
  showThread(item);
  if (!byId("note")) return;
  byId("all").checked = false;
  byId("all-label").hidden = item.examples < 2;
  put(byId("all-text"), _("all {n} examples", { n: item.examples }));
}

/** Show the flag's state, whose verdicts led to it, and what else the server has to say. @param {Item} item */
export function showDecided({ occurrence, path, mark, saving, verdicts, notices, proposed }) {
  const names = stateNames();
  const state = !saving && occurrence.state in names ? occurrence.state : mark;
  Object.assign(put(byId("state"), names[state]), { hidden: !state, className: `badge ${state}` });
  const lines = verdicts.map(({ author, kind, final }) =>
    html("p", { class: "row" }, html("b", {}, author), final && _("ruled"), html("span", { class: `badge ${kind}` }, names[kind])),
  );
  const remarks = notices.map((notice) => html("p", { class: "soft" }, notice));
  const frame = proposed && html("div", { class: "drawing" });
  const caption = proposed && html("h2", { class: "caption" }, _("Your proposed tree"));
  put(byId("decided"), ...lines, ...remarks, caption, frame).hidden = !lines.length && !remarks.length;
  if (proposed) new TreeView(frame).show(proposed, null, path ?? [0]);
}

/** @param {Item} item */
export function showThread({ notes }) {
  const entry = ({ author, text, question, created }) => {
    const badge = question && html("span", { class: "badge unsure" }, _("Question"));
    return html("p", { class: "note", title: new Date(created).toLocaleString() }, html("b", {}, author), " ", badge, question && " ", text);
  };
  put(byId("thread"), ...notes.map(entry)).hidden = !notes.length;
}

/** @param {import("./queue.js").Queue} queue one that has nothing more loaded */
export async function showEnd(queue) {
  for (const id of ["kind", "state", "example", "evidence", "all-label"]) if (byId(id)) byId(id).hidden = true;
  put(byId("rule"), _("Review"));
  put(byId("reason"));
  if (!queue.exhausted) return stage.showNothing(_("Loading…"));
  const advice = html("p", {}, location.search ? _("Nothing more matches these filters.") : _("Nothing is waiting for you."));
  stage.showNothing(html("h2", {}, _("End of the queue")), advice, html("a", { href: corpusPage }, _("Back to the overview")));
  const { held, assigned } = (await queue.withheld().catch(() => null)) ?? {};
  const reasons = [
    held && _("Matching flags that colleagues are reviewing: {n}. They come back 15 minutes after a colleague stops.", { n: held }),
    assigned && _("Matching flags that are assigned to others: {n}.", { n: assigned }),
  ].filter(Boolean);
  if (reasons.length) put(advice, reasons.join(" "));
}

/** @param {{text: string, kind?: string, query?: string}} piece */
function reasonPiece({ text, kind, query }) {
  return kind ? html("a", { href: `${corpusPage}search/?${new URLSearchParams({ kind, query })}`, target: "_blank" }, text) : text;
}

/** @param {{tree: import("../tree/nodes.js").Outline, path: number[]}[]} examples */
function showUsual(examples) {
  const frames = examples.map(() => html("div", { class: "drawing" }));
  put(byId("usual"), ...frames, !frames.length && html("p", { class: "soft small" }, _("The corpus has nothing commoner to compare with.")));
  examples.forEach(({ tree, path }, i) => {
    const node = path.reduce((mother, step) => mother.children[step], tree);
    const mother = path.slice(0, -1).reduce((above, step) => above.children[step], tree);
    const shown = node.word ? mother : node; // a word makes sense only in its phrase
    new TreeView(frames[i]).show({ label: "", children: [shown] }, node.word ? [0, path.at(-1)] : null);
  });
}

/** @param {Record<string, any>} occurrence */
function showScores(occurrence) {
  const row = (name, suffix) =>
    html("tr", {}, html("th", {}, name), ...["ec", "wds", "bgs"].map((score) => html("td", { class: "n" }, occurrence[score + suffix] ?? "–")));
  const head = html("tr", {}, html("td"), ...["EC", "WDS", "BGS"].map((name) => html("th", { class: "n" }, name)));
  const table = html("table", {}, head, row(_("Plain"), ""), row(_("Markovized"), "_markov"));
  // Scales differ between scans, so a score is never shown as a percentage. A check or a sample has no score.
  const score = occurrence.kind && html("p", {}, _("Score in this scan: {score}", { score: Number(occurrence.score.toFixed(3)) }));
  put(byId("scores"), score, table);
}

/**
 * Draw the tree as a suggestion would leave it, or, past the last one, as it is.
 * @param {Item} item
 * @param {number} number
 */
export function previewFix(item, number) {
  const fix = item.fixes[number];
  [...byId("fixes").children].forEach((button, i) => button.classList.toggle("previewed", i === number));
  if (fix) stage.view.show(fix.tree, null, item.path);
  else if (item.tree) stage.view.show(item.tree, item.path);
}

/**
 * A word may hold spaces, so each stands in a box of its own.
 * @param {import("./queue.js").ChangedWords} words
 */
function changedWords({ before, after }) {
  const boxes = (words) => words.map((word) => html("span", { class: "word" }, word));
  return html("span", { class: "changed-words" }, html("strong", {}, _("Changes the words")), ...boxes(before), "→", ...boxes(after));
}

/** @param {Item} item */
function showFixes(item) {
  const hide = () => previewFix(item, -1);
  const buttons = item.fixes.map((fix, i) => {
    const show = () => previewFix(item, i);
    const events = { onpointermove: (event) => event.currentTarget.matches(".previewed") || show(), onfocus: show, onpointerleave: hide, onblur: hide };
    return html("button", { class: "fix", "data-key": i + 1, ...events }, html("kbd", {}, i + 1), html("span", { class: "stack" }, fix.title, fix.words && changedWords(fix.words)));
  });
  put(byId("fixes"), ...buttons);
  byId("suggestions").hidden = !buttons.length;
}
