// Start the page on a source.

import { hideTip } from "./charts/tip.js";
import { searchAddress } from "./links.js";
import { main, render, searchBox, shown, startRouter } from "./router.js";
import { run, useSource } from "./source.js";
import { aboutView } from "./views/about.js";
import { compareView } from "./views/compare.js";
import { hierarchyView } from "./views/hierarchy.js";
import { overviewView } from "./views/overview.js";
import { searchView } from "./views/search.js";
import { slotView } from "./views/slot.js";
import { storyView, strandView } from "./views/story.js";
import { subjectView, subjectsView } from "./views/subjects.js";

const VIEWS = [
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
];

function search() {
  const target = searchAddress(searchBox.value);
  // Each letter typed is not a step for the Back button.
  history[shown.route.view === "search" ? "replaceState" : "pushState"](null, "", target);
  render();
}

export async function start(given, moreViews = []) {
  await useSource(given);
  document.body.classList.toggle("undated", run.isUndated);
  let typing;
  searchBox.addEventListener("input", () => {
    // A live source would search all the posts for each letter.
    clearTimeout(typing);
    if (given.posts) typing = setTimeout(search, 250);
    else search();
  });
  document.getElementById("skip").addEventListener("click", () => main.focus());
  addEventListener("pointerdown", ({ target }) => target.closest("#tip, .strip") || hideTip());
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.closest("input, select, dialog")) return;
    event.preventDefault();
    searchBox.focus();
    searchBox.select();
  });
  await startRouter(new Map([...VIEWS, ...moreViews]));
}
