// Links from one view to another.

import { address } from "./address.js";
import { shown } from "./router.js";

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

// An address lists them as "story:12;strand:345;term:liberia".
export const itemKey = ({ type, id }) => `${type}:${String(id).replaceAll(";", " ")}`;
