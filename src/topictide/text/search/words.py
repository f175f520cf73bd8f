"""Texts and queries as the words that a search compares."""

import polars as pl

from topictide.text.compounds import parts_of
from topictide.text.languages.spellings import unaccented
from topictide.text.lexicon import stems
from topictide.text.words import LINK, split_words, to_terms, unescape


def words_of(texts: list[str]) -> pl.DataFrame:
    """Return a row for each word, in order: its `text`'s number, `word`, `plain`, `key`, `parts`.

    `word` is in lower case. `plain` also lacks accents, hyphens, dots and apostrophes, and `key`
    is the stem. `parts` has the stems inside a compound, between spaces. Unlike the model's terms,
    these include numbers, mentions and function words.
    """
    lower = pl.Series([unescape(text) for text in texts], dtype=pl.String).str.to_lowercase()
    bare = lower.str.replace_all(rf"{LINK}|[@#…_]|\.\.\.", " ").str.replace_all("[‘`´]", "'")
    words = (
        split_words(bare.to_list(), by_syllable=True)
        .alias("spelling")
        .to_frame()
        .with_row_index("text")
    )
    words = words.explode("spelling").drop_nulls()
    spellings = words["spelling"].unique()
    terms = to_terms(spellings)
    terms = terms.zip_with(terms != "", spellings.str.strip_chars())
    joined = terms.str.replace_all(r"[-.']", "")
    known = pl.DataFrame({"spelling": spellings, "word": terms}).with_columns(
        plain=unaccented(joined), key=stems(joined), parts=inner_stems(terms)
    )
    return words.join(known, on="spelling", maintain_order="left").drop("spelling")


def inner_stems(terms: pl.Series) -> pl.Series:
    """Return " bahn streik " for "bahnstreik", and null for a word that is no compound."""
    parts = parts_of(terms)
    own = parts.with_columns(part=stems(parts["part"])).group_by("owner", maintain_order=True)
    found = own.agg(part=" " + pl.col("part").str.join(" ") + " ")
    return terms.clear(len(terms)).scatter(found["owner"], found["part"])
