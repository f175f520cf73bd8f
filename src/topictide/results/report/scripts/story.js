// One story: its course, its terms, its sentiment, and its posts in the chosen slot.

const APPEARANCES_AT_A_TIME = 25;

function storyView(route) {
  const story = [...run.stories.values()].find((one) => one.chains.includes(Number(route.subject || NaN)));
  if (!story) {
    const maybe = run.stories.size < run.totals.stories ? " It may be one that was left out." : "";
    return missing(`This page has no story with that id.${maybe}`);
  }
  const { rows } = story;
  const peak = rows.find((row) => row.place === story.peak);
  const chosen = rows.find((row) => row.slot === slotAt(route.parameters.slot)) ?? peak;
  const [first, last] = [rows[0].slot, rows.at(-1).slot];
  const margin = Math.max(4, Math.ceil((last.place - first.place) / 12));
  const axis = timeAxis(
    run.slots.slice(Math.max(first.place - margin, 0), last.place + margin + 1),
  );
  const page = { route, story, chosen, axis, hrefOf: (row) => route.with({ slot: row.slot.key }) };
  const returns = rows.filter((row) => row.event === "back").length;
  return [
    h("p.kicker", `Story #${story.id} · ${story.state} · ${span(first, last)}`),
    h("h1", { dir: "auto" }, story.label),
    keywords(story.keywords),
    figures([
      ["Posts", number(story.posts)],
      [rows.length === 1 ? "Slot" : "Slots", number(rows.length)],
      [returns === 1 ? "Return" : "Returns", number(returns)],
      ["Peak", h("a", { href: page.hrefOf(peak) }, peak.slot.name)],
    ]),
    first.partial && notice("This story began in a partial slot, so its id may change."),
    mergeNotices(story),
    h(
      "div.columns",
      courseSection(page),
      postsSection(page),
      h(
        "div.rest",
        storySummary(route, story),
        termSection(page),
        sentimentSection(page),
        appearancesSection(page),
      ),
    ),
  ];
}

function mergeNotices(story) {
  const joined = story.chains.slice(1).map((id) => `#${id} (${run.mergedAt.get(id).name})`);
  return joined.length > 0 && notice(`Its figures include the chains ${joined.join(", ")}.`);
}

function timeChart({ axis, chosen }, marks, options) {
  return [chart(axis, marks, { selected: chosen.slot, ...options }), ticks(axis, 6)];
}

function courseSection(page) {
  const { route, story, axis } = page;
  const measure = measureOf(route);
  const options = {
    label: "Course",
    format: MEASURES[measure].format,
    overlay: events(axis, story),
  };
  return h(
    "section.course",
    h("div.heading", h("h2", "Course"), measureChoices(route)),
    timeChart(page, courseMarks(story.rows, measure, page.hrefOf), options),
    legend(axis, eventKeys([story])),
  );
}

function postsSection({ route, story, chosen }) {
  const slots = story.rows.map((row) => row.slot);
  return h(
    "section.reading",
    { id: "posts" },
    slots.length > 1 && stepper(slots, chosen.slot, (slot) => route.with({ slot: slot.key })),
    h(
      "p.over",
      badge(chosen),
      h(
        "a",
        { href: slotAddress(chosen.slot) },
        `No. ${chosen.rank} on the front page of ${chosen.slot.name}`,
      ),
    ),
    h("h2.headline", { dir: "auto" }, chosen.headline),
    h("p.byline", h("span", sizeText(chosen)), sentimentBar(chosen)),
    sharedLink(chosen),
    picture(chosen.image),
    h("h3", `Typical posts: ${number(chosen.examples.length)} of ${number(chosen.posts)}`),
    h("ol.posts", chosen.examples.map(postCard)),
  );
}

function sentimentSection(page) {
  const marks = page.story.rows.filter(hasSentiment).map((row) => ({
    slot: row.slot,
    parts: SENTIMENTS.map((kind) => [kind, row[kind]]),
    href: page.hrefOf(row),
    tip: [`${sentimentText(row)} of ${counted(row.posts, "post")}`, row.headline],
  }));
  if (!marks.length) return null;
  return section(
    "Sentiment",
    "Shares of the story's posts, as a classifier labelled them. Negative is at the bottom.",
    timeChart(page, marks, { label: "Sentiment", format: percent, top: 1 }),
    legend(
      page.axis,
      SENTIMENTS.map((kind) => [`dot.${kind}`, kind]),
    ),
  );
}

function appearancesSection({ route, story, chosen, hrefOf }) {
  const draw = (row) =>
    h(
      row === chosen ? "li.chosen" : "li",
      h(
        "div",
        h("a", { href: hrefOf(row), "data-key": `row:${row.place}` }, row.slot.name),
        h("p.byline", h("span", counted(row.posts, "post")), badge(row)),
      ),
      keywords(
        row.keywords,
        (word) => row.before && placeOfTerm(row.before, word) < 0,
        (term) => route.with({ term, slot: row.slot.key }),
      ),
    );
  // The list reaches as far as the chosen slot, so choosing one far down doesn't fold it up.
  const step = APPEARANCES_AT_A_TIME;
  const reach = route.parameters.slot
    ? step * Math.ceil((story.rows.indexOf(chosen) + 1) / step)
    : step;
  return section(
    "Keywords at each appearance",
    story.rows.length > 1 && "Bold words were not among the top terms the time before.",
    paged("ol.appearances", story.rows, draw, reach),
  );
}
