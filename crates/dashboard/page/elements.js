// Makes elements, and words figures.
// Users' text enters the page only as text nodes. The server's policy (Trusted Types) forbids parsing it as HTML.

/**
 * @template Row
 * @typedef {[title: string, cell: (row: Row) => Node | string, classes?: string]} Column
 */

/** @param {string} id */
export function part(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @type {(tag: string, classes: string, ...children: (Node | string)[]) => HTMLElement} */
export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children);
  return made;
}

/** @type {(value: number, options?: Intl.NumberFormatOptions) => string} */
export const number = (value, options) => value.toLocaleString("en", options).replace("-", "−");
/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @type {(value: number) => string} */
export const tone = (value) => (value < 0 ? "loss" : value > 0 ? "gain" : "");
/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @type {(text: string, whole?: string, tag?: string) => HTMLElement} */
export function label(text, whole = text, tag = "span") {
  return Object.assign(element(tag, "name", text), { title: whole });
}

/** @type {(path: string) => HTMLElement} */
export const projectLabel = (path) => label(path.split(/[\\/]/).findLast(Boolean) ?? (path || "no project"), path);

/** @type {<Row>(id: string, rows: Row[], columns: Column<Row>[]) => void} */
export function showTable(id, rows, columns) {
  const head = element("tr", "", ...columns.map(([title, , classes = ""]) => element("th", classes, title)));
  const body = rows.map((row) =>
    element("tr", "", ...columns.map(([, cell, classes = ""]) => element("td", classes, cell(row)))),
  );
  part(id).replaceChildren(element("thead", "", head), element("tbody", "", ...body));
  part(id).hidden = rows.length === 0;
}

/**
 * A name above a line whose length shows its size.
 * @type {(name: Node, fraction: number, classes: string) => HTMLElement}
 */
export function withMeter(name, fraction, classes) {
  const meter = element("span", `meter ${classes}`);
  meter.style.width = `${100 * fraction}%`;
  return element("div", "", name, meter);
}

export const period = /** @type {HTMLSelectElement} */ (part("period"));
