// Stories as lanes on one time axis.

const MEASURES = {
  posts: { name: "Counts", format: (value) => counted(value, "post") },
  share: { name: "Shares", format: percent },
};

const eventKeys = (stories) => [
  ["born", "born"],
  ["quiet", "dormant"],
  ["back", "back"],
  stories.some((story) => story.chains.length > 1) && ["merge", "another story merges in"],
];

const measureOf = (route) => (route.parameters.measure === "share" ? "share" : "posts");

function measureChoices(route) {
  const options = Object.entries(MEASURES).map(([key, measure]) => [key, measure.name]);
  return choices(route, "measure", options, measureOf(route));
}

function storyLink(story, href = address("story", story.id)) {
  return h("a.label", { href }, h("bdi", story.label), " ", h("span.id", `#${story.id}`));
}

function courseMarks(rows, measure, hrefOf = rowAddress) {
  return rows.map((row) => ({
    slot: row.slot,
    value: row[measure],
    href: hrefOf(row),
    tip: [`${counted(row.posts, "post")}, ${percent(row.share)} of the slot`, row.headline],
  }));
}

const rowsOn = (axis, story) => story.rows.filter((row) => axis.has(row.slot));
const postsOn = (axis, story) => sum(rowsOn(axis, story), (row) => row.posts);

/** What stands on a story's baseline: its birth, its gaps and returns, and others joining it. */
function events(axis, story) {
  const mark = (kind, slot) => h(`i.event.${kind}`, { style: `left:${axis.middle(slot)}%` });
  const gap = (row) => {
    const from = axis.has(row.before.slot) ? axis.middle(row.before.slot) : 0;
    return h("i.quiet", { style: `left:${from}%;width:${axis.middle(row.slot) - from}%` });
  };
  const rows = rowsOn(axis, story);
  return [
    rows.filter((row) => row.before && row.before.place < row.place - 1).map(gap),
    rows.filter((row) => row.event !== "continuing").map((row) => mark(row.event, row.slot)),
    mergeSlots(story)
      .filter(axis.has)
      .map((slot) => mark("merge", slot)),
  ];
}

const mergeSlots = (story) => story.chains.slice(1).map((id) => run.mergedAt.get(id));

function lane(axis, story, measure) {
  const rows = rowsOn(axis, story);
  const top = rows.length ? largest(rows, (row) => row[measure])[measure] : 0;
  const overlay = events(axis, story);
  const label = `Story ${story.id}, ${story.label}`;
  // The run's own headline may be of a time that is not in view.
  const whole = rows.length === story.rows.length || !rows.length;
  const { headline } = whole ? story : largest(rows, (row) => row.posts);
  return h(
    "div.lane",
    h("div.name", storyLink(story), h("small", { title: headline }, h("bdi", headline))),
    strip(axis, courseMarks(rows, measure), { label, top, overlay }),
    h(
      "div.size",
      h("span", counted(postsOn(axis, story), "post")),
      h("span", `peak ${measure === "share" ? percent(top) : number(top)}`),
    ),
  );
}

function sparkline(axis, story) {
  const rows = rowsOn(axis, story);
  const top = largest(rows, (row) => row.posts).posts;
  const label = `Course of story ${story.id}`;
  return h("div.spark", strip(axis, courseMarks(rows, "posts"), { label, top }));
}
