// How many of a story's posts have a word, over time.

import { figure } from "../charts/figure.js";
import { marksOf } from "../charts/series.js";
import { chips, filterForm } from "../controls.js";
import { h, notice } from "../dom.js";
import { toPosts, whose } from "../links.js";
import { asWritten, queryFor } from "../posts.js";
import { source } from "../source.js";
import { counted, number, postsOf, quoted, sum } from "../wording.js";
import { wordsOf } from "../words.js";

export async function termSection(page) {
  const { route, subject, period, axis, chosen, hrefOf } = page;
  const [keywords, inLabel] = [asWritten(subject.keywords ?? [], subject), wordsOf(subject.label)];
  // A word of the label would only draw the course again.
  const usual = keywords.find((word) => !inLabel.includes(wordsOf(word)[0])) ?? keywords[0];
  const term = route.parameters.term?.trim() || (usual && queryFor(usual));
  if (!term || (subject.rows.length === 1 && !route.parameters.term)) return null;
  const own = new Map(page.rows.map((row) => [row.slot, row]));
  const totals = new Map(page.rows.map((row) => [row.slot, row.posts]));
  const { estimated, note, fault, ...count } = await source.count({ of: subject, term, period });
  const rows = count.rows.map((row) => ({
    ...own.get(row.slot),
    ...row,
    total: totals.get(row.slot),
  }));
  const series = {
    name: `With ${quoted(term)}`,
    marks: marksOf(rows, "posts", hrefOf),
    estimated,
    totals,
  };
  const found = [
    estimated && "About ",
    toPosts(number(sum(rows, postsOf)), { ...whose(subject), ...period.parameters, q: term }),
    ` of the ${counted(sum(page.rows, postsOf), "post")}`,
  ];
  const isCurrent = (word) => `${wordsOf(word)}` === `${wordsOf(term)}`;
  const offer = (word) => [word, route.with({ term: queryFor(word) }), isCurrent(word)];
  const title = `${subject.label}: posts with ${quoted(term)}`;
  return h(
    "section.terms",
    h("h2", "A word over time"),
    h(
      "div.controls",
      chips("Keywords", keywords.map(offer)),
      filterForm(route, "term", "Any word", { size: 14 }),
    ),
    rows.length
      ? [
          h("p", { role: "status" }, found, " have ", h("bdi", quoted(term)), "."),
          figure({
            axis,
            series: [series],
            title,
            key: "term",
            measure: "posts",
            selected: chosen.slot,
            note,
          }),
        ]
      : notice(
          !fault && [`No post of this ${subject.type} has `, h("bdi", quoted(term))],
          !fault && (period.narrowed ? " in this period. " : ". "),
          note,
        ),
  );
}
