// Where the views get their data. They ask `source`, and draw what it offers.

import { largest, postsOf } from "./wording.js";

/**
 * Each method of a source returns a promise. Stories, strands and slots are linked to each other by
 * their `rows`, and a source may complete those objects when it is asked for them.
 *
 * - `overview()`: the run, with its settings, slots and stories.
 * - `slot(slot)`: completes its rows, and gives it its `summaries`.
 * - `story(id)`, `strand(id)`: that one with its posts, if there is one. A story also has its
 *   strands as `parts`, its `summaries` and its `leaders`.
 * - `strands()`: all by id, which also gives every story its `parts`.
 * - `subjects()`: the `subjects` by id, with their rows, trends, stories and posts, and the `trends`.
 * - `topics()`: the dendrograms, as `windows` and `stretches`.
 * - `count({of, term})`: `rows` of {slot, posts} for a story, a strand or the run, perhaps only of
 *   the posts that match. It adds `estimated`, a `note` for the reader, and any `fault` of the query.
 * - `split({of, term}, field)`: the same for each `value`, with its `totals` by slot.
 * - `search(text)`: as `count`, with the `hits`, and the posts and stories that those leave out.
 */
export let source;
export let run;

export async function useSource(given) {
  source = given;
  run = await source.overview();
}

export const byId = (items, id) => (/^\d+$/.test(id) ? items.get(Number(id)) : undefined);

/** A story goes by the id of any of its chains too. */
export function storyOf(id) {
  const holds = (story) => story.chains.some((chain) => String(chain) === id);
  return byId(run.stories, id) ?? [...run.stories.values()].find(holds);
}

export const peakOf = (rows) => largest(rows, postsOf);
const FIRST_SUBJECT = 2_000_000_000;
export const idOf = ({ type, id }) =>
  ({ story: `#${id}`, strand: `strand ${id}`, subject: `S${id - FIRST_SUBJECT}` })[type];

/** A series' name, and the id that a table adds to it. */
export const named = (subject, label) => ({ name: label ?? subject.label, id: idOf(subject) });

export function absent(type) {
  const maybe = run.stories.size < run.totals.stories ? " It may be one that was left out." : "";
  return `This page has no ${type} with that id.${maybe}`;
}
