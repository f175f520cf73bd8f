// What a reader should know of a story's figures: merges, splits, edits, checks, and who led.

import { mergedChains, subjectLink } from "../charts/lanes.js";
import { folded, paged } from "../controls.js";
import { h, notice, section } from "../dom.js";
import { compareAddress, itemKey, toPosts } from "../links.js";
import { run, source } from "../source.js";
import {
  capital,
  counted,
  dayOf,
  joined,
  momentOf,
  number,
  percent,
  postsOf,
  sum,
} from "../wording.js";

const LEADERS_AT_A_TIME = 8;

export function storyMention(id) {
  return run.stories.has(id) ? subjectLink(run.stories.get(id)) : `#${id}`;
}

export const editsOf = (story) => run.edits.filter(({ stories }) => stories.includes(story.id));

export function checkedCount({ check }) {
  return check?.estimate && h("small", h("b", "Validated: "), check.estimate);
}

export function writtenNote({ id }) {
  const model = run.written[id];
  return model && h("p", h("small", "The language model ", h("bdi", model), " wrote this label."));
}

export function historyNotes(story) {
  const merged = mergedChains(story);
  const when = ({ place }) => run.slots[place].name;
  const splits = run.splits.filter((split) => split.from === story.id);
  const notes = [
    story.rows[0].slot.partial &&
      !run.isUndated &&
      `This story began in a partial ${run.unit.noun}, so its id may change.`,
    ...editsOf(story).map(({ sentence }) => [h("b", "Edited. "), h("bdi", `${sentence}.`)]),
    ...run.splits
      .filter((split) => split.story === story.id)
      .map((split) => ["It split from ", storyMention(split.from), ` (${when(split)}).`]),
  ];
  const lineage = [
    ...splits.map((split) => h("li", storyMention(split.story), ` split off (${when(split)}).`)),
    ...merged.map((id) =>
      h("li", `Chain #${id} merged in (${run.mergedAt.get(id).name}). Its posts count here.`),
    ),
  ];
  const title = joined(
    [
      splits.length && counted(splits.length, "story split off", "stories split off"),
      merged.length && `${counted(merged.length, "chain")} merged in`,
    ],
    ", ",
  );
  return [
    writtenNote(story),
    story.check && notice(h("b", "Validated. "), story.check.sentence),
    notes.filter(Boolean).map((note) => notice(note)),
    lineage.length > 0 && h("div.lineage", folded(title, h("ul", lineage))),
  ];
}

function lagText(seconds) {
  const units = [
    ["day", 86_400],
    ["hour", 3_600],
    ["minute", 60],
  ];
  const [word, length] = units.find(([, length]) => seconds >= 2 * length) ?? units.at(-1);
  return `${counted(Math.round(seconds / length), word)} later`;
}

function tookItUp({ first, first_time, lag, covered_from, starts_later }) {
  if (first) return first;
  if (!first_time) return h("small", "only stray posts");
  const behind = starts_later
    ? `its data begins later, on ${dayOf(covered_from)}`
    : lag
      ? lagText(lag)
      : "first";
  return [momentOf(first_time), " ", h("small", behind)];
}

async function leadersBy(name, { subject: story, period, rows: course }) {
  const [rows, total] = [await source.leaders(story, name, period), sum(course, postsOf)];
  if (rows.length < 2) return null;
  const which = ({ value }) => ({ story: story.id, ...period.parameters, [`by.${name}`]: value });
  const line = (row) =>
    h(
      "tr",
      h("td", h("bdi", row.value)),
      h("td", tookItUp(row)),
      h("td", toPosts(number(row.posts), which(row)), " ", h("small", percent(row.posts / total))),
    );
  const options = { key: `leaders ${name}`, step: LEADERS_AT_A_TIME, printed: Infinity };
  const [body, ...rest] = paged("tbody", rows, line, options);
  const head = [capital(name), rows[0].first ? "First post" : "Took it up", "Posts"];
  const href = compareAddress(itemKey(story), { by: name, ...period.parameters });
  return section(
    `Who led, by ${name}`,
    rows[0].first
      ? "By the first post in this period. This page doesn't know the order within one date."
      : "One stray post is not a start. Whoever's data begins after the story did can't be called late.",
    h(
      "table.leaders",
      h(
        "thead",
        h(
          "tr",
          head.map((text) => h("th", { scope: "col" }, text)),
        ),
      ),
      body,
    ),
    h("div.controls", rest, h("a.button.on-screen", { href }, `Split by ${name}`)),
  );
}

export const leadersSection = (page) =>
  Promise.all((run.isUndated ? [] : run.fields).map((name) => leadersBy(name, page)));
