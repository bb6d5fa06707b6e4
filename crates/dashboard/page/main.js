// Keeps the page up to date.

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
 * Does it now, and again and again while the page can be seen.
 * @param {() => Promise<void>} work
 */
async function poll(work) {
  await work();
  await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  if (document.hidden) {
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  }
  void poll(work);
}

period.addEventListener("change", () => void refresh());
theme.addEventListener("change", () => (document.documentElement.dataset.theme = theme.value));
for (const work of [checkConnection, refresh]) void poll(work);
