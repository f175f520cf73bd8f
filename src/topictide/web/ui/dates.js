// Dates as readers type them and links give them, and the slots that hold them.

import { run } from "./source.js";
import { clockOf, dayOf, momentOf, quoted, shortDayOf, yearOf } from "./wording.js";

export const DATE_ADVICE = "Write a date as 6 Jan 2014 or 2014-01-06, or give a month or a year.";
const FULL_MONTHS =
  "january february march april may june july august september october november december";

export const DAY = 86_400_000;

/** Milliseconds on the run's wall clock. */
export const wallOf = (time) => Date.parse(`${time.slice(0, 19)}Z`);
export const dayAt = (wall) => new Date(wall).toISOString().slice(0, 10);

/** Dates can then fall inside a slot. */
export const hasLongSlots = () => run.unit.digits <= 10 && run.settings.slot !== "1d";

/** The `from` and `to` of an address that name just these slots. */
export function datesFor(first, last = first) {
  const isNamed = !hasLongSlots() || /^1(mo|y)$/.test(run.settings.slot);
  return { from: first.key, to: isNamed ? last.key : dayAt(wallOf(last.end) - 1) };
}

/** The year, month and day, as far as they are given. A missing year is that of `near`. */
function calendarParts(text, near) {
  const numbers = text.match(/\d+/g) ?? [];
  const words = text.replace(/(?<=\d)(st|nd|rd|th)/, "").match(/\p{L}+/gu) ?? [];
  const year = numbers.find((digits) => digits.length === 4);
  const rest = numbers.toSpliced(year ? numbers.indexOf(year) : 0, year ? 1 : 0).map(Number);
  if (words.length) {
    const month = FULL_MONTHS.split(" ").findIndex((name) => name.startsWith(words[0]));
    const isClear = words.length === 1 && words[0].length > 2 && month >= 0 && rest.length < 2;
    return isClear ? [Number(year ?? yearOf(near.start)), month + 1, ...rest] : null;
  }
  if (!year || rest.length > 2) return null;
  if (year === numbers[0] || rest.length < 2) return [Number(year), ...rest];
  // 6/1/2014 is January to some readers and June to others.
  const [month, day] = rest.toSorted((a, b) => a - b);
  return day > 12 || day === month ? [Number(year), month, day] : null;
}

/** The stretch that a text names, as {from, until, exact}; null if it names none. */
function readDate(typed, near) {
  const text = typed
    .toLowerCase()
    .replace(/–\d\d:\d\d|\(partial\)/g, "")
    .replace(
      /^.*\b(of|from)\b|\b(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?\b|\bat\b/g,
      "",
    );
  // A "+" in an address arrives as a space.
  const clock = text.match(/t?(\d\d?):(\d\d)(?::[\d.]+)?\s*?([ap]m)?\s*?(z|[-+ ]\d\d:\d\d)?\s*$/);
  const date = text.slice(0, clock?.index).trim();
  const parts = calendarParts(date || (clock ? near.start.slice(0, 10) : ""), near);
  if (!parts) return null;
  const wall = ([year, month = 1, day = 1]) => Date.UTC(year, month - 1, day);
  const start = new Date(wall(parts));
  if (start.getUTCMonth() + 1 !== (parts[1] ?? 1)) return null;
  if (!clock) return { from: +start, until: wall(parts.with(-1, parts.at(-1) + 1)) };
  const [, hour, minute, half, offset] = clock;
  if (hour > 23 || minute > 59 || parts.length < 3) return null;
  const hours = half ? (hour % 12) + (half === "pm" ? 12 : 0) : Number(hour);
  const time = new Date(+start + (60 * hours + Number(minute)) * 60_000).toISOString();
  const from = Date.parse(time.replace("Z", offset?.replace(" ", "+").toUpperCase() ?? "Z"));
  return { from, until: from + 1, exact: Boolean(offset) };
}

/** The slots from `first` to `last` overlap the date. If none does, `first` is the later one. */
export function slotsAround(text, slots, near = slots[0]) {
  const date = text && slots.length && readDate(text, near);
  if (!date) return null;
  const read = date.exact ? Date.parse : wallOf;
  // When the clocks go back, a slot ends at the hour at which it began.
  const end = (slot) => read(slot.start) + Math.max(read(slot.end) - read(slot.start), 60_000);
  return {
    date,
    first: slots.find((slot) => end(slot) > date.from),
    last: slots.findLast((slot) => read(slot.start) < date.until),
  };
}

/** The slot among these that a view should open, and a word on it if it isn't the one asked for. */
export function slotFor(text, slots, { otherwise, lacking }) {
  if (!text) return { slot: otherwise };
  const around = slotsAround(text, slots, otherwise);
  if (!around) return { slot: otherwise, remark: `${quoted(text)} is not a date. ${DATE_ADVICE}` };
  const { first, last } = around;
  if (first && last && first.place <= last.place) return { slot: first };
  const slot = first ?? last;
  const which = first ? "next" : "last";
  return { slot, remark: `${lacking} at ${text}. This is the ${which} ${run.unit.noun} with any.` };
}

/** Enough to tell a slot from its neighbours. */
export function briefName(slot) {
  return { 16: clockOf, 10: shortDayOf }[run.unit.digits]?.(slot.start) ?? slot.date;
}

export function span(first, last) {
  if (first === last) return first.name;
  if (run.unit.digits === 16) {
    const sameDay = dayOf(first.start) === dayOf(last.end);
    return `${first.date} to ${(sameDay ? clockOf : momentOf)(last.end)}`;
  }
  const lead = run.unit.lead && `${run.unit.noun}s of `;
  return `${lead}${first.date} to ${last.date}`;
}

export const spanOf = (rows) => span(rows[0].slot, rows.at(-1).slot);
