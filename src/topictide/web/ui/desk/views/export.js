// Taking things out: the tables, the methods paragraph and the offline report.

import { h, section } from "../../dom.js";
import { run, source } from "../../source.js";
import { entry, tickBox, tickBoxes, ticked } from "../fields.js";
import { fetchFile, say, tableButtons, workButton } from "../status.js";

// Each table's name, what one of its rows is, and what else asks for it.
const EXPORTS = [
  ["posts", "Posts", "Each post, with its story, subject and kept fields"],
  ["stories", "Stories", "Each story, with its label, kind, size and peak"],
  ["timeline", "Timeline of stories", "Each story in each slot", { level: "story" }],
  ["subjects", "Subjects", "Each subject, with its share and keywords"],
  ["timeline", "Timeline of subjects", "Each subject in each slot", { level: "subject" }],
  ["post_subjects", "Shares of posts", "Each post's share of each of its subjects"],
  ["strands", "Strands", "Each tight group of posts within a story"],
  ["slots", "Slots", "Each slot, with its posts"],
  ["edits", "Edits", "Each edit in force"],
  ["skipped", "Skipped records", "Each record that was not stored, and why"],
  ["summaries", "Summaries", "Each stored paragraph"],
  ["previews", "Link previews", "Each fetched title and image"],
  ["chains", "Chains", "The stories as they were seen at the time"],
  ["themes", "Themes", "Each group of a window's topics"],
  ["topics", "Topics", "Each topic of each window"],
  ["terms", "Terms", "The words of each topic"],
  ["bic", "Model choice", "The fit of each number of topics that was tried"],
];

function reportForm() {
  const box = (name) => tickBox("by", name, h("bdi", name), run.fields.includes(name));
  const save = () =>
    fetchFile({
      table: "report",
      title: form.elements.title.value || null,
      by: ticked(form, "by"),
    });
  const button = workButton("Save the report", save, { class: "primary" });
  const form = h(
    "form.sheet",
    { onsubmit: (event) => (event.preventDefault(), button.click()) },
    entry("title", "Title", { placeholder: `Stories in ${run.title}` }),
    tickBoxes("Its readers may see, and split by", run.allFields.map(box)),
    h("div.controls", button),
  );
  return form;
}

export async function exportView() {
  await source.about();
  async function copy() {
    await navigator.clipboard.writeText(run.methods);
    say("file", "The methods and their references are copied.");
  }
  const line = ([table, name, what, more]) =>
    h("li", h("div", h("b", name), h("p.note", what)), tableButtons(name, { table, ...more }));
  const offered = EXPORTS.filter((one) => run.subjects || !/subject/.test(`${one[0]} ${one[1]}`));
  return [
    h("h1", "Export"),
    h(
      "p.note",
      "Each has your edits. To save a chart, or some of the posts, use the buttons beside them.",
    ),
    h(
      "div.halves",
      h(
        "div",
        section(
          "The offline report",
          "One file that opens in any browser. It quotes a few posts of each story, and none that is hidden or excluded.",
          reportForm(),
        ),
        section(
          "Methods",
          "A paragraph to quote, with its references.",
          h("div.controls", workButton("Copy", copy)),
          run.methods.split(/\n+/).map((text) => h("p.methods", text)),
        ),
      ),
      section("Tables", null, h("ul.rows", offered.map(line))),
    ),
  ];
}
