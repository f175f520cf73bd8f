// Links from one view to another.

import { address } from "./address.js";
import { h } from "./dom.js";
import { shown } from "./router.js";
import { source } from "./source.js";

/** A link from one view to another keeps to the reader's measure. */
function onward(view, subject, parameters) {
  const measure = shown.route.measure === "share" && "share";
  return address(view, subject, { ...parameters, measure });
}

export const slotAddress = (slot) => address("slot", slot.key);
export const searchAddress = (q) => address("search", undefined, { q });
export const subjectAddress = ({ type, id }, parameters) => onward(type, id, parameters);
export const rowAddress = (row, parameters) =>
  subjectAddress(row.strand ?? row.story, { ...parameters, slot: row.slot.key });
export const compareAddress = (items, parameters) =>
  onward("compare", undefined, { items, ...parameters });

export const postsAddress = (which) => address("posts", undefined, which);
export const whose = ({ type, id }) => ({ [type === "strand" ? "strand" : "story"]: id });

/** A number leads to its posts, where the source has them all. */
export const toPosts = (text, which) =>
  source.posts ? h("a.count", { href: postsAddress(which) }, text) : text;

// An address lists them as "story:12;strand:345;term:liberia".
export const itemKey = ({ type, id }) => `${type}:${String(id).replaceAll(";", " ")}`;
