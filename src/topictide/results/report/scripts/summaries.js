// The paragraphs that `topictide summarize` stored, for a story or for a slot.

const EVENT_NAMES = { ...NEWS, born: "New", continuing: "Continuing", fading: "Fading" };

function storySummary(route, story) {
  const rows = run.summaries.filter((row) => row.subject === "chain" && row.story === story.id);
  return summarySection("What happened", rows, (row) => {
    const [first, last] = [run.slots[row.first], run.slots[row.last]];
    return [
      h("a", { href: route.with({ slot: first.key }) }, capital(span(first, last))),
      h("span", counted(row.posts, "post")),
    ];
  });
}

function slotSummary(slot) {
  const rows = run.summaries.filter((row) => row.subject === "slot" && row.first === slot.place);
  return summarySection("Briefing", rows, (row) => {
    return [
      h("b", EVENT_NAMES[row.event]),
      storyMention(row.story),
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
  const draw = (row) => h("li", h("p.byline", bylineOf(row)), paragraph(row));
  const list = paged("ol.summary", rows, draw, { step: 12, what: "paragraphs", printed: Infinity });
  return section(title, joined(steering, " "), list);
}

function paragraph(row) {
  const { text, method, model, quoted: places } = row;
  const posts = places.map((place) => run.posts[place]);
  const size = counted(posts.length, "post");
  const failed = method === "fallback" ? "The model failed: quoted" : "Quoted";
  const source = method === "abstractive" ? `Written by ${model} from ${size}` : `${failed} from ${size}`;
  const key = `summary ${run.summaries.indexOf(row)}`;
  return [h("p.text", { dir: "auto" }, text), folded(source, postList(places))];
}
