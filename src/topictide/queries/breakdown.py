"""The timeline for statistics: split by a field, filled with zeros, and with intervals."""

from collections.abc import Iterable, Iterator
from functools import partial, reduce
from math import prod
from typing import Any

import polars as pl

from topictide.errors import TopictideError
from topictide.queries import bursts, fields, shares, strands, tables
from topictide.queries.stories import Stories
from topictide.records import LEVELS
from topictide.settings import checked, one_of

_MOST_ROWS = 20_000_000
_ROWS_AT_ONCE = 100_000
# Over the distinct texts: a row's copies squared, and times those of its total and of its group.
_SUMS = ("squares", "with_total", "with_group")
_SHARES = [f"{name}{end}" for name in ("share", "chain_share") for end in ("", "_low", "_high")]


def timeline(stories: Stories, level: str, by: Any, fill: bool) -> Iterator[pl.DataFrame]:
    """Yield the timeline of chains, stories or strands in pieces. Their column is named `level`."""
    level = checked("level", level, partial(one_of, choices=LEVELS))
    if level == "story":
        rows = stories.timeline().drop("place")
    elif level == "strand":
        rows = strands.timeline(stories)
    else:
        rows = bursts.timeline(stories.session, stories.rank)
    if names := fields.names_of(by):
        return _split(stories, rows, level, names, fill)
    return _filled(stories, rows, level) if fill else iter([rows])


def _filled(stories: Stories, rows: pl.DataFrame, level: str) -> Iterator[pl.DataFrame]:
    counts, totals = _counted(stories, level, [])
    slots = totals.join(stories.slots["slot", "partial"], on="slot").sort("slot")
    for grid in _every(slots, rows.select(level).unique()):
        piece = (
            grid.join(rows, on=["slot", level], how="left")
            .join(counts.drop("posts"), on=["slot", level], how="left")
            .with_columns(pl.col("posts", "texts", "authors", "share", *_SUMS).fill_null(0))
        )
        interval = _shares(piece, "share", "total", "total_squares", "with_total")[1:]
        yield piece.select(*rows.columns, "total", *interval, "partial").sort("slot", level)


def _counted(stories: Stories, level: str, by: list[str]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return `fields.counts`, with the sums over distinct texts that the intervals need."""
    counts, totals = fields.counts(stories, level, by, "text")
    keys, posts = ["slot", *fields.columns_for(by)], pl.col("posts")
    group = ["slot", level]
    counts = (
        counts.join(totals, on=[*keys, "text"], nulls_equal=True)
        .with_columns(copies=posts.sum().over(*group, "text"))
        .with_columns(group_squares=(posts * pl.col("copies")).sum().over(group))
        .group_by(*keys, level)
        .agg(
            posts.sum(),
            pl.first("group_squares"),
            squares=(posts**2).sum(),
            with_total=(posts * pl.col("total")).sum(),
            with_group=(posts * pl.col("copies")).sum(),
        )
    )
    total = pl.col("total")
    return counts, totals.group_by(keys).agg(total.sum(), total_squares=(total**2).sum())


def _split(
    stories: Stories, rows: pl.DataFrame, level: str, by: list[str], fill: bool
) -> Iterator[pl.DataFrame]:
    if stories.by_burst:
        raise TopictideError("a timeline split with --by has no ranks; leave out --rank")
    keys, values = ["slot", level], fields.columns_for(by)
    counts, totals = _counted(stories, level, by)
    groups = counts.group_by(keys).agg(pl.first("group_squares"))
    groups = rows.select(*keys, in_group="posts").join(groups, on=keys)
    counts = counts.drop("group_squares")
    names: list[str] = []
    for field in by:
        names.append(tables.kept_column(field, ["posts", "total", "partial", *_SHARES, *names]))
    pieces: Iterable[pl.DataFrame] = [counts]
    if fill:
        grids = _every(stories.slots[["slot"]], rows[[level]].unique(), totals[values].unique())
        pieces = (g.join(counts, on=[*keys, *values], how="left", nulls_equal=True) for g in grids)
    for piece in pieces:
        piece = (
            piece.join(totals, on=["slot", *values], how="left", nulls_equal=True)
            .join(groups, on=keys, how="left")
            .join(stories.slots["slot", "partial"], on="slot")
            .with_columns(pl.col("posts", "total", "in_group", *_SUMS).fill_null(0))
            .sort(*keys, *values, nulls_last=True)
        )
        of_group = tables.own_column(f"{level}_share", names)
        yield piece.select(
            "slot",
            pl.col(level).alias(tables.own_column(level, names)),
            *(pl.col(value).alias(name) for value, name in zip(values, names, strict=True)),
            pl.col("posts", "total"),
            *_shares(piece, "share", "total", "total_squares", "with_total"),
            *_shares(piece, of_group, "in_group", "group_squares", "with_group"),
            "partial",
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


def _shares(
    rows: pl.DataFrame, name: str, whole: str, squares: str, products: str
) -> list[pl.Series]:
    """Return `posts` over `whole`, and the ends of its interval. All are null for 0 of 0."""
    hits, size = pl.col("posts"), pl.when(pl.col(whole) > 0).then(pl.col(whole))
    share = hits / size
    scatter = pl.col("squares") - 2 * share * pl.col(products) + share**2 * pl.col(squares)
    found = rows.select(
        share=share, size=shares.effective_size(hits, size, scatter, pl.col(squares))
    )
    low, high = shares.interval(found["share"], found["size"])
    return [found["share"].alias(name), low.alias(f"{name}_low"), high.alias(f"{name}_high")]
