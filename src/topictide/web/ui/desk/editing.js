// Making an edit: a dialog that shows what would change, and saves it when the reader agrees.

import { h, table } from "../dom.js";
import { act, ask } from "../live/server.js";
import { postList } from "../posts.js";
import { main } from "../router.js";
import { counted, number } from "../wording.js";
import { filler } from "./fields.js";
import { reload } from "./following.js";
import { say, warning, workButton } from "./status.js";

function forecastOf({ changes, made, overlaps, suggested, total, posts }) {
  const line = ({ tag, label, before, after }) => [
    [h("bdi", label), " ", h("span.id", tag)],
    number(before),
    h("b", number(after)),
  ];
  const lines = [...changes.map(line), made !== null && ["The new one", "", h("b", number(made))]];
  const shared = ([label, count], at) => [at > 0 && ", ", h("bdi", label), ` (${number(count)})`];
  return [
    lines.some(Boolean) && table(["Posts in", "Now", "After"], lines.filter(Boolean)),
    overlaps.length > 0 && h("p.note", "They also stay in ", overlaps.map(shared), "."),
    suggested?.length > 0 && h("p.note", "Like posts also say: ", h("bdi", suggested.join(", "))),
    total > 0 && [
      h(
        "h3",
        total > posts.length
          ? `${posts.length} of the ${counted(total, "post")}, at random`
          : "The posts",
      ),
      postList(posts),
    ],
  ];
}

/** Save an edit, and show its effect. `onward` gives the address to go to, if that is another. */
export async function saveEdit(given, onward = () => null) {
  const made = await act("edit", given);
  const isUndo = given.action === "undo";
  const undo = () => saveEdit({ action: "undo", edit: made.edit });
  const later = !made.isShown && " Another command is writing; this shows when that is done.";
  const sentence = [isUndo && "Undone: ", h("bdi", `${made.sentence}.`), later];
  say("edit", h("p", sentence), !isUndo && workButton("Undo", undo));
  const target = made.isShown && onward(made);
  if (target) history.pushState(null, "", target);
  // The edit is saved even if the page can't be drawn just now.
  main.ariaBusy = "true";
  await reload().catch((error) => {
    main.ariaBusy = null;
    say("fault", warning(error));
  });
}

/** `editOf(form)` gives the edit that the `fields` name, or nothing while they are incomplete. */
export function editDialog({ title, note, verb, fields, editOf, onward }) {
  const [preview, outcome] = [h("div.preview", { "aria-live": "polite" }), h("div")];
  const foresee = filler(preview, async () => {
    const edit = editOf(form);
    return edit && forecastOf(await ask("forecast", edit));
  });
  const save = h("button.primary", verb);
  async function onsubmit(event) {
    event.preventDefault();
    const edit = editOf(form);
    if (save.ariaDisabled) return;
    if (!edit)
      return outcome.replaceChildren(
        h("p.notice.fault", { role: "alert" }, "Complete the choice above."),
      );
    save.ariaDisabled = "true";
    const waiting = "Saving… If another command is writing to the run, this waits its turn.";
    outcome.replaceChildren(h("p.note", { role: "status" }, waiting));
    try {
      await saveEdit(edit, (made) => (dialog.close(), onward?.(made)));
      dialog.close();
    } catch (error) {
      outcome.replaceChildren(warning(error));
      if (!dialog.open) say("fault", warning(error));
    }
    save.ariaDisabled = null;
  }
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const form = h(
    "form.sheet",
    { onsubmit, oninput: () => (outcome.replaceChildren(), foresee()) },
    h("h2", { id: "dialog-title", dir: "auto" }, title),
    h("p.note", note),
    fields,
    preview,
    h("div.foot", outcome, h("div.controls", cancel, save)),
  );
  const dialog = h(
    "dialog",
    { "aria-labelledby": "dialog-title", onclose: () => dialog.remove() },
    form,
  );
  document.body.append(dialog);
  dialog.showModal();
  form.querySelector("input")?.select();
  foresee();
}
