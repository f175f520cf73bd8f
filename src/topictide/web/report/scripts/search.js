// The stories whose posts match a query.

const RESULTS_AT_A_TIME = 20;
const SUBJECT = 0.25; // of a story's posts match, if it is about what was asked for
const SPELLINGS_SHOWN = 3;
const SEARCH_HELP = 'Try words, a "quoted phrase", a prefix*, AND, OR, NOT and brackets.';

/** Hits as {story, matches, why, counts}, in the order of `run.search`; and the posts in no story. */
function findStories(text) {
  const counts = matchingGroups(text);
  const { tree } = parseQuery(text);
  const test = tree && !holds(tree, () => false) && tester(tree);
  const called = run.index.names
    .filter(([, words]) => test && test(words, 0, words.length))
    .map(([id]) => id);
  const memberships = counts.flatMap((count) =>
    count.group.stories.map((id) => ({ ...count, id })),
  );
  const byStory = groupBy(memberships, ({ id }) => id);
  const ids = [...new Set([...called, ...byStory.keys()])].filter((id) => !run.hidden.includes(id));
  const hits = ids
    .filter((id) => run.stories.has(id))
    .map((id) => {
      const [story, own] = [run.stories.get(id), byStory.get(id) ?? []];
      const matches = Math.min(sum(own, postsOf), story.posts);
      const why = called.includes(id)
        ? "name"
        : matches >= SUBJECT * story.posts
          ? "subject"
          : "mention";
      return { story, matches, why, counts: own };
    });
  const merit = ({ story, matches }) => matches ** 2 / story.posts;
  hits.sort(
    (a, b) =>
      (b.why === "name") - (a.why === "name") || merit(b) - merit(a) || a.story.id - b.story.id,
  );
  const loose = sum(
    counts.filter(({ group }) => !group.stories.length),
    postsOf,
  );
  return { hits, loose, counts, leftOut: ids.length - hits.length };
}

function commonestSpellings(counts) {
  const uses = counts.flatMap(({ posts, spellings }) => spellings.map((word) => ({ word, posts })));
  return [...groupBy(uses, ({ word }) => word)]
    .sort(([a, these], [b, those]) => sum(those, postsOf) - sum(these, postsOf) || (a < b ? -1 : 1))
    .slice(0, SPELLINGS_SHOWN)
    .map(([word]) => word);
}

function hitLane(axis, text, { story, matches, why, counts }) {
  const own = new Map(story.rows.map((row) => [row.slot, row]));
  const rows = counts.length
    ? bySlot(counts, (slot) => own.get(slot).posts).map((row) => ({
        ...own.get(row.slot),
        ...row,
        total: own.get(row.slot).posts,
      }))
    : story.rows;
  const term = counts.length > 0 && text;
  const hrefOf = ({ slot }) => subjectAddress(story, { slot: slot.key, term });
  const estimated = run.every > 1 && counts.length > 0;
  const reason = { name: "Its name matches", subject: "Its subject", mention: "A mention" }[why];
  const spellings = commonestSpellings(counts).map(quoted).join(", ");
  const size = `${estimated ? "about " : ""}${number(matches)} of ${counted(story.posts, "post")}`;
  const series = { ...named(story), marks: marksOf(rows, "posts", hrefOf), estimated };
  return h(
    "li.result",
    lane(axis, series, {
      measure: "posts",
      heading: subjectLink(story, subjectAddress(story, { term })),
      headline: quotation(rows),
      extra: h(
        "small.why",
        h("b", reason),
        `: ${size}`,
        spellings && [", as ", h("bdi", spellings)],
      ),
    }),
  );
}

function termSeries(text, measure) {
  const marks = marksOf(bySlot(matchingGroups(text)), measure, ({ slot }) => slotAddress(slot));
  return {
    name: `Posts with ${quoted(text)}`,
    marks,
    estimated: run.every > 1,
    action: "Open the front page",
  };
}

async function searchView(route) {
  const text = route.parameters.q?.trim() ?? "";
  if (!text) return [h("h1", "Search"), h("p.note", `Type in the box above. ${SEARCH_HELP}`)];
  await need("words");
  const { fault } = parseQuery(text);
  if (fault) return [h("h1", { dir: "auto" }, text), notice(`${fault} ${SEARCH_HELP}`)];
  const { hits, loose, counts, leftOut } = findStories(text);
  const numbered = storyOf(text.replace(/^#/, ""));
  const axis = timeAxis(run.slots);
  const series = termSeries(text, route.measure);
  const about = run.every > 1 ? "about " : "";
  const posts = sum(series.marks, postsOf);
  const aside = [
    loose > 0 &&
      `${capital(about + counted(loose, "matching post is", "matching posts are"))} in no story.`,
    leftOut > 0 &&
      `${counted(leftOut, "more story", "more stories")} matched, which this page doesn't hold.`,
  ];
  const summary = [
    "Search",
    `${about}${counted(posts, "post")}`,
    counted(hits.length, "story", "stories"),
  ];
  return [
    h("p.kicker", { role: "status" }, joined(summary)),
    h("h1", { dir: "auto" }, text),
    numbered && notice("With that id: ", subjectLink(numbered)),
    !posts &&
      !hits.length &&
      notice(`No post matches. ${joined([queryNote(text), SEARCH_HELP], " ")}`),
    counts.length > 0 && [
      h(
        "div.controls",
        h("a.button", { href: compareAddress(itemKey({ type: "term", id: text })) }, "Compare"),
        measureChoices(route),
      ),
      figure({
        axis,
        series: [series],
        title: series.name,
        measure: route.measure,
        note: queryNote(text),
      }),
    ],
    hits.length > 0 &&
      section(
        "Stories",
        joined(aside, " "),
        board(
          axis,
          { title: `Stories with ${quoted(text)}`, units: `Matching posts per ${run.unit.per}` },
          paged("ol.lanes", hits, (hit) => hitLane(axis, text, hit), {
            step: RESULTS_AT_A_TIME,
            what: "stories",
          }),
        ),
      ),
    !hits.length && notice(joined(aside, " ")),
  ];
}
