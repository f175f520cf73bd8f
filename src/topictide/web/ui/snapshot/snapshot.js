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
import { packed } from "./parts.js";
import { parseQuery } from "./query.js";

async function selected({ of, term }) {
  await packed("words");
  const counts = term ? matchingGroups(term) : allGroups();
  return of ? within(of, counts) : counts;
}

function aboutTerm(term) {
  return term && { estimated: run.every > 1, note: queryNote(term), fault: parseQuery(term).fault };
}

export const snapshot = {
  overview: () => packed("core"),
  subjects: () => packed("subjects"),
  topics: () => packed("trees"),
  strands: async () => (await packed("strands")).strands,
  async slot(slot) {
    const { summaries } = await packed("details");
    slot.summaries = summaries.filter((row) => row.subject === "slot" && row.first === slot.place);
  },
  async story(id) {
    const [story, { summaries, leaders }] = [storyOf(id), await packed("details")];
    const own = (rows) => rows.filter((row) => row.story === story.id);
    const course = summaries.filter((row) => row.subject === "chain");
    return story && Object.assign(story, { summaries: own(course), leaders: own(leaders) });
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
    const [own, all] = [await selected(what), byValue(allGroups(), field)];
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
    return { ...(await this.count({ term })), ...findStories(term) };
  },
};
