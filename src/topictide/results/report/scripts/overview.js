// The whole run: its volume, and its largest stories.

const LANES_AT_A_TIME = 15;

function overviewView(route) {
  const all = run.slots;
  const posts = sum(all, (slot) => slot.posts);
  const { assigned = 0, pending } = run.account.statuses;
  const head = [
    h("p.kicker", all.length ? span(all[0], all.at(-1)) : "No slots"),
    h("h1", { dir: "auto" }, run.title),
    figures([
      ["Posts", number(posts)],
      ["Stories", number(run.totals.stories)],
      [`Slots of ${/\d/.test(run.period) ? "" : "1 "}${run.period}`, number(all.length)],
      all.length > 0 && ["Posts in a story", percent(assigned / posts)],
    ]),
    pending > 0 && notice("This run is unfinished: some of its posts are not modelled yet."),
  ];
  const [only, another] = all.filter((slot) => slot.stories);
  if (!only) return [head, !pending && noStories(), all.length > 1 && courses(route)];
  if (another) return [head, courses(route)];
  const why = `All stories fall in one slot, that of ${only.name}, so they have no course to draw. `;
  return [head, notice(why, only.partial && PARTIAL), storyList(only)];
}

function noStories() {
  const posts = sum(run.slots, (slot) => slot.posts);
  if (posts === 1) return notice("No stories: this run has only one post.");
  return notice(
    `No stories were found in ${counted(posts, "post")}. A story needs several posts that share words.`,
  );
}

function courses(route) {
  const from = slotAt(route.parameters.from) ?? run.slots[0];
  const to = slotAt(route.parameters.to) ?? run.slots.at(-1);
  const [first, last] = [from, to].sort((a, b) => a.place - b.place);
  const axis = timeAxis(run.slots.slice(first.place, last.place + 1));
  const ranked = [...run.stories.values()]
    .map((story) => [story, postsOn(axis, story)])
    .filter(([, posts]) => posts)
    .sort((a, b) => b[1] - a[1]);
  const draw = ([story]) => h("li", lane(axis, story, measureOf(route)));
  return [
    h(
      "div.controls",
      slotPicker("From", run.slots, first, (slot) => route.with({ from: slot.key })),
      slotPicker("To", run.slots, last, (slot) => route.with({ to: slot.key })),
      axis.slots.length < run.slots.length &&
        h("a", { href: route.with({ from: "", to: "" }) }, "Whole run"),
      measureChoices(route),
    ),
    h(
      "section.board",
      h(
        "div.lane.volume",
        h("div.name", h("h2", "All posts"), h("small", `per ${run.period}`)),
        volumeChart(axis),
      ),
      h("div.lane.ruler", h("div.name"), ticks(axis)),
      h(
        "div.lane.key",
        h("h2", ranked.length > 0 && "Top stories"),
        legend(axis, ranked.length ? eventKeys(ranked.map(([story]) => story)) : []),
      ),
      paged("ol.lanes", ranked, draw, LANES_AT_A_TIME),
      ranked.length > 0 &&
        h(
          "p.note",
          "Each lane is scaled to its own peak. Choose a bar to read the posts behind it.",
        ),
    ),
  ];
}
