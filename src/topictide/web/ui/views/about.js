// Where the page comes from, and what it leaves out.

import { folded } from "../controls.js";
import { span } from "../dates.js";
import { figures, h, section, table } from "../dom.js";
import { run, source } from "../source.js";
import { capital, number, sum } from "../wording.js";
import { bicSection } from "./bic.js";

const STATUSES = {
  assigned: "In a story",
  unassigned: "Fit no story",
  empty: "Have no usable term",
  late: "Came late, and joined a story if one fitted",
  pending: "Not modelled yet",
};
// What the page may hold only a part of, and the table that has it all.
const CONTENTS = {
  stories: ["Stories", "stories"],
  rows: ["Appearances of a story", "timeline --level story"],
  strands: ["Strands", "strands"],
  topics: ["Topics", "topics"],
  posts: ["Posts", "posts"],
};

export async function aboutView() {
  await source.about();
  const setting = ([name, value]) => [h("code", `--${name}`), h("bdi", value)];
  const { slots, totals, account } = run;
  const [methods, heading, ...references] = run.methods.split(/\n+/);
  return [
    h("p.kicker", h("bdi", run.title)),
    h("h1", "About this run"),
    h(
      "p.lead",
      run.isUndated
        ? "A story is a group of posts that share distinctive words. "
        : `Posts are grouped by ${run.unit.noun}, in the zone ${run.settings.timezone}. A story is a group of posts that share distinctive words, followed from one ${run.unit.noun} to the next. `,
      run.hindsight
        ? "This run was made with hindsight: its stories were found with all dates in view. "
        : run.isSettled && !run.isUndated && "The stories were settled with all dates in view. ",
      Object.keys(run.written).length > 0
        ? "A language model wrote the labels that the methods below list. Other labels, and all headlines, are taken from the posts: nobody has checked what they claim."
        : "Labels and headlines are taken from the posts themselves: nobody has checked what they claim.",
    ),
    figures([
      slots.length > 0 && !run.isUndated && ["Period", capital(span(slots[0], slots.at(-1)))],
      ["Records read", number(totals.posts + sum(account.skipped, ([, count]) => count))],
    ]),
    section(
      "Methods",
      "A paragraph to quote, with its references.",
      h("p.methods", methods),
      folded(
        heading,
        h(
          "ul.plain",
          references.map((text) => h("li", text)),
        ),
      ),
    ),
    run.edits.length > 0 &&
      section(
        "Edits",
        "What the analyst changed.",
        h(
          "ul.plain",
          run.edits.map(({ sentence }) => h("li", h("bdi", sentence))),
        ),
      ),
    h(
      "div.halves",
      accountSection(),
      section(
        "Settings",
        null,
        h(
          "ul.plain",
          run.settings_in_words.map((text) => h("li", text)),
        ),
        folded("As options", table(["Option", "Value"], Object.entries(run.settings).map(setting))),
        folded("Versions", table(["Of", "Version"], Object.entries(run.versions))),
      ),
    ),
    run.bic.length > 0 && bicSection(),
    run.held && contentsSection(),
  ];
}

function contentsSection() {
  const row = ([key, [name, source]]) => [
    name,
    `${number(run.held[key])} of ${number(run.totals[key])}`,
    h("code", `topictide export ${run.file} ${source}`),
  ];
  return section(
    "What this page holds",
    `To stay small enough to send, it keeps the stories that rank highest, a few typical and random posts of each, cut to ${run.longest_text} characters, and the topics of the busiest windows. For searching, it knows which of the words and phrases that it shows are in ${run.every > 1 ? `one post in ${number(run.every)}` : "each other post"}. It has no word of a hidden or excluded post.`,
    h(
      "div.contents",
      table(["Of the run's", "Here", "To get them all"], Object.entries(CONTENTS).map(row)),
    ),
  );
}

function accountSection() {
  const part = (text, count) => [h("span.part", text), number(count)];
  const { statuses, skipped } = run.account;
  return section(
    "Account of records",
    null,
    table(
      ["Records", "Number"],
      [
        [h("b", "Stored as posts"), number(run.totals.posts)],
        ...Object.keys(STATUSES)
          .filter((key) => statuses[key])
          .map((key) => part(STATUSES[key], statuses[key])),
        [h("b", "Skipped"), number(sum(skipped, ([, count]) => count))],
        ...skipped.map(([reason, count]) => part(reason, count)),
      ],
    ),
  );
}
