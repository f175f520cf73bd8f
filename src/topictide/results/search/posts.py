"""Which texts match a query."""

from itertools import takewhile

import polars as pl

from topictide.results.search.query import Phrase, Query, Word
from topictide.results.search.words import words_of
from topictide.store.session import Session

_NEEDLE = 4  # letters
_SCHEMA = pl.Schema({"post": pl.Int64(), "words": pl.List(pl.String)})


def matching_posts(session: Session, query: Query) -> pl.DataFrame:
    """Return the stored key of each matching `post`, with the `words` that it was found by."""
    pieces = [pl.DataFrame(schema=_SCHEMA)]
    needles = [[_needle(phrase) for phrase in choices] for choices in query.wanted]
    for rows in session.tables.containing([n for n in needles if all(n)]) if query else ():
        keys, texts = zip(*rows, strict=True)
        found = matching(list(texts), query)
        pieces.append(found.select(post=pl.Series(keys).gather(found["text"]), words="words"))
    return pl.concat(pieces)


def matching(texts: list[str], query: Query) -> pl.DataFrame:
    """Return the number of each matching `text`, with the `words` that it was found by."""
    words = words_of(texts)
    found = pl.DataFrame({"text": pl.int_range(len(texts), dtype=pl.UInt32, eager=True)})
    uses = [words.select("text", "word").clear()]
    for choices in query.wanted:
        uses.append(pl.concat(_uses(words, phrase) for phrase in choices))
        found = found.join(uses[-1], on="text", how="semi")
    for phrase in query.unwanted:
        found = found.join(_uses(words, phrase), on="text", how="anti")
    by_text = pl.concat(uses).unique().group_by("text").agg(words="word")
    return found.join(by_text, on="text", how="left").sort("text")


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
