// Drawing the view that the address names, and keeping the reader's place in it.

import { routeOf } from "./address.js";
import { hideTip } from "./charts/tip.js";
import { h, missing } from "./dom.js";
import { run, source } from "./source.js";

const BLOCKS = "h1, h2, .figure, .controls, li:not(.legend li), tr";
const FOCUSABLE = "a, button, input, select, summary, [tabindex]";
export const main = document.querySelector("main");
export const searchBox = document.getElementById("search");

// What is on show: its `route`, and its `place`, which each step of the history has its own of.
export let shown = null;
let views;
const places = new Map();

/** Addresses with the same page differ only in what is chosen on it. */
function pageOf({ view, subject, parameters }) {
  const { q, page, coder } = parameters;
  const own = { story: subject, strand: subject, subject, search: q, code: `${subject} ${coder}` };
  const what = { ...own, posts: page, stories: page }[view];
  return `${view}/${what ?? ""}`;
}

const keyOf = (element) => element.dataset.key ?? element.name ?? element.textContent;
const nameOf = (element) => `${element.tagName} ${keyOf(element) || element.textContent}`;
const focusables = () => [...main.querySelectorAll(FOCUSABLE)];
const isBeside = (panel) => panel !== null && getComputedStyle(panel).position === "sticky";

/** What the reader's place is measured from. The posts change in number, and may not scroll. */
function blocks() {
  const panel = document.getElementById("posts");
  const all = main.querySelectorAll(`${BLOCKS}, #posts`);
  return [...all].filter((one) => one === panel || !panel?.contains(one));
}

function noteScroll() {
  const all = blocks();
  const inView = (one) => one.offsetHeight > 0 && one.getBoundingClientRect().bottom > 0;
  const at = all.findIndex((one) => inView(one) && !(one.id === "posts" && isBeside(one)));
  shown.place.scroll = scrollY && at >= 0 ? { at, top: all[at].getBoundingClientRect().top } : null;
}

function restoreScroll() {
  const { scroll } = shown.place;
  const all = blocks();
  const block = scroll && (all[scroll.at] ?? all.at(-1));
  if (!block) return scrollTo(0, 0);
  const { top, height } = block.getBoundingClientRect();
  scrollBy(0, top - Math.max(scroll.top, 1 - height));
}

function noteFocus(element) {
  if (!main.contains(element) || element === main) return;
  const all = focusables();
  const name = nameOf(element);
  const nth = all.filter((one) => nameOf(one) === name).indexOf(element);
  shown.place.focus = { name, nth, at: all.indexOf(element), caret: element.selectionStart };
}

/** What is gone, such as a button that removed itself, hands the focus to what took its place. */
function restoreFocus() {
  const { focus } = shown.place;
  const all = focusables();
  const namesakes = all.filter((one) => nameOf(one) === focus?.name);
  const element = (focus && (namesakes[focus.nth] ?? namesakes[0] ?? all[focus.at])) ?? main;
  element.focus({ preventScroll: true });
  if (typeof element.selectionStart === "number" && focus)
    element.setSelectionRange(focus.caret, focus.caret);
  if (!main.contains(document.activeElement)) main.focus({ preventScroll: true });
}

/** Return this step's place, and whether the reader has been here before. */
function arrive(route) {
  const known = places.get(history.state?.step) ?? history.state?.place;
  const stays = shown && pageOf(shown.route) === pageOf(route);
  const place = known ?? (stays ? structuredClone(shown.place) : { lists: {}, open: {} });
  const step = history.state?.step ?? Math.random();
  if (!known) history.replaceState({ step }, "");
  places.set(step, place);
  return [place, Boolean(known)];
}

export async function render() {
  const [before, route] = [shown, routeOf(location.hash)];
  if (before && !main.ariaBusy) noteScroll();
  const [place, returning] = arrive(route);
  const mine = (shown = { route, place, lists: [] });
  main.ariaBusy = "true";
  hideTip();
  const view = views.get(route.view) ?? (() => missing("This link leads to no view."));
  const content = await (async () => view(route))().catch(source.failed);
  if (shown !== mine) return;
  main.replaceChildren(h("div.view", content));
  main.ariaBusy = null;
  document.title = [...new Set([main.querySelector("h1").textContent, run.title])].join(" · ");
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${route.view}` ? "page" : null;
  }
  restoreScroll();
  if (document.activeElement === searchBox) return;
  searchBox.value = route.view === "search" ? (route.parameters.q ?? "") : "";
  if (before && !document.querySelector("dialog[open]")) restoreFocus();
  main.querySelector("[data-start]")?.focus();
  const stays = before && pageOf(before.route) === pageOf(route);
  const { slot } = route.parameters;
  if (!returning && slot && !(stays && slot === before.route.parameters.slot)) revealPosts();
}

/** Where the posts are not beside the chart, choosing a slot goes to them. */
function revealPosts() {
  const panel = document.getElementById("posts");
  if (!panel || isBeside(panel)) return;
  panel.scrollIntoView();
  if (!panel.contains(document.activeElement)) panel.focus({ preventScroll: true });
}

/** A choice made on the page takes along the words that were typed there but not yet entered. */
function onClick(event) {
  const element = event.target.closest(FOCUSABLE);
  noteFocus(element);
  const typed = [...main.querySelectorAll("input[data-filter]")].filter(
    (input) => input.value !== input.defaultValue,
  );
  if (!element?.hash || !typed.length || element.target) return;
  const target = routeOf(element.hash);
  const kept = typed.filter(({ name }) => target.parameters[name] === shown.route.parameters[name]);
  if (pageOf(target) !== pageOf(shown.route)) return;
  element.href = target.with(Object.fromEntries(kept.map(({ name, value }) => [name, value])));
}

export function startRouter(given) {
  views = given;
  let width = innerWidth;
  let settling;
  history.scrollRestoration = "manual";
  main.addEventListener("click", onClick);
  for (const type of ["focusin", "submit"]) {
    main.addEventListener(type, () => noteFocus(document.activeElement), true);
  }
  addEventListener("hashchange", () => {
    searchBox.blur();
    render();
  });
  addEventListener("scroll", () => {
    if (!document.activeElement.matches(".strip:focus-visible")) hideTip();
    clearTimeout(settling);
    settling = setTimeout(() => innerWidth === width && !main.ariaBusy && noteScroll(), 60);
  });
  addEventListener("resize", () => {
    if (innerWidth !== width) restoreScroll();
    width = innerWidth;
  });
  addEventListener("beforeprint", () => shown.lists.forEach((complete) => complete()));
  // A phone reloads a page that was long out of sight.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) history.replaceState({ ...history.state, place: shown.place }, "");
  });
  return render();
}
