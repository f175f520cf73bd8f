// Series as lanes, one under another on one time axis.

import { paged } from "../controls.js";
import { h } from "../dom.js";
import { rowAddress, subjectAddress, toPosts } from "../links.js";
import { idOf, named, peakOf, run } from "../source.js";
import { capital, counted, postsOf, sum } from "../wording.js";
import { keysOf, legend, ruler, ticksOf } from "./axis.js";
import { rule } from "./drawing.js";
import { saveButtons } from "./saving.js";
import { MEASURES, marksOf, rowsOn, seriesTable, topOf } from "./series.js";
import { barShapes, strip } from "./strip.js";

const NOTABLE = 0.25; // of a lane's peak
export const KINDS = {
  defined: "Defined",
  event: "Event",
  standing: "Standing",
  routine: "Routine",
};
const EVENT_KEYS = {
  new: "new",
  back: "back",
  surge: "surge",
  merge: "another story merges in",
  split: "a story splits off",
};

export function subjectLink(subject, href = subjectAddress(subject), label = null) {
  return h("a.label", { href }, h("bdi", label ?? subject.label), " ", h("span.id", idOf(subject)));
}

/** Where a period names a story, its one name in the whole run stands beside that. */
export const partOf = (story, label) => label && h("small", "part of ", h("bdi", story.label));
export const kindBadge = ({ kind }) => h("span.badge", KINDS[kind]);

export const mergedChains = (story) => story.chains.filter((id) => run.mergedAt.has(id));

/** What stands on a story's baseline, as {kind, slot}. */
export function eventsOf(story, axis) {
  const merges = mergedChains(story).map((id) => run.mergedAt.get(id));
  const splits = run.splits.filter((split) => split.from === story.id);
  return [
    ...story.rows.filter((row) => row.news).map(({ news, slot }) => ({ kind: news, slot })),
    ...merges.map((slot) => ({ kind: "merge", slot })),
    ...splits.map(({ place }) => ({ kind: "split", slot: run.slots[place] })),
  ].filter(({ slot }) => axis.has(slot));
}

/** A lane has room only for the start, and for the returns and surges that show in its bars. */
export function mainEvents(rows) {
  const least = NOTABLE * peakOf(rows).posts;
  const notable = rows.filter(({ news, posts }) => news === "new" || (news && posts >= least));
  return notable.map(({ news, slot }) => ({ kind: news, slot }));
}

/** The row that a headline is from; without one, the peak. */
export function rowSaying(rows, headline) {
  const saying = rows.filter((row) => row.headline === headline);
  return peakOf(saying.length ? saying : rows);
}

/** A quoted sentence leads to the post that it is from. */
export function quotation(rows, headline, hrefOf = rowAddress) {
  const row = rowSaying(rows, headline);
  return h(
    "a.quotation",
    { href: hrefOf(row), dir: "auto" },
    (headline ?? row.headline) || "Not quoted",
  );
}

export const eventMarks = (events, axis) =>
  events.map(({ kind, slot }) => h(`i.event.${kind}`, { style: `left:${axis.middle(slot)}%` }));

export const eventKeys = (events) =>
  Object.entries(EVENT_KEYS).filter(([kind]) => events.some((event) => event.kind === kind));

/** A lane is scaled to its own peak, unless it is given a `top`. `which` names its posts. */
export function lane(axis, series, options) {
  const { measure, heading, headline, extra, top, which, events = [] } = options;
  const [peak, size] = [topOf(series.marks), counted(sum(series.marks, postsOf), "post")];
  const plot = {
    axis,
    series: [series],
    title: series.name,
    isLane: true,
    overlay: eventMarks(events, axis),
  };
  const element = h(
    "div.lane",
    h("div.name", heading, headline && h("small", headline), extra),
    !run.isUndated && strip(plot, top ?? peak.value),
    h(
      "div.size",
      h("b", series.estimated && "about ", which ? toPosts(size, which) : size),
      !run.isUndated && [
        h("span", `peak ${MEASURES[measure].format(peak.value)}, `),
        h("span", peak.slot.name),
      ],
    ),
  );
  return Object.assign(element, { drawn: { series, measure, top: top ?? peak.value } });
}

