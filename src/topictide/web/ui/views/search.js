// The stories whose posts match a query.

import { timeAxis } from "../charts/axis.js";
import { figure } from "../charts/figure.js";
import { board, lane, quotation, subjectLink } from "../charts/lanes.js";
import { marksOf } from "../charts/series.js";
import { measureChoices, paged } from "../controls.js";
import { h, notice, section } from "../dom.js";
import { compareAddress, itemKey, slotAddress, subjectAddress, toPosts } from "../links.js";
import { excerpt } from "../marking.js";
import { named, run, source, storyOf } from "../source.js";
import { capital, counted, joined, number, postsOf, quoted, sum } from "../wording.js";
import { readAll } from "./reading.js";

const RESULTS_AT_A_TIME = 20;
const SEARCH_HELP = 'Try words, a "quoted phrase", a prefix*, AND, OR, NOT and brackets.';

function hitLane(axis, text, isSample, { story, matches, why, ...hit }) {
  const own = new Map(story.rows.map((row) => [row.slot, row]));
  const matching = (row) => ({ ...row, total: own.get(row.slot).posts });
  const rows = matches ? hit.rows.map(matching) : story.rows;
  const term = matches > 0 && text;
  const hrefOf = ({ slot }) => subjectAddress(story, { slot: slot.key, term });
  const estimated = isSample && matches > 0;
  const reason = { name: "Its name matches", subject: "Its subject", mention: "A mention" }[why];
  const spellings = hit.spellings.map(quoted).join(", ");
  const size = `${estimated ? "about " : ""}${number(matches)} of ${counted(story.posts, "post")}`;
  const series = { ...named(story), marks: marksOf(rows, "posts", hrefOf), estimated };
  const quote = matches > 0 && hit.quote();
  const headline = quote
    ? h("a.quotation", { href: hrefOf(quote), dir: "auto" }, excerpt(quote))
    : !matches && quotation(rows);
  return h(
    "li.result",
    lane(axis, series, {
      measure: "posts",
      heading: subjectLink(story, subjectAddress(story, { term })),
      headline,
      which: { story: story.id, q: term },
      extra: h(
        "small.why",
        h("b", reason),
        `: ${size}`,
        spellings && [", as ", h("bdi", spellings)],
      ),
    }),
  );
}

export function termSeries(text, { rows, estimated }, measure) {
  const marks = marksOf(rows, measure, ({ slot }) => slotAddress(slot));
  return { name: `Posts with ${quoted(text)}`, marks, estimated, action: "Open the front page" };
}

export async function searchView(route) {
  const text = route.parameters.q?.trim() ?? "";
  if (!text) return [h("h1", "Search"), h("p.note", `Type in the box above. ${SEARCH_HELP}`)];
  const found = await source.search(text);
  const { hits, loose, leftOut, estimated, note, fault } = found;
  if (fault) return [h("h1", { dir: "auto" }, text), notice(`${fault} ${SEARCH_HELP}`)];
  const numbered = storyOf(text.replace(/^#/, ""));
  const axis = timeAxis(run.slots);
  const series = termSeries(text, found, route.measure);
  const about = estimated ? "about " : "";
  const posts = sum(series.marks, postsOf);
  const aside = [
    loose > 0 &&
      `${capital(about + counted(loose, "matching post is", "matching posts are"))} in no story.`,
    leftOut > 0 &&
      `${counted(leftOut, "more story", "more stories")} matched, which this page doesn't ${source.posts ? "list" : "hold"}.`,
  ];
  const summary = [
    `Search · ${about}`,
    toPosts(counted(posts, "post"), { q: text }),
    ` · ${counted(hits.length + (source.posts ? leftOut : 0), "story", "stories")}`,
  ];
  return [
    h("p.kicker", { role: "status" }, summary),
    h("h1", { dir: "auto" }, text),
    numbered && notice("With that id: ", subjectLink(numbered)),
    !posts && !hits.length && notice(`No post matches. ${joined([note, SEARCH_HELP], " ")}`),
    posts > 0 && [
      h(
        "div.controls",
        h("a.button", { href: compareAddress(itemKey({ type: "term", id: text })) }, "Compare"),
        source.tools?.({ type: "term", id: text }),
        measureChoices(route),
      ),
      !run.isUndated &&
        figure({
          axis,
          series: [series],
          title: series.name,
          measure: route.measure,
          note,
        }),
      readAll(posts, { q: text }),
    ],
    hits.length > 0 &&
      section(
        "Stories",
        joined(aside, " "),
        board(
          axis,
          { title: `Stories with ${quoted(text)}`, units: `Matching posts per ${run.unit.per}` },
          paged("ol.lanes", hits, (hit) => hitLane(axis, text, estimated, hit), {
            step: RESULTS_AT_A_TIME,
            what: "stories",
          }),
        ),
      ),
    !hits.length && notice(joined(aside, " ")),
  ];
}
