// @ts-nocheck
// After a save, offer to repeat the correction.
import { call, corpusPage } from "../api.js";
import { _, html } from "../dom.js";
import { tell } from "../stage.js";

/** @type {HTMLElement | undefined} */
let link;

/** @type {import("../keys.js").Commands} */
export const sameFixCommands = { s: () => link?.click() };

/** Withdraw the offer, since the correction is being taken back. */
export function forgetSameFix() {
  link = undefined;
  tell(0);
}

/** @param {{change: {pending: boolean, behind: boolean} | null, notice: string, same_fix: Record<string, string> | null}} saved */
export async function offerSameFix({ change, notice, same_fix: fix }) {
  link = undefined;
  const waits = !change || change.pending || change.behind;
  const isLastTold = tell(waits ? 8 : 3, notice);
  if (!fix) return;
  const query = new URLSearchParams(fix);
  const { count } = await call("GET", `search/?${query}&limit=0`).catch(() => ({}));
  if (!count || !isLastTold()) return;
  link = html("a", { href: `${corpusPage}search/?${query}` }, _("Preview them"));
  const offer = count === 1 ? _("The same fix applies in one more place.") : _("The same fix applies in {n} more places.", { n: count });
  tell(20, notice, " ", offer, " ", html("kbd", {}, "S"), " ", link);
}
