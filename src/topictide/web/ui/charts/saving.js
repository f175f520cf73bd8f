// Saving a chart as SVG or PNG, and its numbers as CSV.

import { h } from "../dom.js";
import { NOT_IN_XML, standalone } from "./drawing.js";

const PNG_SCALE = 2;
const TALLEST_PNG = 16_000; // pixels; browsers give an empty picture some way above this

/** A spreadsheet takes a leading apostrophe to mean that the cell is text, and no formula. */
function csvCell(value) {
  if (typeof value === "number") return String(value);
  const text = (value ?? "").replace(NOT_IN_XML, "");
  const safe = /^\s*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

const svgText = (element) => new XMLSerializer().serializeToString(element);

async function pngOf(element) {
  const image = h("img", { src: `data:image/svg+xml,${encodeURIComponent(svgText(element))}` });
  await image.decode();
  const scale = Math.min(PNG_SCALE, TALLEST_PNG / image.height);
  const [width, height] = [image.width, image.height].map((size) => Math.round(size * scale));
  const surface = h("canvas", { width, height });
  surface.getContext("2d").drawImage(image, 0, 0, width, height);
  return new Promise((done) => surface.toBlob(done));
}

const FILES = {
  svg: (chart) => new Blob([svgText(standalone(chart))], { type: "image/svg+xml" }),
  png: (chart) => pngOf(standalone(chart)),
  // Without the mark at the start, Excel misreads UTF-8.
  csv: (chart) =>
    new Blob(["\ufeff", ...chart.table().map((row) => `${row.map(csvCell).join(",")}\r\n`)], {
      type: "text/csv",
    }),
};

/** A chart is {title, units, note, draw(sheet), table()}. */
export function saveButtons(chart) {
  const words = chart.title.toLowerCase().match(/[\p{L}\p{N}]{1,20}/gu) ?? ["chart"];
  async function save(ending) {
    const href = URL.createObjectURL(await FILES[ending](chart));
    h("a", { href, download: `${words.slice(0, 8).join("-")}.${ending}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  const button = (ending) => h("button", { onclick: () => save(ending) }, ending.toUpperCase());
  const group = { role: "group", "aria-label": `Save ${chart.title}` };
  return h("div.save", group, h("span", "Save"), Object.keys(FILES).map(button));
}
