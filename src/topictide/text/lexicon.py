"""What a term alone says: its language, its stem, and how common that is in the language.

Nothing here looks at a post, so a word has the same stem in every post, slot and query.
"""

import dataclasses
import threading
from collections.abc import Iterator
from functools import cache, cached_property, partial
from itertools import chain

import numpy as np
import polars as pl
import Stemmer

from topictide.text.disk_cache import cached

# For each script, wordfreq's languages and their Snowball stemmers. The first takes unknown words.
_SCRIPTS: dict[str, dict[str, str | None]] = {
    "Latin": {
        "en": "english",
        "es": "spanish",
        "pt": "portuguese",
        "fr": "french",
        "de": "german",
        "it": "italian",
        "nl": "dutch_porter",
        "id": "indonesian",
        "tr": "turkish",
        "fil": None,
        "pl": "polish",
        "sv": "swedish",
        "da": "danish",
        "nb": "norwegian",
        "fi": "finnish",
        "cs": "czech",
        "hu": "hungarian",
        "ro": "romanian",
        "ca": "catalan",
    },
    "Cyrillic": {"ru": "russian", "uk": "russian", "bg": "russian"},  # they share most endings
    "Arabic": {"ar": "arabic", "fa": "persian", "ur": None},
    "Greek": {"el": "greek"},
    "Devanagari": {"hi": "hindi"},
    "Tamil": {"ta": "tamil"},
    "Hebrew": {"he": None},
    "Bengali": {"bn": None},
    "Hangul": {"ko": None},
    "Han": {"zh": None, "ja": None},
    "Hiragana": {"ja": None},
    "Katakana": {"ja": None},
}
# Of a script's later languages only the commonest words are read: more would slow every start.
_WHOLE_LISTS = 5
_WORDS_OF_OTHER_LISTS = 10_000
# Languages borrow words and names, so the script's first keeps a word unless it is rare there
# and far commoner elsewhere. Both are in Zipf units: log10 of uses in a billion words.
_AT_HOME = 4.0
_FAR_COMMONER = 1.3
_SHORTEST_FOREIGN_STEM = 4  # or the Spanish "caro" would be the English "car"
_DEMONYM = r"^([a-z]{3,}a)n$"  # "syrian", "korean"
_COMMONER_PAST = 1.5
_LOADING = threading.RLock()
_MADE_BY = (__name__, "polars", "Stemmer", "wordfreq")


def stems(terms: pl.Series) -> pl.Series:
    """Return each lower-case term's Snowball stem, without the accents of Latin letters."""
    plain = unaccented(terms.str.replace_all("-", "", literal=True))  # "wi-fi" is "wifi"
    for script, places in _by_script(plain):
        plain = plain.scatter(places, _lexicon(script).stems(plain.gather(places)))
    return plain


def zipf_of(stems: pl.Series) -> np.ndarray:
    """Return how common each stem is, with all its forms pooled; 0 if no list has it."""
    values = np.zeros(len(stems), np.float32)
    for script, places in _by_script(stems):
        with _LOADING:
            known, zipf = _lexicon(script).pooled
        rows = _rows(known, stems.gather(places))
        values[places] = np.where(rows >= 0, zipf[rows], 0)
    return values


def is_english_verb(words: pl.Series) -> np.ndarray:
    """Guess it of lower-case words: "killed" is one, and so is "turns", as "turned" is commoner."""
    lexicon = _lexicon("Latin")

    def uses(spellings: pl.Series) -> np.ndarray:
        rows = _rows(lexicon.hashes, spellings)
        return np.where((rows >= 0) & (lexicon.language[rows] == 0), lexicon.frequency[rows], 0)

    is_past = words.str.contains(r"^[a-z]{2,}[a-df-z]ed$").to_numpy()
    past = uses(words.str.replace(r"e?s$", "ed"))
    return is_past | (past > _COMMONER_PAST * uses(words))


