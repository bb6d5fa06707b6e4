// A bar chart over days, read by pointer or by keyboard.

import { element, part, period } from "./elements.js";

/**
 * @typedef {{value: number, classes: string}} Segment
 * @typedef {{first: string, last: string, segments: Segment[], text: string}} Bar Its segments are stacked.
 */

const DAY_MS = 86_400_000;
const FEWEST_BARS = 7;
const MAX_BARS = 90;

/** @type {(date: string) => number} */
const dayOf = (date) => Date.parse(date) / DAY_MS;
/** @type {(day: number) => string} */
const dateOf = (day) => new Date(day * DAY_MS).toISOString().slice(0, 10);

/**
 * Divides the period among bars. Quiet days get a bar too, and a long history has several days to a bar.
 * @template {{name: string}} Day Named by its date.
 * @param {string} today
 * @param {Day[]} days
 */
export function spansOf(today, days) {
  const recorded = days.map((day) => dayOf(day.name));
  const last = Math.max(dayOf(today), ...recorded);
  const count = last - Math.min(dayOf(today) + 1 - (Number(period.value) || FEWEST_BARS), ...recorded) + 1;
  const width = Math.ceil(count / MAX_BARS);
  const newestFirst = Array.from({ length: Math.ceil(count / width) }, (_, back) => {
    const end = last - back * width;
    return { first: dateOf(end - width + 1), last: dateOf(end), days: /** @type {Day[]} */ ([]) };
  });
  for (const day of days) newestFirst[Math.floor((last - dayOf(day.name)) / width)]?.days.push(day);
  return newestFirst.toReversed();
}

export class Chart {
  /** @type {Bar[]} */
  #bars = [];
  /** The chosen bar, counted from the newest so that it survives a refresh. */
  #back = 0;
  #parts;

  /** @param {string} prefix Of the ids of its elements. */
  constructor(prefix) {
    /** @type {(name: string) => HTMLElement} */
    const own = (name) => part(prefix + name);
    this.#parts = { plot: own("bars"), scale: own("scale"), span: own("span"), readout: own("readout") };
    this.#parts.plot.addEventListener("keydown", (event) => {
      /** @type {Record<string, number>} */
      const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -Infinity, End: Infinity };
      const step = steps[event.key];
      if (!step) return;
      event.preventDefault();
      this.#choose(this.#bars.length - 1 - this.#back + step);
    });
  }

  /**
   * @param {Bar[]} bars
   * @param {(value: number) => string} tickText
   */
  draw(bars, tickText) {
    const { plot, scale, span } = this.#parts;
    this.#bars = bars;
    const sums = bars.map((bar) => bar.segments.reduce((sum, segment) => sum + segment.value, 0));
    const low = Math.min(0, ...sums);
    const high = Math.max(0, ...sums) || (low ? 0 : 1);
    // A small loss beside a large gain still gets room for its label.
    const room = (high - low) / 8;
    const [top, bottom] = [high && Math.max(high, room), low && Math.min(low, -room)];
    /** @type {(length: number) => string} */
    const percent = (length) => `${(100 * length) / (top - bottom)}%`;

    plot.style.setProperty("--zero", percent(top));
    plot.replaceChildren(
      ...bars.map((bar, index) => {
        const sum = sums[index] ?? 0;
        const segments = bar.segments.filter(({ value }) => value).map(({ value, classes }) => {
          const segment = element("span", classes);
          segment.style.height = `${(100 * value) / sum}%`;
          return segment;
        });
        const stack = element("i", sum < 0 ? "below" : "above", ...segments);
        stack.style.height = sum ? `max(2px, ${percent(Math.abs(sum))})` : "0";
        const column = element("div", "", stack);
        column.addEventListener("pointerenter", () => this.#choose(index));
        return column;
      }),
    );
    scale.replaceChildren(
      ...[...new Set([top, 0, bottom])].map((value) => {
        const tick = element("span", "", tickText(value));
        tick.style.top = percent(top - value);
        return tick;
      }),
    );
    const ends = new Set([bars[0]?.first ?? "", bars.at(-1)?.last ?? ""]);
    span.replaceChildren(...[...ends].map((date) => element("span", "", date)));
    this.#choose(bars.length - 1 - this.#back);
  }

  /** @param {number} wanted */
  #choose(wanted) {
    const { plot, readout } = this.#parts;
    const index = Math.max(0, Math.min(this.#bars.length - 1, wanted));
    const bar = this.#bars[index];
    if (!bar) return;
    this.#back = this.#bars.length - 1 - index;
    const text = `${bar.first === bar.last ? bar.last : `${bar.first} to ${bar.last}`}: ${bar.text}`;
    readout.textContent = text;
    Object.assign(plot, { ariaValueMax: this.#bars.length - 1, ariaValueNow: index, ariaValueText: text });
    [...plot.children].forEach((column, other) => column.classList.toggle("chosen", other === index));
  }
}
