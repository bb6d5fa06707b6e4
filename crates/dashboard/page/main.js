// Keeps the page up to date.

import { refreshBill } from "./bill.js";
import { messageOf, part, period } from "./elements.js";
import { offerProjects, refreshHistory } from "./history.js";
import { showSavings } from "./savings.js";
import { checkConnection, get, setProblem } from "./server.js";

const POLL_MS = 2000;

const theme = /** @type {HTMLSelectElement} */ (part("theme"));

/** The page is redrawn only when this changes, which spares the user's selection. */
let shown = "";

async function refresh() {
  const days = period.value;
  try {
    const text = await get("/api/overview", { days });
    if (days !== period.value) return;
    const hasNews = shown !== days + text;
    shown = days + text;
    if (hasNews) {
      /** @type {import("./savings.js").Overview} */
      const overview = JSON.parse(text);
      showSavings(overview);
      offerProjects(overview.projects.map((project) => project.name));
    }
    setProblem("figures", "");
    await refreshHistory(hasNews);
  } catch (error) {
    setProblem("figures", messageOf(error));
  }
}

/**
 * Does it now, and then again and again while it `isWanted`.
 * @type {(work: () => Promise<void>, isWanted: () => boolean) => Promise<void>}
 */
async function poll(work, isWanted) {
  await work();
  const next = () => (isWanted() ? void poll(work, isWanted) : setTimeout(next, POLL_MS));
  setTimeout(next, POLL_MS);
}

period.addEventListener("change", () => void Promise.all([refreshBill(), refresh()]));
theme.addEventListener("change", () => (document.documentElement.dataset.theme = theme.value));
void poll(checkConnection, () => true);
for (const work of [refreshBill, refresh]) void poll(work, () => !document.hidden);
