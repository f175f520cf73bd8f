// Charts as pictures that stand alone: plain SVG, with a title, units, dates and the source.

import { svg } from "../dom.js";
import { run } from "../source.js";
import { counted, postsOf, sum } from "../wording.js";
import { LINES, bandsOf } from "./strip.js";

const SHEET = { width: 800, margin: 24, font: "Helvetica, Arial, sans-serif" };
export const PAINT = {
  paper: "#ffffff",
  ink: "#1b1f24",
  soft: "#5b626b",
  rule: "#dedad0",
  grey: "#a3a9b0",
  blue: "#0068a5",
  orange: "#b84d00",
  green: "#007656",
  pink: "#cc79a7",
  amber: "#e69f00",
  open: "#fbf0d9",
  gap: "#eeeeee",
};
export const NOT_IN_XML = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;
const measurer = document.createElement("canvas").getContext("2d");

export function widthOf(text, { size = 13, weight = 400 } = {}) {
  measurer.font = `${weight} ${size}px ${SHEET.font}`;
  return measurer.measureText(text).width;
}

/** Break at spaces, and within a word only if it is wider than a line. */
function wrapped(text, width, style) {
  const lines = [""];
  const pieces = (word) => (widthOf(word, style) > width ? [...word] : [word]);
  for (const piece of text.split(/(?<= )/).flatMap(pieces)) {
    if (lines.at(-1) && widthOf(lines.at(-1) + piece.trimEnd(), style) > width) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines.map((line) => line.trimEnd());
}

export function lettering(text, x, y, { size = 13, weight = 400, hue = "soft", anchor } = {}) {
  const style = {
    "font-size": size,
    "font-weight": weight,
    fill: PAINT[hue],
    "text-anchor": anchor,
  };
  return svg("text", { x, y, ...style }, text.replace(NOT_IN_XML, ""));
}

export const rule = (x1, y1, x2, y2, hue = "rule") =>
  svg("line", { x1, y1, x2, y2, stroke: PAINT[hue] });
const patch = (x, y, width, height, hue) => svg("rect", { x, y, width, height, fill: PAINT[hue] });

/** A picture that grows downwards: `y` is how far it is filled. */
class Sheet {
  nodes = [];
  y = SHEET.margin - 6;
  left = SHEET.margin;
  right = SHEET.width - SHEET.margin;

  add(...nodes) {
    this.nodes.push(...nodes.flat(Infinity));
  }

  write(text, style = {}, width = this.right - this.left, x = this.left) {
    for (const line of wrapped(text, width, style)) {
      this.y += Math.round(1.3 * (style.size ?? 13));
      this.add(lettering(line, x, this.y, style));
    }
  }

  /** Each key is [hue, text], and perhaps whether it stands for a line. */
  legend(keys) {
    let x = Infinity;
    for (const [hue, text, line] of keys) {
      const [inset, width] = [line ? 38 : 17, widthOf(text)];
      if (x + inset + width > this.right) [x, this.y] = [this.left, this.y + 20];
      const sample = { hue, d: "M0 1H1", line, dashes: LINES[hue] };
      if (line) this.shapes({ x, y: this.y - 9, width: 30, height: 8 }, [sample], 1, 2);
      else this.add(patch(x, this.y - 11, 12, 12, hue));
      this.y -= 17;
      this.write(text, { hue: "ink" }, this.right - x - inset + 1, x + inset);
      x += inset + width + 18;
    }
  }

  /** Gridlines for `levels` across a box. Returns the height at which a value lies. */
  scale(box, levels, textOf) {
    const yOf = (value) =>
      box.y + (box.height * (levels.at(-1) - value)) / (levels.at(-1) - levels[0]);
    for (const level of levels) {
      this.add(rule(box.x, yOf(level), box.x + box.width, yOf(level)));
      this.add(lettering(textOf(level), box.x - 8, yOf(level) + 4, { anchor: "end" }));
    }
    return yOf;
  }

  /** Each tick is {left, text, context}, with `left` in percent of the box. */
  ticks(box, ticks) {
    for (const { left, text, context } of ticks) {
      const x = box.x + (box.width * left) / 100;
      const anchor = left > 97 ? "end" : "middle";
      this.add(rule(x, this.y, x, this.y + 5, "grey"), lettering(text, x, this.y + 19, { anchor }));
      if (context) this.add(lettering(context, x, this.y + 34, { anchor }));
    }
    this.y += 38;
  }

  bands(box, plot) {
    const unit = box.width / plot.axis.width;
    const band = ({ kind, x, width }) =>
      patch(box.x + x * unit, box.y, width * unit, box.height, kind);
    this.add(bandsOf(plot).map(band));
  }

  /** Shapes drawn in units of their own, `across` by `down`, moved into a box. */
  shapes(box, shapes, across, down = 100) {
    for (const { hue, d, open, line, dashes } of shapes) {
      const paint = line
        ? {
            fill: "none",
            stroke: PAINT[hue],
            "stroke-width": line === "thin" ? 1 : 2,
            "stroke-linecap": "round",
            "stroke-dasharray": dashes,
            "stroke-linejoin": "round",
          }
        : { fill: PAINT[hue], "fill-opacity": open && 0.35 };
      this.add(svg("path", { d: moved(d, box, box.width / across, box.height / down), ...paint }));
    }
  }
}

/** Scale a path's own numbers, since editors differ on how a transform treats a line's width. */
function moved(d, box, scaleX, scaleY) {
  const [dx, dy] = [(n) => n * scaleX, (n) => n * scaleY];
  const [x, y] = [(n) => box.x + dx(n), (n) => box.y + dy(n)];
  const maps = { M: [x, y], L: [x, y], H: [x], V: [y], h: [dx], v: [dy] };
  return d.replace(/([MLHVhv])([^MLHVhvz]+)/g, (_, command, numbers) => {
    const scaled = numbers
      .split(" ")
      .map((n, at) => Number(maps[command][at](Number(n)).toFixed(2)));
    return command + scaled.join(" ");
  });
}

function sourceLine() {
  const posts = counted(sum(run.slots, postsOf), "post");
  return `Source: ${run.title} (${posts}), analysed with topictide. Times are in ${run.settings.timezone}.`;
}

/** `draw` fills a sheet between the heading and the source. */
export function standalone({ title, units, note, draw }) {
  const sheet = new Sheet();
  sheet.write(title, { size: 22, weight: 700, hue: "ink" });
  sheet.y += 4;
  sheet.write(units, { size: 14 });
  sheet.y += 8;
  draw(sheet);
  sheet.y += 8;
  for (const line of [note, sourceLine()].filter(Boolean)) sheet.write(line, { size: 12 });
  const [width, height] = [SHEET.width, sheet.y + SHEET.margin - 4];
  const frame = { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": SHEET.font };
  const name = svg("title", {}, title.replace(NOT_IN_XML, ""));
  return svg("svg", frame, name, patch(0, 0, width, height, "paper"), sheet.nodes);
}
