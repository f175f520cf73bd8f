// Steps through the pages of a long list.

import { field, form } from "../controls.js";
import { h } from "../dom.js";
import { number } from "../wording.js";

export const pageIn = (route) => Math.min(Math.max(parseInt(route.parameters.page) || 1, 1), 1e9);

export function pager(route, page, total, step) {
  const last = Math.ceil(total / step);
  if (last < 2) return null;
  const link = (to, rel, text) =>
    to < 1 || to > last
      ? h("a.button", { role: "link", "aria-disabled": "true" }, text)
      : h("a.button", { href: route.with({ page: to }), rel }, text);
  const input = field("page", "Page", { value: page, size: 4, inputmode: "numeric" });
  const jump = form(
    "Go",
    (inputs) => route.with({ page: inputs.page.value }),
    input,
    h("small", `of ${number(last)}`),
  );
  return h(
    "div.controls.pager",
    link(page - 1, "prev", "← Previous"),
    jump,
    link(page + 1, "next", "Next →"),
  );
}
