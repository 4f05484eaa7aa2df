// @ts-nocheck
// Apply a previewed edit to every match that is still ticked, on this page of results or another.
import { call, corpusPage, showFailure, storagePrefix, uuid } from "./api.js";
import { _, byId, put } from "./dom.js";

const search = byId("search");

/** Hide the text of an edit that takes none, and leave it out of the preview. */
function fitTextToEdit() {
  const { op, text } = search.elements;
  text.disabled = byId("edit-text").hidden = JSON.parse(op.dataset.withoutText).includes(op.value);
}

/** Whether the boxes say something else than when the preview was made. */
function isRetyped() {
  const previewed = search.cloneNode(true);
  previewed.reset();
  return `${new URLSearchParams(new FormData(search))}` !== `${new URLSearchParams(new FormData(previewed))}`;
}

/** Make a reload and the other pages of results show the same matches. @param {number} preview */
function keepTo(preview) {
  const pinned = (address) => {
    const url = new URL(address);
    url.searchParams.set("preview", preview);
    return url;
  };
  history.replaceState(null, "", pinned(location.href));
  for (const link of document.querySelectorAll("a[data-press]")) link.href = pinned(link.href);
}

class FixForm {
  /** @type {{changing: number, skipped: number, finished: boolean} | null} null while the ticks are not counted */
  #count = null;
  #isCounting = false;
  #isApplying = false;
  #batch = uuid();

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    this.fix = JSON.parse(form.dataset.fix);
    this.problem = form.querySelector("[role=alert]");
    this.key = `${storagePrefix}fix/${this.fix.preview}`;
    const kept = JSON.parse(sessionStorage.getItem(this.key));
    this.unticked = new Set(kept?.unticked ?? JSON.parse(form.dataset.unticked));
    form.reason.value = kept?.reason ?? "";

    for (const box of document.querySelectorAll("[data-match]")) {
      box.checked = !this.unticked.has(box.dataset.match);
      box.addEventListener("change", () => this.#tick(box));
    }
    form.reason.addEventListener("input", () => this.#keep());
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#apply();
    });
    search.addEventListener("input", () => this.#show());
    document.addEventListener("visibilitychange", () => this.#recount());
    addEventListener("online", () => this.#recount());
    // A page that the Back button restores may have missed ticks on other pages, or the fix itself.
    addEventListener("pageshow", (event) => event.persisted && location.reload());
    keepTo(this.fix.preview);
    this.#recount();
  }

  get #excluded() {
    return [...this.unticked].map((match) => match.split(",").map(Number));
  }

  #keep() {
    sessionStorage.setItem(this.key, JSON.stringify({ unticked: [...this.unticked], reason: this.form.reason.value }));
  }

  /** @param {HTMLInputElement} box */
  #tick(box) {
    if (box.checked) this.unticked.delete(box.dataset.match);
    else this.unticked.add(box.dataset.match);
    this.#keep();
    this.#count = null;
    this.#show();
    this.#recount();
  }

  /**
   * The server tries some more matches with each request. An answer about earlier ticks is passed over.
   * A tab that is out of sight pauses, so that a forgotten one does not keep the server busy.
   */
  async #recount() {
    if (this.#isCounting || this.#count?.finished) return;
    this.#isCounting = true;
    put(this.problem);
    try {
      while (!this.#count?.finished && !this.#isApplying && !document.hidden) {
        const excluded = this.#excluded;
        const count = await call("POST", `previews/${this.fix.preview}/count/`, { excluded });
        if (`${excluded}` === `${this.#excluded}`) this.#count = count;
        this.#show();
      }
    } catch (failure) {
      if (!this.#isApplying) showFailure(this.problem, failure, _("Reload the page to go on. Your ticks are kept."));
    }
    this.#isCounting = false;
  }

  #show() {
    const [button, count] = [this.form.querySelector("button"), this.#count];
    byId("retyped").hidden = !isRetyped();
    button.disabled = !count?.changing || this.#isApplying || isRetyped();
    if (!count) return;
    button.textContent = count.finished
      ? _("Apply to the ticked matches ({n})", { n: count.changing })
      : _("Apply to at most {n} matches (still counting)", { n: count.changing });
    byId("skipped").hidden = !count.skipped;
    byId("skipped").firstElementChild.textContent = _("Matches that will not change: {n}. See why", { n: count.skipped });
  }

  async #apply() {
    this.#isApplying = true;
    this.#show();
    try {
      const request = { ...this.fix, batch: this.#batch, excluded: this.#excluded, reason: this.form.reason.value };
      const done = await call("POST", "fixes/", request);
      const isAllInHistory = done.size && done.skipped === this.unticked.size && !done.held;
      location.assign(isAllInHistory ? `${corpusPage}history/${done.id}/` : `${corpusPage}fixes/${this.fix.preview}/`);
    } catch (failure) {
      showFailure(this.problem, failure);
      this.#isApplying = false;
      this.#show();
    }
  }
}

if (search.elements.op) {
  search.addEventListener("input", fitTextToEdit);
  fitTextToEdit();
}
// Another query is no longer "the same fix", and leaves nothing out.
search.elements.query.addEventListener("input", ({ target }) => {
  if (search.elements.mended) search.elements.mended.disabled = target.value !== target.defaultValue;
});
if (byId("fix")) new FixForm(byId("fix"));
