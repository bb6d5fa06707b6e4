// The list of all commands, with its search and its pages.

import { compare } from "./comparison.js";
import { element, label, messageOf, number, part, period, projectLabel, showTable } from "./elements.js";
import { SAVED } from "./savings.js";
import { get } from "./server.js";

/**
 * The shapes of history.rs in rtk-accounts.
 * @typedef {import("./savings.js").Figures & {id: number, time_ms: number, command: string, project: string,
 *   filter: string, status: number, log: string | null, folded: boolean, fold_log: string | null,
 *   cut_bytes: number}} Run
 * @typedef {{total: number, page: number, page_size: number, last_id: number | null, runs: Run[]}} Found
 */

const TYPING_PAUSE_MS = 150;

const searchText = /** @type {HTMLInputElement} */ (part("search"));
const searchProject = /** @type {HTMLSelectElement} */ (part("project"));
const searchStatus = /** @type {HTMLSelectElement} */ (part("outcome"));

/** Past the first page, `lastId` keeps new commands from moving the rows. */
const paging = { page: 0, lastPage: 0, lastId: "" };
/** Counts the searches, so that a slow answer cannot replace a later one. */
let searches = 0;
let isSearchDue = false;
let typingTimer = 0;

/** @param {number} milliseconds */
function when(milliseconds) {
  const time = new Date(milliseconds);
  const isToday = time.toDateString() === new Date().toDateString();
  return isToday ? time.toLocaleTimeString([], { timeStyle: "short" }) : time.toLocaleDateString([], { dateStyle: "medium" });
}

/** @param {Run} run */
function commandButton(run) {
  const button = label(run.command, run.command, "button");
  button.id = `run-${run.id}`;
  button.addEventListener("click", () => void compare(run, button.id));
  return button;
}

/** @param {Run[]} runs */
function showRuns(runs) {
  const focused = document.activeElement?.id;
  showTable("recent", runs, [
    ["Command", commandButton],
    ["Project", (run) => projectLabel(run.project), "words roomy"],
    ["When", (run) => when(run.time_ms), "roomy"],
    ["Exit", (run) => element("span", run.status ? "loss" : "", String(run.status))],
    ["Would have received", (run) => number(run.baseline), "roomy"],
    ["View", (run) => number(run.views + run.reruns), "roomy"],
    ["Recalled", (run) => (run.recalls ? number(run.recalls) : ""), "roomy"],
    SAVED,
  ]);
  if (focused?.startsWith("run-")) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** @param {Found} found */
function showFound({ total, page, page_size, last_id, runs }) {
  Object.assign(paging, { page, lastPage: Math.max(0, Math.ceil(total / page_size) - 1), lastId: String(last_id ?? "") });
  showRuns(runs);
  const range = `${number(page * page_size + 1)}–${number(page * page_size + runs.length)} of ${number(total)}`;
  part("found").textContent = total ? range : "No command matches.";
  part("pages").hidden = paging.lastPage === 0;
  // Not `disabled`, which would take the focus from a button that has just reached the end.
  for (const id of ["newest", "newer"]) part(id).ariaDisabled = String(page === 0);
  for (const id of ["older", "oldest"]) part(id).ariaDisabled = String(page === paging.lastPage);
}

/** @param {number} page */
async function findRuns(page) {
  const own = ++searches;
  paging.page = Math.max(0, page);
  const parameters = {
    text: searchText.value,
    project: searchProject.value,
    failed: searchStatus.value,
    days: period.value,
    page: String(paging.page),
    last_id: paging.page ? paging.lastId : "",
  };
  try {
    const text = await get("/api/history", parameters);
    if (own !== searches) return;
    isSearchDue = false;
    showFound(JSON.parse(text));
  } catch (error) {
    if (own !== searches) return;
    isSearchDue = true;
    part("found").textContent = `The list is out of date: ${messageOf(error)}`;
  }
}

/**
 * Searches again only if something is new, or the last search failed: a search reads the whole history.
 * @param {boolean} hasNews
 */
export async function refreshHistory(hasNews) {
  if (hasNews || isSearchDue) await findRuns(paging.page);
}

/** @param {string[]} projects */
export function offerProjects(projects) {
  const offered = [...new Set(["", searchProject.value, ...projects])].toSorted();
  // Replacing the options would close the list under the user's hand.
  if (offered.join("\n") === [...searchProject.options].map((option) => option.value).join("\n")) return;
  const chosen = searchProject.value;
  searchProject.replaceChildren(...offered.map((path) => new Option(path || "All", path, false, path === chosen)));
}

searchText.addEventListener("input", () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => void findRuns(0), TYPING_PAUSE_MS);
});
for (const choice of [searchProject, searchStatus, period]) choice.addEventListener("change", () => void findRuns(0));
part("newest").addEventListener("click", () => void findRuns(0));
part("newer").addEventListener("click", () => void findRuns(paging.page - 1));
part("older").addEventListener("click", () => void findRuns(paging.page + 1));
part("oldest").addEventListener("click", () => void findRuns(paging.lastPage));
