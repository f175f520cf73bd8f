// The answers that a report holds, unpacked and linked up. Each part is unpacked when a view first needs it.

import { linkSlots, linkSubjects, parsed, records } from "../linking.js";
import { peakOf, run } from "../source.js";
import { groupBy } from "../wording.js";
import { linkWords } from "./counting.js";

const loading = new Map();

async function unpack(name) {
  const letters = atob(document.getElementById(`data-${name}`).textContent);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return parsed(new Response(stream));
}

export function packed(name) {
  if (!loading.has(name)) loading.set(name, unpack(name).then(LINKERS[name]));
  return loading.get(name);
}

/** Stories or strands, by id. */
function groupsById(type, columns) {
  const entry = (one) => [one[type], Object.assign(one, { type, id: one[type], rows: [] })];
  return new Map(records(columns).map(entry));
}

function linkCore(data) {
  const { unit, slots } = linkSlots(data);
  const [rows, stories] = [records(data.rows), groupsById("story", data.stories)];
  for (const row of rows) {
    row.slot = slots[row.place];
    row.story = stories.get(row.story);
    row.before = row.story.rows.at(-1);
    row.slot.rows.push(row);
    row.story.rows.push(row);
  }
  for (const story of stories.values()) story.headline ??= peakOf(story.rows).headline;
  for (const check of data.checks) Object.assign(stories.get(check.story) ?? {}, { check });
  const mergedAt = new Map(data.merges.map(({ chain, place }) => [chain, slots[place]]));
  const isUnfinished = data.account.statuses.pending > 0;
  return { ...data, unit, slots, rows, stories, mergedAt, isUnfinished };
}

/** A story with several strands has them as `parts`, each with the rows that it has in that story. */
function linkStrands(data) {
  const [strands, strandRows] = [groupsById("strand", data.strands), records(data.rows)];
  for (const row of strandRows) {
    row.slot = run.slots[row.place];
    row.story = run.stories.get(row.story);
    row.strand = strands.get(row.strand);
    row.strand.rows.push(row);
    // What a strand shares with its story is not stored twice.
    row.headline ??= row.story?.rows.find((one) => one.slot === row.slot)?.headline;
  }
  for (const strand of strands.values()) {
    strand.headline ??= peakOf(strand.rows).headline;
  }
  for (const [id, parts] of groupBy(records(data.parts), (part) => part.story)) {
    const own = { story: run.stories.get(id), isPart: true };
    const rows = parts.map(({ row, posts }) => ({ ...strandRows[row], ...own, posts }));
    const byStrand = [...groupBy(rows, (row) => row.strand)];
    run.stories.get(id).parts = byStrand.map(([strand, rows]) => ({ strand, rows }));
  }
  return { strands, strandRows };
}

async function linkDetails(data) {
  const { strandRows } = await packed("strands");
  const [posts, summaries] = [records(data.posts), records(data.summaries)];
  const rows = [...records(data.rows, run.rows), ...records(data.strand_rows, strandRows)];
  const stories = records(data.stories, [...run.stories.values()]);
  for (const one of [...rows, ...stories, ...summaries]) {
    for (const list of ["typical", "random", "quoted"]) {
      // The posts are packed in time order.
      if (list === "random") one.random?.sort((a, b) => a - b);
      one[list] &&= one[list].map((at) => posts[at]);
    }
    if (one.typical?.length) one.typical[0].text ??= one.headline;
  }
  return { summaries, leaders: records(data.leaders) };
}

function linkStoriesUnder(data) {
  for (const one of data.subjects) {
    one.stories = one.stories.map((id) => run.stories.get(id)).filter(Boolean);
    for (const story of one.stories) story.subject = one;
  }
  return linkSubjects(data, run.slots);
}

function linkTrees(data) {
  for (const tree of [...data.windows, ...data.stretches]) {
    [tree.first, tree.last] = [0, -1].map((at) => run.slots[tree.leaves.at(at).place]);
  }
  return data;
}

const LINKERS = {
  core: linkCore,
  strands: linkStrands,
  details: linkDetails,
  subjects: linkStoriesUnder,
  trees: linkTrees,
  words: (data) => linkWords(data, records(data.groups)),
};
