// The broad subjects of the run: all of them with their trends, or one with its posts and stories.

import { timeAxis } from "../charts/axis.js";
import { figure } from "../charts/figure.js";
import { estimateText, forest, isSure } from "../charts/forest.js";
import { board, lane, quotation, subjectLink } from "../charts/lanes.js";
import { marksOf, rowsOn, unitsOf } from "../charts/series.js";
import { chips, folded, paged, periodControls } from "../controls.js";
import { periodOf } from "../dates.js";
import { figures, h, missing, notice, section } from "../dom.js";
import { slotAddress, subjectAddress } from "../links.js";
import { keywords, postList } from "../posts.js";
import { idOf, named, run, source } from "../source.js";
import { capital, groupBy, number, percent, postsOf, sum } from "../wording.js";
import { writtenNote } from "./notes.js";

const SUBJECTS_AT_A_TIME = 40;
const STORIES_OF_A_SUBJECT = 10;
const THIN = 0.2; // of the mean posts of a slot are too few for its share to set the scale
const SHARE_UNITS = () => `Mean share of the posts, per ${run.unit.per}`;
const THIN_NOTE = "Each lane is scaled to its own peak, among those with enough posts.";

/** A thin slot's bar is cut at the highest of the others. */
function shareSeries(axis, subject, hrefOf) {
  const least = (THIN * sum(axis.slots, postsOf)) / axis.slots.length;
  const rows = rowsOn(axis, subject.rows).map((row) => ({
    ...row,
    share: row.shares / row.slot.posts,
  }));
  const solid = rows.filter((row) => row.slot.posts >= least);
  const top = solid.reduce((most, row) => Math.max(most, row.share), 0) || 1;
  const marks = rows.map(({ slot, posts, share }) => ({
    slot,
    posts,
    share,
    total: slot.posts,
    value: slot.posts >= least ? share : Math.min(share, 0.999 * top),
    href: () => hrefOf(slot),
  }));
  return { ...named(subject), marks };
}

const shareOn = (axis, subject) =>
  subject.rows.length && axis.slots.length < run.slots.length
    ? sum(rowsOn(axis, subject.rows), (row) => row.shares) / sum(axis.slots, postsOf)
    : subject.share;

function subjectLane({ axis, period }, subject) {
  const href = subjectAddress(subject, period.parameters);
  const series = shareSeries(axis, subject, () => href);
  const trend = !period.narrowed && subject.trends.find((row) => !row.field && isSure(row));
  const heading = h(
    "p",
    subjectLink(subject, href),
    " ",
    h("b", percent(shareOn(axis, subject))),
    " ",
    trend && h(`span.badge.${trend.estimate > 0 ? "back" : "fell"}`, trend.estimate > 0 ? "Rose" : "Fell"),
  );
  const headline = h("bdi", subject.keywords.slice(0, 6).join(", "));
  return h(
    "li",
    series.marks.length ? lane(axis, series, { measure: "share", heading, headline }) : heading,
  );
}

/** The largest subjects as lanes. The page is {axis, period}. */
export async function subjectBoard(page, first = SUBJECTS_AT_A_TIME) {
  const { axis } = page;
  const all = [...(await source.subjects()).subjects.values()];
  const sized = all.map((one) => [shareOn(axis, one), one]).sort(([a], [b]) => b - a);
  const options = { key: "subjects", step: SUBJECTS_AT_A_TIME, first, what: "subjects" };
  return board(
    axis,
    { title: `${run.title}: subjects`, units: SHARE_UNITS(), note: THIN_NOTE },
    paged("ol.lanes", sized, ([, subject]) => subjectLane(page, subject), options),
  );
}

export const SUBJECTS_NOTE =
  "The broad matters of the whole run, found without regard to time. A post can have shares of several, and is counted under its main one.";

