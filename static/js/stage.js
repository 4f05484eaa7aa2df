// @ts-nocheck
// The middle of the desk: one sentence, its tree, and what the product has to say.
import { call, connection, showFailure } from "./api.js";
import { _, byId, html, put } from "./dom.js";
import { link, wordsOf } from "./tree/nodes.js";
import { TreeView } from "./tree/view.js";
import { describeObstacle } from "./unsent/list.js";
import { here, outbox, store } from "./unsent/work.js";

/** @typedef {{id: number, file: number, file_name: string, number: number, line: number, identifier: string, version: number, text: string, problem: string | null}} Sentence */
/** @typedef {import("./tree/nodes.js").Outline} Outline */

export const view = new TreeView(byId("canvas"), true);
/** @type {Sentence | null} */
let shown = null;
let withContext = false;
let fading;
let lastTold;
/** @type {{failure?: import("./api.js").Failure, more?: string}} */
let troubled = {};

/** @type {(sentence: Sentence) => string} */
export const placeOf = (sentence) => `${sentence.file_name.split("/").at(-1)}:${sentence.line}`;

/**
 * @param {Sentence} sentence
 * @param {Outline | null} tree
 * @param {number[] | null} path the flagged node
 * @param {number[]} [focus]
 */
export function show(sentence, tree, path, focus) {
  shown = sentence;
  const identifier = html("span", { class: "identifier", title: _("Identifier") }, sentence.identifier);
  put(byId("place"), html("span", { title: sentence.file_name }, placeOf(sentence)), identifier);
  const words = byId("words");
  if (!tree) {
    put(words);
    return void put(byId("canvas"), html("pre", {}, sentence.text));
  }
  const leaves = link(tree).leaves;
  const inside = (leaf) => path?.every((step, i) => leaf.path[i] === step);
  const [from, to] = [leaves.findIndex(inside), leaves.findLastIndex(inside) + 1];
  const text = (start, end) => wordsOf({ leaves: leaves.slice(start, end) }).join(" ");
  if (to) put(words, text(0, from), " ", html("mark", {}, text(from, to) || "∅"), " ", text(to));
  else put(words, text(0));
  words.querySelector("mark")?.scrollIntoView({ block: "nearest" });
  view.show(tree, path, focus);
  if (withContext) addContext(sentence).catch(trouble);
}

/** Show a message in place of a tree. @param {...import("./dom.js").Child} content */
export function showNothing(...content) {
  shown = null;
  put(byId("canvas"), html("div", { class: "empty" }, ...content));
  for (const id of ["words", "place"]) put(byId(id));
}

/** @param {Sentence} sentence */
async function addContext(sentence) {
  const { before, after } = await call("GET", `sentences/${sentence.id}/context/`);
  if (shown !== sentence || !withContext) return;
  removeContext();
  byId("words").prepend(html("span", { class: "soft" }, `${before} `));
  byId("words").append(html("span", { class: "soft" }, ` ${after}`));
}

const removeContext = () => document.querySelectorAll("#words .soft").forEach((element) => element.remove());

/**
 * Say something for a while.
 * @param {number} seconds
 * @param {...import("./dom.js").Child} content
 * @returns {() => boolean} whether nothing else has been said since
 */
export function tell(seconds, ...content) {
  put(byId("told"), ...content);
  clearTimeout(fading);
  fading = setTimeout(() => put(byId("told")), seconds * 1000);
  lastTold = content;
  return () => lastTold === content;
}

/**
 * Show a failure until it is cleared by a call without one or, if it was a passing one, until the server answers.
 * @param {import("./api.js").Failure} [failure]
 * @param {string} [more]
 */
export function trouble(failure, more) {
  troubled = { failure, more };
  showTrouble();
}

/** Decisions that cannot be sent come before any other trouble. */
function showTrouble() {
  const [place, obstacle] = [document.createElement("p"), outbox.obstacle(here.corpus)];
  if (obstacle) {
    const n = outbox.waiting(here.corpus).length;
    const more = _("Decisions not saved yet: {n}. They are kept in this browser, and sent as soon as possible.", { n });
    showFailure(place, { status: obstacle.status, message: describeObstacle(obstacle) }, more);
  } else if (troubled.failure) showFailure(place, troubled.failure, troubled.more);
  if (place.textContent !== byId("trouble").textContent) put(byId("trouble"), ...place.childNodes); // it is read aloud
}

function forgetPassingTrouble() {
  if (troubled.failure?.passing) trouble();
}

for (const source of [outbox, store]) source.addEventListener("change", showTrouble);
connection.addEventListener("answer", forgetPassingTrouble);
addEventListener("online", forgetPassingTrouble);

/** @type {(action: () => void) => () => void} */
const onTree = (action) => () => view.svg.isConnected && action();
byId("download").addEventListener("click", onTree(() => view.download()));

/** @type {import("./keys.js").Commands} */
export const commands = {
  a: onTree(() => view.toggleWhole()),
  "+": onTree(() => view.zoom(1.2)),
  "=": onTree(() => view.zoom(1.2)),
  "-": onTree(() => view.zoom(1 / 1.2)),
  "?": () => byId("help")?.showModal(),
  c() {
    withContext = !withContext;
    if (withContext && shown) addContext(shown).catch(trouble);
    else removeContext();
  },
};
