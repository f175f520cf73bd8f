"""Which texts match a query."""

from itertools import takewhile

import numpy as np
import polars as pl

from topictide.results.search.query import Phrase, Query, Word
from topictide.results.search.words import words_of
from topictide.store.session import Session

_NEEDLE = 4  # letters
_MOST_LISTS, _LONGEST_LIST = 5, 50  # of needles, since SQLite limits an expression's size
_SCHEMA = pl.Schema({"post": pl.Int64(), "words": pl.List(pl.String)})


def matching_posts(session: Session, query: Query) -> pl.DataFrame:
    """Return the stored key of each matching `post`, with the `words` that it was found by."""
    pieces = [pl.DataFrame(schema=_SCHEMA)]
    for rows in session.tables.containing(_needles(query)[:_MOST_LISTS]) if query else ():
        keys, texts = zip(*rows, strict=True)
        found = matching(list(texts), query)
        pieces.append(found.select(post=pl.Series(keys).gather(found["text"]), words="words"))
    return pl.concat(pieces)


def matching(texts: list[str], query: Query) -> pl.DataFrame:
    """Return the number of each matching `text`, with the `words` that it was found by."""
    words, phrases = words_of(texts), list(query.phrases())
    uses = {phrase: _uses(words, phrase) for phrase in dict(phrases)}
    numbers = np.arange(len(texts), dtype=np.uint32)
    found = numbers[query.holds(lambda phrase: np.isin(numbers, uses[phrase]["text"].to_numpy()))]
    spellings = [
        words.select("text", "word").clear(),
        *(uses[p] for p, wanted in phrases if wanted),
    ]
    by_text = pl.concat(spellings).unique().group_by("text").agg(words="word")
    return pl.DataFrame({"text": found}).join(by_text, on="text", how="left").sort("text")


def _needles(query: Query) -> list[list[str]]:
    """Return lists of needles. A text that matches has a needle of each list."""
    if query.phrase:
        return [[needle]] if (needle := _needle(query.phrase)) else []
    parts = [] if query.operator == "NOT" else [_needles(part) for part in query.parts]
    if query.operator != "OR" or len(parts) == 1:
        return [needles for part in parts for needles in part]
    choices = [needle for part in parts for needle in part[0]] if all(parts) else []
    return [choices] if 0 < len(choices) <= _LONGEST_LIST else []


def _uses(words: pl.DataFrame, phrase: Phrase) -> pl.DataFrame:
    """Return the `text` of each place where the phrase stands, and its spelling there."""
    tests = [_test(word).shift(-offset) for offset, word in enumerate(phrase)]
    in_one_text = pl.col("text") == pl.col("text").shift(1 - len(phrase))
    starts = words.select(pl.all_horizontal(in_one_text, *tests).arg_true()).to_series()
    parts = [words["word"].gather(starts + offset) for offset in range(len(phrase))]
    return pl.select(text=words["text"].gather(starts), word=pl.concat_str(parts, separator=" "))


def _test(word: Word) -> pl.Expr:
    if word.key is None:
        return pl.col("plain").str.starts_with(word.plain)
    return pl.col("key") == word.key


def _needle(phrase: Phrase) -> str:
    """Return a pattern for SQL's LIKE that every ASCII spelling of the phrase holds, or "".

    Only the start of a stem is spelled as in all its words: "studi" is of "study".
    """
    starts = [_start(word).rstrip("eiy")[:_NEEDLE] for word in phrase]
    start = max(
        (start for start in starts if start.isascii() and start.isalnum()), key=len, default=""
    )
    # The shortest words may be spelled with dots: "U.S.".
    return start if len(start) > 2 else ""


def _start(word: Word) -> str:
    pairs = zip(word.plain, word.key or word.plain, strict=False)
    return "".join(letter for letter, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
