// The source of a report: the answers that were packed into its one file.

import { byId, run, storyOf } from "../source.js";
import {
  allGroups,
  bySlot,
  byValue,
  matchingGroups,
  postsIn,
  queryNote,
  within,
} from "./counting.js";
import { findStories } from "./hits.js";
import { coursesIn, cutsOf, firstsBy, liesIn, postsDuring } from "./narrowing.js";
import { packed } from "./parts.js";
import { parseQuery } from "./query.js";

async function selected({ of, term, period }) {
  await packed("words");
  const all = term ? matchingGroups(term) : allGroups();
  const counts = all.filter(({ group }) => liesIn(period, group));
  return of ? within(of, counts) : counts;
}

function aboutTerm(term) {
  return term && { estimated: run.every > 1, note: queryNote(term), fault: parseQuery(term).fault };
}

export const snapshot = {
  overview: () => packed("core"),
  about: async () => run,
  leading: async (period) => ({ courses: coursesIn(period) }),
  subjects: () => packed("subjects"),
  topics: () => packed("trees"),
  tree: async (tree) => tree,
  parts: () => packed("strands"),
  reading: () => packed("details"),
  drawn: async (story, period) => postsDuring(period, story.random),
  async cuts(period) {
    await packed("words");
    return cutsOf(period, (await packed("subjects")).days);
  },
  subject: async ({ typical, random, stories }, period) => ({
    typical,
    random: postsDuring(period, random),
    courses: stories.map((story) => ({ story, rows: story.rows })),
  }),
  async leaders(story, field, period) {
    const { leaders } = await packed("details");
    const whole = leaders.filter((row) => row.story === story.id && row.field === field);
    if (!period.narrowed) return whole;
    // The whole run's table names no value that only withheld posts have in the story.
    const rows = firstsBy(await selected({ of: story, period }), field);
    return rows.filter((row) => whole.some(({ value }) => value === row.value));
  },
  strands: async () => (await packed("strands")).strands,
  async slot(slot) {
    const { summaries } = await packed("details");
    slot.summaries = summaries.filter((row) => row.subject === "slot" && row.first === slot.place);
  },
  async story(id) {
    const [story, { summaries }] = [storyOf(id), await packed("details")];
    await packed("subjects");
    const own = summaries.filter((row) => row.subject === "chain" && row.story === story?.id);
    return story && Object.assign(story, { summaries: own });
  },
  async strand(id) {
    await packed("details");
    return byId(await this.strands(), id);
  },
  async count(what) {
    const rows = bySlot(await selected(what), what.of && postsIn(what.of));
    return { rows, ...aboutTerm(what.term) };
  },
  async split(what, field) {
    const { period } = what;
    const [own, all] = [await selected(what), byValue(await selected({ period }), field)];
    return byValue(own, field).map(({ place, value, counts }) => {
      const whole = bySlot(all.find((one) => one.place === place).counts);
      const totals = new Map(whole.map(({ slot, posts }) => [slot, posts]));
      return {
        value,
        totals,
        rows: bySlot(counts, (slot) => totals.get(slot)),
        ...aboutTerm(what.term),
      };
    });
  },
  async search(term) {
    await packed("details");
    return { ...(await this.count({ term })), ...findStories(term) };
  },
};
