// The paragraphs that `topictide summarize` stored, for a story or for a slot.

import { folded, paged } from "../controls.js";
import { span } from "../dates.js";
import { h, section } from "../dom.js";
import { NEWS, postList } from "../posts.js";
import { run } from "../source.js";
import { capital, counted, dayOf, joined, largest } from "../wording.js";
import { wordsOf } from "../words.js";
import { storyMention } from "./notes.js";

const EVENT_NAMES = { ...NEWS, born: "New", continuing: "Continuing", fading: "Fading" };

export function storySummary(route, story, { slots }) {
  const overlaps = ({ first, last }) => first <= slots.at(-1).place && slots[0].place <= last;
  return summarySection("What happened", story.summaries.filter(overlaps), (row) => {
    const [first, last] = [run.slots[row.first], run.slots[row.last]];
    return [
      h("a", { href: route.with({ slot: first.key }) }, capital(span(first, last))),
      h("span", counted(row.posts, "post")),
    ];
  });
}

export function slotSummary(slot) {
  return summarySection("Briefing", slot.summaries, (row) => {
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
  const { text, method, model, quoted: posts } = row;
  const key = `summary ${row.story} ${row.first}`;
  if (method === "abstractive" || !posts.length) {
    const source = `Written by ${model} from ${counted(posts.length, "post")}`;
    return [
      h("p.text", { dir: "auto" }, text),
      posts.length > 0 && folded(source, postList(posts), key),
    ];
  }
  const quote = ({ words, post }, at) => {
    const { author, time } = post;
    const source = h("small", h("bdi", author), !run.isUndated && [author && ", ", dayOf(time)]);
    return folded([h("bdi.text", words), source], postList([post]), `${key} ${at}`);
  };
  return [
    method === "fallback" && h("p.note", "The model failed, so this is quoted."),
    quotesIn(text, posts).map(quote),
  ];
}

/** Cut a paragraph into the `words` of one post after another: the one that has most of them. */
function quotesIn(text, posts) {
  const wordsIn = ({ title, text }) => new Set(wordsOf(`${title} ${text}`));
  const known = new Map(posts.map((post) => [post, wordsIn(post)]));
  const quotes = [];
  for (const sentence of text.split(/(?<=[.!?…]["'”’)]*\s|[。！？])/)) {
    const words = wordsOf(sentence);
    const last = quotes.at(-1);
    const inOrder = last ? [last.post, ...posts] : posts;
    const post = largest(inOrder, (one) => words.filter((word) => known.get(one).has(word)).length);
    if (post === last?.post) last.words += sentence;
    else quotes.push({ words: sentence, post });
  }
  return quotes;
}
