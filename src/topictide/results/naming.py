"""A chain's keywords and headline, over all its slots."""

import polars as pl

from topictide.records import KEYWORDS
from topictide.text import stems

_SUBJECT_TERMS = 4


def keywords(terms: pl.DataFrame) -> pl.DataFrame:
    """Reduce the `weight` of each `term` over the whole of each `chain` to its `keywords`."""
    return (
        terms.with_columns(stem=stems(terms["term"]))
        .sort("weight", "term", descending=[True, False])
        .group_by("chain", "stem", maintain_order=True)
        .agg(pl.col("term").first(), pl.col("weight").sum())
        .sort("weight", "term", descending=[True, False])
        .group_by("chain")
        .agg(keywords=pl.col("term").head(KEYWORDS))
    )


def headlines(busiest: pl.DataFrame, keywords: pl.DataFrame) -> pl.DataFrame:
    """Choose each `chain`'s `headline` by its slot's `posts` and the chain's keywords in it.

    A long story's busiest slot can be about a side matter.
    """
    subjects = keywords.select("chain", word=pl.col("keywords").list.head(_SUBJECT_TERMS))
    busiest = busiest.with_row_index("line")
    words = busiest.select(
        "line", "chain", word=pl.col("headline").str.to_lowercase().str.extract_all(r"\w+")
    )
    held = _stemmed(words).join(_stemmed(subjects), on=["chain", "word"]).group_by("line").len()
    merit = pl.col("posts") * (pl.col("len").fill_null(0) + 0.5)
    return (
        busiest.join(held, on="line", how="left")
        .sort(merit, "line", descending=[True, False])
        .unique("chain", keep="first")
        .select("chain", "headline")
    )


def _stemmed(lists: pl.DataFrame) -> pl.DataFrame:
    words = lists.explode("word").drop_nulls()
    return words.with_columns(word=stems(words["word"])).unique()
