// The posts of a story or a strand: the typical ones of a slot, and some drawn at random.

import { paged, stepper } from "../controls.js";
import { datesFor } from "../dates.js";
import { h, section } from "../dom.js";
import { postsAddress, slotAddress, whose } from "../links.js";
import {
  badge,
  picture,
  postCard,
  postList,
  sentimentBar,
  sharedLink,
  sizeText,
} from "../posts.js";
import { source } from "../source.js";
import { capital, counted, number, postsOf, sum } from "../wording.js";

const TYPICAL_AT_FIRST = 2; // so that those drawn at random are in view too

export function readingPanel({ route, subject, chosen }) {
  const slots = subject.rows.map((row) => row.slot);
  const { slot, typical, random, posts } = chosen;
  const isAll = typical.length === posts;
  return h(
    "section.reading",
    { id: "posts", tabindex: -1, "aria-label": "Posts", "data-key": "posts" },
    slots.length > 1 && stepper(slots, slot, (date) => route.with({ slot: date })),
    h(
      "p.over",
      h("b", capital(slot.name)),
      " ",
      badge(chosen),
      " ",
      h("a.on-screen", { href: slotAddress(slot) }, "Front\u00a0page"),
    ),
    h("h2.headline", { dir: "auto" }, chosen.headline || "Its posts here are hidden or excluded"),
    h("p.byline", h("span", sizeText(chosen)), sentimentBar(chosen)),
    sharedLink(chosen),
    picture(chosen.image),
    typical.length > 0 && h("h3", isAll ? "All its posts" : "Typical posts"),
    paged("ol.posts", typical, postCard, {
      key: `posts ${slot.key}`,
      first: isAll ? 5 : TYPICAL_AT_FIRST,
      step: 5,
      printed: Infinity,
    }),
    !isAll &&
      random.length > 0 &&
      h(
        "div.random",
        h("h3", `Drawn at random: ${number(random.length)} of ${number(posts)}`),
        postList(random),
      ),
    !isAll && readAll(posts, { ...whose(subject), ...datesFor(slot) }),
  );
}

export const readAll = (posts, which) =>
  source.posts &&
  h("p.onward", h("a", { href: postsAddress(which) }, `Read all ${number(posts)} →`));

export async function randomSection({ subject, period, rows }) {
  const [random, posts] = [await source.drawn(subject, period), sum(rows, postsOf)];
  if (!random.length || subject.rows.length === 1) return null;
  const dates = period.narrowed ? "this period" : "all its dates";
  return section(
    "What the count includes",
    random.length === posts
      ? "All its posts."
      : `${number(random.length)} of its ${counted(posts, "post")}, drawn at random from ${dates}, to judge the count by.`,
    h("div.random", postList(random)),
    readAll(posts, { ...whose(subject), ...period.parameters, order: "random" }),
  );
}
