// Chains as lanes on one time axis.

const JOINERS_SHOWN = 3;
const SIZEABLE = 0.05;
const MEASURES = {
  posts: { name: "Counts", format: (value) => counted(value, "post") },
  share: { name: "Shares", format: percent },
};

const eventKeys = (chains) => [
  ["born", "born"],
  ["quiet", "dormant"],
  ["back", "back"],
  chains.some((chain) => chain.joiners.length) && ["merge", "another story merges in"],
];

const measureOf = (route) => (route.parameters.measure === "share" ? "share" : "posts");

function measureChoices(route) {
  const options = Object.entries(MEASURES).map(([key, measure]) => [key, measure.name]);
  return choices(route, "measure", options, measureOf(route));
}

function chainLink(chain, href = address("chain", chain.chain)) {
  return h("a.chain", { href }, h("bdi", chain.label), " ", h("span.id", `#${chain.chain}`));
}

function courseMarks(rows, measure, hrefOf = rowAddress) {
  return rows.map((row) => ({
    slot: row.slot,
    value: row[measure],
    href: hrefOf(row),
    tip: [`${counted(row.posts, "post")}, ${percent(row.share)} of the slot`, row.headline],
  }));
}

const rowsOn = (axis, chain) => chain.rows.filter((row) => axis.has(row.slot));
const postsOn = (axis, chain) => sum(rowsOn(axis, chain), (row) => row.posts);

/** What stands on a chain's baseline: its birth, its gaps and returns, and others joining it. */
function events(axis, chain) {
  const mark = (kind, slot) => h(`i.event.${kind}`, { style: `left:${axis.middle(slot)}%` });
  const gap = (row) => {
    const from = axis.has(row.before.slot) ? axis.middle(row.before.slot) : 0;
    return h("i.quiet", { style: `left:${from}%;width:${axis.middle(row.slot) - from}%` });
  };
  const rows = rowsOn(axis, chain);
  return [
    rows.filter((row) => row.before && row.before.place < row.place - 1).map(gap),
    rows.filter((row) => row.event !== "continuing").map((row) => mark(row.event, row.slot)),
    mergeSlots(chain)
      .filter(axis.has)
      .map((slot) => mark("merge", slot)),
  ];
}

const mergeSlots = (chain) => chain.joiners.map((joiner) => run.slots[joiner.merged_at]);

/** `below` is how many lanes down this one is from the chain that it merges into. */
function lane(axis, chain, measure, below = 0) {
  const rows = rowsOn(axis, chain);
  const top = rows.length ? largest(rows, (row) => row[measure])[measure] : 0;
  const merge = run.slots[chain.merged_at];
  const overlay = [
    below > 0 &&
      axis.has(merge) &&
      h("i.joins", { style: `left:${axis.middle(merge)}%;--lanes:${below}` }),
    events(axis, chain),
  ];
  const label = `Chain ${chain.chain}, ${chain.label}`;
  // The run's own headline may be of a time that is not in view.
  const whole = rows.length === chain.rows.length || !rows.length;
  const { headline } = whole ? chain : largest(rows, (row) => row.posts);
  return h(
    below ? "div.lane.joiner" : "div.lane",
    h("div.name", chainLink(chain), h("small", { title: headline }, h("bdi", headline))),
    strip(axis, courseMarks(rows, measure), { label, top, overlay }),
    h(
      "div.size",
      h("span", counted(postsOn(axis, chain), "post")),
      h("span", `peak ${measure === "share" ? percent(top) : number(top)}`),
    ),
  );
}

/** A chain's lane, and under it those of the sizeable chains that merged into it. */
function familyLanes(axis, chain, measure) {
  const joiners = chain.joiners
    .filter((joiner) => postsOn(axis, joiner) > SIZEABLE * postsOn(axis, chain))
    .sort((a, b) => postsOn(axis, b) - postsOn(axis, a))
    .slice(0, JOINERS_SHOWN);
  const under = joiners.map((joiner, at) => lane(axis, joiner, measure, at + 1));
  return h("li", lane(axis, chain, measure), under);
}

function sparkline(axis, chain) {
  const rows = rowsOn(axis, chain);
  const top = largest(rows, (row) => row.posts).posts;
  const label = `Course of chain ${chain.chain}`;
  return h("div.spark", strip(axis, courseMarks(rows, "posts"), { label, top }));
}
