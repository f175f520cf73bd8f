// The inputs of the app's forms.

import { h } from "../dom.js";
import { ask } from "../live/server.js";
import { counted } from "../wording.js";
import { warning } from "./status.js";

const PAUSE = 200; // milliseconds after typing

export function entry(name, label, attributes = {}, hint = null) {
  const input = h("input", { name, autocomplete: "off", dir: "auto", ...attributes });
  return h("label.entry", h("span", label), input, hint && h("small", hint));
}

/** Each option is [value, text]. */
export function menu(name, label, options, current = "") {
  const option = ([value, text]) => h("option", { value, selected: value === current }, text);
  return h("label.entry", h("span", label), h("select", { name }, options.map(option)));
}

export const tickBox = (name, value, text, checked, type = "checkbox") =>
  h("label.tick", h("input", { type, name, value, checked }), h("span", text));

export const tickBoxes = (legend, boxes) => h("fieldset", h("legend", legend), h("div", boxes));
export const ticked = (form, name) => new FormData(form).getAll(name);

/** A function that fills a box with what `make` gives, after a pause. The last call wins. */
export function filler(box, make) {
  let [timer, turn] = [null, 0];
  return () => {
    const mine = ++turn;
    clearTimeout(timer);
    box.ariaBusy = "true";
    timer = setTimeout(async () => {
      const content = await make().catch(warning);
      if (mine !== turn) return;
      box.replaceChildren(h("div", content));
      box.ariaBusy = null;
    }, PAUSE);
  };
}

/** A choice among all the stories, or the subjects if it is `like` one. It is named "story". */
export function storyPicker(label, like) {
  const [list, words] = [h("div.candidates"), entry("words", label, { type: "search" })];
  const input = words.querySelector("input");
  const fill = filler(list, async () => {
    const found = await ask("candidates", { words: input.value, like });
    const box = ({ id, tag, label, posts }) => {
      const text = [h("bdi", label), " ", h("small", `${tag} · ${counted(posts, "post")}`)];
      return tickBox("story", id, text, false, "radio");
    };
    return found.length
      ? tickBoxes("Choose one", found.map(box))
      : h("p.note", "None has those words.");
  });
  input.addEventListener("input", () => {
    // A choice that is about to go out of sight must not be the one that is saved.
    for (const radio of list.querySelectorAll("input")) radio.checked = false;
    fill();
  });
  fill();
  return [words, list];
}
