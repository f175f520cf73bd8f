// A slot's front page.

import { address } from "../address.js";
import { timeAxis } from "../charts/axis.js";
import { figure } from "../charts/figure.js";
import { partOf, subjectLink } from "../charts/lanes.js";
import { volumeSeries } from "../charts/series.js";
import { choices, paged, stepper } from "../controls.js";
import { datesFor, slotFor } from "../dates.js";
import { h, missing, notice, section } from "../dom.js";
import { rowAddress, toPosts } from "../links.js";
import {
  LARGE_SHARE,
  NEWS,
  ROUTINE_NOTE,
  asWritten,
  badge,
  keywords,
  outLink,
  picture,
  sentimentBar,
  sizeText,
} from "../posts.js";
import { peakOf, run, source } from "../source.js";
import { capital, counted, joined, number, quoted, weekdayOf } from "../wording.js";
import { slotSummary } from "./summaries.js";

const STORIES_AT_A_TIME = 19;
const STRANDS_ON_A_CARD = 6;

export const partialText = () =>
  `This ${run.unit.noun} is partial: more posts may come, so its figures and new ids may change.`;

export async function slotView(route) {
  if (!run.slots.length) return missing("This run has no modelled slot yet.");
  const { slot, remark } = slotFor(route.subject, run.slots, {
    otherwise: latestFullSlot(),
    lacking: "The run has no posts",
  });
  await source.slot(slot);
  const axis = timeAxis(run.slots);
  const weekday = run.settings.slot === "1d" && weekdayOf(slot.start);
  const facts = [
    `${joined(["Front page", weekday])} · `,
    toPosts(counted(slot.posts, "post"), datesFor(slot)),
    ` · ${counted(slot.stories, "story", "stories")}`,
  ];
  const title = `All posts: ${run.title}`;
  return [
    h(
      "div.heading",
      h("div", h("p.kicker", facts), h("h1", capital(slot.name))),
      stepper(run.slots, slot, (date) => address("slot", date, route.parameters)),
    ),
    notice(remark),
    run.slots.length > 1 &&
      figure({
        axis,
        series: [volumeSeries(axis)],
        title,
        measure: "posts",
        selected: slot,
        brief: true,
      }),
    slot.partial && notice(partialText()),
    slotSummary(slot),
    slot.stories ? frontPage(route, slot) : notice(`No story was found here: ${slot.why}.`),
    slot.rows.length < slot.stories &&
      h(
        "p.note",
        `This page holds ${number(slot.rows.length)} of the ${counted(slot.stories, "story", "stories")}. `,
        source.posts &&
          h("a", { href: address("stories", undefined, datesFor(slot)) }, "List all →"),
      ),
    run.tree_slots.includes(slot.place) &&
      h(
        "p.on-screen",
        h("a", { href: address("hierarchy", slot.key) }, "The topics behind this page →"),
      ),
  ];
}

function latestFullSlot() {
  const lively = run.slots.filter((slot) => slot.stories);
  return lively.findLast((slot) => !slot.partial) ?? lively.at(-1) ?? run.slots.at(-1);
}

const isRoutine = (row) => row.story.kind === "routine";

export function frontPage(route, slot) {
  const { only } = route.parameters;
  const filter = Object.hasOwn(NEWS, only) ? only : "";
  const having = (news) => slot.rows.filter((row) => !news || row.news === news);
  const option = ([news, text]) => [
    news,
    `${text} ${number(slot.marks?.[news] ?? having(news).length)}`,
  ];
  const offered = Object.entries(NEWS).filter(([news]) => news === filter || having(news).length);
  const rows = having(filter);
  const [news, routine] = [rows.filter((row) => !isRoutine(row)), rows.filter(isRoutine)];
  const key = `${slot.key} ${filter}`;
  const step = STORIES_AT_A_TIME;
  const most = rows.length && peakOf(rows).posts;
  const card = (row) => storyCard(row, most);
  return [
    offered.length > 0 &&
      !run.isUndated &&
      h("div.controls", choices(route, "only", [["", "All"], ...offered].map(option), filter)),
    !rows.length && notice(`No story here is marked ${quoted(NEWS[filter])}.`),
    paged("ol.stories.leading", news, card, { key, step, what: "stories" }),
    routine.length > 0 &&
      section(
        "Routine",
        ROUTINE_NOTE,
        paged("ol.stories", routine, card, {
          key: `${key} routine`,
          step,
          first: 0,
          what: "routine stories",
        }),
      ),
  ];
}

function storyCard(row, most) {
  const { story } = row;
  const parts = (story.parts ?? [])
    .map(({ rows }) => rows.find((one) => one.slot === row.slot))
    .filter(Boolean)
    .sort((a, b) => b.posts - a.posts);
  const part = (one) =>
    h(
      "li",
      h("a", { href: rowAddress(one) }, h("bdi", one.strand.label)),
      " ",
      h("span.id", number(one.posts)),
    );
  return h(
    "li.story",
    h(
      "p.over",
      badge(row),
      " ",
      subjectLink(story, rowAddress(row), row.label),
      " ",
      partOf(story, row.label),
    ),
    h(
      "h2.headline",
      { dir: "auto" },
      h("a", { href: rowAddress(row), tabindex: -1 }, row.headline || "Not quoted"),
    ),
    keywords(asWritten(row.keywords, story, row)),
    parts.length > 1 &&
      row.posts >= LARGE_SHARE * row.slot.posts &&
      h(
        "ul.parts",
        { "aria-label": "Largest strands" },
        parts.slice(0, STRANDS_ON_A_CARD).map(part),
      ),
    h("div.meter", h("i", { style: `width:${(100 * row.posts) / most}%` })),
    h("p.byline", h("span", sizeText(row)), sentimentBar(row), outLink(row.link)),
    picture(row.image),
  );
}
