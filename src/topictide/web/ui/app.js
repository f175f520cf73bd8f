// Open the app: on a run if the address names one, or else on the folder.

import { follow, noteRevision, reload } from "./desk/following.js";
import { faultText, say, warning, workButton } from "./desk/status.js";
import { toolsFor } from "./desk/tools.js";
import { codeView } from "./desk/views/code.js";
import { editsView } from "./desk/views/edits.js";
import { exportView } from "./desk/views/export.js";
import { postsView } from "./desk/views/posts.js";
import { addView, startView } from "./desk/views/start.js";
import { storiesView } from "./desk/views/stories.js";
import { trendsView } from "./desk/views/trends.js";
import { h } from "./dom.js";
import { live } from "./live/live.js";
import { runName } from "./live/server.js";
import { start } from "./main.js";
import { main } from "./router.js";
import { run } from "./source.js";

const DESK_VIEWS = [
  ["posts", postsView],
  ["stories", storiesView],
  ["trends", trendsView],
  ["edits", editsView],
  ["code", codeView],
  ["export", exportView],
  ["add", addView],
];

function failure(error, again = () => reload()) {
  const home = run
    ? h("a", { href: "#overview" }, "Go to the overview")
    : h("a", { href: "./" }, "See all runs");
  return [
    h("h1", "This can't be shown"),
    warning(error),
    h("div.controls", workButton("Try again", again), home),
  ];
}

async function openRun() {
  await noteRevision();
  await start({ ...live, tools: toolsFor, failed: failure }, DESK_VIEWS);
  document.querySelector(".brand").textContent = run.title;
  document.querySelector("nav a[href='#subjects']").hidden = !run.subjects;
  document.querySelector("footer").textContent = run.isUndated
    ? ""
    : `Times are in ${run.settings.timezone}.`;
  const told = JSON.parse(sessionStorage.getItem("told") ?? "[]");
  sessionStorage.removeItem("told");
  say("told", ...told.map((text) => h("p", text)));
}

function showAlone(content) {
  document.body.classList.add("alone");
  document.getElementById("skip").onclick = () => main.focus();
  main.replaceChildren(h("div.view", content));
  main.ariaBusy = null;
}

addEventListener("hashchange", () =>
  ["told", "edit", "fault", "file"].forEach((kind) => say(kind)),
);
addEventListener("unhandledrejection", ({ reason }) => say("fault", faultText(reason)));
// Going back from a new run's page must not show it under the first screen's address.
addEventListener("popstate", () => {
  if ((new URLSearchParams(location.search).get("run") ?? undefined) !== runName) location.reload();
});
(runName ? openRun() : startView().then(showAlone)).then(follow, (error) =>
  showAlone(failure(error, () => location.reload())),
);
