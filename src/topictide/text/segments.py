"""Texts as segments: lines, sentences, and what a dash, bar, colon, bracket or link sets off."""

import re
from collections import Counter
from collections.abc import Iterable, Set

import numpy as np
import polars as pl

_MARK = "\x1f"
_BREAK = (
    r"https?://[!-~]+|RT @[0-9A-Z_a-z]+|[.!?:…][\"”]? | [-–]+ |--|[|—•·»()\[\]。！？：｜【】]"
    r"|<(?:/?p|br ?/?)>"
)
_WIRE_TAG = r"(?m)^((?:[A-Z][A-Z0-9 ]{2,20}-)+)"  # "UPDATE 2-", "BRIEF-"
_EDGES = " \t\r\xa0-–—|•·»:.!?,;。！？：｜"
_BEFORE, _AFTER = " \t\r\n-–—|•·([【｜", _EDGES + "\n)]】"
# Words that this share of texts begin or end with are a segment, though nothing sets them off.
_SHARED_EDGE = 0.08
_FEWEST_SHARING = 8
_AGREEING = 0.9
_LONGEST_EDGE = 200  # words
UNMISTAKABLE = 30  # characters in a segment that no text has by chance


def segments(texts: list[str]) -> pl.DataFrame:
    """Return each `segment` in order, its `text`, and how many its line has `before`, `after`.

    A long one is the same whatever its numbers, so it is also given as it is `written`.
    """
    lines = (
        _with_shared_edges(pl.Series("segment", texts, pl.String))
        .to_frame()
        .lazy()
        .with_row_index("text")
        .with_columns(pl.col("segment").str.split("\n"))
        .explode("segment")
        .with_row_index("line")
    )
    segment = pl.col("segment")
    found = (
        lines.with_columns(
            segment.str.replace(_WIRE_TAG, f"${{1}}{_MARK}")
            .str.replace_all(_BREAK, _MARK)
            .str.split(_MARK)
        )
        .explode("segment")
        .with_columns(segment.str.strip_chars(_EDGES))
        .filter(segment.str.len_bytes() > 1)
        .collect()
    )
    line = found["line"].to_numpy()
    sizes = np.bincount(line)
    after = np.cumsum(sizes)[line] - 1 - np.arange(len(line))
    plain = without_numbers(segment)
    return found.select(
        "text",
        segment=pl.when(plain.str.len_chars() >= UNMISTAKABLE).then(plain).otherwise(segment),
        written=segment,
        before=sizes[line] - 1 - after,
        after=after,
    )


def without_numbers(texts: pl.Expr) -> pl.Expr:
    """Put "#" for each number amid a sentence. None of them is a term."""
    return texts.str.replace_all(r" [0-9][0-9,.]* ", " # ")


def without(text: str, its_segments: Iterable[tuple[str, str]], unwanted: Set[str]) -> str:
    """Cut these segments out of a text, with the punctuation that set them off."""
    kept, start, cursor = [], 0, 0
    for segment, written in its_segments:
        place = text.find(written, cursor)
        cursor = place + len(written)
        if segment in unwanted:
            kept.append(text[start:place])
            start = cursor
    parts = [*kept, text[start:]]
    parts[1:] = [part.lstrip(_AFTER) for part in parts[1:]]
    parts[:-1] = [part.rstrip(_BEFORE) for part in parts[:-1]]
    return "\n".join(filter(None, parts))


def is_wire_tag(segment: str, text: str) -> bool:
    tag = re.match(_WIRE_TAG, text)
    return bool(tag and segment in tag[0]) or (
        segment.isupper() and text.startswith(f"{segment} -")
    )


def _with_shared_edges(texts: pl.Series) -> pl.Series:
    """Set off a name or a footer that was joined to many texts by a mere space."""
    fewest = max(_FEWEST_SHARING, _SHARED_EDGE * len(texts))
    for at_end in True, False:
        edges = texts.str.tail(4) if at_end else texts.str.head(4)
        counts = edges.value_counts(name="texts").filter(pl.col("texts") >= fewest)
        for edge in counts.to_series().sort():
            if not at_end and edge.startswith(("@", "RT @")):
                continue
            places = (edges == edge).arg_true()
            group = texts.gather(places)
            shared = _shared_edge(group.gather_every(len(group) // 50 + 1).to_list(), at_end)
            if shared:
                if at_end:
                    rest, marked = group.str.strip_suffix(f" {shared}"), f" {_MARK}{shared}"
                else:
                    rest, marked = group.str.strip_prefix(f"{shared} "), f"{shared}{_MARK} "
                changed = rest + marked if at_end else marked + rest
                texts = texts.scatter(places, changed.zip_with(rest != group, group))
    return texts


def _shared_edge(texts: list[str], at_end: bool) -> str:
    """Return the longest run of words that nearly all the texts end, or begin, with."""
    step = -1 if at_end else 1
    # A line break counts as a word, or the first word of a footer's line would never be shared.
    rows = [text.replace("\n", " \n ").split(" ")[::step] for text in texts]
    shared: list[str] = []
    for place in range(_LONGEST_EDGE):
        words = Counter(row[place] for row in rows if len(row) > place).most_common(1)
        if not words or words[0][1] < _AGREEING * len(rows):
            break
        shared.append(words[0][0])
    return " ".join(shared[::step]).replace(" \n ", "\n")
