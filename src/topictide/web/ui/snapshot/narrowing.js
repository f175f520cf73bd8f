// What a report's answers say of a period.

import { DAY, dayAt, wallOf } from "../dates.js";
import { records } from "../linking.js";
import { run } from "../source.js";
import { dayOf, groupBy, postsOf, sum } from "../wording.js";
import { byValue, index } from "./counting.js";

const dayWall = ({ place, day }) => wallOf(run.slots[place].start) + day * DAY;
const isBetween = (wall, { opens, closes }) => opens <= wall && wall < closes;

/** Whether a group of posts lies in the period, by its slot's `place` and its `day` in that. */
export function liesIn(period, group) {
  if (!period?.narrowed) return true;
  const { slots, isCut } = period;
  if (isCut) return isBetween(dayWall(group), period);
  return slots[0].place <= group.place && group.place <= slots.at(-1).place;
}

/** Those of a random sample that lie in a period are a random sample of that. */
export const postsDuring = (period, posts) =>
  posts.filter((post) => !period.narrowed || isBetween(wallOf(post.time), period));

export function cutsOf(period, days) {
  const cutSlots = [...new Set([period.slots[0], period.slots.at(-1)])].filter(
    (slot) => wallOf(slot.start) < period.opens || period.closes < wallOf(slot.end),
  );
  return cutSlots.map(({ place }) => {
    const of = {};
    const add = (key, amount) => (of[key] = (of[key] ?? 0) + amount);
    const here = (rows) => rows.filter((row) => row.place === place && liesIn(period, row));
    for (const { stories, strand, posts } of here(index.groups)) {
      const isAssigned = stories.some((id) => run.stories.get(id)?.kind !== "defined");
      const own = stories.flatMap((id) => [`story ${id}`, `part ${id} ${strand}`]);
      for (const key of ["posts", `strand ${strand}`, ...own]) add(key, posts);
      if (isAssigned) add("assigned", posts);
    }
    for (const { subject, posts, shares } of here(records(days))) {
      add(`subject ${subject}`, posts);
      add(`shares ${subject}`, shares);
    }
    return { place, of };
  });
}

/** Each story with posts in the period's slots, the most newsworthy first. */
export function coursesIn({ slots, narrowed }) {
  if (!narrowed) return [...run.stories.values()].map((story) => ({ story, rows: story.rows }));
  const rows = slots.flatMap((slot) => slot.rows);
  return [...groupBy(rows, (row) => row.story)]
    .map(([story, rows]) => ({ story, rows, worth: sum(rows, (row) => row.weight) }))
    .sort((a, b) => b.worth - a.worth || a.story.id - b.story.id);
}

/** The page knows each post's slot and day, but not its time. */
export function firstsBy(counts, field) {
  const rows = byValue(counts, field).map(({ value, counts }) => {
    const wall = counts.reduce((least, { group }) => Math.min(least, dayWall(group)), Infinity);
    const slot = run.slots.find((one) => wallOf(one.start) === wall);
    const first = run.unit.digits === 16 && slot ? slot.name : dayOf(dayAt(wall));
    return { value, wall, first, posts: sum(counts, postsOf) };
  });
  return rows.sort((a, b) => a.wall - b.wall || b.posts - a.posts);
}
