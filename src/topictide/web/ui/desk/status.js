// Messages that stay in view: what was saved, what is under way, and what went wrong.

import { h } from "../dom.js";
import { Refusal, download } from "../live/server.js";

const messages = new Map();

/** A message replaces the last one of its kind. With no content, that is taken away. */
export function say(kind, ...content) {
  messages.get(kind)?.remove();
  if (!content.length) return;
  const close = h("button.close", { "aria-label": "Dismiss", onclick: () => say(kind) }, "×");
  messages.set(kind, h("div.message", h("div", content), close));
  document.getElementById("status").append(messages.get(kind));
}

export const faultText = (error) =>
  error instanceof Refusal ? error.message : `Something went wrong in the page (${error}).`;

export const warning = (error) => h("p.notice.fault", { role: "alert" }, faultText(error));

/** A button that is busy until its work is done, and tells why if that fails. */
export function workButton(text, work, attributes = {}) {
  async function onclick() {
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    try {
      await work();
    } catch (error) {
      say("fault", faultText(error));
    }
    button.ariaDisabled = null;
  }
  const button = h("button", { type: "button", onclick, ...attributes }, text);
  return button;
}

export async function fetchFile(given) {
  say("file", "Preparing the file…");
  await download(given).finally(() => say("file"));
}

export function tableButtons(name, given, lead = "Save") {
  const button = ([format, text]) =>
    workButton(text, () => fetchFile({ ...given, format }), { "aria-label": `${name} as ${text}` });
  return h("div.save", h("span", lead), Object.entries({ csv: "CSV", xlsx: "Excel" }).map(button));
}
