// How some files will be read: the choices, and the first rows that they give.

import { h, notice, table } from "../dom.js";
import { asSentence } from "../live/server.js";
import { counted, momentOf, number } from "../wording.js";
import { entry, menu, tickBox, tickBoxes, ticked } from "./fields.js";

const ROLES = { text: "Text", time: "Time", title: "Title", author: "Author", id: "Id" };
const SLOT_LENGTHS = {
  "": "Choose for me",
  "10m": "10 minutes",
  "1h": "An hour",
  "6h": "6 hours",
  "1d": "A day",
  "1w": "A week",
  "1mo": "A month",
  "1y": "A year",
};

/** Only what the user chooses is passed on, so that the rest is found as `run` would find it. */
export function optionsIn(form, found) {
  const given = [...new FormData(form)].filter(([name, value]) => value && name !== "name");
  const kept = ticked(form, "keep_field");
  const isChanged =
    `${kept.toSorted()}` !== `${found.kept.filter((name) => found.columns.includes(name)).sort()}`;
  return { ...Object.fromEntries(given), keep_field: isChanged ? ["none", ...kept] : undefined };
}

export function readingChoices({ columns, roles, kept }, zones) {
  const each = columns.map((name) => [name, name]);
  const role = ([name, label]) => {
    const own = roles[name]?.length ? `${roles[name].join(", ")} (found)` : "None found";
    return menu(`${name}_field`, label, [
      ["", own],
      ...each,
      ...(name === "time" ? [["none", "Do without"]] : []),
    ]);
  };
  const used = Object.values(roles).flat();
  const others = columns.filter((name) => !used.includes(name));
  const box = (name) => tickBox("keep_field", name, h("bdi", name), kept.includes(name));
  const more = h(
    "div.entries",
    entry("time_format", "Spelling of times", {
      placeholder: "%d/%m/%Y %H:%M",
      list: "time-formats",
    }),
    h(
      "datalist",
      { id: "time-formats" },
      ["%d/%m/%Y", "%m/%d/%Y", "%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M"].map((value) =>
        h("option", { value }),
      ),
    ),
    entry("encoding", "Encoding", { placeholder: "cp1252" }),
  );
  return [
    h(
      "div.entries",
      columns.length > 0 && Object.entries(ROLES).map(role),
      zones && [
        menu("timezone", "Time zone", [["", "UTC"], ...zones.map((zone) => [zone, zone])]),
        menu("slot", "Count posts by", Object.entries(SLOT_LENGTHS)),
      ],
    ),
    others.length > 0 && tickBoxes("Keep these columns, to filter and compare by", others.map(box)),
    h("details", h("summary", "If dates or letters come out wrong"), more),
  ];
}

export function firstRows({ fault, rows, kept, seen, isAll, skips, skipped, warnings }) {
  const hasAuthors = rows.some((row) => row.author);
  const head = ["Time", "Text", ...(hasAuthors ? ["Author"] : []), ...kept];
  const line = ({ time, title, text, author, fields }) => [
    time ? momentOf(time) : "None",
    h("p.text", { dir: "auto" }, title && [h("b", title), " "], text),
    ...(hasAuthors ? [h("bdi", author)] : []),
    ...kept.map((name) => h("bdi", fields[name])),
  ];
  const among = `${isAll ? "the" : "the first"} ${counted(seen, "record")}`;
  const skip = ([file, row, reason]) => h("li", h("bdi", `${file}, row ${row}: ${reason}`));
  const frame = { tabindex: 0, role: "region", "aria-label": "First rows" };
  return [
    fault && h("p.notice.fault", { role: "alert" }, asSentence(fault)),
    warnings.map((text) => notice(asSentence(text))),
    rows.length > 0 && h("div.rows-read", frame, table(head, rows.map(line))),
    seen > 0 && h("p.note", `${skips ? number(skips) : "None"} of ${among} will be skipped.`),
    skips > 0 && h("ul.plain", skipped.map(skip)),
  ];
}
