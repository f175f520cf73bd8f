// Open the report.

const VIEWS = new Map([
  ["overview", overviewView],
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

async function start() {
  await need("core");
  searchBox.addEventListener("input", search);
  document.getElementById("skip").addEventListener("click", () => main.focus());
  addEventListener("pointerdown", ({ target }) => target.closest("#tip, .strip") || hideTip());
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input")) return;
    event.preventDefault();
    searchBox.focus();
    searchBox.select();
  });
  await startRouter();
}

addEventListener("unhandledrejection", () => {
  main.replaceChildren(
    notice(
      "This report could not be opened. It needs a browser from 2023 or later, and the whole file.",
    ),
  );
  main.ariaBusy = null;
});
start();
