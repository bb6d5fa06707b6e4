// Where the money went: the figures of `rtk bill`.

import { Chart, spansOf } from "./chart.js";
import { counted, element, label, messageOf, number, part, period, projectLabel, showTable, withMeter } from "./elements.js";
import { get } from "./server.js";

/**
 * The shapes of report.rs in rtk-bill.
 * @typedef {{name: string, tokens: number, usd: number | null, unpriced_tokens?: number}} Part
 * @typedef {Part & {requests: number, unpriced_tokens: number}} Usage
 * @typedef {{prices_as_of: string, models_priced_by_settings: string[], total: Usage, by_token_kind: Part[],
 *   by_day: Usage[], by_project: Usage[], by_model: Usage[], by_cause: Part[], by_tool: Part[],
 *   by_day_and_cause: {day: string, cause: string, tokens: number, usd: number}[],
 *   advice: {change: string, command: string, saving_usd: number, basis: string}[],
 *   skipped_records: Record<string, number>, unreadable: string[]}} Report
 * @typedef {{today: string, causes: [name: string, label: string][], report: Report}} Bill
 */

const FIRST_SCAN_POLL_MS = 250;
const MAX_PARTS = 6;
/** @type {Record<string, string>} */
const TOKEN_KINDS = { input: "Input", cache_read: "Cache reads", cache_write: "Cache writes", output: "Output" };

const billChart = new Chart("bill-");

/** @type {(usd: number) => string} */
const dollars = (usd) => (usd > 0 && usd < 0.005 ? "<$0.01" : number(usd, { style: "currency", currency: "USD" }));
/** @type {(count: number) => string} */
const compact = (count) => number(count, { notation: "compact", maximumSignificantDigits: 3 });
/**
 * A plus marks a cost that lacks some unpriced tokens.
 * @type {(row: Part) => string}
 */
const cost = (row) => (row.usd === null ? "no price" : dollars(row.usd) + (row.unpriced_tokens ? "+" : ""));
/**
 * Charts are in money, or in tokens if nothing has a price.
 * @type {(report: Report, row: {tokens: number, usd: number | null}) => number}
 */
const sizeOf = (report, row) => (report.total.usd === null ? row.tokens : (row.usd ?? 0));

/** @param {Report} report */
function showBillTotal(report) {
  const { total } = report;
  part("spent").textContent = total.usd === null ? `${compact(total.tokens)} tokens` : cost(total);
  part("requests").textContent = `${counted(total.tokens, "token")} in ${counted(total.requests, "request")}`;
  part("kinds").replaceChildren(
    ...report.by_token_kind.map((kind) => {
      const figure = total.usd === null ? number(kind.tokens) : cost(kind);
      return element("div", "", element("dt", "", TOKEN_KINDS[kind.name] ?? kind.name), element("dd", "", figure));
    }),
  );
  const models = report.by_model.filter((model) => model.unpriced_tokens).map((model) => model.name);
  const unpriced = `Not in the cost: ${counted(total.unpriced_tokens, "token")} of ${models.join(", ")}, with no known price.`;
  Object.assign(part("unpriced"), { textContent: unpriced, hidden: !total.unpriced_tokens });
}

/** @param {Bill} bill */
function showBillChart({ today, causes, report }) {
  const isPriced = report.total.usd !== null;
  const dated = report.by_day.filter((day) => day.name !== "unknown");
  const bars = spansOf(today, dated).map(({ first, last, days }) => {
    /** @type {(key: "usd" | "tokens" | "unpriced_tokens" | "requests") => number} */
    const sum = (key) => days.reduce((soFar, day) => soFar + (day[key] ?? 0), 0);
    const shares = report.by_day_and_cause.filter(({ day }) => first <= day && day <= last);
    const segments = causes.map(([name], index) => {
      const own = shares.filter(({ cause }) => cause === name);
      return { value: own.reduce((soFar, share) => soFar + sizeOf(report, share), 0), classes: `cause-${index}` };
    });
    const spent = isPriced ? dollars(sum("usd")) : counted(sum("tokens"), "token");
    const unpriced = isPriced && sum("unpriced_tokens") ? ` and ${counted(sum("unpriced_tokens"), "unpriced token")}` : "";
    return { first, last, segments, text: `${spent}${unpriced} in ${counted(sum("requests"), "request")}` };
  });
  billChart.draw(bars, isPriced ? dollars : compact);
}

/** @type {(report: Report, id: string, title: string, rows: Part[], name: (row: Part) => Node, colour?: (row: Part) => string) => void} */
function showParts(report, id, title, rows, name, colour = () => "quiet") {
  const largest = Math.max(...rows.map((row) => sizeOf(report, row))) || 1;
  const whole = sizeOf(report, report.total) || 1;
  showTable(id, rows, [
    [title, (row) => withMeter(name(row), sizeOf(report, row) / largest, colour(row))],
    ["Tokens", (row) => (row.tokens ? compact(row.tokens) : "")],
    ["Cost", (row) => (report.total.usd === null ? "no price" : cost(row))],
    ["Share", (row) => (sizeOf(report, row) ? number(sizeOf(report, row) / whole, { style: "percent" }) : ""), "roomy"],
  ]);
}

