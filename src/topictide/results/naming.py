"""What a group of posts is called over all its slots: keywords and a headline."""

import polars as pl

from topictide.records import KEYWORDS
from topictide.results.remembered import Remembered
from topictide.text.lexicon import stems
from topictide.text.words import split_words, to_terms

_SUBJECT_TERMS = 4
_BUSIEST_SLOTS = 8
_STEMS = Remembered(lambda terms: stems(terms).to_list())
_STEMS_OF_SPELLINGS = Remembered(lambda words: stems(to_terms(words)).to_list())


def described(key: str, timeline: pl.DataFrame, terms: pl.DataFrame) -> pl.DataFrame:
    """Return the `keywords` and `headline` of each group that `key` names. Terms are `pooled`."""
    found = terms.group_by(key).agg(keywords=pl.col("term").head(KEYWORDS))
    return headlines(key, timeline, found).join(found, on=key, how="left")


def pooled(terms: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """Add up the `weight` of a word's forms under its heaviest `term`, and sort by it."""
    return (
        terms.with_columns(stem=_looked_up(terms["term"], _STEMS))
        .sort("weight", "term", descending=[True, False])
        .group_by(*keys, "stem", maintain_order=True)
        .agg(pl.col("term").first(), pl.col("weight").sum())
        .sort("weight", "term", descending=[True, False])
    )


def headlines(key: str, timeline: pl.DataFrame, keywords: pl.DataFrame) -> pl.DataFrame:
    """Choose a `headline` by its slot's `posts` and the group's keywords in it.

    A long story's busiest slot can be about a side matter.
    """
    subjects = keywords.select(key, word=pl.col("keywords").list.head(_SUBJECT_TERMS))
    busiest = (
        timeline.select(key, "slot", "posts", "headline")
        .with_columns(posts=pl.col("posts") * (pl.col("headline") != ""))
        .sort(key, "slot")
        .filter(pl.col("posts").rank("ordinal", descending=True).over(key) <= _BUSIEST_SLOTS)
        .with_row_index("line")
    )
    words = busiest.select("line", key, word=split_words(busiest["headline"].to_list()))
    held = _stemmed(words).join(_stemmed(subjects), on=[key, "word"]).group_by("line").len()
    merit = pl.col("posts") * (pl.col("len").fill_null(0) + 0.5)
    return (
        busiest.join(held, on="line", how="left")
        .sort(merit, "line", descending=[True, False])
        .unique(key, keep="first")
        .select(key, "headline")
    )


def _stemmed(lists: pl.DataFrame) -> pl.DataFrame:
    words = lists.explode("word").drop_nulls()
    return words.with_columns(word=_looked_up(words["word"], _STEMS_OF_SPELLINGS)).unique()


def _looked_up(words: pl.Series, table: Remembered[str]) -> pl.Series:
    return words.replace_strict(table.of(words), return_dtype=pl.String)
