// Numbers and times as text. Times arrive as ISO 8601 in the run's zone, and stay in it.

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const GROUPED = new Intl.NumberFormat("en");

export const number = (value) => GROUPED.format(value);
export const counted = (value, one, many = `${one}s`) =>
  `${number(value)} ${value === 1 ? one : many}`;
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const quoted = (text) => (/^".*"$/.test(text) ? text : `“${text}”`);
export const joined = (parts, between = " · ") => parts.filter(Boolean).join(between);
export const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
export const largest = (items, of) =>
  items.reduce((best, item) => (of(item) > of(best) ? item : best));
export const postsOf = (item) => item.posts;

export function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return `${(100 * share).toFixed(share && share < 0.0995 ? 1 : 0)}%`;
}

export const yearOf = (time) => time.slice(0, 4);
export const shortMonthOf = (time) => MONTHS[time.slice(5, 7) - 1];
export const monthOf = (time) => `${shortMonthOf(time)} ${yearOf(time)}`;
export const shortDayOf = (time) => `${Number(time.slice(8, 10))} ${shortMonthOf(time)}`;
export const dayOf = (time) => `${shortDayOf(time)} ${yearOf(time)}`;
export const weekdayOf = (time) =>
  new Date(time.slice(0, 10)).toLocaleDateString("en", { weekday: "long", timeZone: "UTC" });
export const clockOf = (time) => time.slice(11, 16);
export const momentOf = (time) => `${dayOf(time)}, ${clockOf(time)}`;

// For each unit of a slot's length: its word, how much of a time tells slots apart, and its date.
const UNITS = {
  m: { word: "minute", digits: 16, date: momentOf },
  h: { word: "hour", digits: 16, date: momentOf },
  d: { word: "day", digits: 10, date: dayOf },
  w: { word: "week", digits: 10, date: dayOf },
  mo: { word: "month", digits: 7, date: monthOf },
  y: { word: "year", digits: 4, date: yearOf },
};

/** How to speak of slots of this length. A date alone names only a day, a month or a year. */
export function unitOf(length) {
  const [, count, code] = length.match(/(\d+)(\D+)/);
  const { word, digits, date } = UNITS[code];
  const per = count === "1" ? word : `${count} ${word}s`;
  const lead = length === "1w" ? "week of " : /^1(d|mo|y)$/.test(length) ? "" : `${per} from `;
  return { digits, date, per, lead, noun: count === "1" ? word : `${count}-${word} slot` };
}

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
