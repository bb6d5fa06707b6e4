// The dialog with a command's raw output beside what the agent got.

import { counted, element, messageOf, number, part } from "./elements.js";
import { saved } from "./savings.js";
import { get } from "./server.js";

/**
 * The shapes of src/comparison.rs.
 * @typedef {{number: number, text: string, alone: boolean, cut: boolean}} Line
 * @typedef {{lines: Line[], total: number, alone: number}} Side
 * @typedef {{raw: Side, view: Side | null}} Comparison
 */

const dialog = /** @type {HTMLDialogElement} */ (part("comparison"));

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

/** @type {(notice: string) => void} */
const say = (notice) => void Object.assign(part("notice"), { textContent: notice, hidden: !notice });

/** The id of the button that opened the dialog. A refresh may replace the button itself meanwhile. */
let openedBy = "";

/** @type {(run: import("./history.js").Run, button: string) => Promise<void>} */
export async function compare(run, button) {
  openedBy = button;
  part("command").textContent = run.command;
  const turns = run.turns ? ` − ${number(run.turns)} for extra turns` : "";
  const sum = `${number(run.baseline)} − ${number(run.views)} in the view − ${number(run.recalls)} recalled${turns}`;
  const facts = [
    run.project,
    `exit ${run.status}`,
    `filter ${run.filter}`,
    run.folded && "repeats folded",
    run.log && `log ${run.log}`,
    run.reruns ? `a re-run: ${counted(run.reruns + run.turns, "token")} lost` : `${sum} = ${saved(run)} tokens saved`,
    run.cut_bytes && `${counted(run.cut_bytes, "byte")} past the agent's limit are not counted`,
  ];
  part("facts").textContent = facts.filter(Boolean).join(" · ");
  part("sides").hidden = true;
  say(run.log ? "Loading" : "No output was stored for this command.");
  dialog.showModal();
  if (!run.log) return;
  try {
    /** @type {{sides: Comparison, folded: boolean}} */
    const { sides, folded } = JSON.parse(await get(`/api/logs/${run.log}`, { fold: run.fold_log ?? "" }));
    const { raw, view } = sides;
    if (openedBy !== button) return;
    const isWhole = run.views === run.baseline;
    say(view ? "" : isWhole ? "Nothing was left out: the view is the raw output." : "The view was not stored.");
    const lacksFold = run.folded && !folded;
    if (lacksFold) say("The agent got less than this: its repeats were folded later, and that text was not stored.");
    part("view-title").textContent = lacksFold ? "View before the fold" : "What the agent got";
    part("sides").hidden = false;
    part("view-side").hidden = !view;
    showSide("raw", raw, "×", "left out or reworded");
    if (view) showSide("view", view, "»", "worded by rtk");
  } catch (error) {
    if (openedBy === button) say(messageOf(error));
  }
}

dialog.addEventListener("close", () => {
  if (!dialog.open) document.getElementById(openedBy)?.focus({ preventScroll: true });
});