/**
 * The dearest rows, and the sum of the rest.
 * @type {(rows: Part[]) => Part[]}
 */
function dearest(rows) {
  if (rows.length <= MAX_PARTS) return rows;
  const others = rows.slice(MAX_PARTS - 1);
  /** @type {(key: "usd" | "tokens" | "unpriced_tokens") => number} */
  const sum = (key) => others.reduce((soFar, row) => soFar + (row[key] ?? 0), 0);
  const usd = others.some((row) => row.usd !== null) ? sum("usd") : null;
  const rest = { name: `${others.length} others`, usd, tokens: sum("tokens"), unpriced_tokens: sum("unpriced_tokens") };
  return [...rows.slice(0, MAX_PARTS - 1), rest];
}

/** @param {Report} report */
function billNotes(report) {
  const skipped = Object.values(report.skipped_records).reduce((sum, count) => sum + count, 0);
  const undated = report.by_day.find((day) => day.name === "unknown");
  const own = report.models_priced_by_settings;
  const notes = [
    report.total.requests && `The totals are the clients' own records, at list prices of ${report.prices_as_of}. The split by cause and by tool is an estimate.`,
    own.length && `Your own prices hold for ${own.join(", ")}.`,
    undated && `Not in the chart, for want of a date: ${counted(undated.requests, "request")}.`,
    skipped && `Skipped as torn or unknown: ${counted(skipped, "record")}.`,
    report.unreadable.length && `Could not be read: ${report.unreadable.slice(0, MAX_PARTS).join("; ")}`,
  ];
  return notes.filter(Boolean).join(" ");
}

/** @param {Bill} bill */
function showBill(bill) {
  const { report, causes } = bill;
  showBillTotal(report);
  showBillChart(bill);
  /** @type {(row: Part) => number} */
  const indexOf = (row) => causes.findIndex(([name]) => name === row.name);
  /** @type {(row: Part) => Node} */
  const keyed = (row) => element("span", "key", element("i", `cause-${indexOf(row)}`), causes[indexOf(row)]?.[1] ?? row.name);
  showParts(report, "causes", "Cause", report.by_cause, keyed, (row) => `cause-${indexOf(row)}`);
  showParts(report, "bill-models", "Model", dearest(report.by_model), (row) => label(row.name));
  showParts(report, "bill-projects", "Project", dearest(report.by_project), (row) => projectLabel(row.name));
  showParts(report, "bill-tools", "Tool", dearest(report.by_tool), (row) => label(row.name));
  part("advice").replaceChildren(
    ...report.advice.map(({ change, command, saving_usd, basis }) => {
      const saving = element("strong", "gain", `~${dollars(saving_usd)} `);
      return element("li", "", saving, change, element("pre", "", command), element("p", "quiet", basis));
    }),
  );
  part("no-advice").hidden = report.advice.length > 0;
}

/** Says why there is no bill to show, or with no reason shows it. */
function explainBill(reason = "", notes = "") {
  Object.assign(part("no-bill"), { textContent: reason, hidden: !reason });
  part("bill").hidden = Boolean(reason);
  part("bill-notes").textContent = notes;
}

/** The answer on show, and its period. */
let shownBill = { days: "", text: "" };

export async function refreshBill() {
  const days = period.value;
  const text = await get("/api/bill", { days }).catch((error) => {
    // What was read before still holds, and the header says that the server has gone.
    if (shownBill.text && shownBill.days === days) return;
    shownBill = { days, text: "" };
    explainBill(messageOf(error));
  });
  if (!text || days !== period.value) return;
  /** @type {{Ok?: Bill, Err?: string} | null} */
  const answer = JSON.parse(text);
  if (answer && shownBill.days === days && shownBill.text === text) return;
  shownBill = { days, text: answer ? text : "" };
  if (!answer) {
    explainBill("Reading your clients' usage records…");
    await new Promise((resolve) => setTimeout(resolve, FIRST_SCAN_POLL_MS));
    await refreshBill();
  } else if (!answer.Ok) {
    explainBill(`There is no bill: ${answer.Err}`);
  } else {
    const clients = "Claude Code, Codex, OpenCode, Gemini CLI, Copilot CLI or Pi";
    const none = `No usage records were found${days ? " in this period" : ""}. Your bill appears here after a conversation in ${clients}.`;
    showBill(answer.Ok);
    explainBill(answer.Ok.report.total.requests ? "" : none, billNotes(answer.Ok.report));
  }
}