export async function subjectsView(route) {
  if (!run.subjects) return missing("This run has no subjects.");
  const period = periodOf(route);
  const { trends } = await source.subjects();
  const contrasts = trends.flatMap(({ rows, assumptions, field }) =>
    [...groupBy(rows, (row) => row.contrast)].map(([name, rows]) => ({
      name: field ? `${field}: ${name}` : `Change ${name}`,
      rows,
      assumptions,
    })),
  );
  const chosen = contrasts.find(({ name }) => name === route.parameters.test) ?? contrasts[0];
  const choice = (one) => [one.name, route.with({ test: one.name }), one === chosen];
  return [
    h("h1", "Subjects"),
    h("p.note", SUBJECTS_NOTE),
    notice(period.remark),
    chosen &&
      section(
        "What changed, and for whom",
        period.narrowed && "These tests are of the whole run.",
        contrasts.length > 1 && h("div.controls", chips("Test", contrasts.map(choice))),
        forest(chosen.rows, { title: chosen.name, note: chosen.assumptions.join(" ") }),
        folded("What is assumed", h("p", chosen.assumptions.join(" "))),
      ),
    section(
      "Shares",
      null,
      run.slots.length > 1 && h("div.controls", periodControls(route, period)),
      await subjectBoard({ period, axis: timeAxis(period.slots) }),
    ),
  ];
}

export async function subjectView(route) {
  const all = run.subjects ? [...(await source.subjects()).subjects.values()] : [];
  const subject = all.find((one) => [String(one.id), idOf(one)].includes(route.subject));
  if (!subject) return missing("This page has no subject with that id.");
  const period = periodOf(route);
  const axis = timeAxis(period.slots);
  const series = shareSeries(axis, subject, slotAddress);
  const overTime = subject.trends.find((row) => !row.field);
  const check = run.checks.find(({ story }) => story === subject.id);
  const edits = run.edits.filter(({ stories }) => stories.includes(subject.id));
  const byField = groupBy(
    subject.trends.filter((row) => row.field),
    (row) => row.field,
  );
  const groups = ([field, rows]) =>
    section(
      `By ${field}`,
      null,
      forest(
        rows.map((row) => ({ ...row, name: row.contrast })),
        { title: `${subject.label}, by ${field}` },
      ),
    );
  return [
    h("p.kicker", `Subject ${idOf(subject)}`),
    h("h1", { dir: "auto" }, subject.label),
    keywords(subject.keywords),
    writtenNote(subject),
    figures([
      ["Share", percent(subject.share)],
      ["Posts mainly on it", number(subject.posts)],
      overTime && [`Change ${overTime.contrast}, in points`, estimateText(overTime)],
    ]),
    check && notice(h("b", "Validated. "), check.sentence),
    edits.map(({ sentence }) => notice(h("b", "Edited. "), h("bdi", `${sentence}.`))),
    series.marks.length > 0 &&
      run.slots.length > 1 &&
      section(
        "Course",
        null,
        h("div.controls", periodControls(route, period)),
        figure({
          axis,
          series: [{ ...series, action: "Open the front page" }],
          measure: "share",
          units: SHARE_UNITS(),
          title: subject.label,
        }),
      ),
    [...byField].map(groups),
    storiesUnder(route, axis, period, subject),
    h(
      "div.halves",
      subject.typical.length > 0 && section("Typical posts", null, postList(subject.typical)),
      subject.random.length > 0 &&
        section(
          "Drawn at random",
          "From all the posts with a share of it, to judge it by.",
          postList(subject.random),
        ),
    ),
  ];
}

function storiesUnder(route, axis, period, subject) {
  const courses = subject.stories
    .map((story) => ({ story, rows: rowsOn(axis, story.rows) }))
    .filter(({ rows }) => rows.length)
    .sort((a, b) => sum(b.rows, postsOf) - sum(a.rows, postsOf));
  const draw = ({ story, rows }) =>
    h(
      "li",
      lane(
        axis,
        { ...named(story), marks: marksOf(rows, route.measure) },
        {
          measure: route.measure,
          heading: subjectLink(story, subjectAddress(story, period.parameters)),
          headline: quotation(rows),
        },
      ),
    );
  return (
    courses.length > 0 &&
    section(
      "Stories",
      "Those whose posts have this as their commonest main subject.",
      board(
        axis,
        { title: `${capital(subject.label)}: its stories`, units: unitsOf(route.measure) },
        paged("ol.lanes", courses, draw, { step: STORIES_OF_A_SUBJECT, what: "stories" }),
      ),
    )
  );
}
