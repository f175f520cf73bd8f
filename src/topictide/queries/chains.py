"""The chains of the record, summed up over their slots."""

import polars as pl

from topictide.queries.stories import Stories
from topictide.view import naming


def table(stories: Stories) -> pl.DataFrame:
    """Return the public table of chains."""
    tables = stories.session.tables
    rows, merges = tables.read("timeline"), stories.session.edits.merged_into()
    merged_into = pl.col("chain").replace_strict(merges, default=None, return_dtype=pl.Int64)
    state = pl.when(merged_into.is_null()).then(stories.state()).otherwise(pl.lit("merged"))
    return (
        naming.extents("chain", rows)
        .join(naming.described("chain", rows, _terms(stories)), on="chain")
        .join(tables.read("splits")["chain", "split_from"], on="chain", how="left")
        .sort("chain")
        .with_columns(label=_label(stories), state=state, merged_into=merged_into)
        .select(
            *("chain", "label", "state", "merged_into", "first_slot", "last_slot"),
            *("slots", "posts", "keywords", "headline", "split_from"),
        )
    )


def labels(stories: Stories, chains: list[int]) -> dict[int, str]:
    keywords = _terms(stories, chain=chains).group_by("chain").agg(keywords="term")
    return dict(keywords.select("chain", _label(stories).alias("label")).rows())


def _terms(stories: Stories, **among: list[int]) -> pl.DataFrame:
    terms = stories.session.tables.read("chain_terms", "*", **among)
    return naming.pooled(naming.heaviest(terms), "chain")


def _label(stories: Stories) -> pl.Expr:
    first_three, names = pl.col("keywords").list.head(3).list.join(" "), stories.grouping.names
    return pl.col("chain").replace_strict(names, default=first_three, return_dtype=pl.String)
