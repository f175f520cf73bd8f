// How the topics of a window group together, or the top topics of several windows.

const LEAF_LIMITS = { 40: "Top 40", 150: "Top 150", all: "All" };

function hierarchyView(route) {
  const slots = run.windows.map((tree) => tree.last);
  if (!slots.length) return missing("This run has no topics, so there is no hierarchy to draw.");
  const slot = route.subject ? slotAt(route.subject) : largest(slots, (one) => one.posts);
  if (!slots.includes(slot)) return missing("This page holds no hierarchy for that time.");
  const stretch = treeAt(run.stretches, slot);
  const across = route.parameters.windows === "several" && Boolean(stretch);
  const tree = across ? stretch : treeAt(run.windows, slot);
  // A stretch of windows is reached through one of its slots: this one, or else its first.
  const ways = run.stretches.map((one) =>
    one === stretch ? slot : slots.find((s) => treeAt([one], s)),
  );
  const limit = Object.hasOwn(LEAF_LIMITS, route.parameters.top) ? route.parameters.top : "40";
  const scopes = [
    ["one", "One window"],
    ["several", "Top topics of several"],
  ];
  const query = route.parameters.q ?? "";
  const find = h("input", {
    type: "search",
    value: query,
    placeholder: "Find a word",
    "aria-label": "Find a word among the topics",
    "data-key": "find",
    onchange: (event) => (location.hash = route.with({ q: event.target.value })),
    onsearch: (event) => (location.hash = route.with({ q: event.target.value })),
  });
  return [
    h(
      "div.heading",
      h(
        "div",
        h("p.kicker", `Hierarchy · the ${across ? "windows of" : "window up to"}`),
        h("h1", span(tree.first, tree.last)),
      ),
      stepper(across ? ways : slots, slot, (other) =>
        address("hierarchy", other.key, route.parameters),
      ),
    ),
    h(
      "p.note",
      "Topics that join further to the right are more alike. ",
      across ? "Strong branches hold topics of one story. " : "Strong branches hold one theme. ",
      "A topic leads to the story that has at least half of its posts, if there is one.",
    ),
    h(
      "div.controls",
      find,
      stretch && choices(route, "windows", scopes, across ? "several" : "one"),
      !across &&
        tree.leaves.length > 40 &&
        choices(route, "top", Object.entries(LEAF_LIMITS), limit),
    ),
    drawTree(tree, across, query, across || limit === "all" ? Infinity : Number(limit)),
  ];
}

/** Draw the largest topics, or those with a word and the others of their groups. */
function drawTree({ leaves, linkage }, across, query, limit) {
  const groupOf = (leaf) => (across ? leaf.story : leaf.theme);
  const matches = matcher(query);
  const found = new Set(leaves.filter((leaf) => leaf.keywords.some(matches.any)));
  const groups = new Set([...found].map(groupOf).filter((group) => group !== null));
  const wanted = leaves.filter(
    (leaf) => !query.trim() || found.has(leaf) || groups.has(groupOf(leaf)),
  );
  const kept = wanted.sort((a, b) => b.window_share - a.window_share).slice(0, limit);
  if (!kept.length) return [notice("No topic here has that word among its keywords.")];
  const drawLeaf = (leaf) => {
    const slot = run.slots[leaf.place];
    const row = slot.rows.find((one) => one.story.id === leaf.story);
    const words = leaf.keywords.map((word) => [
      h(matches.any(word) ? "mark" : "span", h("bdi", word)),
      " ",
    ]);
    const title = `Topic ${leaf.topic} of theme ${leaf.theme}: ${leaf.keywords.join(" ")}`;
    return [
      across && h("span.id.when", briefName(slot)),
      h(across ? "span.id.topic" : "span.id", String(leaf.topic)),
      h(row ? "a.words" : "span.words", { href: row && rowAddress(row), title }, words),
      h("span.share", percent(leaf.window_share)),
      h("span.id.owner", leaf.story === null ? "" : `#${leaf.story}`),
    ];
  };
  const count = `${number(kept.length)} of ${counted(leaves.length, "topic")}, each with its id, keywords, share of the window and story.`;
  return [
    h("p.note", { role: "status" }, count),
    dendrogram(leaves, linkage, new Set(kept), groupOf, drawLeaf),
  ];
}