@dataclasses.dataclass(frozen=True)
class _Lexicon:
    """The listed words of one script, a row for each that differs by more than accents."""

    script: str
    stemmers: list[str | None]
    hashes: np.ndarray  # sorted
    spelling: pl.Series  # the commonest: stemmers need the accents that people leave out
    language: np.ndarray  # places in `stemmers`
    frequency: np.ndarray  # in that language

    def stems(self, plain: pl.Series) -> pl.Series:
        if not any(self.stemmers):
            return plain
        rows = _rows(self.hashes, plain)
        spelled = self.spelling.gather(np.maximum(rows, 0)).zip_with(pl.Series(rows >= 0), plain)
        found = self._snowball(spelled, np.where(rows >= 0, self.language[rows], 0))
        if self.stemmers[0] == "russian":
            # It takes the end of "остров" for an ending, but leaves that of "острова".
            for _ in range(2):
                found = self._snowball(found, np.zeros(len(found), int))
        if self.stemmers[0] == "english":
            return self._beside_english(found, plain, (rows >= 0) & (self.language[rows] > 0))
        return found

    @cached_property
    def pooled(self) -> tuple[np.ndarray, np.ndarray]:
        """The sorted hashes of all stems, and the Zipf value of each in its language."""
        pools = cached(f"stems-{self.script}", _MADE_BY, self._pools)
        return pools["stem"].to_numpy(), np.log10(pools["uses"].to_numpy()).astype(np.float32)

    def _pools(self) -> pl.DataFrame:
        hashes = self.stems(unaccented(self.spelling)).hash()
        return (
            pl.DataFrame({"stem": hashes, "language": self.language, "uses": self.frequency})
            .group_by("stem", "language")
            .sum()
            .sort(_claim(), "uses")
            .unique("stem", keep="last")
            .sort("stem")
        )

    def _snowball(self, words: pl.Series, languages: np.ndarray) -> pl.Series:
        order = np.argsort(languages, kind="stable")
        parts = []
        for language in np.unique(languages):
            part = words.filter(languages == language)
            if name := self.stemmers[language]:
                # A stemmer can't be shared between threads, and costs nothing to make.
                part = pl.Series(Stemmer.Stemmer(name, 0).stemWords(part.to_list()))
            parts.append(part)
        found = unaccented(pl.concat(parts).gather(np.argsort(order)))
        return found.zip_with(found != "", words)

    def _beside_english(self, found: pl.Series, plain: pl.Series, foreign: np.ndarray) -> pl.Series:
        """Let "hospitales" meet "hospital", which is stemmed as English in any post."""
        short = foreign & (found.str.len_chars() < _SHORTEST_FOREIGN_STEM).to_numpy()
        found = plain.str.head(_SHORTEST_FOREIGN_STEM).zip_with(pl.Series(short), found)
        rows = _rows(self.hashes, found)
        again = np.flatnonzero(foreign & (rows >= 0) & (self.language[rows] == 0))
        if len(again):
            found = found.scatter(again, self._snowball(found.gather(again), again * 0))
        return found.str.replace(_DEMONYM, "$1")


def _lexicon(script: str) -> _Lexicon:
    with _LOADING:
        return _load(script)


@cache
def _load(script: str) -> _Lexicon:
    words = cached(f"words-{script}", _MADE_BY, partial(_words, script))
    return _Lexicon(
        script,
        list(_SCRIPTS[script].values()),
        words["hash"].to_numpy(),
        words["spelling"].rechunk(),
        words["language"].to_numpy(),
        words["uses"].to_numpy(),
    )


def _words(script: str) -> pl.DataFrame:
    return (
        pl.concat(_listed(code, place, script) for place, code in enumerate(_SCRIPTS[script]))
        .sort(_claim(), descending=True, maintain_order=True)
        .unique("hash", keep="first")
        .sort("hash")
    )


def _claim() -> pl.Expr:
    """Of the languages that have a word, the one with the highest claim takes it."""
    zipf, is_first = pl.col("uses").log10(), pl.col("language") == 0
    return zipf + is_first * pl.when(zipf >= _AT_HOME).then(9).otherwise(_FAR_COMMONER)


def _listed(code: str, place: int, script: str) -> pl.DataFrame:
    """Return a language's words, with their `uses` in a billion words."""
    import wordfreq

    # Its other functions would keep every list in memory, as Python strings.
    bands = wordfreq.read_cBpack(wordfreq.available_languages("small")[code])
    centibels = np.repeat(np.arange(len(bands)), [len(band) for band in bands])
    size = None if place < _WHOLE_LISTS else _WORDS_OF_OTHER_LISTS
    words = pl.Series(list(chain.from_iterable(bands))[:size])
    # Whole numbers, so that their sums don't depend on the order.
    uses = np.rint(10 ** (9 - centibels[:size] / 100)).astype(np.int64)
    return (
        pl.DataFrame({"hash": unaccented(words).hash(), "spelling": words, "uses": uses})
        .with_columns(language=pl.lit(place, pl.Int8))
        .filter(_is_in(script, words))
    )


def unaccented(terms: pl.Series) -> pl.Series:
    """Take the accents off the Latin letters of lower-case terms."""
    places = _is_beyond_ascii(terms).arg_true()
    if not len(places):
        return terms.clone()
    bare = terms.gather(places).str.normalize("NFD").str.replace_all(r"([a-z])\p{M}+", "$1")
    spelled = bare.str.normalize("NFC").str.replace_many(["ß", "ς", "ё"], ["ss", "σ", "е"])
    return terms.clone().scatter(places, spelled)


def _is_in(script: str, terms: pl.Series) -> pl.Series:
    return terms.str.contains(rf"^\p{{{script}}}")


def _by_script(terms: pl.Series) -> Iterator[tuple[str, np.ndarray]]:
    left, rest = np.arange(len(terms)), terms
    for script in _SCRIPTS:
        if not len(left):
            return
        found = _is_in(script, rest).fill_null(False).to_numpy()
        if found.any():
            yield script, left[found]
        if script == "Latin":
            found = found | ~_is_beyond_ascii(terms).to_numpy()
        if found.any():
            left, rest = left[~found], rest.filter(~found)


def _is_beyond_ascii(terms: pl.Series) -> pl.Series:
    return (terms.str.len_bytes() != terms.str.len_chars()).fill_null(False)


def _rows(hashes: np.ndarray, words: pl.Series) -> np.ndarray:
    """Return each word's place among the sorted hashes, or -1."""
    wanted = words.hash().to_numpy()
    order, places = wanted.argsort(), np.empty(len(wanted), np.intp)
    places[order] = np.minimum(hashes.searchsorted(wanted[order]), len(hashes) - 1)  # in one pass
    return np.where(hashes[places] == wanted, places, -1)
