"""Vietnamese puts a space after every syllable. pyvi says which of them make one word."""

import re
import threading
import warnings
from functools import cache
from typing import Any

import polars as pl

from topictide.text.languages.spellings import is_beyond_ascii, unaccented
from topictide.text.languages.word_lists import word_list

OWN_TO_VIETNAMESE = "[ơưĩũạ-ỹ]"
JOINER = "\u2060"  # stands for the space inside a word, until that is a term
_SYLLABLES = re.compile(r"(?<![\w@#/.])[^\W\d_]{1,7}(?: [^\W\d_]{1,7}){1,200}(?![\w/])")
_MAY_BE = rf"(?i){OWN_TO_VIETNAMESE}|^[\p{{Latin}} ]{{0,20}}[à-ý][\p{{Latin}} ]{{0,20}}$"
_TONED = 1 / 3  # of a text's words show that it is in Vietnamese, and does not just name someone
_ONE_AT_A_TIME = threading.Lock()


def has_tones(terms: pl.Series) -> pl.Series:
    """Say which terms are Vietnamese, whose marks tell words apart: "bão" and "báo"."""
    found = is_beyond_ascii(terms)
    own = terms.gather(places := found.arg_true())
    if (may_be := own.str.contains(r"^\p{Latin}")).any():
        # The table has no other word under its marked spelling.
        is_listed = (own != unaccented(own)) & pl.Series(word_list("Latin").rows(own) >= 0)
        may_be &= is_listed | own.str.contains(f"{OWN_TO_VIETNAMESE}| ")
    return found.scatter(places, may_be)


def with_whole_words(texts: pl.Series) -> pl.Series:
    """The texts are in a composed normal form."""
    places = texts.str.contains(_MAY_BE).arg_true()
    if not len(places):
        return texts
    lists = texts.gather(places).str.to_lowercase().str.extract_all(r"\p{L}+")
    words = pl.DataFrame({"place": places, "word": lists}).explode("word")
    shares = words.with_columns(word=has_tones(words["word"])).group_by("place").mean()
    places = shares.filter(pl.col("word") >= _TONED)["place"].sort()
    if not len(places):
        return texts
    return texts.clone().scatter(places, [_SYLLABLES.sub(_joined, t) for t in texts.gather(places)])


def _joined(syllables: re.Match[str]) -> str:
    with _ONE_AT_A_TIME:
        found = _tokenizer().tokenize(syllables[0])
    return found.replace("_", JOINER) if len(found) == len(syllables[0]) else syllables[0]


@cache
def _tokenizer() -> Any:
    with warnings.catch_warnings(action="ignore"):  # about the way that its patterns are written
        from pyvi import ViTokenizer

    return ViTokenizer
