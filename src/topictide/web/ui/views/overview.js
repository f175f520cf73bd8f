// The whole run or a period of it: its volume, and its stories as lanes.

import { address } from "../address.js";
import {
  board,
  eventKeys,
  kindBadge,
  lane,
  mainEvents,
  partOf,
  partsOn,
  quotation,
  strandLanes,
  subjectLink,
} from "../charts/lanes.js";
import { marksOf, rowsOn, unitsOf, volumeSeries } from "../charts/series.js";
import { choices, measureChoices, paged, periodControls } from "../controls.js";
import { figures, h, notice, section } from "../dom.js";
import { rowAddress, subjectAddress, toPosts } from "../links.js";
import { periodFor } from "../periods.js";
import { LARGE_SHARE, ROUTINE_NOTE } from "../posts.js";
import { holdsAll, named, peakOf, run, source } from "../source.js";
import { capital, counted, number, percent, postsOf, sum } from "../wording.js";
import { checkedCount, editsOf } from "./notes.js";
import { frontPage, partialText } from "./slot.js";
import { SUBJECTS_NOTE, subjectBoard } from "./subjects.js";

const LANES_AT_A_TIME = 15;
const LEADING_SUBJECTS = 12;
const [STRANDS_OPENED, POSTS_TO_OPEN] = [8, 30];

const [SLIGHT_SHARE, SLIGHT_POSTS, FEWEST_LANES] = [0.001, 20, 4];

// Each group of lanes: its heading, its note and how many show at first, at most.
const GROUPS = {
  defined: ["Defined stories", "Made by the analyst. They may share posts with the others.", 6],
  event: ["Events", "Stories that rose above their usual level, the most newsworthy first.", 15],
  standing: ["Standing stories", "Talked about steadily.", 6],
  routine: ["Routine", ROUTINE_NOTE, 0],
};

export async function overviewView(route) {
  const period = await periodFor(route);
  const { slots, axis, posts } = period;
  const { kinds, ...found } = await source.leading(period, route.parameters.order === "size");
  const courses = coursesOn(axis, found.courses);
  const total = kinds ? sum(Object.values(kinds), Number) : courses.length;
  const head = [
    h("p.kicker", period.name),
    h("h1", { dir: "auto" }, run.title),
    figures([
      ["Posts", toPosts(number(posts), period.parameters)],
      period.narrowed && !holdsAll()
        ? ["Stories in this page", number(courses.length)]
        : ["Stories", number(period.narrowed ? total : run.totals.stories)],
      !period.narrowed && run.hidden.length > 0 && ["Hidden", number(run.hidden.length)],
      slotsFigure(slots.length),
      posts > 0 && ["In a story", percent(period.assigned / posts)],
    ]),
    run.isUnfinished && notice("This run is unfinished: some of its posts are not modelled yet."),
    source.tools?.(),
    notice(period.remark),
  ];
  const [only, another] = run.slots.filter((slot) => slot.stories);
  if (only && !another) {
    await source.slot(only);
    const why = `All stories fall in one ${run.unit.noun}, ${only.name}, so they have no course to draw. `;
    const first = run.subjectsLead && (await subjectsSection({ period, axis }, LEADING_SUBJECTS));
    return [
      head,
      notice(
        run.isUndated
          ? "The posts have no times, so there is no timeline."
          : [why, only.partial && partialText()],
      ),
      first,
      frontPage(route, only),
    ];
  }
  const none = !courses.length && !run.isUnfinished && notice(noStories(period));
  const page = { route, period, axis, courses, kinds };
  return [
    head,
    run.slots.length > 1 && h("div.controls", periodControls(route, period)),
    run.subjectsLead && (await subjectsSection(page, LEADING_SUBJECTS)),
    none,
    run.slots.length > 1 && (await overviewBoard(page)),
  ];
}

async function subjectsSection(page, first) {
  const more = h(
    "a",
    { href: "#subjects" },
    run.isUndated ? "See all, and how groups differ." : "See what changed, and for whom.",
  );
  return section(
    ["Subjects ", h("span.id", number(run.subjects))],
    [SUBJECTS_NOTE, " ", more],
    await subjectBoard(page, first),
  );
}

export const slotsFigure = (count) =>
  !run.isUndated && [capital(run.unit.noun) + (count === 1 ? "" : "s"), number(count)];

function noStories({ slots, posts }) {
  const reasons = new Set(slots.map((slot) => slot.why).filter(Boolean));
  const why = reasons.size === 1 ? `: ${[...reasons][0]}` : "";
  return `No stories were found in ${counted(posts, "post")}${why}.`;
}

/** The courses as far as they lie on the axis, each with its `posts` there. */
export function coursesOn(axis, courses) {
  return courses
    .map(({ story, rows }) => ({ story, rows: rowsOn(axis, rows) }))
    .map((course) => ({ ...course, posts: sum(course.rows, postsOf) }))
    .filter(postsOf);
}

