// Following a run while it is written, and a job while it works.

import { h } from "../dom.js";
import { askDesk, runName, tellDesk } from "../live/server.js";
import { main, render, searchBox } from "../router.js";
import { source, useSource } from "../source.js";
import { number } from "../wording.js";
import { faultText, say, workButton } from "./status.js";

const PULSE = 1_000; // milliseconds
let revision;
let onJobEnd = null;
let progress = null;

export async function noteRevision() {
  ({ revision } = await askDesk("pulse", { run: runName }));
}

/** Draw the same view from the run as it is now. */
export async function reload() {
  await noteRevision();
  await useSource(source);
  await render();
}

/** What the reader has typed, or is judging, would be lost to a new drawing. */
function isOccupied() {
  const typed = [...main.querySelectorAll("input:not([type=checkbox])")].some(
    (one) => one.value !== one.defaultValue,
  );
  const isChoosing = document.activeElement.matches("select") || !getSelection().isCollapsed;
  return typed || isChoosing || main.ariaBusy || main.querySelector("[data-holds]");
}

function showProgress({ run, stage, count, total }) {
  if (!progress?.text.isConnected) {
    progress = { text: h("span"), bar: h("progress", { "aria-label": "Progress" }) };
    // A screen reader would read out every count.
    const parts = [h("b", h("bdi", run)), " ", h("span", { "aria-live": "off" }, progress.text)];
    say(
      "job",
      h("p", parts),
      progress.bar,
      workButton("Stop", () => tellDesk("stop")),
    );
  }
  const amount = total
    ? `${Math.floor((100 * count) / total)}%`
    : count
      ? `${number(count)} records`
      : "";
  progress.text.textContent = `${stage}… ${count === total ? "" : amount}`;
  if (total && count < total) progress.bar.value = count / total;
  else progress.bar.removeAttribute("value");
}

function followJob(job) {
  if (job && !job.done) return showProgress(job);
  if (progress) say("job");
  progress = null;
  const ended = onJobEnd;
  onJobEnd = null;
  if (job) ended?.(job);
}

/** Start a job, and return how it ended. */
export async function runJob(given) {
  showProgress((await tellDesk("start", given)).job);
  return new Promise((resolve) => (onJobEnd = resolve));
}

export async function follow() {
  try {
    const waiting = onJobEnd;
    const now = await askDesk("pulse", { run: runName });
    // An answer from before the job began is about the last one.
    if (waiting === onJobEnd) followJob(now.job);
    say("pulse");
    if (source && now.revision && now.revision !== revision && !isOccupied()) {
      const typed = searchBox.value;
      await reload();
      searchBox.value ||= typed;
    }
  } catch (error) {
    if (!document.getElementById("status").textContent.includes(faultText(error)))
      say("pulse", faultText(error));
  }
  setTimeout(follow, PULSE);
}
