// Series on a time axis, as bars, stacked bars or lines. The shapes serve the page and saved files.

import { canvas, h, svg } from "../dom.js";
import { run } from "../source.js";
import { groupBy, joined, largest } from "../wording.js";
import { amountOf, covers } from "./series.js";
import { steer } from "./tip.js";

// Percent of the height, so that no slot with posts looks empty.
const THINNEST_BAR = { figure: 0.8, lane: 4 };
// The hues of lines, each with dashes that tell it apart without colour.
export const LINES = {
  blue: null,
  orange: "9 4",
  green: "3 4",
  pink: "12 4 2 4",
  amber: "18 5",
  ink: "2 4 2 9",
};
export const SERIES_HUES = Object.keys(LINES);
const TO_PARTIAL = "0.5 4";

/** Shapes are {hue, d, open, line, dashes}, in a box as wide as the axis and 100 high. */
export function barShapes({ axis, series, selected, isLane }, top) {
  const width = axis.width > 300 ? 1 : axis.width < 12 ? 0.6 : 0.82;
  const least = series.length > 1 ? 0 : THINNEST_BAR[isLane ? "lane" : "figure"];
  const floors = new Map();
  const bars = series.flatMap(({ marks, hue = "blue" }) =>
    marks.map(({ slot, value }) => {
      const [height, floor] = [Math.max((100 * value) / top, least), floors.get(slot) ?? 100];
      floors.set(slot, floor - height);
      const d = `M${axis.x(slot) + (1 - width) / 2} ${floor}v${-height}h${width}v${height}z`;
      return { hue: slot === selected && least ? "ink" : hue, open: slot.partial, d };
    }),
  );
  const alike = groupBy(bars, ({ hue, open }) => `${hue} ${open}`);
  return [...alike.values()].map((group) => ({ ...group[0], d: group.map(({ d }) => d).join("") }));
}

/** A line breaks where there is no data, and is dotted on its way to a partial slot. */
function lineShapes({ axis, series }, top) {
  return series.toReversed().flatMap((one) => {
    const values = new Map(one.marks.map((mark) => [mark.slot, mark.value]));
    const at = (slot) => `${axis.x(slot) + 0.5} ${100 - (100 * (values.get(slot) ?? 0)) / top}`;
    let [closed, open] = ["", ""];
    axis.slots
      .filter((slot) => covers(one, slot))
      .forEach((slot, place, all) => {
        const follows = place > 0 && axis.x(all[place - 1]) + 1 === axis.x(slot);
        if (slot.partial) open += `M${at(follows ? all[place - 1] : slot)}L${at(slot)}`;
        else closed += `${follows ? "" : `M${at(slot)}`}L${at(slot)}`;
      });
    const shape = (d, dashes) => ({ hue: one.hue, d, dashes, line: true });
    return [shape(closed, LINES[one.hue]), shape(open, TO_PARTIAL)].filter(({ d }) => d);
  });
}

export const shapesOf = (plot, top) => (plot.lines ? lineShapes : barShapes)(plot, top);

export function pathOf({ hue, d, open, line, dashes }) {
  const kinds = joined([hue, line ? "line" : "bar", open && "open"], " ");
  return svg("path", { class: kinds, d, "stroke-dasharray": dashes });
}

/** The key to a series. */
export function swatch({ hue }, isLine) {
  const line = { hue, d: "M0 1H1", line: true, dashes: LINES[hue] };
  return isLine ? h("i.stroke", canvas(1, 2, pathOf(line))) : h(`i.dot.${hue}`);
}

/** The stretches without data and the partial slots, as {kind, x, width} on the axis. */
export function bandsOf({ axis, series }) {
  const over = (kind, slots) =>
    slots.length > 0 && {
      kind,
      x: axis.x(slots[0]),
      width: axis.x(slots.at(-1)) + 1 - axis.x(slots[0]),
    };
  const [first, last] = (series.length === 1 && series[0].coverage) || [0, Infinity];
  return [
    ...axis.gaps.map((gap) => ({ ...gap, kind: "gap" })),
    over(
      "gap",
      axis.slots.filter(({ place }) => place < first),
    ),
    over(
      "gap",
      axis.slots.filter(({ place }) => place > last),
    ),
    over(
      "open",
      axis.slots.filter((slot) => slot.partial),
    ),
  ].filter(Boolean);
}

function stopsOf({ axis, series }) {
  const entries = series.flatMap((one) => one.marks.map((mark) => ({ one, mark })));
  const bySlot = groupBy(entries, ({ mark }) => mark.slot);
  const line = ({ one, mark }) =>
    h(
      "div",
      series.length > 1 && [h(`i.dot.${one.hue}`), h("bdi", one.name), ": "],
      amountOf(mark, one),
    );
  return axis.slots
    .filter((slot) => bySlot.has(slot))
    .map((slot) => {
      const here = bySlot.get(slot);
      const { headline, href } = largest(here, ({ mark }) => mark.value).mark;
      const quote = () =>
        here.length === 1 && headline && h("div.quote", { dir: "auto" }, headline);
      const cut = () => axis.cuts.has(slot) && h("div", "Only its days in this period");
      return { slot, href, lines: () => [...here.map(line), cut(), quote()] };
    });
}

/** `plot` has `axis`, `series` and `title`; perhaps `lines`, a `selected` slot and an `overlay`. */
export function strip(plot, top) {
  const { axis, series, title, selected, overlay } = plot;
  const band = ({ kind, x, width }) =>
    h(`i.band.${kind}`, {
      style: `left:${(100 * x) / axis.width}%;width:${(100 * width) / axis.width}%`,
    });
  const stops = stopsOf(plot);
  const element = h(
    "div.strip",
    {
      tabindex: stops.length ? 0 : null,
      role: "application",
      "aria-label": `${title}. The arrow keys choose a ${run.unit.noun}, and Enter opens it.`,
      "data-key": plot.key ?? title,
    },
    bandsOf(plot).map(band),
    axis.has(selected) && band({ kind: "selected", x: axis.x(selected), width: 1 }),
    canvas(axis.width, 100, shapesOf(plot, top).map(pathOf)),
    overlay,
  );
  if (stops.length) steer(element, axis, stops, { selected, action: series[0].action });
  return element;
}