async function overviewBoard(page) {
  const { route, period, axis, courses, kinds } = page;
  const { posts } = period;
  const large = courses.filter(
    (course) => course.story.strands > 1 && course.posts >= LARGE_SHARE * posts,
  );
  const opened =
    route.parameters.open?.split(",").map(Number).filter(Boolean) ??
    large.map(({ story }) => story.id);
  const unfolded = courses.filter(({ story }) => opened.includes(story.id));
  await Promise.all(unfolded.map(({ story }) => source.parts(story, period)));
  const listed = (text, parameters) =>
    kinds &&
    h(
      "p.onward",
      h(
        "a",
        { href: address("stories", undefined, { ...parameters, ...period.parameters }) },
        text,
      ),
    );
  const bySize = route.parameters.order === "size";
  const draw = (course) => storyLane({ ...page, opened }, course);
  const group = ([kind, [title, note, most]]) => {
    const items = courses.filter(({ story }) => story.kind === kind);
    // Events of a few posts each may not push what fills the run out of sight.
    const least = Math.min(SLIGHT_SHARE * posts, SLIGHT_POSTS);
    const last = items.slice(0, most).findLastIndex((one) => one.posts >= least);
    const options = {
      key: kind,
      step: LANES_AT_A_TIME,
      first: Math.min(Math.max(last + 1, FEWEST_LANES), most),
      what: kind === "routine" ? "routine stories" : "stories",
    };
    return (
      items.length > 0 &&
      section(
        [title, " ", h("span.id", number(kinds?.[kind] ?? items.length))],
        note,
        paged("ol.lanes", items, draw, options),
        kinds?.[kind] > items.length && listed(`List all ${number(kinds[kind])} →`, { kind }),
      )
    );
  };
  const largestFirst = () =>
    section(
      "Largest stories",
      null,
      paged(
        "ol.lanes",
        courses.toSorted((a, b) => b.posts - a.posts),
        draw,
        { step: LANES_AT_A_TIME, what: "stories" },
      ),
      listed("List all the stories →", { order: "size" }),
    );
  const volume = lane(axis, volumeSeries(axis), {
    measure: "posts",
    heading: h("h2", "All posts"),
    which: period.parameters,
  });
  const keys = eventKeys(courses.slice(0, 200).flatMap(({ rows }) => mainEvents(rows)));
  return [
    h(
      "div.controls",
      choices(
        route,
        "order",
        [
          ["", "Events first"],
          ["size", "Largest first"],
        ],
        bySize ? "size" : "",
      ),
      measureChoices(route),
    ),
    board(
      axis,
      { title: run.title, units: unitsOf(route.measure), keys },
      h("div.volume", volume),
      bySize ? largestFirst() : Object.entries(GROUPS).map(group),
    ),
  ];
}

export function storyLane({ route, period, axis, opened }, { story, rows, posts }) {
  const peak = peakOf(rows);
  // The run's label may be of a time that is not in view. A slot's will do if that slot dominates.
  const label = 2 * posts <= story.posts && 2 * peak.posts >= posts ? peak.label : null;
  const isOpen = opened?.includes(story.id);
  const others = (opened ?? []).filter((id) => id !== story.id);
  const open = (isOpen ? others : [...others, story.id]).join(",") || "none";
  const toggle = h(
    "a.toggle",
    { href: route.with({ open }), "aria-expanded": String(isOpen), "data-key": `open ${story.id}` },
    isOpen ? "Hide strands" : "Show strands",
  );
  const hrefOf = (row) => rowAddress(row, period.parameters);
  const series = { ...named(story, label), marks: marksOf(rows, route.measure, hrefOf) };
  const parts = isOpen ? partsOn(axis, story) : [];
  return h(
    "li",
    lane(axis, series, {
      measure: route.measure,
      heading: h(
        "p",
        subjectLink(story, subjectAddress(story, period.parameters), label),
        " ",
        partOf(story, label),
        " ",
        (route.parameters.order === "size" || !opened) && kindBadge(story),
        " ",
        editsOf(story).length > 0 && h("span.badge", "Edited"),
      ),
      headline: quotation(rows, posts === story.posts ? story.headline : undefined, hrefOf),
      extra: [
        posts === story.posts && checkedCount(story),
        period.narrowed && h("small", `${percent(posts / period.posts)} of the period's posts`),
        opened && story.strands > 1 && (isOpen || posts >= POSTS_TO_OPEN) && toggle,
      ],
      events: mainEvents(rows),
      which: { story: story.id, ...period.parameters },
    }),
    isOpen && !parts.length && h("p.note", "It has no strand in this period."),
    isOpen &&
      strandLanes(axis, parts, route.measure, {
        key: `strands ${story.id}`,
        step: STRANDS_OPENED,
        parameters: period.parameters,
      }),
  );
}
