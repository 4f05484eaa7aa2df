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
  /** @type {Promise<void> | null} */
  #counting = null;
  #isConfirming = false;
  #isApplying = false;
  #wasSent = false;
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

    this.boxes = [...document.querySelectorAll("[data-match]")];
    for (const box of this.boxes) {
      box.checked = !this.unticked.has(box.dataset.match);
      box.addEventListener("change", () => this.#tick(box));
    }
    form.reason.addEventListener("input", () => this.#keep());
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#confirmAndApply();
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

  /** Resolve when the count has finished or paused. Calls in the meantime share the one that runs. */
  #recount() {
    this.#counting ??= this.#countOn().finally(() => {
      this.#counting = null;
    });
    return this.#counting;
  }

  /**
   * The server tries some more matches with each request. An answer about earlier ticks is passed over.
   * A tab that is out of sight pauses, so that a forgotten one does not keep the server busy.
   */
  async #countOn() {
    const sentences = this.boxes.map((box) => Number.parseInt(box.dataset.match, 10));
    put(this.problem);
    try {
      let isFinished = false;
      while (!isFinished && !this.#isApplying && !document.hidden) {
        const excluded = this.#excluded;
        const count = await call("POST", `previews/${this.fix.preview}/count/`, { excluded, sentences });
        if (`${excluded}` !== `${this.#excluded}`) continue;
        this.#count = count;
        isFinished = count.finished;
        this.#showReasons(count.reasons);
        this.#show();
      }
    } catch (failure) {
      if (!this.#isApplying) showFailure(this.problem, failure, _("Reload the page to go on. Your ticks are kept."));
    }
  }

  /** Say at each ticked match why it will not change, which may depend on the other ticks in its sentence. */
  #showReasons(reasons) {
    for (const box of this.boxes) {
      const skipped = reasons.find(({ sentence, node }) => `${sentence},${node}` === box.dataset.match);
      box.closest("section").querySelector("[data-reason]").textContent = box.checked && skipped ? skipped.reason : "";
    }
  }

  #show() {
    const [button, count] = [this.form.querySelector("button"), this.#count];
    byId("retyped").hidden = !isRetyped();
    button.disabled = !count?.changing || this.#isConfirming || this.#isApplying || isRetyped();
    if (!count) return;
    button.textContent = count.finished
      ? _("Apply to the ticked matches ({n})", { n: count.changing })
      : _("Apply to at most {n} matches (still counting)", { n: count.changing });
    byId("skipped").hidden = !count.skipped;
    byId("skipped").firstElementChild.textContent = _("Matches that will not change: {n}. See why", { n: count.skipped });
  }

  /** A finished count is a promise, so it is checked again first. "At most" holds in any case. */
  async #confirmAndApply() {
    const [promised, ticks] = [this.#count, `${this.#excluded}`];
    // The fix may have been saved although its answer was lost, and then there is nothing left to count.
    if (promised.finished && !this.#wasSent) {
      this.#isConfirming = true;
      this.#show();
      await this.#recount();
      this.#isConfirming = false;
      this.#show();
      if (ticks !== `${this.#excluded}` || isRetyped()) return;
      const differs = this.#count?.changing !== promised.changing;
      byId("recounted").hidden = !differs;
      if (differs) return;
    }
    await this.#apply();
  }

  async #apply() {
    this.#isApplying = this.#wasSent = true;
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
