// How the topics of a window group together, or the top topics of several windows.

import { address } from "../address.js";
import { dendrogram, laidOut } from "../charts/dendrogram.js";
import { subjectLink } from "../charts/lanes.js";
import { choices, filterForm, stepper } from "../controls.js";
import { briefName, datesFor, slotFor, span } from "../dates.js";
import { h, missing, notice } from "../dom.js";
import { subjectAddress } from "../links.js";
import { run, source } from "../source.js";
import { capital, counted, joined, largest, number, percent, postsOf, quoted } from "../wording.js";
import { plainOf, wordsOf } from "../words.js";

const LEAF_LIMITS = { 40: "Top 40", 150: "Top 150", all: "All" };
const SCOPES = { one: "One window", several: "Top topics of several" };

function treeAt(trees, slot) {
  return trees.find(({ first, last }) => first.place <= slot.place && slot.place <= last.place);
}

export async function hierarchyView(route) {
  const { windows, stretches } = await source.topics();
  const slots = windows.map((tree) => tree.last);
  if (!slots.length) return missing("This run has no topics, so there is no hierarchy to draw.");
  const { slot, remark } = slotFor(route.subject, slots, {
    otherwise: largest(slots, postsOf),
    lacking: "This page holds no topics",
  });
  const stretch = treeAt(stretches, slot);
  const across = route.parameters.windows === "several" && Boolean(stretch);
  const tree = await source.tree(across ? stretch : treeAt(windows, slot));
  const begins = run.slots[tree.leaves[0].begins];
  // A stretch of windows is reached through one of its slots: this one, or else its first.
  const ways = stretches.map((one) =>
    one === stretch ? slot : slots.find((s) => treeAt([one], s)),
  );
  const limit = Object.hasOwn(LEAF_LIMITS, route.parameters.top) ? route.parameters.top : "40";
  const hrefOf = (date) => address("hierarchy", date, route.parameters);
  return [
    h(
      "div.heading",
      h(
        "div",
        h("p.kicker", `Hierarchy · the ${across ? "windows of" : "window up to"}`),
        h("h1", capital(span(tree.first, tree.last))),
      ),
      stepper(across ? ways : slots, slot, hrefOf),
    ),
    notice(remark),
    h(
      "p.note",
      `These topics are of the posts of ${span(begins, tree.last)}. `,
      "Topics that join further to the right are more alike. ",
      across ? "Strong branches hold topics of one story. " : "Strong branches hold one theme. ",
      "A topic leads to the story that has at least half of its posts, if there is one.",
    ),
    h(
      "div.controls",
      filterForm(route, "q", "Words", { size: 16 }),
      stretch && choices(route, "windows", Object.entries(SCOPES), across ? "several" : "one"),
      !across &&
        tree.leaves.length > 40 &&
        choices(route, "top", Object.entries(LEAF_LIMITS), limit),
    ),
    drawTree(
      tree,
      across,
      route.parameters.q ?? "",
      across || limit === "all" ? Infinity : Number(limit),
    ),
  ];
}

/** Draw the largest topics; or those with keywords that start as the query's words do. */
function drawTree(tree, across, query, limit) {
  const { leaves, linkage } = tree;
  const words = wordsOf(query);
  const begins = (keyword, word) => plainOf(keyword).startsWith(word);
  const found = leaves.filter((leaf) =>
    words.every((word) => leaf.keywords.some((keyword) => begins(keyword, word))),
  );
  const kept = found.toSorted((a, b) => b.window_share - a.window_share).slice(0, limit);
  const all = counted(leaves.length, "topic");
  const count = words.length
    ? `${number(found.length)} of ${all} ${found.length === 1 ? "has" : "have"} ${quoted(query)}${kept.length < found.length ? `; these are the largest ${kept.length}` : ""}.`
    : kept.length < leaves.length
      ? `The largest ${kept.length} of ${all}.`
      : `All ${all}.`;
  if (!kept.length) return h("p.notice", { role: "status" }, count);
  const drawLeaf = (leaf) => {
    const [slot, story] = [run.slots[leaf.place], run.stories.get(leaf.story)];
    const keyword = (text) => [
      h(words.some((word) => begins(text, word)) ? "mark" : "span", h("bdi", text)),
      " ",
    ];
    const dates = datesFor(run.slots[leaf.begins], slot);
    const facts = [across && briefName(slot), `topic ${leaf.topic}`, percent(leaf.window_share)];
    return [
      h("span.words", leaf.keywords.length ? leaf.keywords.map(keyword) : "(not shown)"),
      h("span.owner", story && subjectLink(story, subjectAddress(story, dates))),
      h("span.id.facts", joined(facts)),
    ];
  };
  const drawn = laidOut(leaves, linkage, new Set(kept), (leaf) =>
    across ? leaf.story : leaf.theme,
  );
  const labelOf = (leaf) => run.stories.get(leaf.story)?.label;
  const line = ({ leaf }) => [
    run.slots[leaf.place].key,
    leaf.topic,
    leaf.theme,
    leaf.window_share,
    leaf.keywords.join(" "),
    labelOf(leaf) && leaf.story,
    labelOf(leaf),
  ];
  const file = {
    title: `Topics: ${run.title}`,
    units: `${capital(span(tree.first, tree.last))}. ${count} Each has its share of the window's posts.`,
    textOf: (leaf) =>
      joined([
        across && briefName(run.slots[leaf.place]),
        leaf.keywords.slice(0, 6).join(" "),
        percent(leaf.window_share),
        labelOf(leaf),
      ]),
    table: () => [
      ["Window up to", "Topic", "Theme", "Share of the window", "Keywords", "Story", "Label"],
      ...drawn.lines.map(line),
    ],
  };
  return [
    h(
      "p.note",
      { role: "status" },
      count,
      " Each has its keywords, story and share of the window.",
    ),
    dendrogram(drawn, drawLeaf, file),
  ];
}
