// Requests to the app's server.

import { h } from "../dom.js";
import { parsed } from "../linking.js";
import { capital, quoted } from "../wording.js";

export const runName = new URLSearchParams(location.search).get("run") ?? undefined;
export const runAddress = (name) => `?${new URLSearchParams({ run: name })}`;

/** What the server would not do, or could not be asked. Its message is for the reader. */
export class Refusal extends Error {}

const GONE =
  "The app has stopped, or was started anew. Open the address that `topictide app` printed last. All that was saved is in the run.";

// The page's names for what the messages call by a command's options.
const CHOICES = {
  "text-field": "Text",
  "time-field": "Time",
  "title-field": "Title",
  "author-field": "Author",
  "id-field": "Id",
  "time-format": "Spelling of times",
  encoding: "Encoding",
  timezone: "Time zone",
  slot: "Count posts by",
  by: "Compare groups of",
  adjust: "Adjust for",
  unit: "Posts are related by",
  before: "Before and after",
  size: "Posts to judge",
};

/** A message of the commands, in the words of the page. */
export function asSentence(message) {
  const named = (flag, name) => (Object.hasOwn(CHOICES, name) ? quoted(CHOICES[name]) : flag);
  const text = message
    .replace(/; find one with `.*/s, "")
    .replace(/(?<![\w-])--([a-z-]+)/g, named)
    .replace(/\.?$/, ".");
  return /^\S*[./]\w/.test(text) ? text : capital(text);
}

async function request(path, options) {
  const response = await fetch(path, options).catch(() => null);
  if (response?.ok) return response;
  if (!response?.headers.get("content-type")?.includes("json"))
    throw Object.assign(new Refusal(GONE), { isGone: true });
  const { error } = await parsed(response);
  throw new Refusal(asSentence(error));
}

const withArguments = (path, given) =>
  `${path}?${new URLSearchParams({ with: JSON.stringify(given) })}`;

export const askDesk = async (name, given = {}) =>
  parsed(await request(withArguments(`ask/${name}`, given)));
export const ask = (name, given) => askDesk(name, { run: runName, ...given });

export const tellDesk = async (name, given = {}) =>
  parsed(await request(`do/${name}`, { method: "POST", body: JSON.stringify(given) }));

let unsaved = 0;
addEventListener("beforeunload", (event) => unsaved > 0 && event.preventDefault());

/** A change to the run. It may have to wait for another writer. */
export async function act(name, given) {
  unsaved++;
  try {
    return await tellDesk(name, { run: runName, ...given });
  } finally {
    unsaved--;
  }
}

export const upload = (batch, name, body) =>
  request(withArguments("upload", { batch, name }), { method: "PUT", body });

export async function download(given) {
  const response = await request(withArguments("download", { run: runName, ...given }));
  const name = [runName.replace(/\.tide$/, ""), given.format && `-${given.table}`].join("");
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: `${name}.${given.format ?? "html"}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
