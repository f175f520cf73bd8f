// The history of edits, each of which can be taken back.

import { h, notice } from "../../dom.js";
import { ask } from "../../live/server.js";
import { saveEdit } from "../editing.js";
import { tableButtons, workButton } from "../status.js";
import { defining, editButton, groupAddress } from "../tools.js";

function editLine({ edit, sentence, about }) {
  const mention = ([id, label, isHidden]) =>
    isHidden ? h("bdi", label) : h("a", { href: groupAddress(id) }, h("bdi", label));
  const undo = () => saveEdit({ action: "undo", edit });
  return h(
    "li",
    h("span.id", edit),
    h("div", h("p", h("bdi", `${sentence}.`)), h("p.byline", about.map(mention))),
    workButton("Undo", undo, { "aria-label": `Undo edit ${edit}` }),
  );
}

export async function editsView() {
  const edits = await ask("edits");
  return [
    h("h1", "Edits"),
    h(
      "p.lead",
      "Rename, merge, split or hide a story or a subject on its own page. Choose posts in a list to move or exclude them.",
    ),
    h(
      "div.controls",
      editButton("Define a story by words", () => defining({})),
      edits.length > 0 && tableButtons("The edits", { table: "edits" }),
    ),
    edits.length ? h("ol.rows", edits.map(editLine)) : notice("Nothing has been edited yet."),
  ];
}
