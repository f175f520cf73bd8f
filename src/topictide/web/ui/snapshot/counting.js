// Counting the posts that match a query, or that have a field's value.

import { run } from "../source.js";
import { counted, groupBy, joined, number, postsOf, quoted, sum } from "../wording.js";
import { plainOf } from "../words.js";
import { holds, parseQuery, phrasesOf } from "./query.js";

// The page knows the stem of every word of its posts. For any other it tries English endings.
const ENDINGS = /^(?:e?s|e?d|e|ings?|l[yi]|ations?|at(?:es?|ed|ing)|ments?|ness|ers?)?$/;

export let index;

/** Every post is in one group: those of one slot, stories, strand and value of each field. */
export function linkWords({ words, vocabulary, stems, parts, toned, names, fields }, groups) {
  const plain = vocabulary.map(plainOf);
  const stemList = stems.map((stem, at) => stem || vocabulary[at]);
  index = {
    groups,
    words: Int32Array.from(words),
    vocabulary,
    plain,
    stems: stemList,
    parts: new Map(parts),
    toned: new Set(toned),
    names,
    values: new Map(fields),
    found: new Map(),
  };
}

function stemOf(word) {
  const { plain, stems } = index;
  const known = plain.findIndex((one, at) => one === word && !index.toned.has(at));
  if (known >= 0) return stems[known];
  if (stems.includes(word)) return word;
  // A Korean word keeps its start, whatever its particles.
  for (let length = word.length - 1; length > 1 && /^[가-힣]+$/.test(word); length--) {
    if (stems.includes(word.slice(0, length))) return word.slice(0, length);
  }
  const spelled = word.replace(/(?<=.[^aeiou])y(?=$|ing)/, "i");
  for (let length = spelled.length; length >= 3; length--) {
    const start = spelled.slice(0, length);
    if (!ENDINGS.test(spelled.slice(length))) continue;
    const undoubled = start.replace(/([^aeiouls])\1$/, "$1");
    const forms =
      /^(ed|ing)/.test(spelled.slice(length)) && undoubled === start
        ? [`${start}e`, start]
        : [start, undoubled];
    const stem = forms.find((form) => stems.includes(form));
    if (stem) return stem;
  }
  return null;
}

/** For each word of the vocabulary, whether it will do. */
function formsOf({ spelling, plain, isPrefix }) {
  if (isPrefix) return Uint8Array.from(index.plain, (word) => word.startsWith(plain));
  // Vietnamese tones tell words apart, if they are typed.
  const isToned = index.toned.has(index.vocabulary.indexOf(spelling)) || /[ơưĩũạ-ỹ]/.test(spelling);
  if (isToned) return Uint8Array.from(index.vocabulary, (word) => word === spelling);
  // A Turkish name has its endings after an apostrophe.
  const name = spelling.match(/^(.{3,})'\p{L}+$/u)?.[1];
  const wanted = stemOf(plain) ?? (name && stemOf(plainOf(name)));
  return Uint8Array.from(
    index.stems,
    (stem, at) =>
      stem === wanted || index.plain[at] === plain || index.parts.get(at)?.includes(wanted),
  );
}

/** The spellings of a phrase, given as its words' forms, in `words` from `start` to before `end`. */
function usesOf(phrase, words, start, end) {
  const found = [];
  for (let at = start; at + phrase.length <= end; at++) {
    if (!phrase[0][words[at]] || !phrase.every((forms, by) => forms[words[at + by]])) continue;
    const spelled = phrase.map((_, by) => index.vocabulary[words[at + by]]).join(" ");
    found.push(spelled.replace(/(\p{sc=Han}) /gu, "$1"));
  }
  return found;
}

/** Returns a test of a stretch of `words`, which gives the spellings found or null. */
export function tester(tree) {
  const leaves = phrasesOf(tree);
  const forms = new Map(leaves.map(({ node, phrase }) => [node, phrase.map(formsOf)]));
  return (words, start, end) => {
    const uses = (node) => usesOf(forms.get(node), words, start, end);
    if (!holds(tree, (node) => uses(node).length > 0)) return null;
    return leaves.flatMap(({ node, isWanted }) => (isWanted ? uses(node) : []));
  };
}

/** The groups with posts that match, as {group, posts, spellings}. */
export function matchingGroups(text) {
  const { groups, words, found } = index;
  if (found.has(text)) return found.get(text);
  const { tree } = parseQuery(text);
  const test = tree && tester(tree);
  const matches = [];
  let end = 0;
  for (const group of tree ? groups : []) {
    for (let left = group.texts; left > 0; left--) {
      const [copies, start] = [-words[end], end + 1];
      for (end = start; end < words.length && words[end] >= 0;) end++;
      const spellings = test(words, start, end);
      if (spellings)
        matches.push({ group, posts: copies * run.every, spellings: [...new Set(spellings)] });
    }
  }
  if (found.size > 12) found.clear();
  found.set(text, matches);
  return matches;
}

export const allGroups = () => index.groups.map((group) => ({ group, posts: group.posts }));

/** Those of the counts that are of a story or a strand. */
export function within({ type, id }, counts) {
  return counts.filter(({ group }) =>
    type === "story" ? group.stories.includes(id) : group.strand === id,
  );
}

/** A function that gives the posts of a story or a strand in a slot. */
export function postsIn({ rows }) {
  const sizes = new Map(rows.map((row) => [row.slot, row.posts]));
  return (slot) => sizes.get(slot);
}

/** Rows of {slot, posts}. An estimate is never more than the `most` that it is a part of. */
export function bySlot(counts, most = postsOf) {
  return [...groupBy(counts, ({ group }) => group.place)].map(([place, here]) => {
    const slot = run.slots[place];
    return { slot, posts: Math.min(sum(here, postsOf), most(slot)) };
  });
}

/** The counts for each value of a field. A post with several values counts for each. */
export function byValue(counts, name) {
  const values = index.values.get(name);
  const entries = counts.flatMap((count) => {
    const places = count.group[`by ${name}`];
    return (places.length ? places : [-1]).map((place) => ({ ...count, place }));
  });
  const nameOf = (place) => values[place] ?? (place < 0 ? `No ${name}` : "All others");
  return [...groupBy(entries, ({ place }) => place)].map(([place, counts]) => ({
    place,
    value: nameOf(place),
    counts,
  }));
}

/** What a reader must know of a query's counts. */
export function queryNote(text) {
  const { tree, fault } = parseQuery(text);
  if (!tree) return fault;
  const { words } = index;
  const leaves = phrasesOf(tree);
  const absent = leaves
    .filter(({ phrase }) => !usesOf(phrase.map(formsOf), words, 0, words.length).length)
    .map(({ typed }) => quoted(typed));
  const hasPrefix = leaves.some(({ phrase }) => phrase.at(-1).isPrefix);
  const rule = "This page can count only the words and phrases that it shows somewhere";
  const told = absent.length
    ? `${rule}, so it finds no ${absent.join(" or ")}, though other posts may have that.`
    : hasPrefix && `${rule}, so a prefix may miss rare words.`;
  const withheld =
    run.withheld > 0 &&
    `Words are not counted in ${counted(run.withheld, "hidden or excluded post")}.`;
  return joined([told, withheld, sampleNote()], " ");
}

function sampleNote() {
  return (
    run.every > 1 &&
    `Words are counted in one post in ${number(run.every)}, drawn at random, so these are estimates and rare words may be missed.`
  );
}
