// Every post of a story, strand, subject, period or search, a page at a time.

import { go } from "../../address.js";
import { subjectLink } from "../../charts/lanes.js";
import { chips, choices, field, filterForm, form, periodControls } from "../../controls.js";
import { h, notice } from "../../dom.js";
import { ask } from "../../live/server.js";
import { periodFor } from "../../periods.js";
import { postCard } from "../../posts.js";
import { run, source } from "../../source.js";
import { counted, number, quoted } from "../../wording.js";
import { pageIn, pager } from "../pages.js";
import { tableButtons } from "../status.js";
import { defining, editButton, excluding, moving } from "../tools.js";

const ORDERS = {
  time: "Oldest first",
  latest: "Newest first",
  typical: "Typical",
  random: "At random",
};
// The keys of posts, which stay chosen from one page or search to the next.
const chosenPosts = new Set();

function choiceBar() {
  const count = h("b", { role: "status" });
  const forget = (dialog) => ({
    ...dialog,
    onward: (made) => (chosenPosts.clear(), dialog.onward?.(made)),
  });
  function onclick() {
    chosenPosts.clear();
    for (const box of document.querySelectorAll(".chooser")) box.checked = false;
    update();
  }
  const bar = h(
    "div.controls.chosen-bar",
    count,
    editButton("Move", () => forget(moving([...chosenPosts]))),
    editButton("Exclude", () => forget(excluding([...chosenPosts]))),
    editButton("Find more like these", () => forget(defining({ posts: [...chosenPosts] }))),
    h("button", { onclick }, "Clear"),
  );
  function update() {
    count.textContent = `${number(chosenPosts.size)} chosen`;
    bar.hidden = !chosenPosts.size;
  }
  update();
  return [bar, update];
}

function listedPost(route, post, update) {
  const card = postCard(post);
  function onchange({ target }) {
    chosenPosts[target.checked ? "add" : "delete"](post.post);
    update();
  }
  const box = {
    type: "checkbox",
    "aria-label": `Choose post ${post.id}`,
    name: `post ${post.post}`,
  };
  const values = Object.entries(post.fields).flatMap(([name, own]) =>
    [own ?? []].flat().map((value) => {
      const href = route.with({ [`by.${name}`]: `${value}`, page: "" });
      return h("a", { href }, h("bdi", `${name}: ${value}`.slice(0, 80)));
    }),
  );
  const story = run.stories.get(post.story);
  const home = post.isWithheld
    ? h("span.badge", "Hidden or excluded")
    : story
      ? subjectLink(story)
      : "In no story";
  card.prepend(h("input.chooser", { ...box, checked: chosenPosts.has(post.post), onchange }));
  card.append(h("p.byline", h("span", home), values));
  return card;
}

function fieldFilter(route) {
  const offered = h("datalist", { id: "values" });
  const names = h(
    "select",
    { name: "field", "aria-label": "Field" },
    run.allFields.map((name) => h("option", name)),
  );
  async function onfocus() {
    const values = await ask("values", { field: names.value }).catch(() => []);
    offered.replaceChildren(...values.map((value) => h("option", { value })));
  }
  const hrefOf = ({ field, value }) =>
    route.with({ [`by.${field.value}`]: value.value.trim(), page: "" });
  return form(
    "Filter",
    hrefOf,
    names,
    field("value", "is", { list: "values", size: 14, onfocus, "aria-label": "is this value" }),
    offered,
  );
}

export async function postsView(route) {
  const { story, strand, q, seed = "0" } = route.parameters;
  const period = await periodFor(route);
  const order = Object.hasOwn(ORDERS, route.parameters.order) ? route.parameters.order : "time";
  const filters = Object.entries(route.parameters).filter(([name]) => name.startsWith("by."));
  const where = Object.fromEntries(filters.map(([name, value]) => [name.slice(3), value]));
  const which = { story, strand, term: q, where, ...period.asked };
  const asked = { ...which, order, page: pageIn(route), seed: parseInt(seed) || 0 };
  const found = await source.posts(asked).catch((fault) => {
    if (!q && !filters.length) throw fault;
    return { fault, posts: [], total: 0 };
  });
  const { posts, total, page, step, of, fault } = found;
  const [bar, update] = choiceBar();
  const without = (name, text) => [`${text} ×`, route.with({ [name]: "", page: "" })];
  const narrowing = [
    strand && story && without("story", `in #${story}`),
    q && without("q", quoted(q)),
    ...filters.map(([name, value]) => without(name, `${name.slice(3)}: ${value}`)),
  ].filter(Boolean);
  const again = () => go(route.with({ seed: Math.ceil(Math.random() * 1e6), page: "" }));
  const range = `${number((page - 1) * step + 1)} to ${number((page - 1) * step + posts.length)} of `;
  return [
    h("p.kicker", `Posts · ${period.name}`),
    h(
      "h1.long",
      { dir: "auto" },
      of ? subjectLink(of) : q || filters.length ? "Posts that match" : "All posts",
    ),
    notice(period.remark),
    run.slots.length > 1 && h("div.controls", periodControls(route, period)),
    h("div.controls", filterForm(route, "q", "Words", { size: 22 }), fieldFilter(route)),
    narrowing.length > 0 && h("div.controls", chips("Take a filter away", narrowing)),
    h(
      "div.heading.listing",
      h("h2", { role: "status" }, total > step && range, counted(total, "post")),
      h(
        "div.controls",
        choices(route, "order", Object.entries(ORDERS), order),
        order === "random" && h("button", { onclick: again }, "Draw again"),
        total > 0 && tableButtons("These posts", { table: "posts", ...which }),
      ),
    ),
    !total && notice(fault?.message ?? "No post matches. Take a filter away, or widen the dates."),
    h(
      "ol.posts.all",
      posts.map((post) => listedPost(route, post, update)),
    ),
    pager(route, page, total, step),
    bar,
  ];
}
