// How many of a story's posts have a word, over time.

import { figure } from "../charts/figure.js";
import { marksOf, rowsOn } from "../charts/series.js";
import { chips, filterForm } from "../controls.js";
import { h, notice } from "../dom.js";
import { source } from "../source.js";
import { counted, number, postsOf, quoted, sum } from "../wording.js";
import { plainOf, wordsOf } from "../words.js";

export async function termSection(page) {
  const { route, subject, axis, chosen, hrefOf } = page;
  const { keywords = [], label } = subject;
  // A word of the label would only draw the course again.
  const usual = keywords.find((word) => !wordsOf(label).includes(plainOf(word))) ?? keywords[0];
  const term = route.parameters.term?.trim() || usual;
  if (!term || (subject.rows.length === 1 && !route.parameters.term)) return null;
  const own = new Map(subject.rows.map((row) => [row.slot, row]));
  const totals = new Map(subject.rows.map((row) => [row.slot, row.posts]));
  const { estimated, note, fault, ...count } = await source.count({ of: subject, term });
  const rows = count.rows.map((row) => ({
    ...own.get(row.slot),
    ...row,
    total: totals.get(row.slot),
  }));
  const series = {
    name: `With ${quoted(term)}`,
    marks: marksOf(rowsOn(axis, rows), "posts", hrefOf),
    estimated,
    totals,
  };
  const found = `${estimated ? "About " : ""}${number(sum(rows, postsOf))} of the ${counted(subject.posts, "post")}`;
  const isCurrent = (word) => plainOf(word) === plainOf(term.toLowerCase());
  const offered = keywords.map((word) => [word, route.with({ term: word }), isCurrent(word)]);
  const title = `${subject.label}: posts with ${quoted(term)}`;
  return h(
    "section.terms",
    h("h2", "A word over time"),
    h(
      "div.controls",
      chips("Keywords", offered),
      filterForm(route, "term", "Any word", { size: 14 }),
    ),
    rows.length
      ? [
          h("p", { role: "status" }, `${found} have `, h("bdi", quoted(term)), "."),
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
          !fault && [`No post of this ${subject.type} has `, h("bdi", quoted(term)), ". "],
          note,
        ),
  );
}
