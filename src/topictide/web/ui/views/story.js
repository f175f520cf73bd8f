// One story or strand: its course, its posts in the chosen slot, and what it is made of.

import { axisAround, timeAxis } from "../charts/axis.js";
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
import { measureChoices, paged } from "../controls.js";
import { periodOf, slotFor, span, spanOf } from "../dates.js";
import { figures, h, missing, notice, section } from "../dom.js";
import { compareAddress, itemKey } from "../links.js";
import { SENTIMENT_HUES, badge, hasSentiment, keywords } from "../posts.js";
import { absent, idOf, peakOf, run, source } from "../source.js";
import { capital, counted, groupBy, joined, number, postsOf, sum } from "../wording.js";
import { historyNotes, leadersSection } from "./notes.js";
import { slotsFigure } from "./overview.js";
import { randomSection, readingPanel } from "./reading.js";
import { storySummary } from "./summaries.js";
import { termSection } from "./terms.js";

const APPEARANCES_AT_A_TIME = 12;
const STRANDS_AT_A_TIME = 12;
const STRANDS_PRINTED = 60; // a large story has hundreds of a few posts each

export async function storyView(route) {
  const story = await source.story(route.subject);
  if (run.hidden.includes(Number(route.subject))) return missing("The analyst hid this story.");
  if (!story) return missing(absent("story"));
  await source.subjects();
  const page = pageAbout(route, story);
  return [
    subjectHead(page, [KINDS[story.kind], `story #${story.id}`, story.state]),
    story.subject && h("p.note", "Subject: ", subjectLink(story.subject)),
    historyNotes(story),
    columns(page, [
      storySummary(route, story),
      strandSection(page),
      randomSection(page),
      await termSection(page),
      leadersSection(page),
      sentimentSection(page),
      appearancesSection(page),
    ]),
  ];
}

export async function strandView(route) {
  const strand = await source.strand(route.subject);
  if (!strand) return missing(absent("strand"));
  const page = pageAbout(route, strand);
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
function pageAbout(route, subject) {
  const { rows } = subject;
  const period = periodOf(route);
  const inPeriod = period.narrowed ? rowsOn(timeAxis(period.slots), rows) : rows;
  const otherwise = peakOf(inPeriod.length ? inPeriod : rows).slot;
  const lacking = `This ${subject.type} has no posts`;
  const { slot, remark } = slotFor(
    route.parameters.slot,
    rows.map((row) => row.slot),
    { otherwise, lacking },
  );
  const isPart = period.narrowed && inPeriod.length < rows.length;
  return {
    route,
    subject,
    period: isPart && { ...period, rows: inPeriod },
    remark: remark || period.remark,
    chosen: rows.find((row) => row.slot === slot),
    axis: isPart && inPeriod.length ? timeAxis(period.slots) : axisAround(rows),
    hrefOf: (row) => route.with({ slot: row.slot.key }),
  };
}

function subjectHead({ route, subject, period, remark, hrefOf }, facts) {
  const { rows } = subject;
  const peak = peakOf(rows);
  const { headline } = subject;
  const said = h("small", rowSaying(rows, headline).slot.name);
  const inPeriod = period && [
    `Showing ${span(period.slots[0], period.slots.at(-1))}, with ${number(sum(period.rows, postsOf))} of its ${counted(subject.posts, "post")}. `,
    h("a.on-screen", { href: route.with({ from: "", to: "" }) }, "Show all dates"),
  ];
  return [
    h("p.kicker", joined([...facts, spanOf(rows)])),
    h("h1", { dir: "auto" }, subject.label),
    h("p.lead", quotation(rows, headline), " ", said),
    figures([
      ["Posts", number(subject.posts)],
      slotsFigure(rows.length),
      subject.parts?.length > 1 && ["Strands", number(subject.parts.length)],
      [
        `Peak, with ${counted(peak.posts, "post")}`,
        h("a", { href: hrefOf(peak) }, capital(peak.slot.name)),
      ],
    ]),
    notice(inPeriod),
    notice(remark),
  ];
}

function columns(page, rest) {
  return h("div.columns", courseSection(page), readingPanel(page), h("div.rest", rest));
}

function courseSection({ route, subject, axis, chosen, hrefOf }) {
  const { measure } = route;
  const events = subject.type === "story" ? eventsOf(subject, axis) : [];
  const series = [
    { name: subject.label, marks: marksOf(rowsOn(axis, subject.rows), measure, hrefOf) },
  ];
  const compare = h("a.button", { href: compareAddress(itemKey(subject)) }, "Compare");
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
  );
}

function strandSection({ route, subject: story, axis, period }) {
  const parts = partsOn(axis, story);
  if (!(story.parts?.length > 1 && parts.length)) return null;
  const loose = sum(rowsOn(axis, story.rows), postsOf) - sum(parts, postsOf);
  return section(
    "Chronology",
    `Its largest strands, in the order of their peaks. ${loose ? `${counted(loose, "post is", "posts are")} in no strand.` : ""}`,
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

function appearancesSection({ route, subject, axis, chosen, hrefOf }) {
  const rows = rowsOn(axis, subject.rows);
  if (subject.rows.length === 1) return null;
  const draw = (row) =>
    h(
      row === chosen ? "li.chosen" : "li",
      h(
        "div",
        h("a", { href: hrefOf(row), "data-key": `row ${row.place}` }, capital(row.slot.name)),
        h("p.byline", h("span", counted(row.posts, "post")), badge(row)),
      ),
      h(
        "div",
        h("p.text", { dir: "auto" }, row.headline),
        row.keywords &&
          keywords(row.keywords, {
            isMarked: (word) => row.before && !row.before.keywords.includes(word),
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
