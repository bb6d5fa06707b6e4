// Users' text enters the page only as text nodes. The server's policy (Trusted Types) forbids parsing it as HTML.

/**
 * The shapes of src/overview.rs and src/comparison.rs.
 * @typedef {{runs: number, baseline: number, views: number, recalls: number, reruns: number, added: number,
 *   saved: number, estimated: boolean}} Figures
 * @typedef {Figures & {name: string}} Group
 * @typedef {{name: string, runs: number, recalls: number, tokens: number}} Recalled
 * @typedef {Figures & {id: number, time_ms: number, command: string, project: string, filter: string,
 *   status: number, log: string | null, cut_bytes: number}} Run
 * @typedef {{tokenizer: string, today: string, totals: Figures, days: Group[], tools: Group[], projects: Group[],
 *   recalled: Recalled[], recent: Run[]}} Overview
 * @typedef {{number: number, text: string, alone: boolean, cut: boolean}} Line
 * @typedef {{lines: Line[], total: number, alone: number}} Side
 * @typedef {{raw: Side, view: Side | null}} Comparison
 * @typedef {{first: number, last: number, saved: number, runs: number}} Bar Days are counted from the epoch.
 */

/**
 * @template Row
 * @typedef {[title: string, cell: (row: Row) => Node | string, classes?: string]} Column
 */

const POLL_MS = 2000;
const DAY_MS = 86_400_000;
const FEWEST_BARS = 7;
const MAX_BARS = 90;
const MAX_GROUPS = 8;

const token = new URLSearchParams(location.search).get("token") ?? "";
const period = /** @type {HTMLSelectElement} */ (part("period"));
const theme = /** @type {HTMLSelectElement} */ (part("theme"));
const dialog = /** @type {HTMLDialogElement} */ (part("comparison"));

/** @param {string} id */
function part(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @type {(tag: string, classes: string, ...children: (Node | string)[]) => HTMLElement} */
function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children);
  return made;
}

