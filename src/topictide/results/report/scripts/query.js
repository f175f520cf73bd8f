// Reading a query, by the rules of results/search. Every string is one.

const QUOTES = '"“”„«»';
const PIECE = new RegExp(`(-?)(?:[${QUOTES}]([^${QUOTES}]*)[${QUOTES}]?|([^\\s${QUOTES}]+))`, "g");
const LINK = /https?:\/\S*|www\.\S+|[a-z0-9][a-z0-9.-]*\.[a-z]{2,6}\/[a-z0-9]\S*/g;
const LETTERS = "[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}\\u200c\\u200d]*";
// Parts too short to be words stay joined: "u.s.", "e-mail", "wi-fi", "at&t".
const JOINED = "(?:[b-z]|co|de|re)-[a-z]{3}\\p{L}*|(?:[a-z]{2}-[a-z]{2}|[a-z]{1,2}&[a-z]{1,2})\\b";
const WORD = new RegExp(
  `[a-z](?:\\.[a-z])+(?:\\.|\\s|$)|(?:${JOINED}|${LETTERS})(?:'${LETTERS})*`,
  "gu",
);
const CLITIC = /^(?:[cdjlmnst]|qu|un|(?:a|da|de|ne|su)ll)'|'(?:s|re|ve|ll|d|m)$|[.\s]$/g;
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+/gu;
const [LONGEST_QUERY, MOST_QUERY_WORDS] = [2000, 100];

/** Without accents, hyphens, dots and apostrophes. */
function plainOf(word) {
  if (/^[a-z0-9]*$/.test(word)) return word;
  const bare = word
    .replace(/[-.']/g, "")
    .normalize("NFD")
    .replace(/([a-z])\p{M}+/gu, "$1");
  return bare.normalize("NFC").replace(/[ßςё]/g, (letter) => ({ ß: "ss", ς: "σ", ё: "е" })[letter]);
}

function withSpaces(letters) {
  if (!Intl.Segmenter) return letters;
  const parts = new Intl.Segmenter("und", { granularity: "word" }).segment(letters);
  return ` ${Array.from(parts, ({ segment }) => segment).join(" ")} `;
}

function wordsOf(text) {
  const bare = text
    .toLowerCase()
    .replace(LINK, " ")
    .replace(/[@#…_™℠]|\.\.\./g, " ")
    .replace(/[‘’ʼ`´]/g, "'")
    .replace(/[\u00ad\ufe0f]/g, "")
    .replace(UNSPACED, withSpaces)
    .normalize("NFKC")
    .replaceAll("\u0e4d\u0e32", "\u0e33")
    .replaceAll("\u0ecd\u0eb2", "\u0eb3");
  const term = (word) => word.replace(CLITIC, "");
  return (bare.match(WORD) ?? []).map((word) => plainOf(term(word).length > 1 ? term(word) : word));
}

/** A post has a phrase of each list in `wanted`, and none in `unwanted`. Words are {plain, isPrefix}. */
function parseQuery(text) {
  const pieces = [...text.slice(0, LONGEST_QUERY).matchAll(PIECE)];
  const query = { wanted: [], unwanted: [] };
  let [afterOr, canJoin, room] = [false, false, MOST_QUERY_WORDS];
  for (const [, minus, inQuotes, bare] of pieces) {
    const typed = inQuotes ?? bare;
    const phrase = wordsOf(typed)
      .slice(0, room)
      .map((plain) => ({ plain }));
    room -= phrase.length;
    if (!minus && ["OR", "AND"].includes(bare) && pieces.length > 1) afterOr = bare === "OR";
    else if (phrase.length) {
      phrase.at(-1).isPrefix = /.\*[^\p{L}\p{N}_]*$/su.test(typed);
      if (minus) query.unwanted.push(phrase);
      else if (afterOr && canJoin) query.wanted.at(-1).push(phrase);
      else query.wanted.push([phrase]);
      [afterOr, canJoin] = [false, !minus];
    }
  }
  return query;
}
