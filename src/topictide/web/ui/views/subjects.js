// The broad subjects of the run: all of them with their trends, or one with its posts and stories.

import { figure } from "../charts/figure.js";
import { estimateText, forest, isSure } from "../charts/forest.js";
import { board, lane, quotation, subjectLink } from "../charts/lanes.js";
import { marksOf, rowsOn, unitsOf } from "../charts/series.js";
import { chips, folded, paged, periodControls } from "../controls.js";
import { figures, h, missing, notice, section } from "../dom.js";
import { slotAddress, subjectAddress, toPosts } from "../links.js";
import { periodFor } from "../periods.js";
import { asWritten, keywords, postList } from "../posts.js";
import { idOf, named, run, source } from "../source.js";
import { capital, groupBy, number, percent, postsOf, sum } from "../wording.js";
import { writtenNote } from "./notes.js";
import { readAll } from "./reading.js";

const SUBJECTS_AT_A_TIME = 40;
const STORIES_OF_A_SUBJECT = 10;
const THIN = 0.2; // of the mean posts of a slot are too few for its share to set the scale
const SHARE_UNITS = () => `Mean share of the posts, per ${run.unit.per}`;
const THIN_NOTE = "Each lane is scaled to its own peak, among those with enough posts.";

/** A thin slot's bar is cut at the highest of the others. */
function shareSeries(axis, subject, hrefOf) {
  const least = (THIN * sum(axis.slots, axis.posts)) / axis.slots.length;
  const rows = rowsOn(axis, subject.rows).map((row) => ({
    ...row,
    share: row.shares / axis.posts(row.slot),
  }));
  const solid = rows.filter((row) => axis.posts(row.slot) >= least);
  const top = solid.reduce((most, row) => Math.max(most, row.share), 0) || 1;
  const marks = rows.map(({ slot, posts, share }) => ({
    slot,
    posts,
    share,
    total: axis.posts(slot),
    value: axis.posts(slot) >= least ? share : Math.min(share, 0.999 * top),
    href: () => hrefOf(slot),
  }));
  return { ...named(subject), marks };
}

const shareOn = (period, subject) =>
  subject.rows.length && period.narrowed
    ? sum(rowsOn(period.axis, subject.rows), (row) => row.shares) / (period.posts || 1)
    : subject.share;

function subjectLane({ axis, period }, subject) {
  const href = subjectAddress(subject, period.parameters);
  const series = shareSeries(axis, subject, () => href);
  const trend = !period.narrowed && subject.trends.find((row) => !row.field && isSure(row));
  const heading = h(
    "p",
    subjectLink(subject, href),
    " ",
    h("b", percent(shareOn(period, subject))),
    " ",
    trend && (trend.estimate > 0 ? h("span.badge.back", "Rose") : h("span.badge.fell", "Fell")),
  );
  const headline = h("bdi", asWritten(subject.keywords, subject).slice(0, 6).join(", "));
  const which = { story: subject.id, ...period.parameters };
  const options = { measure: "share", heading, headline, which };
  return h("li", series.marks.length ? lane(axis, series, options) : heading);
}

/** The largest subjects as lanes. The page is {axis, period}. */
export async function subjectBoard(page, first = SUBJECTS_AT_A_TIME) {
  const { axis } = page;
  const all = [...(await source.subjects()).subjects.values()];
  const sized = all.map((one) => [shareOn(page.period, one), one]).sort(([a], [b]) => b - a);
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
  const period = await periodFor(route);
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
    source.posts && h("p.onward", h("a", { href: "#trends" }, "Test a change, or a difference →")),
    chosen &&
      section(
        run.isUndated ? "How groups differ" : "What changed, and for whom",
        period.narrowed && "These tests are of the whole run.",
        contrasts.length > 1 && h("div.controls", chips("Test", contrasts.map(choice))),
        forest(chosen.rows, { title: chosen.name, note: chosen.assumptions.join(" ") }),
        folded("What is assumed", h("p", chosen.assumptions.join(" "))),
      ),
    section(
      "Shares",
      null,
      run.slots.length > 1 && h("div.controls", periodControls(route, period)),
      await subjectBoard({ period, axis: period.axis }),
    ),
  ];
}

export async function subjectView(route) {
  const all = run.subjects ? [...(await source.subjects()).subjects.values()] : [];
  const subject = all.find((one) => [String(one.id), idOf(one)].includes(route.subject));
  if (!subject) return missing("This page has no subject with that id.");
  const period = await periodFor(route);
  const { axis, narrowed } = period;
  const { typical, random, courses } = await source.subject(subject, period);
  const isCounted = narrowed && subject.rows.length;
  const posts = isCounted ? sum(rowsOn(axis, subject.rows), postsOf) : subject.posts;
  const which = { story: subject.id, ...period.parameters };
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
      narrowed && "These tests are of the whole run.",
      forest(
        rows.map((row) => ({ ...row, name: row.contrast })),
        { title: `${subject.label}, by ${field}` },
      ),
    );
  return [
    h("p.kicker", `Subject ${idOf(subject)}`, narrowed && ` · ${period.name}`),
    h("h1", { dir: "auto" }, subject.label),
    keywords(asWritten(subject.keywords, subject)),
    writtenNote(subject),
    figures([
      ["Share", percent(shareOn(period, subject))],
      ["Posts mainly on it", toPosts(number(posts), which)],
      overTime && !narrowed && [`Change ${overTime.contrast}, in points`, estimateText(overTime)],
    ]),
    source.tools?.(subject),
    notice(period.remark),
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
    storiesUnder(route, period, subject, courses),
    h(
      "div.halves",
      typical.length > 0 &&
        section("Typical posts", narrowed && "Of the whole run.", postList(typical)),
      random.length > 0 &&
        section(
          "Drawn at random",
          `From ${narrowed ? "this period's" : "all the"} posts on it, to judge it by.`,
          postList(random),
          readAll(posts, { ...which, order: "random" }),
        ),
    ),
  ];
}

function storiesUnder(route, period, subject, given) {
  const { axis } = period;
  const courses = given
    .map(({ story, rows }) => ({ story, rows: rowsOn(axis, rows) }))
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
          which: { story: story.id, ...period.parameters },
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
