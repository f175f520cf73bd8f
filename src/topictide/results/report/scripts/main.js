// Draw the view that the address names.

const VIEWS = new Map([
  ["overview", overviewView],
  ["slot", slotView],
  ["story", storyView],
  ["chain", storyView],
  ["hierarchy", hierarchyView],
  ["search", searchView],
  ["about", aboutView],
]);
const main = document.querySelector("main");
const searchBox = document.getElementById("search");
let shown = null;

function missing(why) {
  return [
    h("h1", "Nothing to show"),
    notice(why),
    h("p", h("a", { href: "#overview" }, "Go to the overview")),
  ];
}

function render() {
  const route = presentRoute();
  const key = document.activeElement?.dataset.key;
  const view =
    VIEWS.get(route.view) ?? (() => missing("This link leads to no view of the report."));
  const scrolled = scrollY;
  hideTip();
  main.replaceChildren(h("div.view", view(route)));
  document.title = [...new Set([main.querySelector("h1").textContent, run.title])].join(" · ");
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${route.view}` ? "page" : null;
  }
  const typing = document.activeElement === searchBox;
  if (!typing) searchBox.value = route.view === "search" ? (route.parameters.q ?? "") : "";

  // Within one page the reader keeps their place, and their focus.
  const samePage =
    shown?.view === route.view && (view !== storyView || shown.subject === route.subject);
  scrollTo(0, samePage ? scrolled : 0);
  const again =
    samePage && [...main.querySelectorAll("[data-key]")].find((one) => one.dataset.key === key);
  if (shown && !typing) (again || main).focus({ preventScroll: true });
  if (samePage && NARROW.matches && shown.parameters.slot !== route.parameters.slot) {
    document.getElementById("posts")?.scrollIntoView({ block: "nearest" });
  }
  shown = route;
}

function search() {
  const target = address("search", undefined, { q: searchBox.value });
  // Each letter typed is not a step for the Back button.
  history[shown.view === "search" ? "replaceState" : "pushState"](null, "", target);
  render();
}

async function start() {
  run = linkUp(await unpack(document.getElementById("data").textContent));
  searchBox.addEventListener("input", search);
  document.getElementById("skip").addEventListener("click", () => main.focus());
  addEventListener("hashchange", () => {
    searchBox.blur();
    render();
  });
  addEventListener("scroll", () => document.activeElement.matches(".strip") || hideTip());
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    searchBox.focus();
  });
  NARROW.addEventListener("change", render);
  render();
}

start().catch((error) => {
  main.replaceChildren(
    notice(
      "This report could not be opened. It needs a browser from 2023 or later, and the whole file.",
    ),
  );
  throw error;
});
