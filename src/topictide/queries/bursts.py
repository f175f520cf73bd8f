"""Rank a slot's groups by their burst against their own past."""

from functools import partial

import polars as pl

from topictide.records import RANKINGS
from topictide.settings import checked, one_of
from topictide.store.session import Session

PAST_SLOTS = 4


def is_by_burst(rank: str) -> bool:
    return checked("rank", rank, partial(one_of, choices=RANKINGS)) == "burst"


def timeline(session: Session, rank: str = "share") -> pl.DataFrame:
    """Return the chains' timeline in this ranking. By burst, it gains a column `burst`."""
    rows = session.tables.read("timeline")
    if not is_by_burst(rank):
        return rows
    slots, merges = (session.tables.read(table) for table in ("modelled_slots", "merges"))
    return by_burst(rows, slots, "chain", merges)


def by_burst(
    rows: pl.DataFrame, slots: pl.DataFrame, key: str, merges: pl.DataFrame | None = None
) -> pl.DataFrame:
    """Score (posts - expected) / sqrt(expected + 1), and rank by that.

    A story is expected to keep its share of the last `PAST_SLOTS` slots with posts, taken together.
    """
    earlier = pl.col("posts").rolling_sum(PAST_SLOTS, min_samples=1).shift()
    slots = slots.select("slot", scale=pl.col("posts") / earlier, step=pl.int_range(pl.len()))
    steps = slots.select("slot", "step")
    past = rows.select("slot", key, "posts").join(steps, on="slot").drop("slot")
    carried = []
    for _ in range(PAST_SLOTS):
        past = past.with_columns(pl.col("step") + 1)
        if merges is not None:
            # A chain inherits the past of those that merge into it, or a merge would be a burst.
            past = past.join(merges.join(steps, on="slot"), on=["step", key], how="left").select(
                pl.coalesce("merged_into", key).alias(key), "posts", "step"
            )
        carried.append(past)
    before = pl.concat(carried).group_by("step", key).agg(before=pl.sum("posts"))
    expected = (pl.col("before") * pl.col("scale")).fill_null(0.0)
    return (
        rows.join(slots, on="slot")
        .join(before, on=["step", key], how="left")
        .select(*rows.columns, burst=(pl.col("posts") - expected) / (expected + 1).sqrt())
        .sort("slot", "burst", "rank", descending=[False, True, False])
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over("slot"))
    )
