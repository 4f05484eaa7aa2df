// After a save, offer to repeat the correction.
import { call, corpusPage } from "../api.js";
import { _, html } from "../dom.js";
import { tell } from "../stage.js";

/** @type {HTMLElement | undefined} */
let link;

/** @type {import("../keys.js").Commands} */
export const sameFixCommands = { s: () => link?.click() };

/** @param {{change: object | null, same_fix: Record<string, string> | null}} saved */
export async function offerSameFix({ change, same_fix: fix }) {
  link = undefined;
  tell(3, change ? _("Saved.") : _("Your correction is kept until the reviewers agree or the lead decides."));
  if (!fix) return;
  const query = new URLSearchParams(fix);
  const { count } = await call("GET", `search/?${query}&limit=0`).catch(() => ({}));
  if (!count) return;
  link = html("a", { href: `${corpusPage}search/?${query}` }, _("Preview them"));
  const offer = count === 1 ? _("Saved. The same fix applies in one more place.") : _("Saved. The same fix applies in {n} more places.", { n: count });
  tell(20, offer, " ", html("kbd", {}, "S"), " ", link);
}
