"""Turkish sets a name's case endings off with an apostrophe: "Ankara'daki" is "Ankara"."""

from functools import cache

import polars as pl

from topictide.text.disk_cache import cached
from topictide.text.languages.spellings import unaccented
from topictide.text.languages.word_lists import listed_words

_NAME_AND_ENDING = r"^([\p{L}\p{N}.]{2,})'(\p{L}+)$"
_ENGLISH = "n't$"  # so common that it is not worth a look at the list


def without_endings(terms: pl.Series) -> pl.Series:
    marked = terms.str.contains("'", literal=True).arg_true()
    own = terms.gather(marked)
    places = marked.filter(own.str.contains(_NAME_AND_ENDING) & ~own.str.contains(_ENGLISH))
    if not len(places):
        return terms
    own = terms.gather(places)
    is_ending = unaccented(own.str.extract(_NAME_AND_ENDING, 2)).is_in(_endings().implode())
    names = own.str.extract(_NAME_AND_ENDING, 1).str.strip_chars_end(".")
    return terms.clone().scatter(places, names.zip_with(is_ending, own))


@cache
def _endings() -> pl.Series:
    return cached("endings-tr", (__name__, "polars", "wordfreq"), _listed_endings)["ending"]


def _listed_endings() -> pl.DataFrame:
    """Those that wordfreq has for Turkish, less those that it has for English."""

    def of(code: str) -> pl.Series:
        found = listed_words(code)[0].str.extract(r"^[^']+'(\p{L}+)$").drop_nulls()
        return unaccented(found).unique()

    return of("tr").to_frame("ending").filter(~pl.col("ending").is_in(of("en").implode()))
