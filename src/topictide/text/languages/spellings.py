"""One spelling for the ways in which a word is typed."""

import polars as pl

from topictide.text.languages import chinese

# People leave these out or mix them up: accents, vowel signs, the stretch of an Arabic line.
_MARKS = r"([a-z\p{Greek}\p{Arabic}\p{Hebrew}])[\p{M}ـ]+|(\p{Cyrillic})\x{301}"
_VARIANTS = {"ß": "ss", "ς": "σ", "ё": "е", "ı": "i", "ی": "ي", "ک": "ك"}


def unaccented(terms: pl.Series) -> pl.Series:
    """Give lower-case terms one spelling: in one script, and without optional marks."""
    places = is_beyond_ascii(terms).arg_true()
    if not len(places):
        return terms.clone()
    bare = terms.gather(places).str.normalize("NFD").str.replace_all(_MARKS, "$1$2")
    spelled = bare.str.normalize("NFC").str.replace_many(_VARIANTS)
    return terms.clone().scatter(places, chinese.simplified(spelled))


def is_beyond_ascii(terms: pl.Series) -> pl.Series:
    return (terms.str.len_bytes() != terms.str.len_chars()).fill_null(False)
