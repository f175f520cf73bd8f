// How a hindsight run chose its number of chains.

import { levels, tick } from "../charts/axis.js";
import { PAINT, lettering } from "../charts/drawing.js";
import { plotted } from "../charts/figure.js";
import { saveButtons } from "../charts/saving.js";
import { pathOf } from "../charts/strip.js";
import { folded } from "../controls.js";
import { span } from "../dates.js";
import { canvas, h, section, svg, table } from "../dom.js";
import { run } from "../source.js";
import { capital, counted, number } from "../wording.js";

const BIC_NOTE =
  "Each point is a model with that many chains. BIC, the Bayesian information criterion, adds a " +
  "penalty for every parameter to how badly the model fits, so the lowest point is the best trade.";

export function bicSection() {
  const curve = run.bic;
  const chosen = curve.find((point) => point.chosen) ?? curve[0];
  const values = curve.map((point) => point.bic);
  const scale = levels(Math.min(...values), Math.max(...values));
  const [first, last] = [curve[0].chains, curve.at(-1).chains];
  const x = (point) => (last > first ? 4 + (92 * (point.chains - first)) / (last - first) : 50);
  const y = (point) => (100 * (scale.at(-1) - point.bic)) / (scale.at(-1) - scale[0]);
  const d = curve.map((point, at) => `${at ? "L" : "M"}${x(point)} ${y(point)}`).join("");
  const line = { hue: "blue", d, line: true };
  const every = Math.ceil(curve.length / 8);
  const ticks = curve
    .filter((_, at) => at % every === 0)
    .map((point) => ({ left: x(point), text: String(point.chains) }));
  const whole = (value) => number(Math.round(value));
  const best = `Chosen: ${counted(chosen.chains, "chain")}, with a BIC of ${whole(chosen.bic)}`;
  const [title, units, across] = [
    "Choosing the number of chains",
    "BIC (lower is better)",
    "Number of chains",
  ];
  const head = ["Chains", "Log-likelihood", "Parameters", "BIC"];
  const rows = curve.map((point) => [
    point.chains,
    point.log_likelihood,
    point.parameters,
    point.bic,
  ]);
  function draw(sheet) {
    const box = { x: 100, y: sheet.y + 14, width: sheet.right - 100, height: 260 };
    const yOf = sheet.scale(box, scale, number);
    sheet.shapes(box, [line], 100);
    sheet.add(
      svg("circle", {
        cx: box.x + (box.width * x(chosen)) / 100,
        cy: yOf(chosen.bic),
        r: 6,
        fill: PAINT.orange,
      }),
    );
    sheet.y = box.y + box.height;
    sheet.ticks(box, ticks);
    sheet.add(lettering(across, box.x + box.width / 2, sheet.y, { anchor: "middle" }));
  }
  const dot = (point) =>
    h(point.chosen ? "i.point.selected" : "i.point", {
      style: `left:${x(point)}%;top:${y(point)}%`,
    });
  const file = {
    title,
    units: `${units}. ${best}. ${capital(span(run.slots[0], run.slots.at(-1)))}.`,
    note: BIC_NOTE,
    draw,
  };
  return section(
    title,
    BIC_NOTE,
    h(
      "div.figure.curve",
      h("p.caption", h("span", units), h("b", best)),
      plotted(
        scale,
        number,
        [h("div.strip", canvas(100, 100, pathOf(line)), curve.map(dot))],
        h("div.ticks", ticks.map(tick)),
      ),
      h("p.caption.across", across),
      h("div.under", saveButtons({ ...file, table: () => [head, ...rows] })),
    ),
    folded(
      "As a table",
      table(
        head,
        rows.map((row) => row.map(whole)),
      ),
    ),
  );
}
