// The period that an address names. One that begins or ends inside a slot cuts that slot by day.

import { timeAxis } from "./charts/axis.js";
import { DATE_ADVICE, DAY, dayAt, hasLongSlots, slotsAround, span, wallOf } from "./dates.js";
import { run, source } from "./source.js";
import { dayOf, postsOf, quoted, sum } from "./wording.js";

export function wholeRun(remark) {
  const { slots } = run;
  const name = slots.length ? span(slots[0], slots.at(-1)) : "No slots";
  const size = { posts: sum(slots, postsOf), assigned: sum(slots, (slot) => slot.assigned) };
  return { slots, name, remark, ...size, axis: timeAxis(slots), parameters: {}, asked: {} };
}

/**
 * A period has its `slots`, `axis`, `name`, `posts` and `assigned` posts, and the `parameters` that
 * a link passes on. If it is `narrowed`, it `opens` and `closes` on the wall clock, and `asked` has
 * those as `since` and `until`.
 */
export async function periodFor({ parameters: { from, to } }) {
  const all = run.slots;
  const [start, end] = [from, to].map((text) => slotsAround(text, all));
  const unread = (from && !start && from) || (to && !end && to);
  const remark = unread && all.length > 0 && `${quoted(unread)} is not a date. ${DATE_ADVICE}`;
  if (!start && !end) return wholeRun(remark);
  const slots = all.slice(
    start ? (start.first?.place ?? all.length) : 0,
    end ? (end.last?.place ?? -1) + 1 : all.length,
  );
  if (!slots.length || start?.date.from >= end?.date.until)
    return wholeRun(remark || "The run has no posts in that period, so this is all of it.");
  let [since, until] = [slots[0].start, slots.at(-1).end];
  let [opens, closes] = [since, until].map(wallOf);
  const length = closes - opens;
  if (hasLongSlots()) {
    if (start) opens = Math.max(opens, DAY * Math.floor(start.date.from / DAY));
    if (end) closes = Math.min(closes, DAY * Math.ceil(end.date.until / DAY));
    [since, until] = [opens, closes].map(dayAt);
  }
  const isCut = closes - opens < length;
  if (!isCut && slots.length === all.length) return wholeRun(remark);
  const days = [...new Set([opens, closes - 1].map((wall) => dayOf(dayAt(wall))))];
  const name = isCut ? days.join(" to ") : span(slots[0], slots.at(-1));
  const parameters = { from: start && from, to: end && to };
  const asked = { since, until };
  const period = { slots, name, remark, parameters, asked, opens, closes, isCut, narrowed: true };
  const cuts = new Map(
    (isCut ? await source.cuts(period) : []).map(({ place, of }) => [all[place], of]),
  );
  const total = (key) => sum(slots, (slot) => (cuts.get(slot) ?? slot)[key] ?? 0);
  const axis = timeAxis(slots, cuts, name);
  return { ...period, axis, posts: total("posts"), assigned: total("assigned") };
}
