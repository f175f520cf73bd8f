// A slot's front page.

const STORIES_AT_A_TIME = 21;
const PARTIAL = "This slot is partial: more posts may come, so its figures and new ids may change.";

function slotView(route) {
  if (!run.slots.length) return missing("This run has no modelled slot yet.");
  const slot = route.subject ? slotAt(route.subject) : latestFullSlot();
  if (!slot) return missing("This run has no slot with posts at that time.");
  const count = (event) => slot.rows.filter((row) => row.event === event).length;
  const axis = timeAxis(run.slots);
  const whole = slot.rows.length === slot.stories;
  return [
    h(
      "div.heading",
      h("div", h("p.kicker", `Front page · the ${run.period} from`), h("h1", slot.name)),
      stepper(run.slots, slot, slotAddress),
    ),
    run.slots.length > 1 && h("div.locator", volumeChart(axis, slot), ticks(axis)),
    figures([
      ["Posts", number(slot.posts)],
      ["Stories", number(slot.stories)],
      whole && ["New", number(count("born"))],
      whole && ["Back", number(count("back"))],
    ]),
    slot.partial && notice(PARTIAL),
    slotSummary(slot),
    slot.stories ? storyList(slot) : notice("No story was found in this slot."),
    !whole &&
      h(
        "p.note",
        `This page holds ${number(slot.rows.length)} of the slot's ${counted(slot.stories, "story", "stories")}.`,
      ),
    treeAt(run.windows, slot) &&
      h("p", h("a", { href: address("hierarchy", slot.key) }, "The topics behind this page →")),
  ];
}

function latestFullSlot() {
  const lively = run.slots.filter((slot) => slot.stories);
  return lively.findLast((slot) => !slot.partial) ?? lively.at(-1) ?? run.slots.at(-1);
}

function storyList(slot) {
  return paged("ol.stories", slot.rows, storyCard, STORIES_AT_A_TIME);
}

function storyCard(row) {
  return h(
    "li.story",
    h(
      "p.over",
      h("span.rank", String(row.rank)),
      badge(row),
      storyLink(row.story, rowAddress(row)),
    ),
    h(
      "h2.headline",
      { dir: "auto" },
      h("a", { href: rowAddress(row), tabindex: -1 }, row.headline),
    ),
    keywords(row.keywords),
    h("div.meter", h("i", { style: `width:${(100 * row.posts) / row.slot.rows[0].posts}%` })),
    h("p.byline", h("span", sizeText(row)), sentimentBar(row), outLink(row.link)),
    picture(row.image),
  );
}
