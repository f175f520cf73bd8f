"""Which texts match a query."""

import numpy as np
import polars as pl

from topictide.text.languages.chinese import HAN
from topictide.text.search.query import Phrase, Query, Word
from topictide.text.search.words import words_of


def matching_texts(texts: list[str], query: Query) -> pl.DataFrame:
    """Return the number of each matching `text`, with the `words` that it was found by."""
    words = words_of(texts).with_row_index("position").cast({"text": int, "position": int})
    return matching(words, pl.int_range(len(texts), eager=True), query)


def matching(words: pl.DataFrame, texts: pl.Series, query: Query) -> pl.DataFrame:
    """`words` has at least the query's words in these texts, in order, each with its `position`."""
    phrases = list(query.phrases())
    uses = {phrase: _uses(words, phrase) for phrase in dict(phrases)}
    numbers = texts.to_numpy()
    found = numbers[query.holds(lambda phrase: np.isin(numbers, uses[phrase]["text"].to_numpy()))]
    spellings = [uses[phrase] for phrase, is_wanted in phrases if is_wanted]
    wanted = pl.concat([words.select("text", "word").clear(), *spellings]).unique()
    by_text = wanted.group_by("text").agg(words="word")
    return pl.DataFrame({"text": found}).join(by_text, on="text", how="left").sort("text")


def _uses(words: pl.DataFrame, phrase: Phrase) -> pl.DataFrame:
    """Return the `text` of each place where the phrase stands, and its spelling there."""
    text, position, rest = pl.col("text"), pl.col("position"), len(phrase) - 1
    tests = [_test(word).shift(-offset) for offset, word in enumerate(phrase)]
    in_a_row = (text == text.shift(-rest)) & (position + rest == position.shift(-rest))
    starts = words.select(pl.all_horizontal(in_a_row, *tests).arg_true()).to_series()
    parts = [words["word"].gather(starts + offset) for offset in range(len(phrase))]
    spelled = pl.concat_str(parts, separator=" ").str.replace_all(f"([{HAN}]) ", "$1")
    return pl.select(text=words["text"].gather(starts), word=spelled)


def _test(word: Word) -> pl.Expr:
    if word.key is None:
        return pl.col("plain").str.starts_with(word.plain)
    # The stems of an index may be those of another release of the stemmer.
    is_same = (pl.col("key") == word.key) | (pl.col("plain") == word.plain)
    return is_same | pl.col("parts").str.contains(f" {word.key} ", literal=True).fill_null(False)
