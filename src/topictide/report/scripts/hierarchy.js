// How the topics of a window group together, or the top topics of several windows.

const LEAF_LIMITS = { 40: "Top 40", 150: "Top 150", all: "All" };

function hierarchyView(route) {
  const slots = run.slots.filter((slot) => run.trees[slot.place]);
  if (!slots.length) return missing("This run has no topics, so there is no hierarchy to draw.");
  const slot = route.subject ? slotAt(route.subject) : largest(slots, (one) => one.posts);
  if (!slots.includes(slot)) return missing("This page holds no hierarchy for that time.");
  const { own, several } = run.trees[slot.place];
  const across = route.parameters.windows === "several" && Boolean(several);
  const tree = across ? several : own;
  const limit = Object.hasOwn(LEAF_LIMITS, route.parameters.top) ? route.parameters.top : "40";
  const holder = h("div");
  const draw = (word) => holder.replaceChildren(...drawTree(tree, across, word, across ? NaN : Number(limit)));
  function oninput(event) {
    route.parameters.q = event.target.value;
    history.replaceState(null, "", route.with({}));
    draw(event.target.value);
  }
  const scopes = [["one", "This window"], ["several", `Top topics of ${counted(several?.windows ?? 0, "window")}`]];
  const word = route.parameters.q ?? "";
  draw(word);
  return [
    h(
      "div.heading",
      h("div", h("p.kicker", `Hierarchy · the window${across ? "s" : ""} up to`), h("h1", slot.name)),
      stepper(slots, slot, (other) => address("hierarchy", other.key, route.parameters)),
    ),
    h(
      "p.note",
      "Topics that join further to the right are more alike. ",
      across ? "Strong branches hold topics of one story. " : "Strong branches hold one theme. ",
      "A topic leads to the story that has most of its theme's posts.",
    ),
    h(
      "div.controls",
      h("input", { type: "search", value: word, oninput, placeholder: "Find a word", "aria-label": "Find a word among the topics" }),
      several && choices(route, "windows", scopes, across ? "several" : "one"),
      !across && tree.leaves.length > 40 && choices(route, "top", Object.entries(LEAF_LIMITS), limit),
    ),
    holder,
  ];
}

/** Draw the largest topics, or those with a word and the others of their groups. */
function drawTree({ leaves, linkage }, across, query, limit) {
  const groupOf = (leaf) => (across ? leaf.chain : leaf.theme);
  const matches = matcher(query);
  const found = new Set(leaves.filter((leaf) => leaf.keywords.some(matches.any)));
  const groups = new Set([...found].map(groupOf).filter((group) => group !== null));
  const wanted = leaves.filter((leaf) => !query.trim() || found.has(leaf) || groups.has(groupOf(leaf)));
  const kept = wanted.sort((a, b) => b.window_share - a.window_share).slice(0, limit || undefined);
  if (!kept.length) return [notice("No topic here has that word among its keywords.")];
  const drawLeaf = (leaf) => {
    const slot = run.slots[leaf.place];
    const row = slot.rows.find((one) => one.chain === leaf.chain);
    const words = leaf.keywords.map((word) => [h(matches.any(word) ? "mark" : "span", h("bdi", word)), " "]);
    const title = `Topic ${leaf.topic} of theme ${leaf.theme}: ${leaf.keywords.join(" ")}`;
    return [
      h("span.id", across ? `${slot.name} · ${leaf.topic}` : String(leaf.topic)),
      h(row ? "a.words" : "span.words", { href: row && rowAddress(row), title }, words),
      h("span.share", percent(leaf.window_share)),
      h("span.id.owner", leaf.chain === null ? "" : `#${leaf.chain}`),
    ];
  };
  const count = `${number(kept.length)} of ${counted(leaves.length, "topic")}, each with its id, keywords, share of the window and story.`;
  return [h("p.note", { role: "status" }, count), dendrogram(leaves, linkage, new Set(kept), groupOf, drawLeaf)];
}
