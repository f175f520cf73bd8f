// A term's weight in a story over time. The forms of a word count as one term.

const TERMS_OFFERED = 14;

const placeOfTerm = (row, term) => row.terms.findIndex((one) => stemOf(one) === stemOf(term));

/** All the story's top terms, the heaviest first, each in its heaviest form. */
function topTerms(story) {
  const uses = story.rows.flatMap((row) =>
    row.terms.map((term, at) => ({ term, weight: row.weights[at] * row.texts })),
  );
  const weigh = (group) => sum(group, (use) => use.weight);
  return [...groupBy(uses, (use) => stemOf(use.term)).values()]
    .sort((a, b) => weigh(b) - weigh(a))
    .map((group) => largest([...groupBy(group, (use) => use.term).values()], weigh)[0].term);
}

function termSection(page) {
  const { route, story } = page;
  const terms = topTerms(story);
  if (!terms.length) return null;
  const term = terms.find((one) => stemOf(one) === stemOf(route.parameters.term)) ?? terms[0];
  const marks = story.rows.flatMap((row) => {
    const at = placeOfTerm(row, term);
    if (at < 0) return [];
    const tip = [`${row.terms[at]}: ${percent(row.weights[at])}`, row.headline];
    return { slot: row.slot, value: row.weights[at], href: page.hrefOf(row), tip };
  });
  const offered = [...new Set([...terms.slice(0, TERMS_OFFERED), term])];
  const onchange = (event) => (location.hash = route.with({ term: event.target.value }));
  const all = terms
    .toSorted()
    .map((value) => h("option", { value, selected: value === term }, value));
  return section(
    "A term over time",
    "Its share of the story's term weight, in the slots where it is among the top terms.",
    h(
      "div.terms",
      choices(
        route,
        "term",
        offered.map((one) => [one, one]),
        term,
      ),
      terms.length > TERMS_OFFERED &&
        h(
          "label.picker",
          h("span", "Any term"),
          h("select", { onchange, "data-key": "any term" }, all),
        ),
    ),
    timeChart(page, marks, { label: "Weight of the term", format: percent }),
  );
}
