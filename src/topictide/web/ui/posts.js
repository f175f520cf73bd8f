// The pieces of a story in one slot: badges, keywords, sentiment, links, images and posts.

import { datesFor } from "./dates.js";
import { h } from "./dom.js";
import { searchAddress, toPosts, whose } from "./links.js";
import { marked } from "./marking.js";
import { run } from "./source.js";
import { counted, largest, momentOf, percent } from "./wording.js";

export const NEWS = { new: "New", back: "Back", surge: "Surge" };
export const SENTIMENT_HUES = { negative: "orange", neutral: "grey", positive: "blue" };
const SENTIMENTS = Object.keys(SENTIMENT_HUES);

/** The URL, if it is one that leads to a web page. */
function webAddress(text) {
  try {
    const url = new URL(text);
    // A repost can cut a link short, down to "http://t".
    return ["http:", "https:"].includes(url.protocol) && /\.\w/.test(url.hostname) ? url : null;
  } catch {
    return null;
  }
}

export function outLink(text, words) {
  const url = webAddress(text);
  const attributes = { href: url?.href, target: "_blank", rel: "noopener noreferrer" };
  return url && h("a.out", attributes, words ?? url.hostname.replace(/^www\./, ""), " ↗");
}

/** Loading an image tells its host who is reading, so the reader has to ask. */
export function picture(text) {
  const url = webAddress(text);
  if (!url) return null;
  const holder = h("div.picture");
  const onerror = () => holder.replaceChildren(h("small", `${url.hostname} gave no image.`));
  const attributes = { onerror, referrerpolicy: "no-referrer", alt: "The story's image" };
  const onclick = () => holder.replaceChildren(h("img", { ...attributes, src: url.href }));
  holder.append(h("button", { onclick }, `Load image from ${url.hostname}`));
  return holder;
}

export const badge = ({ news }) => news && !run.isUndated && h(`span.badge.${news}`, NEWS[news]);

/** Keywords as the posts write them. The words of one name become that name, once. */
export function asWritten(words, { spellings = {} }, { label, headline } = {}) {
  // A slot's own keywords are spelled as its label or headline has them, past their first word.
  const running = [label, headline].filter((text) => text && /\s\p{Ll}{4}|^\S+, /u.test(text));
  const used = running.flatMap((text) => text.match(/(?<=\s)\p{L}[\p{L}\p{M}\p{N}]*/gu) ?? []);
  const usual = (word) => used.find((one) => one.toLowerCase() === word) ?? word;
  const written = (word) => (Object.hasOwn(spellings, word) ? spellings[word] : usual(word));
  return [...new Set(words.map(written))];
}

export const queryFor = (word) => (/\s|^(AND|OR|NOT)$/.test(word) ? `"${word}"` : word);

export function keywords(words, { isMarked = () => false, hrefOf = searchAddress } = {}) {
  const link = (word) =>
    h(isMarked(word) ? "a.marked" : "a", { href: hrefOf(queryFor(word)) }, h("bdi", word));
  return h(
    "p.keywords",
    words.map((word) => [link(word), " "]),
  );
}

export const hasSentiment = (row) => SENTIMENTS.some((kind) => row[kind] > 0);
const sentimentText = (row) => SENTIMENTS.map((kind) => `${percent(row[kind])} ${kind}`).join(", ");

export function sentimentBar(row) {
  if (!hasSentiment(row)) return null;
  const parts = SENTIMENTS.map((kind) =>
    h(`i.${SENTIMENT_HUES[kind]}`, { style: `flex:${row[kind]}` }),
  );
  const main = largest(SENTIMENTS, (kind) => row[kind]);
  const text = `${percent(row[main])} ${main}`;
  return h("span.sentiment", { title: sentimentText(row) }, h("span", parts), text);
}

export function sizeText(row) {
  const which = { ...whose(row.strand ?? row.story), ...datesFor(row.slot) };
  const parts = [
    `${percent(row.posts / row.slot.posts)} of the ${run.unit.noun}`,
    row.authors > 0 && counted(row.authors, "author"),
  ];
  return [toPosts(counted(row.posts, "post"), which), " · ", parts.filter(Boolean).join(" · ")];
}

/** Where the post itself can be read, if its id says so. */
function permalink({ platform, id }) {
  if (platform === "twitter" && /^\d+$/.test(id)) return `https://x.com/i/status/${id}`;
  const [, author, key] = id.match(/^at:\/\/([\w.:-]+)\/app\.bsky\.feed\.post\/(\w+)$/) ?? [];
  return key ? `https://bsky.app/profile/${author}/post/${key}` : id;
}

export function postCard(post) {
  return h(
    "li.post",
    h(
      "p.byline",
      post.author && h("b", h("bdi", post.author)),
      !run.isUndated && h("time", { datetime: post.time }, momentOf(post.time)),
      post.sentiment && h("span", h(`i.dot.${SENTIMENT_HUES[post.sentiment]}`), post.sentiment),
    ),
    post.title && h("p.text", { dir: "auto" }, h("b", marked(post.title, post.marks))),
    post.text && h("p.text", { dir: "auto" }, marked(post.text, post.marks)),
    h(
      "p.byline",
      outLink(permalink(post), "Original"),
      post.links.map((link) => outLink(link)),
      h("span.id", "id ", h("bdi", post.id)),
    ),
  );
}

export const postList = (posts) => h("ol.posts", posts.map(postCard));

/** The page that a story's posts share most, under its own title if that was fetched. */
export function sharedLink(row) {
  const link = outLink(row.link);
  return (
    link && h("p.shared", "Most shared: ", row.link_title && [h("bdi", row.link_title), " "], link)
  );
}

export const ROUTINE_NOTE = "Templates, spam and one account's regular features.";
export const LARGE_SHARE = 0.2; // of the posts make a story open into its strands unasked
