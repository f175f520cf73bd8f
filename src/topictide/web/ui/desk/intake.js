// From files to a run: send them, show how they will be read, and start the work.

import { h, notice, section } from "../dom.js";
import {
  Refusal,
  asSentence,
  askDesk,
  runAddress,
  runName,
  tellDesk,
  upload,
} from "../live/server.js";
import { counted, joined, number } from "../wording.js";
import { dropZone } from "./dropping.js";
import { entry, filler } from "./fields.js";
import { runJob } from "./following.js";
import { firstRows, optionsIn, readingChoices } from "./reading.js";
import { warning } from "./status.js";

async function sendFiles(files, { limits }, tell) {
  if (!files.length) throw new Refusal("That has no files to read.");
  const bytes = files.reduce((total, [, file]) => total + file.size, 0);
  if (bytes > limits.bytes || files.length > limits.files)
    throw new Refusal(
      `The app takes up to ${limits.bytes / 1e9} GB and ${number(limits.files)} files at a time. Add them in parts, or pack them as .zip or .gz.`,
    );
  const batch = crypto.randomUUID();
  try {
    for (const [at, [path, file]] of files.entries()) {
      tell(`Taking file ${number(at + 1)} of ${number(files.length)}…`);
      await upload(batch, path, file);
    }
  } catch (error) {
    tellDesk("discard", { batch }).catch(() => {});
    throw error;
  }
  return batch;
}

function freeName(path, runs) {
  const stem =
    path
      .split("/")[0]
      .replace(/\..*/s, "")
      .replace(/[<>:"\\|?*]/g, "-")
      .slice(0, 80) || "run";
  const names = [stem, ...runs.map((_, at) => `${stem}-${at + 2}`)];
  return names.find((name) => !runs.some((one) => one.name === `${name}.tide`));
}

/** What a job has to tell is kept for the page that shows its run. */
function openResult({ run, result, warnings }) {
  const { read, stored, already_stored: known, skipped } = result;
  const parts = [
    (stored || !known) && `${number(stored)} stored`,
    known && `${number(known)} in the run already`,
    skipped && `${number(skipped)} skipped (Export has a table of why)`,
  ];
  const told = [
    `${counted(read, "record")} read: ${joined(parts, ", ")}.`,
    ...warnings.map(asSentence),
  ];
  sessionStorage.setItem("told", JSON.stringify(told));
  history.pushState(null, "", `${runAddress(run)}#overview`);
  location.reload();
}

function batchForm(batch, files, desk, found) {
  const [rows, outcome] = [h("div.preview", firstRows(found)), h("div")];
  const look = filler(rows, async () => {
    const { slot, ...options } = optionsIn(form, found);
    return firstRows(await tellDesk("look", { batch, options, run: runName }));
  });
  const button = h("button.primary", runName ? "Add the posts" : "Find the stories");
  let begun;
  async function onsubmit(event) {
    event.preventDefault();
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    outcome.replaceChildren();
    try {
      // A run that was stopped goes on from where it was.
      const name = form.elements.name?.value.trim();
      const isThere =
        begun === `${name}.tide` && (await askDesk("runs")).runs.some((one) => one.name === begun);
      const target = runName || isThere ? { run: runName ?? begun } : { name };
      const job = await runJob({ batch, options: optionsIn(form, found), ...target });
      begun = job.run;
      if (job.result) return openResult(job);
      if (job.error) throw new Refusal(asSentence(job.error));
      outcome.append(
        notice("Stopped. What was done is kept, and the same button goes on from there."),
      );
    } catch (error) {
      outcome.append(warning(error));
    }
    button.ariaDisabled = null;
  }
  const form = h(
    "form.sheet",
    { onsubmit, onchange: ({ target }) => ["name", "slot"].includes(target.name) || look() },
    readingChoices(found, !runName && desk.zones),
    h("h3", "The first rows, as they will be read"),
    rows,
    outcome,
    h(
      "div.controls.foot",
      !runName &&
        entry("name", "Name of the run", {
          value: freeName(files[0][0], desk.runs),
          required: true,
        }),
      button,
    ),
  );
  const more = files.length > 1 && ` and ${counted(files.length - 1, "more file")}`;
  return section([h("bdi", files[0][0]), more], null, form);
}

export function intake(desk) {
  const box = h("div");
  let [batch, turn] = [null, 0];
  const tell = (text) => box.replaceChildren(h("p.notice", { role: "status" }, text));
  async function take(given) {
    const mine = ++turn;
    // A folder's hidden files are its system's, not the user's.
    const files = given.filter(([path]) => !path.includes("/."));
    try {
      if (batch) await tellDesk("discard", { batch });
      const own = (batch = await sendFiles(files, desk, tell));
      tell("Reading the first rows…");
      const found = await tellDesk("look", { batch: own, options: {}, run: runName });
      if (mine !== turn) return;
      box.replaceChildren(batchForm(own, files, desk, found));
      box.scrollIntoView();
    } catch (error) {
      if (mine === turn) box.replaceChildren(warning(error));
    }
  }
  return h("div", { "data-holds": "" }, dropZone(take), box);
}
