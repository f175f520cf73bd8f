// Turning answers into the objects that the views draw.

import { clockOf, groupBy, joined, unitOf } from "./wording.js";

// Marks that would turn the text after them around.
const OVERRIDES = /[\u202a-\u202e\u2066-\u2069]/g;

export const parsed = async (response) =>
  JSON.parse((await response.text()).replace(OVERRIDES, ""));

/** Tables travel as columns. Give them back as rows, or add the columns to those of `rows`. */
export function records(columns, rows = []) {
  for (const [name, values] of Object.entries(columns)) {
    values.forEach((value, at) => ((rows[at] ??= {})[name] = value));
  }
  return rows;
}

/** The run's `unit` and `slots`. */
export function linkSlots(data) {
  const [unit, slots] = [unitOf(data.settings.slot), records(data.slots)];
  const { digits, date, lead } = unit;
  if (data.isUndated) Object.assign(unit, { noun: "run", per: "run" });
  const namesakes = groupBy(slots, (slot) => slot.start.slice(0, digits));
  slots.forEach((slot, place) => {
    const key = slot.start.slice(0, digits);
    // An hour that the clocks repeat needs its offset.
    const offset = namesakes.get(key).length > 1 ? slot.start.slice(19) : "";
    const when = joined([date(slot.start), offset], " ");
    const stretch = digits === 16 && !offset ? `${when}–${clockOf(slot.end)}` : lead + when;
    const name = data.isUndated ? "all posts" : `${stretch}${slot.partial ? " (partial)" : ""}`;
    Object.assign(slot, { place, key: key + offset, date: when, name, rows: [] });
  });
  return { unit, slots };
}

export function linkSubjects({ subjects, rows, trends, days }, slots) {
  const entry = (one) => [one.id, Object.assign(one, { type: "subject", rows: [], trends: [] })];
  const all = new Map(subjects.map(entry));
  for (const row of records(rows)) {
    all.get(row.subject).rows.push({ ...row, slot: slots[row.place] });
  }
  for (const { field, rows } of trends) {
    for (const row of rows) {
      Object.assign(row, { field, of: all.get(row.subject) }).of.trends.push(row);
    }
  }
  return { subjects: all, trends, days };
}
