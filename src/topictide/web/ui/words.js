// Texts as the words that a search compares.

const LINK = /https?:\/\S*|www\.\S+|[a-z0-9][a-z0-9.-]*\.[a-z]{2,6}\/[a-z0-9]\S*/g;
const LETTERS = "[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}\\u200c\\u200d]*";
// Parts too short to be words stay joined: "u.s.", "e-mail", "wi-fi", "at&t".
const JOINED = "(?:[b-z]|co|de|re)-[a-z]{3}\\p{L}*|(?:[a-z]{2}-[a-z]{2}|[a-z]{1,2}&[a-z]{1,2})\\b";
const WORD = new RegExp(
  `[a-z](?:\\.[a-z])+(?:\\.|\\s|$)|(?:${JOINED}|${LETTERS})(?:'${LETTERS})*`,
  "gu",
);
const CLITIC = /^(?:[cdjlmnst]|qu|un|(?:a|da|de|ne|su)ll)'|'(?:s|re|ve|ll|d|m)$|[.\s]$/g;
// Where a Chinese word ends depends on its neighbours, so a search takes each character as one.
const HAN = /[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\u{20000}-\u{323af}]/gu;
const MARKS = /([a-z\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}])[\p{M}ـ]+|(\p{sc=Cyrillic})\u0301/gu;
const VARIANTS = { ß: "ss", ς: "σ", ё: "е", ı: "i", ی: "ي", ک: "ك" };
const UNSPACED =
  /[\u3005-\u3007\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+/gu;

/** Without accents, hyphens, dots and apostrophes. */
export function plainOf(word) {
  if (/^[a-z0-9]*$/.test(word)) return word;
  const bare = word.replace(/[-.']/g, "").normalize("NFD").replace(MARKS, "$1$2");
  return bare.normalize("NFC").replace(/[ßςёıیک]/g, (letter) => VARIANTS[letter]);
}

function withSpaces(letters) {
  if (!Intl.Segmenter) return letters;
  const parts = new Intl.Segmenter("und", { granularity: "word" }).segment(letters);
  return ` ${Array.from(parts, ({ segment }) => segment).join(" ")} `;
}

/** The words in lower case, with their accents. */
export function spellingsOf(text) {
  const bare = text
    .toLowerCase()
    .replace(LINK, " ")
    .replace(/[@#…_™℠]|\.\.\./g, " ")
    .replace(/[‘’ʼ`´]/g, "'")
    .replace(/[\u00ad\ufe0f]/g, "")
    .replace(HAN, " $& ")
    .replace(UNSPACED, withSpaces)
    .normalize("NFKC")
    .replaceAll("\u0e4d\u0e32", "\u0e33")
    .replaceAll("\u0ecd\u0eb2", "\u0eb3");
  const term = (word) => word.replace(CLITIC, "");
  return (bare.match(WORD) ?? []).map((word) => (term(word).length > 1 ? term(word) : word));
}

export const wordsOf = (text) => spellingsOf(text).map(plainOf);
