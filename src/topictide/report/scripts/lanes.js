// Chains as lanes on one time axis.

const JOINERS_SHOWN = 2;
const MEASURES = {
  posts: { name: "Counts", format: (value) => counted(value, "post") },
  share: { name: "Shares", format: percent },
};
const EVENT_KEYS = [
  ["born", "born"],
  ["back", "back"],
  ["quiet", "dormant"],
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

/** What stands on a lane's baseline: its life from first to last, its birth and its returns. */
function events(axis, rows) {
  if (!rows.length) return [];
  const [from, to] = [rows[0], rows.at(-1)].map((row) => axis.middle(row.slot));
  const marked = rows.filter((row) => row.event !== "continuing");
  return [
    h("i.quiet", { style: `left:${from}%;width:${to - from}%` }),
    marked.map((row) => h(`i.event.${row.event}`, { style: `left:${axis.middle(row.slot)}%` })),
  ];
}

const rowsOn = (axis, chain) => chain.rows.filter((row) => axis.has(row.slot));
const postsOn = (axis, chain) => sum(rowsOn(axis, chain), (row) => row.posts);

/** `below` is how many lanes lie between this one and the chain that it merges into. */
function lane(axis, chain, measure, below = 0) {
  const rows = rowsOn(axis, chain);
  const top = rows.length ? largest(rows, (row) => row[measure])[measure] : 0;
  const merge = run.slots[chain.merged_at];
  const overlay = [
    events(axis, rows),
    below > 0 &&
      axis.has(merge) &&
      h("i.joins", { style: `left:${axis.middle(merge)}%;--lanes:${below}` }),
  ];
  const label = `Chain ${chain.chain}, ${chain.label}`;
  const size = `${counted(postsOn(axis, chain), "post")} · peak ${MEASURES[measure].format(top)}`;
  return h(
    below ? "div.lane.joiner" : "div.lane",
    h("div.name", chainLink(chain), h("small", size)),
    strip(axis, courseMarks(rows, measure), { label, top, overlay }),
  );
}

/** A chain's lane, and under it those of the largest chains that merged into it. */
function familyLanes(axis, chain, measure) {
  const joiners = chain.joiners
    .filter((joiner) => postsOn(axis, joiner))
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
