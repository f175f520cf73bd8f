// One chain: its course, its terms, its sentiment, and its posts in the chosen slot.

const APPEARANCES_AT_A_TIME = 25;

function chainView(route) {
  const chain = run.chains.get(Number(route.subject || NaN));
  if (!chain) {
    const maybe = run.chains.size < run.totals.chains ? " It may be one that was left out." : "";
    return missing(`This page has no chain with that id.${maybe}`);
  }
  const { rows } = chain;
  const peak = largest(rows, (row) => row.posts);
  const chosen = rows.find((row) => row.slot === slotAt(route.parameters.slot)) ?? peak;
  const [first, last] = [rows[0].slot, rows.at(-1).slot];
  const margin = Math.max(4, Math.ceil((last.place - first.place) / 12));
  const axis = timeAxis(
    run.slots.slice(Math.max(first.place - margin, 0), last.place + margin + 1),
  );
  const page = { route, chain, chosen, axis, hrefOf: (row) => route.with({ slot: row.slot.key }) };
  const returns = rows.filter((row) => row.event === "back").length;
  return [
    h("p.kicker", `Story #${chain.chain} · ${chain.state} · ${span(first, last)}`),
    h("h1", { dir: "auto" }, chain.label),
    keywords(chain.keywords),
    figures([
      ["Posts", number(chain.posts)],
      [rows.length === 1 ? "Slot" : "Slots", number(rows.length)],
      [returns === 1 ? "Return" : "Returns", number(returns)],
      ["Peak", h("a", { href: page.hrefOf(peak) }, peak.slot.name)],
    ]),
    first.partial && notice("This story began in a partial slot, so its id may change."),
    mergeNotices(chain),
    h(
      "div.columns",
      courseSection(page),
      postsSection(page),
      h(
        "div.rest",
        chainSummary(route, chain),
        termSection(page),
        sentimentSection(page),
        appearancesSection(page),
      ),
    ),
  ];
}

function mergeNotices(chain) {
  const when = (joiner) => ` (${run.slots[joiner.merged_at].name})`;
  const heir = run.chains.get(chain.merged_into);
  const joiners = chain.joiners.map((joiner, at) => [
    at > 0 && ", ",
    chainLink(joiner),
    when(joiner),
  ]);
  return [
    chain.merged_into !== null &&
      notice(
        "Merged into ",
        heir ? chainLink(heir) : `#${chain.merged_into}`,
        when(chain),
        ", which carries the story on.",
      ),
    joiners.length > 0 &&
      notice("Joined by ", joiners, ". Their earlier posts are on their own pages."),
  ];
}

function timeChart({ axis, chosen }, marks, options) {
  return [chart(axis, marks, { selected: chosen.slot, ...options }), ticks(axis, 6)];
}

function courseSection(page) {
  const { route, chain, axis } = page;
  const measure = measureOf(route);
  const options = {
    label: "Course",
    format: MEASURES[measure].format,
    overlay: events(axis, chain),
  };
  return h(
    "section.course",
    h("div.heading", h("h2", "Course"), measureChoices(route)),
    timeChart(page, courseMarks(chain.rows, measure, page.hrefOf), options),
    legend(axis, eventKeys([chain])),
  );
}

function postsSection({ route, chain, chosen }) {
  const slots = chain.rows.map((row) => row.slot);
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
  const marks = page.chain.rows.filter(hasSentiment).map((row) => ({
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

function appearancesSection({ route, chain, chosen, hrefOf }) {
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
    ? step * Math.ceil((chain.rows.indexOf(chosen) + 1) / step)
    : step;
  return section(
    "Keywords at each appearance",
    chain.rows.length > 1 && "Bold words were not among the top terms the time before.",
    paged("ol.appearances", chain.rows, draw, reach),
  );
}
