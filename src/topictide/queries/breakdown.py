"""The timeline for statistics: split by a field, filled with zeros, and with intervals."""

from collections.abc import Iterable, Iterator
from functools import partial, reduce
from math import prod
from typing import Any

import polars as pl

from topictide.errors import TopictideError
from topictide.queries import bursts, fields, shares, strands, subjects, tables
from topictide.queries.stories import Stories
from topictide.records import LEVELS
from topictide.settings import checked, fixed_length, one_of
from topictide.slots import Calendar

_MOST_ROWS = 20_000_000
_ROWS_AT_ONCE = 100_000
# Over the distinct texts: a row's copies squared, and times those of its total and of its group.
_SUMS = ("squares", "with_total", "with_group")
_SHARES = [f"{name}{end}" for name in ("share", "chain_share") for end in ("", "_low", "_high")]


def timeline(
    stories: Stories, level: str, by: Any, fill: bool, every: Any = None
) -> Iterator[pl.DataFrame]:
    """Yield the timeline of a level in pieces. The groups' column is named `level`."""
    return map(stories.without_false_times, _timeline(stories, level, by, fill, every))


def _timeline(
    stories: Stories, level: str, by: Any, fill: bool, every: Any
) -> Iterator[pl.DataFrame]:
    level, names = checked("level", level, partial(one_of, choices=LEVELS)), fields.names_of(by)
    every = None if every is None else checked("every", every, fixed_length)
    if level == "subject":
        stories.require_subjects()
    if names or every or level == "subject":
        return _split(stories, level, names, fill, every)
    if level == "story":
        rows = stories.timeline().drop("place")
    elif level == "strand":
        rows = strands.timeline(stories)
    else:
        rows = bursts.timeline(stories.session, stories.rank)
    return _filled(stories, rows, level) if fill else iter([rows])


def _filled(stories: Stories, rows: pl.DataFrame, level: str) -> Iterator[pl.DataFrame]:
    counts, totals = _counted(stories, level, [])
    slots = totals.join(stories.slots["slot", "partial"], on="slot").sort("slot")
    for grid in _every(slots, rows.select(level).unique()):
        piece = (
            grid.join(rows, on=["slot", level], how="left")
            .join(counts.drop("posts"), on=["slot", level], how="left")
            .with_columns(pl.col("posts", "hits", "texts", "authors", "share", *_SUMS).fill_null(0))
        )
        interval = _shares(piece, "share", "total", "total_squares", "with_total")[1:]
        yield piece.select(*rows.columns, "total", *interval, "partial").sort("slot", level)


def _counted(
    stories: Stories, level: str, by: list[str], every: str | None = None
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return `fields.counts`, with the sums over distinct texts that the intervals need."""
    counts, totals = fields.counts(stories, level, by, "text", every=every)
    keys, posts = ["slot", *fields.columns_for(by)], pl.col("hits")
    group = ["slot", level]
    counts = (
        counts.join(totals, on=[*keys, "text"], nulls_equal=True)
        .with_columns(copies=posts.sum().over(*group, "text"))
        .with_columns(group_squares=(posts * pl.col("copies")).sum().over(group))
        .group_by(*keys, level)
        .agg(
            pl.sum("posts", "hits"),
            pl.first("group_squares"),
            squares=(posts**2).sum(),
            with_total=(posts * pl.col("total")).sum(),
            with_group=(posts * pl.col("copies")).sum(),
        )
    )
    total = pl.col("total")
    return counts, totals.group_by(keys).agg(total.sum(), total_squares=(total**2).sum())


def _split(
    stories: Stories, level: str, by: list[str], fill: bool, every: str | None
) -> Iterator[pl.DataFrame]:
    if stories.by_burst:
        raise TopictideError(
            "a timeline of subjects, or with --by or --every, has no ranks; leave out --rank"
        )
    keys, values = ["slot", level], fields.columns_for(by)
    counts, totals = _counted(stories, level, by, every)
    # A post with several values is in several rows, and in its group once.
    has_lists = "list" in stories.session.meta.get("kept_fields", {}).values() and by
    wholes = fields.counts(stories, level, [], every=every)[0] if has_lists else counts
    groups = counts.group_by(keys).agg(pl.first("group_squares"))
    groups = wholes.group_by(keys).agg(in_group=pl.sum("hits")).join(groups, on=keys)
    periods, gains = _periods(stories, totals["slot"], every), _gains(stories, level)
    counts = counts.drop("group_squares")
    names: list[str] = []
    for field in by:
        names.append(tables.kept_column(field, ["posts", "total", "partial", *_SHARES, *names]))
    pieces: Iterable[pl.DataFrame] = [counts]
    if fill:
        grids = _every(
            periods[["slot"]], counts[[level]].unique(), *([totals[values].unique()] if by else ())
        )
        pieces = (g.join(counts, on=[*keys, *values], how="left", nulls_equal=True) for g in grids)
    for piece in pieces:
        piece = (
            piece.join(totals, on=["slot", *values], how="left", nulls_equal=True)
            .join(groups, on=keys, how="left")
            .join(periods, on="slot")
            .with_columns(
                gain=pl.col(level).replace_strict(gains, default=1.0, return_dtype=pl.Float64)
            )
            .with_columns(pl.col("posts", "hits", "total", "in_group", *_SUMS).fill_null(0))
            .sort(*keys, *values, nulls_last=True)
        )
        of_group = tables.own_column(f"{level}_share", names)
        yield piece.select(
            "slot",
            pl.col(level).alias(tables.own_column(level, names)),
            *(pl.col(value).alias(name) for value, name in zip(values, names, strict=True)),
            pl.col("posts", "total"),
            *_shares(piece, "share", "total", "total_squares", "with_total"),
            *(_shares(piece, of_group, "in_group", "group_squares", "with_group") if by else ()),
            "partial",
        )


def _periods(stories: Stories, starts: pl.Series, every: str | None) -> pl.DataFrame:
    """A longer period is partial if it reaches into a slot that is."""
    if every is None:
        return stories.slots["slot", "partial"]
    starts, calendar = starts.unique().sort(), Calendar(every, stories.settings.timezone)
    last = len(stories.slots) - 1
    whole_until = (
        2**62 if stories.first_partial > last else stories.bounds(stories.first_partial, last)[0]
    )
    flags = [calendar.bounds(start)[1] > whole_until for start in starts.cast(pl.Int64)]
    return pl.DataFrame([starts, pl.Series("partial", flags, pl.Boolean)])


def _gains(stories: Stories, level: str) -> dict[int, float]:
    """Shares scatter less than yes and no do, so each post tells so many times more."""
    if level != "subject":
        return {}
    gain = pl.sum("share") / (pl.col("share") ** 2).sum()
    return dict(subjects.shares(stories).group_by("subject").agg(gain.round(4)).rows())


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
    """Return `hits` over `whole`, and the ends of its interval. All are null for 0 of 0."""
    gain = pl.col("gain") if "gain" in rows.columns else pl.lit(1.0)
    hits, size = pl.col("hits").round(7), pl.when(pl.col(whole) > 0).then(pl.col(whole))
    share = (hits / size).clip(0, 1)
    scatter = pl.col("squares") - 2 * share * pl.col(products) + share**2 * pl.col(squares)
    found = rows.select(
        share=share, size=shares.effective_size(hits, size, scatter, pl.col(squares), gain)
    )
    low, high = shares.interval(found["share"], found["size"])
    return [found["share"].alias(name), low.alias(f"{name}_low"), high.alias(f"{name}_high")]
