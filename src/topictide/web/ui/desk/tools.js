// The edits that can be made of a story, a strand, a subject, a search or some posts.

import { address } from "../address.js";
import { h, notice } from "../dom.js";
import { runName } from "../live/server.js";
import { FIRST_SUBJECT, run } from "../source.js";
import { counted, postsOf, quoted, sum } from "../wording.js";
import { editDialog } from "./editing.js";
import { entry, storyPicker, tickBox, tickBoxes, ticked } from "./fields.js";
import { reload, runJob } from "./following.js";
import { say, workButton } from "./status.js";

export const groupAddress = (id) => address(id > FIRST_SUBJECT ? "subject" : "story", id);
const toTheNew = ({ made }) => groupAddress(made);
const typedIn = (form, name) => form.elements[name].value.trim();
const pickedIn = (form) => Number(ticked(form, "story")[0]) || null;

const renaming = ({ id, label }) => ({
  title: `Rename ${quoted(label)}`,
  note: "Your name stays through later posts, in every table and page.",
  verb: "Rename",
  fields: entry("label", "Name", { value: label, required: true }),
  editOf: (form) =>
    typedIn(form, "label") && { action: "rename", story: id, label: typedIn(form, "label") },
});

const merging = ({ type, id, label }) => ({
  title: `Merge another ${type} into ${quoted(label)}`,
  note: "The two are then counted as one, now and in later posts.",
  verb: "Merge",
  fields: storyPicker("Find it by name, keyword or id", id),
  editOf: (form) => pickedIn(form) && { action: "merge", stories: [id, pickedIn(form)] },
});

const hiding = ({ id, label }) => ({
  title: `Hide ${quoted(label)}`,
  note: "It leaves lists and pages, and no report quotes its posts. In tables it stays, marked as hidden.",
  verb: "Hide",
  editOf: () => ({ action: "hide", stories: [id] }),
  onward: () => "#overview",
});

function splittingStrands(label, parts) {
  const box = ({ strand, rows }) => {
    const here = sum(rows, postsOf);
    const size = h(
      "small",
      here < strand.posts && `${here} of its `,
      counted(strand.posts, "post"),
    );
    return tickBox("strand", strand.id, [h("bdi", strand.label), " ", size], parts.length === 1);
  };
  const largestFirst = parts.toSorted((a, b) => sum(b.rows, postsOf) - sum(a.rows, postsOf));
  const strandsIn = (form) => ticked(form, "strand").map(Number);
  return {
    title: `Split ${quoted(label)}${parts.length === 1 ? " off" : ""}`,
    note: "The strands that you choose become one new story.",
    verb: "Split",
    fields: h("div.candidates", tickBoxes("Strands", largestFirst.map(box))),
    editOf: (form) => strandsIn(form).length && { action: "split", strands: strandsIn(form) },
    onward: toTheNew,
  };
}

const splittingByWords = ({ id, label }) => ({
  title: `Split ${quoted(label)}`,
  note: "Its posts that match become a new subject.",
  verb: "Split",
  fields: entry("query", "Words", { required: true }, "As in a search: tax OR tariff*"),
  editOf: (form) =>
    typedIn(form, "query") && { action: "split", strands: [id], query: typedIn(form, "query") },
  onward: toTheNew,
});

export function defining({ query = "", posts = [] }) {
  const hint = 'As in a search: nurse* OR "health worker"';
  function editOf(form) {
    const [label, query] = [typedIn(form, "label"), posts.length ? null : typedIn(form, "query")];
    return (
      (query || posts.length) && { action: "define", label: label || "New story", query, posts }
    );
  }
  return {
    title: posts.length
      ? `Define a story by ${counted(posts.length, "example")}`
      : "Define a story by words",
    note: `It has every post that ${posts.length ? "is like these" : "matches"}, now and later. They stay in their other stories too.`,
    verb: "Define",
    fields: [
      entry("label", "Name", { required: true }),
      !posts.length && entry("query", "Words", { value: query, required: true }, hint),
    ],
    editOf,
    onward: toTheNew,
  };
}

export const moving = (posts) => ({
  title: `Move ${counted(posts.length, "post")}`,
  note: "They leave their stories, and count in the one that you choose.",
  verb: "Move",
  fields: storyPicker("Find the story by name, keyword or id"),
  editOf: (form) => pickedIn(form) && { action: "move", posts, story: pickedIn(form) },
});

export const excluding = (posts) => ({
  title: `Exclude ${counted(posts.length, "post")}`,
  note: "They count in no story or subject, and no report quotes them. The run keeps them.",
  verb: "Exclude",
  editOf: () => ({ action: "exclude", posts }),
});

export const editButton = (text, dialogOf) =>
  h("button", { "aria-haspopup": "dialog", onclick: () => editDialog(dialogOf()) }, text);

async function finishRun() {
  const { error } = await runJob({ run: runName, options: {} });
  if (error) say("fault", error);
  await reload();
}

export function toolsFor(one) {
  if (!one) return run.isUnfinished && notice(workButton("Finish the run", finishRun));
  const { type, id, label, kind, parts, rows } = one;
  if (type === "term") return editButton("Define a story", () => defining({ query: id }));
  const isFound = kind !== "defined";
  const buttons =
    type === "strand"
      ? editButton("Split off", () => splittingStrands(label, [{ strand: one, rows }]))
      : [
          editButton("Rename", () => renaming(one)),
          isFound && editButton("Merge", () => merging(one)),
          type === "subject" && editButton("Split", () => splittingByWords(one)),
          isFound && parts?.length > 1 && editButton("Split", () => splittingStrands(label, parts)),
          editButton("Hide", () => hiding(one)),
          h("a.button", { href: address("code", undefined, { story: id }) }, "Validate"),
        ];
  return h("div.controls.tools.on-screen", { role: "group", "aria-label": "Correct" }, buttons);
}
