// Tests of change over time, around a date, or between groups.

import { address, go } from "../../address.js";
import { forest } from "../../charts/forest.js";
import { chips } from "../../controls.js";
import { DATE_ADVICE, dayAt, slotsAround } from "../../dates.js";
import { h, section } from "../../dom.js";
import { ask } from "../../live/server.js";
import { run } from "../../source.js";
import { capital, groupBy, number } from "../../wording.js";
import { entry, menu, tickBox, tickBoxes, ticked } from "../fields.js";
import { tableButtons, warning } from "../status.js";

function testForm({ level, by, adjust, unit }, before) {
  const fields = run.allFields.map((name) => [name, name]);
  const levels = Object.entries({ ...(run.subjects && { subject: "Subjects" }), story: "Stories" });
  function onsubmit(event) {
    event.preventDefault();
    const given = Object.fromEntries(new FormData(event.target));
    const held = ticked(event.target, "adjust").join(",");
    go(address("trends", undefined, { ...given, adjust: held }));
  }
  const box = (name) => tickBox("adjust", name, h("bdi", name), adjust?.includes(name));
  return h(
    "form.sheet",
    { onsubmit },
    h(
      "div.entries",
      menu("level", "The shares of", levels, level),
      menu("by", "Compare groups of", [["", "None: change over time"], ...fields], by),
      !run.isUndated &&
        entry("before", "Before and after", { value: before, placeholder: "A date, or none" }),
      menu("unit", "Posts are related by", [["", "Author, if known"], ...fields], unit),
    ),
    h("div.controls", tickBoxes("Adjust for", run.allFields.map(box)), h("button.primary", "Test")),
  );
}

function testResults(route, options, { rows, assumptions, total }) {
  const { level } = options;
  for (const row of rows) row.of = { type: level, id: row[level], label: row.label };
  const contrasts = groupBy(rows, (row) => row.contrast);
  const names = [...contrasts.keys()];
  const name = contrasts.has(route.parameters.test) ? route.parameters.test : names[0];
  if (!name) return h("p.notice", "There is nothing to test.");
  const choice = (test) => [test, route.with({ test }), test === name];
  return [
    section(
      h("bdi", capital(name)),
      total > rows.length && `These are the surest. The table has all ${number(total)} tests.`,
      h(
        "div.controls",
        names.length > 1 && chips("Test", names.map(choice)),
        tableButtons("All the tests", { table: "trends", ...options }, "The whole table"),
      ),
      forest(contrasts.get(name), { title: name, note: assumptions.join(" ") }),
    ),
    section("What is assumed", null, h("p.methods", assumptions.join(" "))),
  ];
}

export async function trendsView(route) {
  const { unit, adjust, before: typed } = route.parameters;
  const groups = run.allFields.filter((name) => !["author", "source"].includes(name));
  const by = route.parameters.by ?? (run.isUndated ? groups[0] : undefined);
  const level = route.parameters.level === "story" || !run.subjects ? "story" : "subject";
  const date = slotsAround(typed, run.slots)?.date;
  const before =
    date &&
    (/\d:\d/.test(typed)
      ? new Date(date.from).toISOString().slice(0, date.exact ? 99 : 16)
      : dayAt(date.from));
  const options = { level, by, unit, before, adjust: adjust?.split(",") };
  const draw = (found) => testResults(route, options, found);
  return [
    h("h1", "Trends"),
    h("p.note", "Did a share change, or differ between groups, by more than chance would give?"),
    testForm(options, typed),
    typed && !date ? h("p.notice", DATE_ADVICE) : await ask("tests", options).then(draw, warning),
  ];
}
