// A post's text with the words that a search found in it.

import { h } from "./dom.js";

const SPACED = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{N}]";
const AROUND_A_MATCH = 70; // characters

/** The marks are words or phrases in lower case, as the post spells them. */
function finder(marks) {
  const spelled = (mark) => (mark.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join("[^\\p{L}\\p{N}]{0,9}");
  const forms = marks
    .map(spelled)
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  // Only between two letters of a script with spaces is there no edge of a word.
  const edge = `(?:(?<!${SPACED})|(?!${SPACED}))`;
  return forms.length > 0 && new RegExp(`${edge}(${forms.join("|")})${edge}`, "iu");
}

export function marked(text, marks = []) {
  const form = finder(marks);
  return form ? text.split(form).map((part, at) => (at % 2 ? h("mark", part) : part)) : text;
}

/** The words around a post's first match. */
export function excerpt({ title, text, marks }) {
  const whole = [title, text].filter(Boolean).join(" · ");
  const at = finder(marks) ? Math.max(whole.search(finder(marks)), 0) : 0;
  const start = at > AROUND_A_MATCH ? whole.lastIndexOf(" ", at - AROUND_A_MATCH / 2) + 1 : 0;
  const from = at - start > AROUND_A_MATCH * 2 ? at - AROUND_A_MATCH / 4 : start;
  const end = at + 2 * AROUND_A_MATCH;
  return marked(
    `${from ? "…" : ""}${whole.slice(from, end)}${end < whole.length ? "…" : ""}`,
    marks,
  );
}
