// A time axis. Each slot is one unit wide; a stretch without data takes room too, up to a limit.

import { DAY, span, wallOf } from "../dates.js";
import { h } from "../dom.js";
import { run } from "../source.js";
import { clockOf, dayOf, shortDayOf, shortMonthOf, yearOf } from "../wording.js";

/** `cuts` has what counts of the slots that a period begins or ends inside. */
export function timeAxis(slots, cuts = new Map(), name = null) {
  const widestGap = Math.max(2, Math.ceil(slots.length / 20));
  const starts = new Map();
  const gaps = [];
  let width = 0;
  slots.forEach((slot, at) => {
    const [start, end] = [slot.start, slot.end].map(Date.parse);
    const missing = at ? (start - Date.parse(slots[at - 1].end)) / (end - start) : 0;
    if (missing > 0) {
      const room = Math.min(Math.max(Math.round(missing), 1), widestGap);
      gaps.push({ x: width, width: room });
      width += room;
    }
    starts.set(slot, width++);
  });
  return {
    slots,
    gaps,
    width,
    cuts,
    name: name ?? (slots.length ? span(slots[0], slots.at(-1)) : ""),
    posts: (slot) => (cuts.get(slot) ?? slot).posts ?? 0,
    has: (slot) => starts.has(slot),
    x: (slot) => starts.get(slot),
    middle: (slot) => (100 * (starts.get(slot) + 0.5)) / width,
  };
}

/** The slots of these rows, with a margin on either side. */
export function axisAround(rows) {
  const [first, last] = [rows[0].slot.place, rows.at(-1).slot.place];
  const margin = Math.max(2, Math.ceil((last - first) / 24));
  return timeAxis(run.slots.slice(Math.max(first - margin, 0), last + margin + 1));
}

const monthNumber = (wall) => 12 * new Date(wall).getUTCFullYear() + new Date(wall).getUTCMonth();
// From fine to coarse. A tick stands where `count` passes a multiple of the step.
const TICK_STEPS = [
  {
    digits: 16,
    steps: [1, 5, 10, 15, 30, 60, 120, 180, 360, 720],
    count: (wall) => wall / 60_000,
    text: clockOf,
    context: dayOf,
  },
  // Weeks begin on a Monday.
  {
    digits: 10,
    steps: [1, 2, 7, 14],
    count: (wall) => wall / DAY + 3,
    text: shortDayOf,
    context: yearOf,
  },
  {
    digits: 7,
    steps: [1, 2, 3, 6, 12, 24],
    count: monthNumber,
    text: shortMonthOf,
    context: yearOf,
  },
  {
    digits: 4,
    steps: [1, 2, 5, 10, 20, 50, 100, 500],
    count: (wall) => monthNumber(wall) / 12,
    text: yearOf,
    context: () => "",
  },
].flatMap((unit) => unit.steps.map((step) => ({ ...unit, step })));

function tickSlots(axis, { count, step }) {
  const round = (wall) => Math.floor(count(wall) / step);
  return axis.slots.filter((slot, at) => {
    const before = at ? wallOf(axis.slots[at - 1].start) : wallOf(slot.start) - 1;
    return round(wallOf(slot.start)) !== round(before);
  });
}

/** Up to `room` ticks as {left, text, context}. The year or day is given wherever it changes. */
export function ticksOf(axis, room) {
  const { digits } = run.unit;
  const unit =
    TICK_STEPS.find((one) => one.digits <= digits && tickSlots(axis, one).length <= room) ??
    TICK_STEPS.at(-1);
  const found = tickSlots(axis, unit);
  // A date names the middle of its bar; a time or a coarser date, the edge.
  const inset = unit.digits === digits && digits < 16 ? 0.5 : 0;
  const ticks = [];
  for (const slot of found.length ? found : [axis.slots[0]]) {
    // A month begins within the week before.
    const early =
      unit.digits < digits && run.settings.slot === "1w" ? (slot.start.slice(8, 10) - 1) / 7 : 0;
    const left = (100 * Math.max(axis.x(slot) + inset - (early < 1 ? early : 0), 0)) / axis.width;
    if (ticks.length && left - ticks.at(-1).left < 62 / room) continue;
    ticks.push({ left, text: unit.text(slot.start), context: unit.context(slot.start) });
  }
  const isNew = (at) => ticks[at].context !== ticks[at - 1]?.context;
  return ticks.map((tick, at) => ({ ...tick, context: isNew(at) ? tick.context : "" }));
}

export function tick({ left, text, context }) {
  const edge = left < 3 ? ".first" : left > 97 ? ".last" : "";
  return h(`span${edge}`, { style: `left:${left}%` }, h("b", text, context && [h("br"), context]));
}

/** A set of ticks for each width, of which the styles show one, so no width needs redrawing. */
export function ruler(axis) {
  const sets = Object.entries({ few: 5, some: 8, many: 13 });
  const drawn = sets.map(([kind, room]) => h(`div.${kind}`, ticksOf(axis, room).map(tick)));
  return h("div.ticks", { "aria-hidden": "true" }, drawn);
}

/** Round values from `low` to `high`, or just past them, in about `count` steps. */
export function levels(low, high, { count = 4, least = 0 } = {}) {
  const rough = Math.max((high - low) / count, least) || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.8);
  const first = Math.floor(low / step);
  const steps = Math.max(Math.ceil(high / step - 1e-9) - first, 1);
  return Array.from({ length: steps + 1 }, (_, at) =>
    Number(((first + at) * step).toPrecision(12)),
  );
}

/** The [kind, text] of each key to the marks. Partial slots and gaps are added where they occur. */
export function keysOf(axis, entries = []) {
  return [
    ...entries,
    axis.slots.some((slot) => slot.partial) && ["open", `partial ${run.unit.noun}`],
    axis.gaps.length > 0 && ["gap", "no data"],
  ].filter(Boolean);
}

export function legend(axis, entries) {
  const keys = keysOf(axis, entries).map(([kind, text]) =>
    h("li", kind instanceof Node ? kind : h(`i.${kind}`), h("bdi", text)),
  );
  return keys.length > 0 && h("ul.legend", keys);
}
