// Stories, strands and words in one chart, or one of them split by a field.

import { axisAround } from "../charts/axis.js";
import { figure } from "../charts/figure.js";
import { board, lane, subjectLink } from "../charts/lanes.js";
import { covers, marksOf, peakText, rowsOn, topOf, unitsOf } from "../charts/series.js";
import { SERIES_HUES, swatch } from "../charts/strip.js";
import { chips, choices, filterForm, measureChoices, periodControls } from "../controls.js";
import { h, notice, section, table } from "../dom.js";
import { itemKey, searchAddress, slotAddress, subjectAddress, toPosts, whose } from "../links.js";
import { periodFor } from "../periods.js";
import { absent, byId, named, run, source, storyOf } from "../source.js";
import { counted, joined, postsOf, quoted, sum } from "../wording.js";
import { wordsOf } from "../words.js";
import { termSeries } from "./search.js";

const MOST_COMPARED = SERIES_HUES.length;
const SUGGESTIONS = 6;

async function itemOf(key, period) {
  const [, type, id] = key.match(/^(story|strand|term):(.+)$/s) ?? [];
  if (type === "term") return { type, id, label: `Posts with ${quoted(id)}` };
  return type && source[type](id, period);
}

export async function compareView(route) {
  const keys = [...new Set(route.parameters.items?.split(";").filter(Boolean))];
  const period = await periodFor(route);
  const given = await Promise.all(keys.map((key) => itemOf(key, period)));
  const known = [...new Set(given.filter(Boolean))];
  const items = known.slice(0, MOST_COMPARED);
  const by = items.length === 1 && run.allFields.find((name) => name === route.parameters.by);
  const page = {
    route,
    items,
    by,
    period,
    listing: (list) => route.with({ items: list.map(itemKey).join(";"), add: "" }),
  };
  const splits = [["", "Whole"], ...run.allFields.map((name) => [name, `By ${name}`])];
  return [
    h("p.kicker", "Compare"),
    h("h1.long", { dir: "auto" }, comparisonTitle(page)),
    !given.every(Boolean) && notice(absent("story or strand")),
    known.length > items.length &&
      notice(`A chart has room for ${MOST_COMPARED}, so the rest are left out.`),
    route.parameters.by &&
      items.length === 1 &&
      !by &&
      notice(
        `This page can't split by ${quoted(route.parameters.by)}: it takes `,
        h("code", "topictide report --by"),
        ".",
      ),
    notice(period.remark),
    items.length > 0 &&
      run.slots.length > 0 && [
        h("div.controls", periodControls(route, period)),
        h(
          "div.controls",
          items.length === 1 && splits.length > 1 && choices(route, "by", splits, by || ""),
          measureChoices(route),
        ),
        await comparison(page),
      ],
    await addSection(page),
  ];
}

function comparisonTitle({ items, by }) {
  if (!items.length) return "Stories, strands and words side by side";
  const names = items.map((item) =>
    item.type === "term" && items.length > 1 ? quoted(item.id) : item.label,
  );
  return new Intl.ListFormat("en-GB").format(names) + (by ? `, by ${by}` : "");
}

const askedOf = (item) => (item.type === "term" ? { term: item.id } : { of: item });

async function itemSeries(item, measure, period) {
  const { axis } = period;
  if (item.type !== "term")
    return { ...named(item), marks: marksOf(rowsOn(axis, item.rows), measure) };
  const count = await source.count({ term: item.id, period });
  const rows = count.rows.map((row) => ({ ...row, total: axis.posts(row.slot) }));
  return { ...termSeries(item.id, { ...count, rows }, measure), note: count.note };
}

/** A share is of that value's own posts, so that a large outlet doesn't lead by its size. */
async function splitSeries(item, by, measure, period) {
  const hrefOf = ({ slot }) =>
    item.type === "term" ? slotAddress(slot) : subjectAddress(item, { slot: slot.key });
  const values = await source.split({ ...askedOf(item), period }, by);
  return values.map(({ value, rows, totals, ...rest }) => {
    const shares = rows.map((row) => ({ ...row, total: totals.get(row.slot) }));
    const coverage = [0, -1].map((at) => [...totals.keys()].at(at).place);
    return { name: value, marks: marksOf(shares, measure, hrefOf), totals, coverage, ...rest };
  });
}

