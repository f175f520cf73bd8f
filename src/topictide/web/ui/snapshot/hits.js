// Find, in the packed answers, the stories that a query matches.

import { run } from "../source.js";
import { groupBy, postsOf, sum } from "../wording.js";
import { spellingsOf } from "../words.js";
import { bySlot, index, matchingGroups, postsIn, tester } from "./counting.js";
import { holds, parseQuery } from "./query.js";

const SUBJECT = 0.25; // of a story's posts match, if it is about what was asked for
const SPELLINGS_SHOWN = 3;

/** A post that matches, with its `marks` and `slot`, from the slot with most matches that has one. */
function matchingQuote(story, rows, test) {
  index.places ??= new Map(index.vocabulary.map((word, at) => [word, at]));
  // A strand's row may quote posts that it has in another story.
  const isWhole = (row) =>
    row.strand.rows.some((r) => r.slot === row.slot && r.posts === row.posts);
  const parts = (story.parts ?? []).flatMap((part) => part.rows.filter(isWhole));
  const whole = parts.map((row) => row.strand.rows.find((one) => one.slot === row.slot));
  const quoted = groupBy([...story.rows, ...whole], (row) => row.slot);
  for (const { slot } of rows.toSorted((a, b) => b.posts - a.posts)) {
    for (const post of (quoted.get(slot) ?? []).flatMap((row) => [...row.typical, ...row.random])) {
      const spellings = spellingsOf(`${post.title} ${post.text}`);
      const words = spellings.map((word) => index.places.get(word) ?? 0);
      const marks = test(words, 0, words.length);
      if (marks) return { ...post, marks, slot };
    }
  }
  return null;
}

/** Hits as {story, matches, why, rows, spellings, quote()}, in the order of `run.search`. */
export function findStories(text) {
  const counts = matchingGroups(text);
  const { tree } = parseQuery(text);
  const test = tree && !holds(tree, () => false) && tester(tree);
  const called = index.names
    .filter(([, words]) => test && test(words, 0, words.length))
    .map(([id]) => id);
  const memberships = counts.flatMap((count) =>
    count.group.stories.map((id) => ({ ...count, id })),
  );
  const byStory = groupBy(memberships, ({ id }) => id);
  const ids = [...new Set([...called, ...byStory.keys()])].filter((id) => !run.hidden.includes(id));
  const hits = ids
    .filter((id) => run.stories.has(id))
    .map((id) => {
      const [story, own] = [run.stories.get(id), byStory.get(id) ?? []];
      const matches = Math.min(sum(own, postsOf), story.posts);
      const why = called.includes(id)
        ? "name"
        : matches >= SUBJECT * story.posts
          ? "subject"
          : "mention";
      const rows = bySlot(own, postsIn(story));
      const quote = () => matchingQuote(story, rows, test || tester(tree));
      return { story, matches, why, rows, quote, spellings: commonestSpellings(own) };
    });
  const merit = ({ story, matches }) => matches ** 2 / story.posts;
  hits.sort(
    (a, b) =>
      (b.why === "name") - (a.why === "name") || merit(b) - merit(a) || a.story.id - b.story.id,
  );
  const loose = sum(
    counts.filter(({ group }) => !group.stories.length),
    postsOf,
  );
  return { hits, loose, leftOut: ids.length - hits.length };
}

function commonestSpellings(counts) {
  const uses = counts.flatMap(({ posts, spellings }) => spellings.map((word) => ({ word, posts })));
  return [...groupBy(uses, ({ word }) => word)]
    .sort(([a, these], [b, those]) => sum(those, postsOf) - sum(these, postsOf) || (a < b ? -1 : 1))
    .slice(0, SPELLINGS_SHOWN)
    .map(([word]) => word);
}
