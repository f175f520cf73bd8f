// The first screen, with the folder's runs, and the one that adds posts to a run.

import { h, notice, section } from "../../dom.js";
import { askDesk, runAddress } from "../../live/server.js";
import { counted, momentOf, unitOf } from "../../wording.js";
import { intake } from "../intake.js";

function runLine({ name, posts, slot, changed, fault }) {
  const title = h("bdi", name.replace(/\.tide$/, ""));
  const size =
    fault ?? `${counted(posts, "post")}${/\d/.test(slot) ? `, by ${unitOf(slot).per}` : ""}`;
  return h(
    "li",
    h(
      "div",
      fault ? h("b", title) : h("a.label", { href: runAddress(name) }, title),
      h("p.note", size),
    ),
    h("small", `Changed ${momentOf(changed)}`),
  );
}

export async function startView() {
  const desk = await askDesk("runs");
  return [
    h("h1", "What are your posts about?"),
    h(
      "p.lead",
      "Give it timestamped posts or articles. It finds their subjects and stories, and follows them over time.",
    ),
    intake(desk),
    section(
      ["Runs in ", h("bdi", desk.folder)],
      null,
      desk.runs.length
        ? h("ul.rows", desk.runs.map(runLine))
        : notice("None yet. Your first will be saved here."),
    ),
  ];
}

export async function addView() {
  return [
    h("h1", "Add posts"),
    h(
      "p.lead",
      "Stories go on where they were, and your edits apply to the new posts too. A post that the run has already is not stored twice.",
    ),
    intake(await askDesk("runs")),
  ];
}
