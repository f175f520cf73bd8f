"""The timeline for statistics: split by a field, filled with zeros, and with intervals."""

from collections.abc import Iterable, Iterator
from functools import partial, reduce
from math import prod
from statistics import NormalDist
from typing import Any

import polars as pl

from topictide.errors import TopictideError
from topictide.records import LEVELS
from topictide.results import fields, ranking, tables
from topictide.results.stories import Stories
from topictide.results.strands import Strands
from topictide.settings import checked, one_of

_Z = NormalDist().inv_cdf(0.975)
_MOST_ROWS = 20_000_000
_ROWS_AT_ONCE = 100_000
_SHARES = [f"{name}{end}" for name in ("share", "chain_share") for end in ("", "_low", "_high")]


def timeline(stories: Stories, level: str, by: Any, fill: bool) -> Iterator[pl.DataFrame]:
    """Yield the timeline of chains, stories or strands in pieces. Their column is named `level`."""
    level = checked("level", level, partial(one_of, choices=LEVELS))
    if level == "story":
        rows = stories.timeline.drop("place")
    elif level == "strand":
        rows = Strands(stories).timeline()
    else:
        rows = ranking.timeline(stories.session, stories.rank)
    if names := fields.names_of(by):
        return _split(stories, rows, level, names, fill)
    return _filled(stories, rows, level) if fill else iter([rows])


def _filled(stories: Stories, rows: pl.DataFrame, level: str) -> Iterator[pl.DataFrame]:
    slots = stories.slots.select("slot", total="posts", partial="partial")
    for grid in _every(slots, rows.select(level).unique()):
        yield (
            grid.join(rows, on=["slot", level], how="left")
            .with_columns(pl.col("posts", "texts", "authors", "share").fill_null(0))
            .select(*rows.columns, "total", *_shares("share", "total")[1:], "partial")
            .sort("slot", level)
        )


def _split(
    stories: Stories, rows: pl.DataFrame, level: str, by: list[str], fill: bool
) -> Iterator[pl.DataFrame]:
    if stories.by_burst:
        raise TopictideError("a timeline split with --by has no ranks; leave out --rank")
    keys, values = ["slot", level], fields.columns_for(by)
    counts, totals = fields.counts(stories, level, by)
    names: list[str] = []
    for field in by:
        names.append(tables.kept_column(field, ["posts", "total", "partial", *_SHARES, *names]))
    pieces: Iterable[pl.DataFrame] = [counts]
    if fill:
        grids = _every(stories.slots[["slot"]], rows[[level]].unique(), totals[values].unique())
        pieces = (g.join(counts, on=[*keys, *values], how="left", nulls_equal=True) for g in grids)
    for piece in pieces:
        yield (
            piece.join(totals, on=["slot", *values], how="left", nulls_equal=True)
            .join(rows.select(*keys, in_group="posts"), on=keys, how="left")
            .join(stories.slots["slot", "partial"], on="slot")
            .with_columns(pl.col("posts", "total", "in_group").fill_null(0))
            .sort(*keys, *values, nulls_last=True)
            .select(
                "slot",
                pl.col(level).alias(tables.own_column(level, names)),
                *(pl.col(value).alias(name) for value, name in zip(values, names, strict=True)),
                pl.col("posts", "total"),
                *_shares("share", "total"),
                *_shares(tables.own_column(f"{level}_share", names), "in_group"),
                "partial",
            )
        )


def _every(slots: pl.DataFrame, *others: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Yield every combination of these rows, for a few slots at a time."""
    in_a_slot = prod(map(len, others))
    if len(slots) * in_a_slot > _MOST_ROWS:
        raise TopictideError(
            f"--fill would make over {_MOST_ROWS:,} rows; leave it out, "
            "or split by a field with fewer values"
        )
    step = max(_ROWS_AT_ONCE // max(in_a_slot, 1), 1)
    for first in range(0, max(len(slots), 1), step):
        yield reduce(lambda a, b: a.join(b, how="cross"), others, slots.slice(first, step))


def _shares(name: str, total: str) -> list[pl.Expr]:
    """Return `posts` over `total`, and the ends of Wilson's interval. All are null for 0 of 0."""
    k, n = pl.col("posts"), pl.when(pl.col(total) > 0).then(pl.col(total))
    centre = (k + _Z**2 / 2) / (n + _Z**2)
    reach = _Z * (k * (n - k) / n + _Z**2 / 4).sqrt() / (n + _Z**2)
    # Rounding must not leave a share of 0 or 1 outside its own interval.
    low, high = (centre - reach).clip(0, k / n), (centre + reach).clip(k / n, 1)
    return [(k / n).alias(name), low.alias(f"{name}_low"), high.alias(f"{name}_high")]
