"""Rank a slot's stories by their share of its posts, or by their burst against their own past."""

from functools import partial
from sqlite3 import Connection

import polars as pl

from topictide.records import RANKINGS
from topictide.settings import checked, one_of
from topictide.store import tables

PAST_SLOTS = 4


def timeline(connection: Connection, rank: str = "share") -> pl.DataFrame:
    """Return the timeline in this ranking. By burst, it gains a column `burst`."""
    rank = checked("rank", rank, partial(one_of, choices=RANKINGS))
    rows = tables.read(connection, "timeline")
    if rank == "share":
        return rows
    return by_burst(rows, tables.read(connection, "slots"), tables.read(connection, "merges"))


def by_burst(rows: pl.DataFrame, slots: pl.DataFrame, merges: pl.DataFrame) -> pl.DataFrame:
    """Score (posts - expected) / sqrt(expected + 1), and rank by that.

    A story is expected to keep its share of the last `PAST_SLOTS` slots with posts, taken together.
    """
    earlier = pl.col("posts").rolling_sum(PAST_SLOTS, min_samples=1).shift()
    slots = slots.select("slot", scale=pl.col("posts") / earlier, place=pl.int_range(pl.len()))
    places = slots.select("slot", "place")
    past = rows.select("slot", "chain", "posts").join(places, on="slot")
    merged = merges.join(places, on="slot").select("place", "chain", "merged_into")
    carried = []
    for _ in range(PAST_SLOTS):
        # A chain inherits the past of those that merge into it, or every merge would be a burst.
        past = (
            past.with_columns(pl.col("place") + 1)
            .join(merged, on=["place", "chain"], how="left")
            .select("place", "posts", chain=pl.coalesce("merged_into", "chain"))
        )
        carried.append(past)
    before = pl.concat(carried).group_by("place", "chain").agg(before=pl.sum("posts"))
    expected = (pl.col("before") * pl.col("scale")).fill_null(0.0)
    return (
        rows.join(slots, on="slot")
        .join(before, on=["place", "chain"], how="left")
        .select(*rows.columns, burst=(pl.col("posts") - expected) / (expected + 1).sqrt())
        .sort("slot", "burst", "rank", descending=[False, True, False])
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over("slot"))
    )
