// Estimates with their intervals, one under another.

import { h, svg } from "../dom.js";
import { idOf } from "../source.js";
import { capital } from "../wording.js";
import { PAINT, lettering, rule } from "./drawing.js";
import { subjectLink } from "./lanes.js";
import { saveButtons } from "./saving.js";

export const isSure = (row) => row.q !== null && row.q < 0.05;

function points(share, reach) {
  const text = (100 * Math.abs(share)).toFixed(reach >= 0.1 ? 1 : reach >= 0.001 ? 2 : 4);
  return `${share < 0 ? "−" : "+"}${text}`;
}

export function estimateText(row, reach = Math.abs(row.estimate)) {
  if (row.p === null) return "not testable";
  const [estimate, low, high] = [row.estimate, row.low, row.high].map((x) => points(x, reach));
  return `${estimate} (${low} to ${high}), q ${row.q < 0.001 ? "< 0.001" : `= ${row.q.toFixed(3)}`}`;
}

function drawForest(sheet, rows, reach) {
  const [left, width, start] = [310, 230, sheet.y];
  const xOf = (value) => left + (width * (1 + value / reach)) / 2;
  for (const row of rows) {
    const hue = isSure(row) ? "blue" : "grey";
    sheet.write(row.name ?? row.of.label, { hue: "ink", size: 12 }, left - sheet.left - 10);
    const y = sheet.y - 4;
    if (row.p !== null) {
      sheet.add(rule(xOf(row.low), y, xOf(row.high), y, hue));
      sheet.add(svg("circle", { cx: xOf(row.estimate), cy: y, r: 3.5, fill: PAINT[hue] }));
    }
    const style = { size: 11, anchor: "end", hue: isSure(row) ? "ink" : "soft" };
    sheet.add(lettering(estimateText(row, reach), sheet.right, sheet.y, style));
    sheet.y += 3;
  }
  sheet.add(rule(xOf(0), start, xOf(0), sheet.y, "ink"));
}

/** Each row is a trend `of` a subject. With a `name`, that stands for the subject's. */
export function forest(given, { title, note }) {
  const rows = given.toSorted((a, b) => b.estimate - a.estimate);
  const reach = Math.max(1e-9, ...rows.flatMap((row) => [-row.low, row.high]));
  const at = (value) => 50 + (50 * value) / reach;
  const line = (row) =>
    h(
      isSure(row) ? "li.sure" : "li",
      row.name ? h("bdi", row.name) : subjectLink(row.of),
      h(
        "div.reach",
        { "aria-hidden": "true" },
        row.p !== null && [
          h("i", { style: `left:${at(row.low)}%;right:${100 - at(row.high)}%` }),
          h("b", { style: `left:${at(row.estimate)}%` }),
        ],
      ),
      h("span", estimateText(row, reach)),
    );
  const units = "Percentage points of share, with 95% intervals. Blue has q under 0.05.";
  const figures = ["estimate", "low", "high", "p", "q"];
  const cells = (row) => [idOf(row.of), row.of.label, row.contrast, ...figures.map((n) => row[n])];
  const file = {
    title: capital(title),
    units,
    note,
    draw: (sheet) => drawForest(sheet, rows, reach),
    table: () => [["subject", "label", "contrast", ...figures], ...rows.map(cells)],
  };
  return h(
    "div.forest",
    h("div.under", h("p.caption", units), saveButtons(file)),
    h("ol", rows.map(line)),
  );
}
