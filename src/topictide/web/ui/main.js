// Start the page on a source.

import { hideTip } from "./charts/tip.js";
import { notice } from "./dom.js";
import { searchAddress } from "./links.js";
import { main, render, searchBox, shown, startRouter } from "./router.js";
import { useSource } from "./source.js";
import { aboutView } from "./views/about.js";
import { compareView } from "./views/compare.js";
import { hierarchyView } from "./views/hierarchy.js";
import { overviewView } from "./views/overview.js";
import { searchView } from "./views/search.js";
import { slotView } from "./views/slot.js";
import { storyView, strandView } from "./views/story.js";
import { subjectView, subjectsView } from "./views/subjects.js";

const VIEWS = new Map([
  ["overview", overviewView],
  ["subjects", subjectsView],
  ["subject", subjectView],
  ["slot", slotView],
  ["story", storyView],
  ["strand", strandView],
  ["compare", compareView],
  ["hierarchy", hierarchyView],
  ["search", searchView],
  ["about", aboutView],
]);

function search() {
  const target = searchAddress(searchBox.value);
  // Each letter typed is not a step for the Back button.
  history[shown.route.view === "search" ? "replaceState" : "pushState"](null, "", target);
  render();
}

export async function start(given) {
  await useSource(given);
  searchBox.addEventListener("input", search);
  document.getElementById("skip").addEventListener("click", () => main.focus());
  addEventListener("pointerdown", ({ target }) => target.closest("#tip, .strip") || hideTip());
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input")) return;
    event.preventDefault();
    searchBox.focus();
    searchBox.select();
  });
  await startRouter(VIEWS);
}

addEventListener("unhandledrejection", () => {
  main.replaceChildren(
    notice(
      "This report could not be opened. It needs a browser from 2023 or later, and the whole file.",
    ),
  );
  main.ariaBusy = null;
});
