"""Texts and queries as the words that a search compares."""

import polars as pl

from topictide.text.lexicon import stems, unaccented
from topictide.text.words import LINK, split_words, to_terms, unescape


def words_of(texts: list[str]) -> pl.DataFrame:
    """Return a row for each word, in order: its `text`'s number, its `word`, `plain` and `key`.

    `word` is in lower case. `plain` also lacks accents, hyphens, dots and apostrophes, and `key`
    is the stem. Unlike the model's terms, these include numbers, mentions and function words.
    """
    lower = pl.Series([unescape(text) for text in texts], dtype=pl.String).str.to_lowercase()
    bare = lower.str.replace_all(rf"{LINK}|[@#…_]|\.\.\.", " ").str.replace_all("[‘`´]", "'")
    words = split_words(bare.to_list()).alias("spelling").to_frame().with_row_index("text")
    words = words.explode("spelling").drop_nulls()
    spellings = words["spelling"].unique()
    terms = to_terms(spellings)
    terms = terms.zip_with(terms != "", spellings.str.strip_chars())
    plain = unaccented(terms.str.replace_all(r"[-.']", ""))
    known = pl.DataFrame(
        {"spelling": spellings, "word": terms, "plain": plain, "key": stems(plain)}
    )
    return words.join(known, on="spelling", maintain_order="left").drop("spelling")
