// The stories and strands that the server has told of so far, linked to the run's slots.

import { records } from "../linking.js";
import { run } from "../source.js";
import { groupBy } from "../wording.js";

export function learnStories(facts) {
  for (const { story: id, chains, ...own } of facts) {
    if (!run.stories.has(id)) run.stories.set(id, { type: "story", id, chains, rows: [] });
    const check = run.checks.find(({ story }) => story === id);
    Object.assign(run.stories.get(id), own, { check });
  }
}

export function learnStrand({ strand: id, ...own }) {
  if (!run.strands.has(id)) run.strands.set(id, { type: "strand", id, rows: [] });
  return Object.assign(run.strands.get(id), own);
}

/** A slot that came after the page last looked is left out until it looks again. */
export const placed = (rows) =>
  rows
    .map((row) => ({ ...row, slot: run.slots[row.place], story: run.stories.get(row.story) }))
    .filter((row) => row.slot);

export const slotCounts = (pairs) => placed(pairs.map(([place, posts]) => ({ place, posts })));

/** The stories of an answer in its `order`, each with its rows. */
export function coursesOf({ stories, rows, order = stories.map(({ story }) => story) }) {
  learnStories(stories);
  const own = groupBy(placed(records(rows)), (row) => row.story?.id);
  return order
    .filter((id) => own.has(id))
    .map((id) => ({ story: run.stories.get(id), rows: own.get(id) }));
}

export function learnParts({ story: id, count, strands, rows }) {
  const story = run.stories.get(id);
  const own = groupBy(placed(records(rows)), (row) => row.strand);
  const part = (strand) => ({
    strand,
    rows: (own.get(strand.id) ?? []).map((row) => ({ ...row, story, strand, isPart: true })),
  });
  const parts = strands.map((one) => part(learnStrand({ ...one, story: id })));
  return Object.assign(story, { parts, partCount: count });
}
