// The paragraphs that `topictide summarize` stored, for a story or for a slot.

const EVENT_NAMES = { born: "New", back: "Back", continuing: "Continuing", fading: "Fading" };

function storySummary(route, story) {
  const rows = run.summaries.filter((row) => row.subject === "chain" && row.story === story.id);
  return summarySection("What happened", rows, (row) => {
    const [first, last] = [run.slots[row.first], run.slots[row.last]];
    return [
      h("a", { href: route.with({ slot: first.key }) }, span(first, last)),
      h("span", counted(row.posts, "post")),
    ];
  });
}

function slotSummary(slot) {
  const rows = run.summaries.filter((row) => row.subject === "slot" && row.first === slot.place);
  return summarySection("Briefing", rows, (row) => {
    const story = run.stories.get(row.story);
    return [
      h("b", EVENT_NAMES[row.event]),
      story ? storyLink(story) : `#${row.story}`,
      h("span", counted(row.posts, "post")),
    ];
  });
}

function summarySection(title, rows, bylineOf) {
  if (!rows.length) return null;
  const { focus, without } = rows[0];
  const steering = [
    focus.length && `Focused on ${focus.join(", ")}.`,
    without.length && `Without ${without.join(", ")}.`,
  ];
  const draw = (row) =>
    h(
      "li",
      h("p.byline", bylineOf(row)),
      h("p.text", { dir: "auto" }, row.text),
      h("details.note", h("summary", provenance(row)), h("bdi", row.post_ids.join(", "))),
    );
  return section(title, steering.filter(Boolean).join(" "), paged("ol.summary", rows, draw, 12));
}

function provenance({ method, model, post_ids }) {
  const posts = counted(post_ids.length, "post");
  if (method === "abstractive") return `Written by ${model} from ${posts}`;
  return `${method === "fallback" ? "The model failed: quoted" : "Quoted"} from ${posts}`;
}