/** @param {string} path */
async function get(path) {
  const response = await fetch(path, { headers: { Authorization: `Bearer ${token}` } }).catch(() => null);
  if (!response) throw new Error("rtk dashboard has stopped. Start it again and open the new address.");
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

/** @type {(value: number, options?: Intl.NumberFormatOptions) => string} */
const number = (value, options) => value.toLocaleString("en", options).replace("-", "−");
/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @type {(value: number) => string} */
const tone = (value) => (value < 0 ? "loss" : value > 0 ? "gain" : "");
/** @type {(figures: Figures) => string} */
const saved = (figures) => (figures.estimated ? "~" : "") + number(figures.saved);
/** @type {(date: string) => number} */
const dayOf = (date) => Date.parse(date) / DAY_MS;
/** @type {(day: number) => string} */
const dateOf = (day) => new Date(day * DAY_MS).toISOString().slice(0, 10);
/** @type {(error: unknown) => string} */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Never rounded up to 100%, which would say that the agent got nothing.
 * @param {Figures} figures
 */
function share(figures) {
  const ratio = figures.saved / figures.baseline;
  return figures.baseline ? number(ratio < 1 ? Math.min(ratio, 0.99) : ratio, { style: "percent" }) : "";
}

/** @type {(text: string, whole?: string, tag?: string) => HTMLElement} */
function label(text, whole = text, tag = "span") {
  return Object.assign(element(tag, "name", text), { title: whole });
}

/** @type {(path: string) => HTMLElement} */
const projectLabel = (path) => label(path.split(/[\\/]/).findLast(Boolean) ?? (path || "no project"), path);

/** @param {Figures} totals */
function showTotals(totals) {
  Object.assign(part("saved"), { textContent: saved(totals), className: tone(totals.saved) });
  part("share").textContent = [share(totals), `over ${counted(totals.runs, "command")}`].join(" ");
  /** @type {[string, number][]} */
  const rule = [
    ["Would have received", totals.baseline],
    ["− Views", totals.views],
    ["− Recalls", totals.recalls],
    ["− Re-runs without filtering", totals.reruns],
    ["− Added by rtk", totals.added],
  ];
  part("rule").replaceChildren(
    ...rule.map(([name, value]) => element("div", "", element("dt", "", name), element("dd", "", number(value)))),
  );
}

/** @type {Bar[]} */
let bars = [];
/** Counted from the newest, so that it survives a refresh. */
let barsBack = 0;

/**
 * Quiet days get a bar too. A long history has several days to a bar.
 * @param {Overview} overview
 */
function barsOf({ today, days }) {
  const recorded = days.map((day) => dayOf(day.name));
  const last = Math.max(dayOf(today), ...recorded);
  const count = last - Math.min(dayOf(today) + 1 - (Number(period.value) || FEWEST_BARS), ...recorded) + 1;
  const width = Math.ceil(count / MAX_BARS);
  const newestFirst = Array.from({ length: Math.ceil(count / width) }, (_, back) => {
    return { first: last - (back + 1) * width + 1, last: last - back * width, saved: 0, runs: 0 };
  });
  for (const day of days) {
    const bar = newestFirst[Math.floor((last - dayOf(day.name)) / width)];
    if (!bar) continue;
    bar.saved += day.saved;
    bar.runs += day.runs;
  }
  return newestFirst.toReversed();
}

/** @param {Overview} overview */
function showChart(overview) {
  bars = barsOf(overview);
  const low = Math.min(0, ...bars.map((bar) => bar.saved));
  const high = Math.max(low ? 0 : 1, ...bars.map((bar) => bar.saved));
  // A small loss beside a large gain still gets room for its label.
  const room = (high - low) / 8;
  const [top, bottom] = [high && Math.max(high, room), low && Math.min(low, -room)];
  /** @type {(length: number) => string} */
  const percent = (length) => `${(100 * length) / (top - bottom)}%`;

  part("bars").style.setProperty("--zero", percent(top));
  part("bars").replaceChildren(
    ...bars.map((bar, index) => {
      const mark = element("i", tone(bar.saved));
      mark.style.height = bar.saved ? `max(2px, ${percent(Math.abs(bar.saved))})` : "0";
      const column = element("div", "", mark);
      column.addEventListener("pointerenter", () => chooseBar(index));
      return column;
    }),
  );
  part("scale").replaceChildren(
    ...[...new Set([top, 0, bottom])].map((value) => {
      const tick = element("span", "", number(value, { notation: "compact" }));
      tick.style.top = percent(top - value);
      return tick;
    }),
  );
  const ends = new Set([bars[0]?.first ?? 0, bars.at(-1)?.last ?? 0]);
  part("span").replaceChildren(...[...ends].map((day) => element("span", "", dateOf(day))));
  chooseBar(bars.length - 1 - barsBack);
}

/** @param {number} wanted */
function chooseBar(wanted) {
  const index = Math.max(0, Math.min(bars.length - 1, wanted));
  const bar = bars[index];
  if (!bar) return;
  barsBack = bars.length - 1 - index;
  const dates = bar.first === bar.last ? dateOf(bar.last) : `${dateOf(bar.first)} to ${dateOf(bar.last)}`;
  const tokens = `${counted(Math.abs(bar.saved), "token")} ${bar.saved < 0 ? "lost" : "saved"}`;
  const text = `${dates}: ${tokens} in ${counted(bar.runs, "command")}`;
  part("readout").textContent = text;
  Object.assign(part("bars"), { ariaValueMax: bars.length - 1, ariaValueNow: index, ariaValueText: text });
  [...part("bars").children].forEach((column, other) => column.classList.toggle("chosen", other === index));
}

/** @type {<Row>(id: string, rows: Row[], columns: Column<Row>[]) => void} */
function showTable(id, rows, columns) {
  const head = element("tr", "", ...columns.map(([title, , classes = ""]) => element("th", classes, title)));
  const body = rows.map((row) =>
    element("tr", "", ...columns.map(([, cell, classes = ""]) => element("td", classes, cell(row)))),
  );
  part(id).replaceChildren(element("thead", "", head), element("tbody", "", ...body));
  part(id).hidden = rows.length === 0;
}

/** @type {Column<Figures>} */
const SAVED = ["Saved", (row) => element("span", tone(row.saved), saved(row))];

/**
 * Lists the largest gains and losses, and the sum of the rest.
 * @type {(id: string, title: string, groups: Group[], name: (name: string) => HTMLElement) => void}
 */
function showGroups(id, title, groups, name) {
  const bySize = groups.toSorted((a, b) => Math.abs(b.saved) - Math.abs(a.saved));
  const others = bySize.length > MAX_GROUPS ? bySize.splice(MAX_GROUPS - 1) : [];
  const rows = bySize.toSorted((a, b) => b.saved - a.saved);
  const rest = { name: "", runs: 0, baseline: 0, views: 0, recalls: 0, reruns: 0, added: 0, saved: 0, estimated: false };
  for (const other of others) {
    for (const key of /** @type {const} */ (["runs", "baseline", "saved"])) rest[key] += other[key];
    rest.estimated ||= other.estimated;
  }
  if (others.length > 0) rows.push(rest);
  const largest = Math.max(1, ...rows.map((row) => Math.abs(row.saved)));
  /** @param {Group} row */
  const nameAndMeter = (row) => {
    const meter = element("span", `meter ${tone(row.saved)}`);
    meter.style.width = `${(100 * Math.abs(row.saved)) / largest}%`;
    return element("div", "", row === rest ? element("span", "quiet", `${others.length} others`) : name(row.name), meter);
  };
  showTable(id, rows, [[title, nameAndMeter], ["Runs", (row) => number(row.runs)], SAVED, ["Rate", share]]);
}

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
function showRecent(runs) {
  const focused = document.activeElement?.id;
  showTable("recent", runs, [
    ["Command", commandButton],
    ["Project", (run) => projectLabel(run.project), "words roomy"],
    ["When", (run) => when(run.time_ms), "roomy"],
    ["Exit", (run) => String(run.status), "roomy"],
    ["Would have received", (run) => number(run.baseline), "roomy"],
    ["View", (run) => number(run.views + run.reruns)],
    ["Recalled", (run) => (run.recalls ? number(run.recalls) : ""), "roomy"],
    SAVED,
  ]);
  if (focused?.startsWith("run-")) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** @type {(id: "raw" | "view", side: Side, mark: string, meaning: string) => void} */
function showSide(id, side, mark, meaning) {
  const marked = side.alone ? `, ${number(side.alone)} ${meaning} (${mark})` : "";
  part(`${id}-count`).textContent = counted(side.total, "line") + marked;
  const rows = side.lines.flatMap((line, index) => {
    const text = element("span", "", line.text, line.cut ? element("em", "quiet", " … line cut for this page") : "");
    const row = element("div", line.alone ? "line alone" : "line", element("span", "", line.alone ? mark : ""), text);
    row.dataset.number = String(line.number);
    const skipped = line.number - 1 - (side.lines[index - 1]?.number ?? 0);
    return skipped ? [element("div", "gap", `${counted(skipped, "line")} not shown on this page`), row] : [row];
  });
  part(id).style.setProperty("--digits", `${String(side.total).length}ch`);
  part(id).replaceChildren(...rows);
  part(id).scrollTop = 0;
}

/** The id of the button that opened the dialog. A refresh may replace the button itself meanwhile. */
let openedBy = "";

/** @type {(run: Run, button: string) => Promise<void>} */
async function compare(run, button) {
  /** @type {(notice: string) => void} */
  const say = (notice) => void Object.assign(part("notice"), { textContent: notice, hidden: !notice });
  openedBy = button;
  part("command").textContent = run.command;
  const sum = `${number(run.baseline)} − ${number(run.views)} in the view − ${number(run.recalls)} recalled`;
  const facts = [
    run.project,
    `exit ${run.status}`,
    `filter ${run.filter}`,
    run.log && `log ${run.log}`,
    run.reruns ? `run again without filtering: ${counted(run.reruns, "token")} lost` : `${sum} = ${saved(run)} tokens saved`,
    run.cut_bytes && `${counted(run.cut_bytes, "byte")} past the agent's limit are not counted`,
  ];
  part("facts").textContent = facts.filter(Boolean).join(" · ");
  part("sides").hidden = true;
  say(run.log ? "Loading" : "No output was stored for this command.");
  dialog.showModal();
  if (!run.log) return;
  try {
    /** @type {Comparison} */
    const { raw, view } = JSON.parse(await get(`/api/logs/${run.log}`));
    if (openedBy !== button) return;
    const isWhole = run.views === run.baseline;
    say(view ? "" : isWhole ? "Nothing was left out: the view is the raw output." : "The view was not stored.");
    part("sides").hidden = false;
    part("view-side").hidden = !view;
    showSide("raw", raw, "×", "left out or reworded");
    if (view) showSide("view", view, "»", "worded by rtk");
  } catch (error) {
    if (openedBy === button) say(messageOf(error));
  }
}

/** @param {Overview} overview */
function show(overview) {
  const isEmpty = overview.days.length === 0 && overview.recent.length === 0;
  part("empty").hidden = !isEmpty;
  part("report").hidden = isEmpty;
  part("nothing").textContent = period.value ? "Nothing was recorded in this period" : "Nothing is recorded yet";
  showTotals(overview.totals);
  showChart(overview);
  showGroups("tools", "Tool", overview.tools, label);
  showGroups("projects", "Project", overview.projects, projectLabel);
  showTable("recalled", overview.recalled.slice(0, MAX_GROUPS), [
    ["Filter", (row) => label(row.name)],
    ["Runs", (row) => number(row.runs)],
    ["Recalls", (row) => number(row.recalls)],
    ["Tokens", (row) => number(row.tokens)],
  ]);
  part("no-recalls").hidden = overview.recalled.length > 0;
  showRecent(overview.recent);
  part("tokenizer").textContent = overview.tokenizer;
}

/** The page is redrawn only when this changes, which spares the user's selection. */
let shown = "";

async function refresh() {
  const days = period.value;
  let problem = "";
  try {
    const text = await get(days ? `/api/overview?days=${days}` : "/api/overview");
    if (days !== period.value) return;
    if (shown !== days + text) show(JSON.parse(text));
    shown = days + text;
  } catch (error) {
    problem = messageOf(error);
  }
  const state = { textContent: problem || "Live", className: problem ? "loss" : "" };
  if (part("state").textContent !== state.textContent) Object.assign(part("state"), state);
}

async function poll() {
  if (!document.hidden || !shown) await refresh();
  setTimeout(() => void poll(), POLL_MS);
}

part("bars").addEventListener("keydown", (event) => {
  /** @type {Record<string, number>} */
  const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -Infinity, End: Infinity };
  const step = steps[event.key];
  if (!step) return;
  event.preventDefault();
  chooseBar(bars.length - 1 - barsBack + step);
});
dialog.addEventListener("close", () => {
  if (!dialog.open) document.getElementById(openedBy)?.focus({ preventScroll: true });
});
period.addEventListener("change", () => void refresh());
theme.addEventListener("change", () => (document.documentElement.dataset.theme = theme.value));
void poll();
