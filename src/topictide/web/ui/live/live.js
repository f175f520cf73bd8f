// The source of the app: each view asks the server for what it shows.

import { linkSlots, linkSubjects, records } from "../linking.js";
import { whose } from "../links.js";
import { run } from "../source.js";
import { groupBy } from "../wording.js";
import { coursesOf, learnParts, learnStories, learnStrand, placed, slotCounts } from "./known.js";
import { Refusal, ask } from "./server.js";

const TESTED_UNASKED = 30_000; // posts; a test reads them all
const WINDOWS_AT_A_TIME = 6;

function askedFor({ of, term, period }) {
  return {
    ...(of && whose(of)),
    term,
    ...period?.asked,
  };
}

async function testsOverTime() {
  if (!run.subjects || run.isUndated || run.totals.posts > TESTED_UNASKED) return [];
  try {
    return [{ field: null, ...(await ask("tests")) }];
  } catch (error) {
    if (error instanceof Refusal && !error.isGone) return []; // There is one time only.
    throw error;
  }
}

async function allSubjects() {
  const [found, trends] = await Promise.all([ask("subjects"), testsOverTime()]);
  return linkSubjects({ ...found, trends }, run.slots);
}

export const live = {
  async overview() {
    const data = await ask("core");
    const known = { stories: new Map(), strands: new Map(), mergedAt: new Map(), splits: [] };
    return { ...data, ...linkSlots(data), ...known };
  },
  about: async () => Object.assign(run, await ask("about")),
  cuts: (period) => ask("cuts", period.asked),
  async leading(period, by_size) {
    const found = await ask("leading", { ...period.asked, by_size });
    return { courses: coursesOf(found), kinds: found.kinds };
  },
  async slot(slot) {
    const { stories, front, parts, marks, summaries } = await ask("front", { place: slot.place });
    learnStories(stories);
    parts.forEach(learnParts);
    Object.assign(slot, { rows: placed(front), marks, summaries });
  },
  async story(id, period) {
    const found = await ask("story", { id, ...period.asked });
    if (!found) return undefined;
    learnStories(found.stories);
    const rows = placed(records(found.rows));
    rows.forEach((row, at) => (row.before = rows[at - 1]));
    for (const { chain, place } of found.merges) run.mergedAt.set(chain, run.slots[place]);
    run.splits = found.splits;
    const { chains, random, summaries } = found;
    const subject = found.subject && { ...found.subject, type: "subject" };
    return Object.assign(learnParts(found.parts), { rows, chains, random, summaries, subject });
  },
  parts: async ({ id }, period) => learnParts(await ask("parts", { id, ...period.asked })),
  strands: async () => run.strands,
  async strand(id) {
    const found = await ask("strand", { id });
    if (!found) return undefined;
    learnStories(found.stories);
    const strand = learnStrand(found.strand);
    return Object.assign(strand, { rows: placed(found.course).map((row) => ({ ...row, strand })) });
  },
  reading: async (of, row) =>
    Object.assign(row, await ask("reading", { place: row.place, ...askedFor({ of }) })),
  drawn: async (story) => story.random,
  leaders: (of, field, period) => ask("leaders", { field, ...askedFor({ of, period }) }),
  subjects: allSubjects,
  async subject({ id }, period) {
    const found = await ask("subject", { id, ...period.asked });
    return { ...found, courses: coursesOf(found) };
  },
  async topics() {
    const tree = (places) => ({
      places,
      first: run.slots[places[0]],
      last: run.slots[places.at(-1)],
    });
    const all = run.tree_slots;
    const stretches = groupBy(all.keys(), (at) => Math.ceil((all.length - at) / WINDOWS_AT_A_TIME));
    return {
      windows: all.map((place) => tree([place])),
      stretches: [...stretches.values()]
        .filter((own) => own.length > 1)
        .map((own) => tree(own.map((at) => all[at]))),
    };
  },
  async tree(tree) {
    const found = await ask("tree", { places: tree.places });
    learnStories(found.stories);
    return { ...tree, ...found };
  },
  async count(what) {
    const { rows, fault } = await ask("count", askedFor(what));
    return { rows: slotCounts(rows), fault, note: fault };
  },
  async split(what, field) {
    return (await ask("split", { field, ...askedFor(what) })).map(({ value, rows, totals }) => ({
      value,
      rows: slotCounts(rows),
      totals: new Map(slotCounts(totals).map(({ slot, posts }) => [slot, posts])),
    }));
  },
  async search(term) {
    const found = await ask("search", { term });
    if (found.fault) return { ...found, hits: [] };
    for (const { story, rows } of coursesOf(found)) if (!story.rows.length) story.rows = rows;
    const hits = found.hits.map(({ story, rows, quote, ...own }) => ({
      ...own,
      story: run.stories.get(story),
      rows: slotCounts(rows),
      quote: () => quote && { ...quote, slot: run.slots[quote.place] },
    }));
    return { ...found, rows: slotCounts(found.count), hits };
  },
  async posts(which) {
    const found = await ask("posts", which);
    learnStories(found.stories);
    return found;
  },
};
