// One story or strand: its course, its posts in the chosen slot, and what it is made of.

import { axisAround } from "../charts/axis.js";
import { figure } from "../charts/figure.js";
import {
  KINDS,
  board,
  eventKeys,
  eventMarks,
  eventsOf,
  partsOn,
  quotation,
  rowSaying,
  strandLanes,
  subjectLink,
} from "../charts/lanes.js";
import { marksOf, rowsOn, unitsOf } from "../charts/series.js";
import { measureChoices, paged, periodControls } from "../controls.js";
import { datesFor, slotFor, spanOf } from "../dates.js";
import { figures, h, missing, notice, section } from "../dom.js";
import { compareAddress, itemKey, toPosts, whose } from "../links.js";
import { periodFor, wholeRun } from "../periods.js";
import { SENTIMENT_HUES, asWritten, badge, hasSentiment, keywords } from "../posts.js";
import { absent, idOf, peakOf, run, source } from "../source.js";
import { capital, counted, groupBy, joined, number, percent, postsOf, sum } from "../wording.js";
import { historyNotes, leadersSection } from "./notes.js";
import { slotsFigure } from "./overview.js";
import { randomSection, readingPanel } from "./reading.js";
import { storySummary } from "./summaries.js";
import { termSection } from "./terms.js";

const APPEARANCES_AT_A_TIME = 12;
const STRANDS_AT_A_TIME = 12;
const STRANDS_PRINTED = 60; // a large story has hundreds of a few posts each

export async function storyView(route) {
  const period = await periodFor(route);
  const story = await source.story(route.subject, period);
  if (run.hidden.includes(Number(route.subject))) return missing("The analyst hid this story.");
  if (!story) return missing(absent("story"));
  const page = await pageAbout(route, story, period);
  const [random, terms, leaders] = await Promise.all(
    [randomSection, termSection, leadersSection].map((part) => part(page)),
  );
  return [
    subjectHead(
      page,
      run.isUndated
        ? [`Story #${story.id}`]
        : [KINDS[story.kind], `story #${story.id}`, story.state],
    ),
    story.subject && h("p.note", "Subject: ", subjectLink(story.subject)),
    historyNotes(story),
    columns(page, [
      storySummary(route, story, page.period),
      strandSection(page),
      random,
      terms,
      leaders,
      sentimentSection(page),
      appearancesSection(page),
    ]),
  ];
}

export async function strandView(route) {
  const strand = await source.strand(route.subject);
  if (!strand) return missing(absent("strand"));
  const page = await pageAbout(route, strand, await periodFor(route));
  const owners = [
    ...groupBy(
      strand.rows.filter((row) => row.story),
      (row) => row.story,
    ),
  ];
  const owner = ([story, rows], at) => [
    at > 0 && "; ",
    subjectLink(story),
    owners.length > 1 && ` (${counted(sum(rows, postsOf), "post")})`,
  ];
  return [
    subjectHead(page, [idOf(strand)]),
    notice(
      "A strand is a tight group of posts on one specific thing.",
      owners.length > 0 && [" This one is part of ", owners.map(owner), "."],
    ),
    columns(page, [route.parameters.term && (await termSection(page)), appearancesSection(page)]),
  ];
}

/** What is asked for opens first: a slot, or else the peak of a period, or else the story's. */
async function pageAbout(route, subject, asked) {
  const inPeriod = rowsOn(asked.axis, subject.rows);
  const posts = sum(inPeriod, postsOf);
  const isPart = 0 < posts && posts < subject.posts;
  const rows = isPart ? inPeriod : subject.rows;
  const { slot, remark } = slotFor(
    route.parameters.slot,
    subject.rows.map((row) => row.slot),
    { otherwise: peakOf(rows).slot, lacking: `This ${subject.type} has no posts` },
  );
  const chosen = subject.rows.find((row) => row.slot === slot);
  await source.reading(subject, chosen);
  return {
    route,
    subject,
    chosen,
    rows,
    asked: { ...asked, own: posts },
    period: isPart ? asked : wholeRun(),
    remark: remark || asked.remark,
    axis: isPart ? asked.axis : axisAround(rows),
    hrefOf: (row) => route.with({ slot: row.slot.key }),
  };
}

function subjectHead({ route, subject, rows, asked, period, remark, hrefOf }, facts) {
  const [peak, posts] = [peakOf(rows), sum(rows, postsOf)];
  const headline = period.narrowed ? undefined : subject.headline;
  const said = !run.isUndated && h("small", rowSaying(rows, headline).slot.name);
  const inPeriod = asked.narrowed && [
    asked.own
      ? `Showing ${asked.name}, with ${number(asked.own)} of its ${counted(subject.posts, "post")}. `
      : `It has no posts in ${asked.name}, so this is all of it. `,
    h("a.on-screen", { href: route.with({ from: "", to: "" }) }, "Show all dates"),
  ];
  const whole = asked.own ? asked : period;
  const strands = subject.partCount ?? partsOn(period.axis, subject).length;
  return [
    h("p.kicker", joined([...facts, !run.isUndated && spanOf(subject.rows)])),
    h("h1", { dir: "auto" }, subject.label),
    h("p.lead", quotation(rows, headline, hrefOf), " ", said),
    figures([
      ["Posts", toPosts(number(posts), { ...whose(subject), ...period.parameters })],
      [`Of the ${whole.narrowed ? "period" : "run"}'s posts`, percent(posts / whole.posts)],
      slotsFigure(rows.length),
      strands > 1 && ["Strands", number(strands)],
      !run.isUndated && [
        `Peak, with ${counted(peak.posts, "post")}`,
        h("a", { href: hrefOf(peak) }, capital(peak.slot.name)),
      ],
    ]),
    source.tools?.(subject),
    notice(inPeriod),
    notice(remark),
  ];
}

