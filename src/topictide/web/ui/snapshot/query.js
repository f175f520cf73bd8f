// Reading a query, by the rules of text/search.

import { number } from "../wording.js";
import { plainOf, spellingsOf, wordsOf } from "../words.js";

const QUOTES = '"“”„«»';
const [OPENING, CLOSING] = ["([{（", ")]}）"];
const SIGNS = `${QUOTES}()\\[\\]{}（）`;
const PIECE = new RegExp(
  `(-(?=[\\p{L}\\p{N}_#@${QUOTES}(\\[{（]))?(?:[${QUOTES}]([^${QUOTES}]*)[${QUOTES}]|([^\\s${SIGNS}]+|[${SIGNS}]))`,
  "gu",
);
const NEARNESS = [/^(?:w|pre|o?near|adj)\/(?:\d+|[sp])$/i, /^(?:(?:NEAR|ADJ)\d*|~\d+)$/];
const [LONGEST_QUERY, MOST_QUERY_WORDS, DEEPEST_QUERY] = [5000, 500, 30];

class QueryFault extends Error {}

function refuse(cause) {
  throw new QueryFault(cause);
}

function refuseOtherSyntax(bare, isBetween) {
  if (bare.length === 1 && QUOTES.includes(bare)) refuse("a quotation is not closed");
  if (isBetween && /^(?:or|not)$/i.test(bare) && bare !== bare.toUpperCase())
    refuse(`write ${bare.toUpperCase()} in capitals, or "${bare}" in quotes to find that word`);
  if (bare.includes("|")) refuse("write OR in place of |");
  if (NEARNESS.some((form) => form.test(bare)))
    refuse(`there is no ${bare}; use a phrase in quotes, or AND`);
  if (/\*[\p{L}\p{N}_]/u.test(bare))
    refuse(`* stands only at the end of a word, and not as in ${bare.slice(0, 30)}`);
}

/** Operators, "-" and brackets as strings, and phrases as {phrase, typed}. */
function queryTokens(text) {
  if (text.length > LONGEST_QUERY) refuse(`it has over ${number(LONGEST_QUERY)} characters`);
  if (wordsOf(text).length > MOST_QUERY_WORDS) refuse(`it has over ${MOST_QUERY_WORDS} words`);
  const pieces = [...text.matchAll(PIECE)];
  return pieces.flatMap(([, minus, inQuotes, bare = ""], at) => {
    const isBetween = !minus && at > 0 && at < pieces.length - 1;
    refuseOtherSyntax(bare, isBetween);
    const signed = (token) => (minus ? ["-", token] : [token]);
    if (bare.length === 1 && (OPENING + CLOSING).includes(bare))
      return signed(OPENING.includes(bare) ? "(" : ")");
    if (["AND", "OR", "NOT"].includes(bare) && !minus && pieces.length > 1) return [bare];
    if (bare.toLowerCase() === "and" && isBetween) return ["AND"];
    const typed = inQuotes ?? bare;
    const phrase = spellingsOf(typed).map((spelling) => ({ spelling, plain: plainOf(spelling) }));
    if (!phrase.length) return [];
    phrase.at(-1).isPrefix = /.\*[^\p{L}\p{N}_]*$/su.test(typed);
    return signed({ phrase, typed });
  });
}

function queryTree(tokens) {
  function all(depth) {
    const parts = [any(depth)];
    while (tokens.length && tokens[0] !== ")") {
      if (tokens[0] === "AND") tokens.shift();
      parts.push(any(depth));
    }
    return { operator: "AND", parts };
  }
  function any(depth) {
    const parts = [one(depth)];
    while (tokens[0] === "OR") {
      tokens.shift();
      if (parts.at(-1).operator === "NOT" || tokens[0] === "-")
        refuse("add brackets to say how far NOT or - reaches, as in: a NOT (b OR c)");
      parts.push(one(depth));
    }
    return { operator: "OR", parts };
  }
  function one(depth) {
    if (depth > DEEPEST_QUERY) refuse(`it is nested over ${DEEPEST_QUERY} deep`);
    const token = tokens.shift() ?? "the end";
    if (token.phrase) return token;
    if (["NOT", "-"].includes(token)) return { operator: "NOT", parts: [one(depth + 1)] };
    if (token !== "(") refuse(`a word is missing before ${token}`);
    const inner = all(depth + 1);
    if (!tokens.shift()) refuse("a bracket is not closed");
    return inner;
  }
  const tree = all(0);
  if (tokens.length) refuse("a bracket is closed that was not opened");
  return tree;
}

/** Returns {tree}, which is absent for an empty query, or the {fault} that keeps it from being read. */
export function parseQuery(text) {
  try {
    const tokens = queryTokens(text);
    return tokens.length ? { tree: queryTree(tokens) } : {};
  } catch (error) {
    if (error instanceof QueryFault)
      return { fault: `This query can't be read: ${error.message}.` };
    throw error;
  }
}

/** The leaves of a tree, each with whether it speaks for a post or against it. */
export function phrasesOf(node, isWanted = true) {
  if (node.phrase) return [{ ...node, node, isWanted }];
  return node.parts.flatMap((part) => phrasesOf(part, isWanted !== (node.operator === "NOT")));
}

export function holds(node, has) {
  if (node.phrase) return has(node);
  const fits = (part) => holds(part, has);
  if (node.operator === "NOT") return !fits(node.parts[0]);
  return node.operator === "OR" ? node.parts.some(fits) : node.parts.every(fits);
}
