// Where the views get their data. They ask `source`, and draw what it offers.

import { largest, postsOf } from "./wording.js";

/**
 * Each method of a source returns a promise. Stories, strands and slots are linked to each other by
 * their `rows`, and a source may complete those objects when it is asked for them.
 *
 * A `period` is as periods.js gives it, and a course is a `story` with its `rows`.
 *
 * - `overview()`: the run, with its settings and slots. `about()` adds where it comes from.
 * - `cuts(period)`: for each slot that the period cuts, its `place`, and the counts `of` what is left.
 * - `leading(period, bySize)`: `courses` in order; and, if there are more, the counts of all `kinds`.
 * - `slot(slot)`: completes its rows, and gives it its `summaries`.
 * - `story(id, period)`, `strand(id)`: that one, if there is one. A story also has its `summaries`,
 *   and its strands as `parts`, which `parts(story, period)` gives it too.
 * - `strands()`: those known so far, by id.
 * - `reading(subject, row)`: gives a row its `typical` and `random` posts.
 * - `drawn(story, period)`: some posts at random. `leaders(story, field, period)`: who led.
 * - `subjects()`: the `subjects` by id, with their rows and trends, and the `trends`.
 * - `subject(subject, period)`: its `typical` and `random` posts, and its stories' `courses`.
 * - `topics()`: the dendrograms, as `windows` and `stretches`. `tree(one)` gives one its leaves.
 * - `count({of, term, period})`: `rows` of {slot, posts} for a story, a strand or the run, perhaps of
 *   the posts that match. It adds `estimated`, a `note` for the reader, and any `fault` of the query.
 * - `split({of, term, period}, field)`: the same for each `value`, with its `totals` by slot.
 * - `search(text)`: as `count`, with the `hits`, and the posts and stories that those leave out.
 *
 * A live source also has `posts(which)`, a page of any posts; `tools(subject)`, the controls that
 * change one; and `failed(error)`, what to show in place of a view.
 */
export let source;
export let run;

export async function useSource(given) {
  run = await given.overview();
  source = given;
}

export const byId = (items, id) => (/^\d+$/.test(id) ? items.get(Number(id)) : undefined);

/** A story goes by the id of any of its chains too. */
export function storyOf(id) {
  const holds = (story) => story.chains.some((chain) => String(chain) === id);
  return byId(run.stories, id) ?? [...run.stories.values()].find(holds);
}

export const peakOf = (rows) => largest(rows, postsOf);
export const FIRST_SUBJECT = 2_000_000_000;
export const idOf = ({ type, id }) =>
  ({ story: `#${id}`, strand: `strand ${id}`, subject: `S${id - FIRST_SUBJECT}` })[type];

/** A series' name, and the id that a table adds to it. */
export const named = (subject, label) => ({ name: label ?? subject.label, id: idOf(subject) });

export const holdsAll = () => !run.held || run.held.stories === run.totals.stories;

export function absent(type) {
  const maybe = holdsAll() ? "" : " It may be one that was left out.";
  return `This page has no ${type} with that id.${maybe}`;
}