function columns(page, rest) {
  return h(
    "div.columns",
    !run.isUndated && courseSection(page),
    readingPanel(page),
    h("div.rest", rest),
  );
}

function courseSection({ route, subject, rows, asked, axis, chosen, hrefOf }) {
  const { measure } = route;
  const events = subject.type === "story" ? eventsOf(subject, axis) : [];
  const series = [{ name: subject.label, marks: marksOf(rows, measure, hrefOf) }];
  const href = compareAddress(itemKey(subject), asked.parameters);
  const compare = h("a.button", { href }, "Compare");
  // A new period opens at its own peak.
  const anew = { with: (changes) => route.with({ ...changes, slot: "" }) };
  return h(
    "section.course",
    h("div.heading", h("h2", "Course"), h("div.controls", compare, measureChoices(route))),
    figure({
      axis,
      series,
      measure,
      title: subject.label,
      key: "course",
      selected: chosen.slot,
      overlay: eventMarks(events, axis),
      keys: eventKeys(events),
    }),
    subject.rows.length > 1 && h("div.controls", periodControls(anew, asked)),
  );
}

function strandSection({ route, subject: story, axis, period }) {
  const parts = partsOn(axis, story);
  if (!(story.parts?.length > 1 && parts.length)) return null;
  const isAll = !(story.partCount > story.parts.length);
  const loose = isAll && sum(rowsOn(axis, story.rows), postsOf) - sum(parts, postsOf);
  return section(
    run.isUndated ? "Strands" : "Chronology",
    `Its largest strands${run.isUndated ? "" : ", in the order of their peaks"}. ${loose ? `${counted(loose, "post is", "posts are")} in no strand.` : ""}`,
    board(
      axis,
      { title: `${story.label}: its strands`, units: unitsOf(route.measure) },
      strandLanes(axis, parts, route.measure, {
        step: STRANDS_AT_A_TIME,
        printed: STRANDS_PRINTED,
        parameters: period.parameters,
      }),
    ),
  );
}

function sentimentSection({ subject, axis, chosen, hrefOf }) {
  const rows = rowsOn(axis, subject.rows).filter(hasSentiment);
  if (!rows.length) return null;
  const totals = new Map(rows.map((row) => [row.slot, row.posts]));
  const series = Object.entries(SENTIMENT_HUES).map(([name, hue]) => {
    const parts = rows.map((row) => ({
      slot: row.slot,
      posts: Math.round(row[name] * row.posts),
      total: row.posts,
    }));
    return { name, hue, totals, marks: marksOf(parts, "share", hrefOf) };
  });
  const [title, units] = [`${subject.label}: sentiment`, unitsOf("share", "the story's posts")];
  const note = "As a classifier labelled them. Negative is at the bottom.";
  return section(
    "Sentiment",
    null,
    figure({
      axis,
      series,
      title,
      units,
      note,
      key: "sentiment",
      measure: "share",
      top: 1,
      selected: chosen.slot,
    }),
  );
}

function appearancesSection({ route, subject, rows, period, chosen, hrefOf }) {
  if (subject.rows.length === 1) return null;
  function which({ slot, isCut }) {
    const { from, to } = datesFor(slot);
    const [first, last] = [period.slots[0] === slot, period.slots.at(-1) === slot];
    const own = isCut ? period.parameters : {};
    return { ...whose(subject), from: (first && own.from) || from, to: (last && own.to) || to };
  }
  const draw = (row) =>
    h(
      row.slot === chosen.slot ? "li.chosen" : "li",
      h(
        "div",
        h("a", { href: hrefOf(row), "data-key": `row ${row.place}` }, capital(row.slot.name)),
        h("p.byline", h("span", toPosts(counted(row.posts, "post"), which(row))), badge(row)),
      ),
      h(
        "div",
        h("p.text", { dir: "auto" }, row.headline),
        row.keywords &&
          keywords(asWritten(row.keywords, subject), {
            isMarked: (word) =>
              row.before && !asWritten(row.before.keywords, subject).includes(word),
            hrefOf: (term) => route.with({ term, slot: row.slot.key }),
          }),
      ),
    );
  const options = { step: APPEARANCES_AT_A_TIME, what: `${run.unit.noun}s`, printed: Infinity };
  const word = run.unit.noun.split(" ").at(-1);
  return section(
    `${capital(word)} by ${word}`,
    subject.type === "story" && "Bold words were not keywords the time before.",
    paged("ol.appearances", rows, draw, options),
  );
}
