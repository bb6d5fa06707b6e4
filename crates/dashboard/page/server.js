// Asks the server, and says whether it still answers.

import { messageOf, part } from "./elements.js";

/** A server that is suspended, or behind a broken tunnel, refuses nothing: it only stays silent. */
const PATIENCE_MS = 3000;

const token = new URLSearchParams(location.search).get("token") ?? "";

/**
 * Empty parameters are left out.
 * @type {(path: string, parameters?: Record<string, string>, signal?: AbortSignal) => Promise<string>}
 */
export async function get(path, parameters = {}, signal) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(`${path}?${query}`, { headers, signal }).catch(() => null);
  if (!response && signal?.aborted) throw new Error("rtk dashboard does not answer. Still trying.");
  if (!response) throw new Error("rtk dashboard has stopped. Start it again and open the new address.");
  if (response.status === 401) throw new Error("rtk dashboard was started again. Open the new address that it printed.");
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

/** Each is empty while all is well. Figures can fail though the server answers. */
const problems = { connection: "", figures: "" };

/** @type {(kind: keyof typeof problems, problem: string) => void} */
export function setProblem(kind, problem) {
  problems[kind] = problem;
  const worst = problems.connection || problems.figures;
  const state = { textContent: worst ? `Not updating: ${worst}` : "Live", className: worst ? "loss" : "" };
  if (part("state").textContent !== state.textContent) Object.assign(part("state"), state);
}

/** Apart from the figures, which may rightly take long while a large ledger is imported. */
export async function checkConnection() {
  const answer = get("/api/alive", {}, AbortSignal.timeout(PATIENCE_MS));
  setProblem("connection", await answer.then(() => "", messageOf));
}
