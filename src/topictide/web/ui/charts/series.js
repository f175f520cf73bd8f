// What a chart of time draws. A series is {name, marks}; a mark is a slot's `posts` of its `total`.
// A subject's mark also has the mean `share` of those posts.

import { rowAddress, slotAddress } from "../links.js";
import { run } from "../source.js";
import { counted, joined, largest, number, percent } from "../wording.js";

export const MEASURES = {
  posts: { format: number, least: 1 },
  share: { format: percent, least: 0 },
};

/** Each row needs its `slot` and `posts`. Its `total` is the slot's, unless it has its own. */
export function marksOf(rows, measure, hrefOf = rowAddress) {
  return rows.map((row) => {
    const { slot, posts, headline, total = slot.posts } = row;
    const value = measure === "share" ? posts / total : posts;
    return { slot, posts, total, value, headline, href: () => hrefOf(row) };
  });
}

/** An outlet's data can begin late or end early. Outside its `coverage` nothing is known. */
export const covers = ({ coverage }, { place }) =>
  !coverage || (coverage[0] <= place && place <= coverage[1]);

function cutRow(row, of) {
  const { story, strand, subject, isPart } = row;
  const ofStrand = isPart ? `part ${story.id} ${strand.id}` : strand && `strand ${strand.id}`;
  const key = subject ? `subject ${subject}` : (ofStrand ?? `story ${story.id}`);
  const shares = subject && (of[`shares ${subject}`] ?? 0);
  return { ...row, posts: of[key] ?? 0, shares, total: of.posts ?? 0, isCut: true };
}

/** The rows of a story, a strand or a subject, as far as they lie on the axis. */
export function rowsOn({ has, cuts }, rows) {
  return rows
    .filter((row) => has(row.slot))
    .map((row) => (cuts.has(row.slot) ? cutRow(row, cuts.get(row.slot)) : row))
    .filter((row) => !row.isCut || row.posts || row.shares);
}

export const topOf = (marks) => largest(marks, (mark) => mark.value);

export function unitsOf(measure, whole = "all posts") {
  return measure === "share"
    ? `Share of ${whole}, per ${run.unit.per}`
    : `Posts per ${run.unit.per}`;
}

export const levelText = (measure, level) =>
  measure === "share" ? `${Number((100 * level).toPrecision(6))}%` : number(level);

export function amountOf({ posts, total, share: mean }, { estimated }) {
  if (mean) return `${percent(mean)} of ${counted(total, "post")}; ${number(posts)} mainly on it`;
  const share = posts < total && `${percent(posts / total)} of ${number(total)}`;
  return joined([`${estimated ? "about " : ""}${counted(posts, "post")}`, share], ", ");
}

/** "711 posts, week of 13 Oct 2014" */
export function peakText({ marks, estimated }, measure) {
  const { slot, value, posts, share: mean } = topOf(marks);
  if (mean) return `${percent(mean)}, ${slot.name}`;
  const share = measure === "share" && `${percent(value)} (${counted(posts, "post")})`;
  return `${estimated ? "about " : ""}${share || counted(posts, "post")}, ${slot.name}`;
}

export function volumeSeries(axis) {
  const rows = axis.slots.map((slot) => ({
    slot,
    posts: axis.posts(slot),
    total: axis.posts(slot),
    headline: slot.rows[0]?.headline,
  }));
  const marks = marksOf(rows, "posts", ({ slot }) => slotAddress(slot));
  return { name: "All posts", marks, hue: "grey", action: "Open the front page", whole: true };
}

/** One row for each slot of the axis, and columns for each series. No posts are a zero. */
export function seriesTable(axis, series) {
  const columns = series.flatMap((one) => {
    const { marks, estimated, whole, totals } = one;
    const name = one.id ? `${one.name} (${one.id})` : one.name;
    if (whole) return [];
    const bySlot = new Map(marks.map((mark) => [mark.slot, mark]));
    const posts = (slot) => bySlot.get(slot)?.posts ?? 0;
    const total = (slot) => (totals ? (totals.get(slot) ?? 0) : axis.posts(slot));
    const part = (slot) => bySlot.get(slot)?.share ?? posts(slot) / total(slot);
    const share = (slot) => (total(slot) ? Number(part(slot).toPrecision(6)) : "");
    return [
      [
        `${name}: posts${estimated ? " (estimated)" : ""}`,
        (slot) => (covers(one, slot) ? posts(slot) : ""),
      ],
      totals && [`${name}: out of`, total],
      [`${name}: share`, share],
    ].filter(Boolean);
  });
  columns.unshift(
    [`Start of ${run.unit.noun} (${run.settings.timezone})`, (slot) => slot.key.replace("T", " ")],
    ["Partial", (slot) => (slot.partial || axis.cuts.has(slot) ? "yes" : "no")],
    ["All posts", axis.posts],
  );
  const line = (slot) => columns.map(([, cell]) => cell(slot));
  return [columns.map(([name]) => name), ...axis.slots.map(line)];
}
