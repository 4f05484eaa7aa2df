// @ts-nocheck
// Ask for a label or a word, with completion.
import { byId, html, put } from "../dom.js";

/**
 * @param {string} question
 * @param {string} initial
 * @param {Record<string, string>} [choices] each with its meaning
 * @returns {Promise<string | null>} null if the person thinks better of it
 */
export function ask(question, initial, choices = {}) {
  const [form, input, done] = [byId("prompt"), byId("answer"), new AbortController()];
  let offered = [];
  let chosen = -1;

  return new Promise((resolve) => {
    /** @param {string | null} answer */
    function finish(answer) {
      done.abort();
      input.blur();
      [form.hidden, byId("operations").hidden] = [true, false];
      resolve(answer);
    }
    function draw() {
      const row = (name, i) =>
        html("li", { class: i === chosen && "chosen", onpointerdown: () => finish(name) }, html("b", {}, name), " ", choices[name]);
      put(byId("choices"), ...offered.map(row));
    }
    /** @param {string} typed */
    function offer(typed) {
      const lower = typed.toLowerCase();
      const rank = (name) =>
        [name === typed, name.startsWith(typed), name.toLowerCase().startsWith(lower), choices[name].includes(lower)].indexOf(true);
      offered = Object.keys(choices).filter((name) => rank(name) >= 0).sort((a, b) => rank(a) - rank(b)).slice(0, 9);
      chosen = typed && offered.length && rank(offered[0]) < 3 ? 0 : -1;
      draw();
    }
    const on = (target, type, listener) => target.addEventListener(type, listener, { signal: done.signal });
    on(input, "input", () => offer(input.value.trim()));
    on(form, "submit", (event) => (event.preventDefault(), finish(offered[chosen] ?? (input.value.trim() || null))));
    on(form, "focusout", (event) => document.hasFocus() && !form.contains(event.relatedTarget) && finish(null));
    on(input, "keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.isComposing || (!step && event.key !== "Escape")) return;
      event.preventDefault();
      if (!step) return finish(null);
      chosen = Math.max(-1, Math.min(offered.length - 1, chosen + step));
      draw();
    });
    [form.hidden, byId("operations").hidden, input.value] = [false, true, initial];
    put(byId("question"), question);
    input.focus();
    input.select();
    offer("");
  });
}