function strandLane(axis, { strand, rows }, measure, parameters) {
  const hrefOf = (row) => rowAddress(row, parameters);
  const series = { ...named(strand), marks: marksOf(rows, measure, hrefOf) };
  const isWhole = sum(rows, postsOf) === strand.posts;
  const heading = subjectLink(
    strand,
    isWhole || parameters?.from || parameters?.to
      ? subjectAddress(strand, parameters)
      : rowAddress(peakOf(rows)),
  );
  const headline = quotation(rows, isWhole ? strand.headline : undefined, hrefOf);
  const which = { story: rows[0].story?.id, strand: strand.id, ...parameters };
  return h("li", lane(axis, series, { measure, heading, headline, which }));
}

/** A story's strands that have posts on the axis, each with its rows there. The largest is first. */
export function partsOn(axis, story) {
  return (story.parts ?? [])
    .map(({ strand, rows }) => ({ strand, rows: rowsOn(axis, rows) }))
    .map((part) => ({ ...part, posts: sum(part.rows, postsOf) }))
    .filter(postsOf)
    .sort((a, b) => b.posts - a.posts);
}

/** The largest strands, in the order of their peaks. */
export function strandLanes(axis, parts, measure, options) {
  const order = (a, b) => (a.peak ??= peakOf(a.rows)).place - (b.peak ??= peakOf(b.rows)).place;
  const draw = (part) => strandLane(axis, part, measure, options.parameters);
  return paged("ol.lanes.strands", parts, draw, { what: "strands", order, ...options });
}

function drawLanes(sheet, axis, keys, lanes) {
  const box = { x: 250, width: 370, height: 34 };
  sheet.legend(
    keysOf(
      axis,
      keys.filter(([kind]) => kind === "gap"),
    ),
  );
  sheet.y += 8;
  for (const { series, measure, top, indent } of lanes) {
    const [start, x] = [sheet.y, sheet.left + (indent ? 14 : 0)];
    const [peak, plot] = [topOf(series.marks), { axis, series: [series], isLane: true }];
    sheet.y += 4;
    sheet.write(series.name, { hue: "ink", weight: indent ? 400 : 700 }, box.x - x - 12, x);
    const floor = Math.max(sheet.y + 4, start + box.height + 8);
    const here = { ...box, y: floor - box.height };
    sheet.bands(here, plot);
    sheet.add(rule(box.x, floor, box.x + box.width, floor));
    sheet.shapes(here, barShapes(plot, top), axis.width);
    const [style, right] = [{ size: 11, anchor: "end" }, sheet.right];
    const size = `${series.estimated ? "about " : ""}${counted(sum(series.marks, postsOf), "post")}`;
    sheet.y = floor - 32;
    sheet.write(
      `${size}, peak ${MEASURES[measure].format(peak.value)}`,
      { ...style, hue: "ink" },
      150,
      right,
    );
    sheet.write(peak.slot.name, style, 150, right);
    sheet.y = Math.max(sheet.y, floor);
  }
  sheet.ticks(box, ticksOf(axis, 7));
}

/** Lanes under a ruler that stays in view. What is saved is the lanes on show. */
export function board(
  axis,
  { title, units, keys = [], note = "Each lane is scaled to its own peak." },
  ...content
) {
  function onShow() {
    const lanes = [...element.querySelectorAll(".lane")].filter(
      (one) => one.drawn && !one.closest(".on-paper"),
    );
    return lanes.map((one) => ({ ...one.drawn, indent: Boolean(one.closest(".lanes .strands")) }));
  }
  const file = {
    title,
    units: `${units}. ${capital(axis.name)}.`,
    note,
    draw: (sheet) => drawLanes(sheet, axis, keys, onShow()),
    table: () =>
      seriesTable(
        axis,
        onShow().map(({ series }) => series),
      ),
  };
  const element = h(
    "div.lanes-of-time",
    !run.isUndated && h("div.ruler", h("div.lane", ruler(axis))),
    h("div.body", content),
  );
  return h(
    "div.board",
    !run.isUndated &&
      h(
        "div.under",
        h("div", h("p.caption", `${units}. ${note}`), legend(axis, keys)),
        saveButtons(file),
      ),
    element,
  );
}
