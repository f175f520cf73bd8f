// Numbers and times as text. Times arrive as ISO 8601 in the run's zone, and stay in it.

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const GROUPED = new Intl.NumberFormat("en");

const number = (value) => GROUPED.format(value);
const counted = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
const largest = (items, of) => items.reduce((best, item) => (of(item) > of(best) ? item : best));

function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return `${(100 * share).toFixed(share && share < 0.0995 ? 1 : 0)}%`;
}

const yearOf = (time) => time.slice(0, 4);
const monthOf = (time) => `${MONTHS[time.slice(5, 7) - 1]} ${yearOf(time)}`;
const shortDayOf = (time) => `${Number(time.slice(8, 10))} ${MONTHS[time.slice(5, 7) - 1]}`;
const dayOf = (time) => `${shortDayOf(time)} ${yearOf(time)}`;
const clockOf = (time) => time.slice(11, 16);
const momentOf = (time) => `${dayOf(time)}, ${clockOf(time)}`;

// For each unit of a slot's length: its word, how much of a time tells slots apart, and their name.
const UNITS = {
  m: { word: "minute", digits: 16, name: momentOf },
  h: { word: "hour", digits: 16, name: momentOf },
  d: { word: "day", digits: 10, name: dayOf },
  w: { word: "week", digits: 10, name: dayOf },
  mo: { word: "month", digits: 7, name: monthOf },
  y: { word: "year", digits: 4, name: yearOf },
};

/** Enough to tell a slot from its neighbours. */
function briefName(slot) {
  return { 16: clockOf, 10: shortDayOf }[run.digits]?.(slot.start) ?? slot.name;
}

function span(first, last) {
  if (first === last) return first.name;
  const sameDay = dayOf(first.start) === dayOf(last.start);
  return `${first.name} to ${sameDay ? clockOf(last.start) : last.name}`;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
