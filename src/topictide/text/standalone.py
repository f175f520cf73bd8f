"""Texts as terms, each as if it came alone: what is said of one never depends on the others."""

import re
from collections.abc import Sequence

import polars as pl
import regex
from scipy import sparse

from topictide.text.corpus import SlotTerms
from topictide.text.counts import MAX_CHARACTERS_PER_POST, count_terms
from topictide.text.segments import UNMISTAKABLE, without_numbers

_HASHTAG = re.compile(r"(?<![\w/&])#(\w{1,60})")
_PART = regex.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})")
_GAP = r"[\s[:punct:]–—…]"
_MOST_SEGMENTS = 1_000


def standalone_terms(
    texts: Sequence[str], stopwords: Sequence[str] = (), boilerplate: Sequence[str] = ()
) -> SlotTerms:
    """A slot finds its own boilerplate, and the words of a hashtag by its commonest spelling."""
    cut = [text[:MAX_CHARACTERS_PER_POST] for text in texts]
    cut = _without(cut, boilerplate) if boilerplate else cut
    return count_terms([_HASHTAG.sub(_with_parts, t) if "#" in t else t for t in cut], stopwords)


def _without(texts: list[str], boilerplate: Sequence[str]) -> list[str]:
    """A short segment is boilerplate only at the edge of a line. The commonest come first."""
    segments = sorted(boilerplate[:_MOST_SEGMENTS], key=len, reverse=True)
    long = [segment for segment in segments if len(segment) >= UNMISTAKABLE]
    rest = pl.Series(texts, dtype=pl.String)
    if any(" # " in segment for segment in long):
        rest = pl.select(without_numbers(pl.lit(rest))).to_series()
    rest = rest.str.replace_many(long, [" "] * len(long)) if long else rest
    if short := "|".join(map(pl.escape_regex, segments[len(long) :])):
        edges = rf"(?m)^{_GAP}*(?:{short})(?:{_GAP}|$)|{_GAP}(?:{short}){_GAP}*$"
        rest = rest.str.replace_all(edges, " ")
    return rest.to_list()


def _with_parts(hashtag: re.Match[str]) -> str:
    parts = _PART.findall(hashtag[1])
    words = [part for part in parts if len(part) > 2] if len(parts) > 1 else []
    return " ".join([*words, hashtag[0]]).lower()


def stem_matrix(slot: SlotTerms) -> tuple[sparse.csr_array, list[str]]:
    """Return which stems each text has, and the stems."""
    found = (slot.corpus.counts() @ slot.features.of_terms).sign()
    return found[slot.document_of_post], slot.features.names
