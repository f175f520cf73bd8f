// Search over labels, top terms and headlines.

const RESULTS_AT_A_TIME = 20;

const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

/** A word matches at the start of a word, or anywhere if its script has no spaces to go by. */
function matcher(query) {
  const patterns = folded(query)
    .split(/[\s,#]+/)
    .filter(Boolean)
    .map((word) => {
      const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
      return new RegExp(/^[a-z0-9]/.test(word) ? `(?<![a-z0-9])${literal}` : literal);
    });
  return {
    any: (text) => patterns.some((pattern) => pattern.test(folded(text))),
    all: (foldedText) =>
      patterns.length > 0 && patterns.every((pattern) => pattern.test(foldedText)),
  };
}

function findStories(query) {
  const matches = matcher(query);
  const id = Number(query.match(/^\s*#?(\d+)\s*$/)?.[1]);
  const results = [];
  for (const story of run.stories.values()) {
    const named =
      story.chains.includes(id) || matches.all(folded(`${story.label} ${story.keywords.join(" ")}`));
    const hits = story.rows.filter((row) =>
      matches.all((row.folded ??= folded(`${row.headline} ${row.terms.join(" ")}`))),
    );
    if (!named && !hits.length) continue;
    const best = largest(hits.length ? hits : story.rows, (row) => row.posts);
    const weight =
      story.chains.includes(id) ? Infinity : named ? story.posts : sum(hits, (row) => row.posts);
    results.push({ story, hits, best, named, weight });
  }
  return results.sort((a, b) => b.named - a.named || b.weight - a.weight);
}

function searchView(route) {
  const query = route.parameters.q?.trim() ?? "";
  if (!query)
    return [
      h("h1", "Search"),
      h("p.note", "Type words of a keyword or headline, or a story's id, in the box above."),
    ];
  const results = findStories(query);
  const axis = timeAxis(run.slots);
  const { any } = matcher(query);
  const draw = ({ story, hits, best }) =>
    h(
      "li.result",
      h(
        "div",
        h("p.over", storyLink(story, rowAddress(best))),
        h(
          "h2.headline",
          { dir: "auto" },
          h("a", { href: rowAddress(best), tabindex: -1 }, best.headline),
        ),
        keywords(best.keywords, any),
      ),
      h(
        "div",
        run.slots.length > 1 && sparkline(axis, story),
        h(
          "p.byline",
          `${counted(story.posts, "post")} · ${span(story.rows[0].slot, story.rows.at(-1).slot)}`,
        ),
        hits.length > 0 &&
          h(
            "p.byline",
            `Matches in ${number(hits.length)} of ${counted(story.rows.length, "slot")}`,
          ),
      ),
    );
  return [
    h("p.kicker", { role: "status" }, `Search · ${counted(results.length, "story", "stories")}`),
    h("h1", { dir: "auto" }, query),
    results.length
      ? paged("ol.results", results, draw, RESULTS_AT_A_TIME)
      : notice(
          "No story has all these words in its keywords or headlines. The text of posts is not searched.",
        ),
  ];
}