async function comparison(page) {
  const [{ items, by, period }, { measure }] = [page, page.route];
  const whole = by
    ? await splitSeries(items[0], by, measure, period)
    : await Promise.all(items.map((item) => itemSeries(item, measure, period)));
  const ends = whole.flatMap(({ marks }) =>
    marks.filter((_, at) => !at || at === marks.length - 1),
  );
  ends.sort((a, b) => a.slot.place - b.slot.place);
  const axis = period.narrowed || !ends.length ? period.axis : axisAround(ends);
  let all = whole;
  if (by)
    all = all
      .filter(({ marks }) => marks.length)
      .sort((a, b) => sum(b.marks, postsOf) - sum(a.marks, postsOf));
  if (!all.length) return notice("It has no posts in this period.");
  const series = all.slice(0, MOST_COMPARED).map((one, at) => ({ ...one, hue: SERIES_HUES[at] }));
  const [title, units] = [
    comparisonTitle(page),
    unitsOf(measure, by ? `each ${by}'s own posts` : undefined),
  ];
  const note = joined(
    [
      all.length > series.length && `The ${series.length} largest of ${all.length}.`,
      ...new Set(whole.map((one) => one.note)),
    ],
    " ",
  );
  const top = Math.max(...all.map(({ marks }) => (marks.length ? topOf(marks).value : 0)));
  const keys =
    all.some((one) => !axis.slots.every((slot) => covers(one, slot))) && !axis.gaps.length
      ? [["gap", "no data"]]
      : [];
  const valueLane = (one) =>
    h("li", lane(axis, one, { measure, top, heading: h("b", h("bdi", one.name)) }));
  return [
    figure({
      axis,
      series,
      title,
      units,
      note,
      measure,
      lines: series.length > 1,
      key: "comparison",
    }),
    by
      ? section(
          `Each ${by}`,
          null,
          board(
            axis,
            { title, units, keys, note: "All lanes have one scale." },
            h("ol.lanes", all.map(valueLane)),
          ),
        )
      : comparedTable(page, series),
  ];
}

function comparedTable({ route, items, listing, period }, series) {
  const line = (item, at) => {
    const { marks, estimated } = series[at];
    const name =
      item.type === "term"
        ? h("a.label", { href: searchAddress(item.id) }, h("bdi", item.label))
        : subjectLink(item);
    const own = item.type === "term" ? { q: item.id } : whose(item);
    const which = { ...own, ...period.parameters };
    const remove = {
      href: listing(items.toSpliced(at, 1)),
      "aria-label": `Remove ${item.label}`,
      "data-key": "remove",
    };
    return [
      [swatch(series[at], items.length > 1), name],
      [estimated && "about ", toPosts(counted(sum(marks, postsOf), "post"), which)],
      marks.length > 0 && `peak ${peakText(series[at], route.measure)}`,
      h("a.button.on-screen", remove, "×"),
    ];
  };
  return h(
    "div.compared",
    table(["In the chart", "In all", "At most", h("span.unseen", "Remove")], items.map(line)),
  );
}

async function addSection({ route, items, listing, period }) {
  if (items.length >= MOST_COMPARED)
    return h(
      "p.note.on-screen",
      `A chart has room for ${MOST_COMPARED}. Remove one to add another.`,
    );
  const text = route.parameters.add?.trim();
  const words = wordsOf(text ?? "");
  const hits = text ? (await source.search(text)).hits : [];
  const { courses } = await source.leading(period, false);
  const strandsById = await source.strands();
  const isCalled = (one) =>
    words.length > 0 &&
    (one.words ??= wordsOf(one.label)) &&
    words.every((word) => one.words.some((own) => own.startsWith(word)));
  const id = text?.replace(/^(#|strand )/, "");
  const [stories, strands] = [
    [...run.stories.values()],
    [...strandsById.values()].filter((one) => run.stories.get(one.story)?.strands > 1),
  ];
  const found = text
    ? [
        [await itemOf(`term:${text}`)],
        [storyOf(id), ...stories.filter(isCalled), ...hits.map(({ story }) => story)],
        [byId(strandsById, id), ...strands.filter(isCalled).sort((a, b) => b.posts - a.posts)],
      ]
    : [
        [],
        courses.map(({ story }) => story),
        items
          .flatMap((item) => item.parts ?? [])
          .map(({ strand }) => strand)
          .sort((a, b) => b.posts - a.posts),
      ];
  const taken = items.map(itemKey);
  const offer = (item) => [
    joined([`+ ${item.label}`, item.posts && counted(item.posts, "post")]),
    listing([...items, item]),
  ];
  const group = (title, at) => {
    const fresh = [...new Set(found[at])].filter((item) => item && !taken.includes(itemKey(item)));
    return (
      fresh.length > 0 && [h("h3", title), chips(title, fresh.slice(0, SUGGESTIONS).map(offer))]
    );
  };
  return h(
    "section.adding.on-screen",
    h("h2", items.length ? "Add another" : `Choose up to ${MOST_COMPARED}`),
    h("div.controls", filterForm(route, "add", "Name, id or words", { size: 24 })),
    ["Words", "Stories", "Strands"].map(group),
  );
}
