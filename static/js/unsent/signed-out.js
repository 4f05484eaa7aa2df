// On the pages for people who are not signed in: say that work waits here, without saying whose or what.
import { holdsAnybodysWork } from "./store.js";

document.getElementById("unsent-signed-out")?.toggleAttribute("hidden", !holdsAnybodysWork(localStorage));
