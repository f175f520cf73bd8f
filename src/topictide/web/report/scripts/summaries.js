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
  const key = `summary ${run.summaries.indexOf(row)}`;
  if (method === "abstractive" || !places.length) {
    const source = `Written by ${model} from ${counted(places.length, "post")}`;
    return [
      h("p.text", { dir: "auto" }, text),
      places.length > 0 && folded(source, postList(places), key),
    ];
  }
  const quote = ({ words, place }, at) => {
    const { author, time } = run.posts[place];
    const source = h("small", author && [h("bdi", author), ", "], dayOf(time));
    return folded([h("bdi.text", words), source], postList([place]), `${key} ${at}`);
  };
  return [
    method === "fallback" && h("p.note", "The model failed, so this is quoted."),
    quotesIn(text, places).map(quote),
  ];
}

/** Cut a paragraph into the `words` of one post after another: the one that has most of them. */
function quotesIn(text, places) {
  const known = new Map(
    places.map((place) => [
      place,
      new Set(wordsOf(`${run.posts[place].title} ${run.posts[place].text}`)),
    ]),
  );
  const quotes = [];
  for (const sentence of text.split(/(?<=[.!?…]["'”’)]*\s|[。！？])/)) {
    const words = wordsOf(sentence);
    const last = quotes.at(-1);
    const inOrder = last ? [last.place, ...places] : places;
    const place = largest(
      inOrder,
      (one) => words.filter((word) => known.get(one).has(word)).length,
    );
    if (place === last?.place) last.words += sentence;
    else quotes.push({ words: sentence, place });
  }
  return quotes;
}
