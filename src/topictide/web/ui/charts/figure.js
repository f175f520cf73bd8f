// A chart of time with its scale, dates and keys, on the page and as a file.

import { h } from "../dom.js";
import { capital } from "../wording.js";
import { keysOf, legend, levels, ruler, ticksOf } from "./axis.js";
import { lettering, widthOf } from "./drawing.js";
import { saveButtons } from "./saving.js";
import { MEASURES, levelText, peakText, seriesTable, topOf, unitsOf } from "./series.js";
import { shapesOf, strip, swatch } from "./strip.js";

/** A drawing over gridlines at the `scale`'s values, which have a margin as wide as they need. */
export function plotted(scale, textOf, drawing, ticks) {
  const line = (value) =>
    h(
      "div",
      { style: `bottom:${(100 * (value - scale[0])) / (scale.at(-1) - scale[0])}%` },
      h("span", textOf(value)),
    );
  const margin = Math.max(4, ...scale.map((value) => textOf(value).length));
  const grid = h("div.grid", { "aria-hidden": "true" }, scale.map(line));
  return h("div.plot", { style: `--margin:${margin}` }, h("div.frame", grid, drawing), ticks);
}

/** `plot` is a strip's, with its `measure`; perhaps `units`, a `note`, `keys` and a fixed `top`. */
export function figure(plot) {
  const { axis, series, measure, units = unitsOf(measure), note, brief } = plot;
  const highest =
    plot.top ?? Math.max(0, ...series.map(({ marks }) => (marks.length ? topOf(marks).value : 0)));
  const scale = levels(0, highest, { least: MEASURES[measure].least });
  const textOf = (level) => levelText(measure, level);
  const several = series.length > 1 ? series : [];
  const peak =
    series.length === 1 && series[0].marks.length > 0 && `Peak: ${peakText(series[0], measure)}`;
  function draw(sheet) {
    sheet.legend(
      keysOf(
        axis,
        several.map(({ hue, name }) => [hue, name, plot.lines]),
      ),
    );
    const left = sheet.left + widthOf(textOf(scale.at(-1))) + 16;
    const box = { x: left, y: sheet.y + (peak ? 30 : 18), width: sheet.right - left, height: 280 };
    sheet.bands(box, plot);
    const yOf = sheet.scale(box, scale, textOf);
    sheet.shapes(box, shapesOf({ ...plot, selected: null }, scale.at(-1)), axis.width);
    if (peak) {
      const { slot, value } = topOf(series[0].marks);
      const half = widthOf(peak, { weight: 700 }) / 2;
      const x = Math.max(
        box.x + half,
        Math.min(box.x + (box.width * axis.middle(slot)) / 100, sheet.right - half),
      );
      sheet.add(lettering(peak, x, yOf(value) - 7, { hue: "ink", weight: 700, anchor: "middle" }));
    }
    sheet.y = box.y + box.height;
    sheet.ticks(box, ticksOf(axis, 10));
  }
  const file = { title: plot.title, units: `${units}. ${capital(axis.name)}.`, note, draw };
  const shownScale = brief ? [0, highest] : scale;
  return h(
    brief ? "div.figure.brief" : "div.figure",
    h("p.caption", h("span", units), peak && !brief && h("b", peak)),
    plotted(shownScale, textOf, strip(plot, shownScale.at(-1)), ruler(axis)),
    h(
      "div.under",
      legend(axis, [
        ...several.map((one) => [swatch(one, plot.lines), one.name]),
        ...(plot.keys ?? []),
      ]),
      saveButtons({ ...file, table: () => seriesTable(axis, series) }),
    ),
    note && h("p.note", note),
  );
}
