// What rtk saved: the figures of `rtk gain`.

import { Chart, spansOf } from "./chart.js";
import { counted, element, label, number, part, period, projectLabel, showTable, tone, withMeter } from "./elements.js";

/**
 * The shapes of overview.rs in rtk-accounts.
 * @typedef {{runs: number, baseline: number, views: number, recalls: number, reruns: number, turns: number,
 *   added: number, saved: number, estimated: boolean}} Figures
 * @typedef {Figures & {name: string}} Group
 * @typedef {{name: string, runs: number, recalls: number, tokens: number}} Recalled
 * @typedef {{tokenizer: string, today: string, totals: Figures, days: Group[], tools: Group[], projects: Group[],
 *   recalled: Recalled[]}} Overview
 */

const MAX_GROUPS = 8;

const savingChart = new Chart("");

/** @type {(figures: Figures) => string} */
export const saved = (figures) => (figures.estimated ? "~" : "") + number(figures.saved);

/**
 * Never rounded up to 100%, which would say that the agent got nothing.
 * @param {Figures} figures
 */
function share(figures) {
  const ratio = figures.saved / figures.baseline;
  return figures.baseline ? number(ratio < 1 ? Math.min(ratio, 0.99) : ratio, { style: "percent" }) : "";
}

/** @param {Figures} totals */
function showTotals(totals) {
  Object.assign(part("saved"), { textContent: saved(totals), className: tone(totals.saved) });
  part("share").textContent = [share(totals), `over ${counted(totals.runs, "command")}`].join(" ");
  /** @type {[string, number][]} */
  const rule = [
    ["Would have received", totals.baseline],
    ["− Views", totals.views],
    ["− Recalls", totals.recalls],
    ["− Re-runs", totals.reruns],
    ["− Their extra turns", totals.turns],
    ["− Added by rtk", totals.added],
  ];
  part("rule").replaceChildren(
    ...rule.map(([name, value]) => element("div", "", element("dt", "", name), element("dd", "", number(value)))),
  );
}

/** @param {Overview} overview */
function showSavingChart(overview) {
  const bars = spansOf(overview.today, overview.days).map(({ first, last, days }) => {
    const value = days.reduce((sum, day) => sum + day.saved, 0);
    const runs = days.reduce((sum, day) => sum + day.runs, 0);
    const text = `${counted(Math.abs(value), "token")} ${value < 0 ? "lost" : "saved"} in ${counted(runs, "command")}`;
    return { first, last, segments: [{ value, classes: tone(value) }], text };
  });
  savingChart.draw(bars, (value) => number(value, { notation: "compact" }));
}

/** @type {import("./elements.js").Column<Figures>} */
export const SAVED = ["Saved", (row) => element("span", tone(row.saved), saved(row))];

/**
 * Lists the largest gains and losses, and the sum of the rest.
 * @type {(id: string, title: string, groups: Group[], name: (name: string) => HTMLElement) => void}
 */
function showGroups(id, title, groups, name) {
  const bySize = groups.toSorted((a, b) => Math.abs(b.saved) - Math.abs(a.saved));
  const others = bySize.length > MAX_GROUPS ? bySize.splice(MAX_GROUPS - 1) : [];
  const rows = bySize.toSorted((a, b) => b.saved - a.saved);
  const rest = { name: "", runs: 0, baseline: 0, views: 0, recalls: 0, reruns: 0, turns: 0, added: 0, saved: 0, estimated: false };
  for (const other of others) {
    for (const key of /** @type {const} */ (["runs", "baseline", "saved"])) rest[key] += other[key];
    rest.estimated ||= other.estimated;
  }
  if (others.length > 0) rows.push(rest);
  const largest = Math.max(1, ...rows.map((row) => Math.abs(row.saved)));
  /** @param {Group} row */
  const nameAndMeter = (row) => {
    const text = row === rest ? element("span", "quiet", `${others.length} others`) : name(row.name);
    return withMeter(text, Math.abs(row.saved) / largest, tone(row.saved));
  };
  showTable(id, rows, [[title, nameAndMeter], ["Runs", (row) => number(row.runs)], SAVED, ["Rate", share]]);
}

/** @param {Overview} overview */
export function showSavings(overview) {
  const isEmpty = overview.days.length === 0;
  part("empty").hidden = !isEmpty;
  part("report").hidden = isEmpty;
  part("nothing").textContent = period.value ? "Nothing was recorded in this period" : "Nothing is recorded yet";
  showTotals(overview.totals);
  showSavingChart(overview);
  showGroups("tools", "Tool", overview.tools, label);
  showGroups("projects", "Project", overview.projects, projectLabel);
  showTable("recalled", overview.recalled.slice(0, MAX_GROUPS), [
    ["Filter", (row) => label(row.name)],
    ["Runs", (row) => number(row.runs)],
    ["Recalls", (row) => number(row.recalls)],
    ["Tokens", (row) => number(row.tokens)],
  ]);
  part("no-recalls").hidden = overview.recalled.length > 0;
  part("tokenizer").textContent = overview.tokenizer;
}
