"""Words as summaries compare them: by stem, so that "floods" is "flooding"."""

from collections.abc import Sequence

import polars as pl
import regex

from topictide.text import stems
from topictide.text.words import to_terms

WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")


def stems_of(words: Sequence[str]) -> list[str]:
    """Return each word's stem; "" for a number or a single letter."""
    return stems(to_terms(pl.Series(words, dtype=pl.String).str.normalize("NFKC"))).to_list()


def spans(text: str) -> list[tuple[int, int, str]]:
    """Return the start, end and stem of each word."""
    found = list(WORD.finditer(text))
    its_stems = stems_of([word[0] for word in found])
    return [(word.start(), word.end(), stem) for word, stem in zip(found, its_stems, strict=True)]
