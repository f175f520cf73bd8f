"""wordfreq's lists as one table for each script, which gives every word one language."""

import dataclasses
import threading
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain

import numpy as np
import polars as pl

from topictide.text.disk_cache import cached
from topictide.text.languages import spellings
from topictide.text.languages.spellings import is_beyond_ascii, unaccented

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
        "vi": None,
        "sh": "serbian",
        "ms": "indonesian",
        "sk": "czech",
        "sl": None,
        "lt": "lithuanian",
        "lv": None,
        "is": None,
    },
    "Cyrillic": dict.fromkeys(["ru", "uk", "bg", "sh", "mk"], "russian"),  # they share most endings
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
_COMPOUNDING = ("de", "nl", "sv", "da", "nb", "fi", "hu", "is")
LOADING = threading.RLock()
MADE_BY = (__name__, spellings.__name__, "opencc", "polars", "wordfreq")


@dataclasses.dataclass(frozen=True)
class WordList:
    """The listed words of one script, a row for each that differs by more than accents."""

    script: str
    stemmers: list[str | None]
    hashes: np.ndarray  # sorted
    spelling: pl.Series  # the commonest: stemmers need the accents that people leave out
    language: np.ndarray  # places in `stemmers`
    frequency: np.ndarray  # in that language
    compounding: np.ndarray  # a bit for each language that has it and makes compounds

    def rows(self, plain: pl.Series) -> np.ndarray:
        return places_among(self.hashes, plain)

    def uses(self, rows: np.ndarray) -> np.ndarray:
        """In a billion words, or 0."""
        return self.frequency[rows] * (rows >= 0)


def word_list(script: str) -> WordList:
    with LOADING:
        return _load(script)


@cache
def _load(script: str) -> WordList:
    words = cached(f"words-{script}", MADE_BY, partial(_words, script))
    return WordList(
        script,
        list(_SCRIPTS[script].values()),
        words["hash"].to_numpy(),
        words["spelling"].rechunk(),
        words["language"].to_numpy(),
        words["uses"].to_numpy(),
        words["compounding"].to_numpy(),
    )


def _words(script: str) -> pl.DataFrame:
    codes = list(_SCRIPTS[script])
    listed = pl.concat(_listed(code, place, script) for place, code in enumerate(codes))
    if "vi" in codes:
        # A word of its own keeps its marks. One that is commoner elsewhere is that language's.
        is_toned = pl.col("language") == codes.index("vi")
        is_own = pl.col("uses") == pl.max("uses").over("spelling")
        hashes = pl.when(is_toned).then(pl.col("spelling").hash()).otherwise("hash")
        listed = listed.filter(~is_toned | is_own).with_columns(hash=hashes)
    return (
        listed.with_columns(pl.col("compounding").bitwise_or().over("hash"))
        .sort(claim(), descending=True, maintain_order=True)
        .unique("hash", keep="first")
        .sort("hash")
    )


def claim() -> pl.Expr:
    """Of the languages that have a word, the one with the highest claim takes it."""
    zipf, is_first = pl.col("uses").log10(), pl.col("language") == 0
    return zipf + is_first * pl.when(zipf >= _AT_HOME).then(9).otherwise(_FAR_COMMONER)


def listed_words(code: str, size: int | None = None) -> tuple[pl.Series, np.ndarray]:
    """Return a language's commonest words, and their uses in a billion words."""
    import wordfreq

    # Its other functions would keep every list in memory, as Python strings.
    bands = wordfreq.read_cBpack(wordfreq.available_languages("small")[code])
    centibels = np.repeat(np.arange(len(bands)), [len(band) for band in bands])
    words = pl.Series(list(chain.from_iterable(bands))[:size])
    # Whole numbers, so that their sums don't depend on the order.
    return words, np.rint(10 ** (9 - centibels[:size] / 100)).astype(np.int64)


def _listed(code: str, place: int, script: str) -> pl.DataFrame:
    words, uses = listed_words(code, None if place < _WHOLE_LISTS else _WORDS_OF_OTHER_LISTS)
    if (code, script) == ("sh", "Cyrillic"):  # wordfreq has Serbian only in Latin letters.
        latin = "lj nj dž a b v g d đ e ž z i j k l m n o p r s t ć u f h c č š"
        cyrillic = [*"љњџабвгдђежзијклмнопрстћуфхцчш"]
        words = words.str.replace_many(latin.split(), cyrillic, leftmost=True)
    return (
        pl.DataFrame({"hash": unaccented(words).hash(), "spelling": words, "uses": uses})
        .with_columns(
            language=pl.lit(place, pl.Int8),
            compounding=pl.lit((code in _COMPOUNDING) << place, pl.Int32),
        )
        .filter(_is_in(script, words))
    )


def _is_in(script: str, terms: pl.Series) -> pl.Series:
    return terms.str.contains(rf"^\p{{{script}}}")


def by_script(terms: pl.Series) -> Iterator[tuple[str, np.ndarray]]:
    left, rest = np.arange(len(terms)), terms
    for script in _SCRIPTS:
        if not len(left):
            return
        found = _is_in(script, rest).fill_null(False).to_numpy()
        if found.any():
            yield script, left[found]
        if script == "Latin":
            found = found | ~is_beyond_ascii(terms).to_numpy()
        if found.any():
            left, rest = left[~found], rest.filter(~found)


def places_among(hashes: np.ndarray, words: pl.Series) -> np.ndarray:
    """Return each word's place among the sorted hashes, or -1."""
    wanted = words.hash().to_numpy()
    order, places = wanted.argsort(), np.empty(len(wanted), np.intp)
    places[order] = np.minimum(hashes.searchsorted(wanted[order]), len(hashes) - 1)  # in one pass
    return np.where(hashes[places] == wanted, places, -1)
