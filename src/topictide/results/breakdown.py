"""The timeline for statistics: split by a field, filled with zeros, and with intervals."""

from functools import partial
from statistics import NormalDist

import polars as pl

from topictide.errors import TopictideError
from topictide.records import LEVELS
from topictide.results import ranking, tables
from topictide.results.stories import Stories
from topictide.results.strands import Strands
from topictide.settings import checked, one_of

_Z = NormalDist().inv_cdf(0.975)
_MOST_ROWS = 20_000_000
_SHARES = [f"{name}{end}" for name in ("share", "chain_share") for end in ("", "_low", "_high")]


def timeline(stories: Stories, level: str, by: str | None, fill: bool) -> pl.DataFrame:
    """Return the timeline of chains, stories or strands. Their column is named `level`."""
    level = checked("level", level, partial(one_of, choices=LEVELS))
    if level == "story":
        rows = stories.timeline.drop("place")
    elif level == "strand":
        rows = Strands(stories).timeline()
    else:
        rows = ranking.timeline(stories.session, stories.rank)
    if by is None and not fill:
        return rows
    keys = ["slot", level]
    slots = stories.slots.select("slot", total="posts", partial="partial")
    if by is None:
        return (
            _every(slots, rows.select(level).unique())
            .join(rows, on=keys, how="left")
            .with_columns(pl.col("posts", "texts", "authors", "share").fill_null(0))
            .select(*rows.columns, "total", *_shares("share", "total")[1:], "partial")
            .sort(keys)
        )
    if stories.by_burst:
        raise TopictideError("a timeline split with --by has no ranks; leave out --rank")
    counts = _counts(stories, keys, by)
    totals = counts.group_by("slot", "value").agg(total=pl.sum("posts"))
    counts = counts.drop_nulls(level)
    if fill:
        values = totals.select("value").unique()
        grid = _every(slots.select("slot"), rows.select(level).unique(), values)
        counts = grid.join(counts, on=[*keys, "value"], how="left", nulls_equal=True)
    name = tables.kept_column(by, ["posts", "total", "partial", *_SHARES])
    return (
        counts.join(totals, on=["slot", "value"], how="left", nulls_equal=True)
        .join(rows.select(*keys, in_group="posts"), on=keys, how="left")
        .join(slots.drop("total"), on="slot")
        .with_columns(pl.col("posts", "total", "in_group").fill_null(0))
        .sort(*keys, "value", nulls_last=True)
        .select(
            "slot",
            pl.col(level).alias(tables.own_column(level, [name])),
            pl.col("value").alias(name),
            pl.col("posts", "total"),
            *_shares("share", "total"),
            *_shares(tables.own_column(f"{level}_share", [name]), "in_group"),
            "partial",
        )
    )


def _counts(stories: Stories, keys: list[str], by: str) -> pl.DataFrame:
    """Count the modelled posts by `keys` and `value`. A list counts once for each item."""
    if by == "sentiment" and not stories.settings.sentiment:
        raise TopictideError(
            "this run has no sentiment; `topictide rebuild RUN -o NEW --sentiment` adds it"
        )
    pieces = []
    for own, kept in tables.posts(stories):
        fields = {name: own[name] for name in ("sentiment", "author", "source")} | kept
        if by not in fields:
            raise TopictideError(
                f"--by {by}: give one of {', '.join(fields)}; "
                "other fields are kept with `topictide run --keep-field`"
            )
        posts = own.select(*keys, value=fields[by]).filter(own["status"] != "late")
        if posts["value"].dtype == pl.List:
            items = posts.with_columns(pl.col("value").list.unique())
            posts = items.explode("value", empty_as_null=True)
        pieces.append(posts.group_by(pl.all()).agg(posts=pl.len().cast(pl.Int64)))
    return pl.concat(pieces).group_by(*keys, "value").sum()


def _every(grid: pl.DataFrame, *others: pl.DataFrame) -> pl.DataFrame:
    for other in others:
        if len(grid) * len(other) > _MOST_ROWS:
            raise TopictideError(
                f"--fill would make over {_MOST_ROWS:,} rows; leave it out, "
                "or split by a field with fewer values"
            )
        grid = grid.join(other, how="cross")
    return grid


def _shares(name: str, total: str) -> list[pl.Expr]:
    """Return `posts` over `total`, and the ends of Wilson's interval. All are null for 0 of 0."""
    k, n = pl.col("posts"), pl.when(pl.col(total) > 0).then(pl.col(total))
    centre = (k + _Z**2 / 2) / (n + _Z**2)
    reach = _Z * (k * (n - k) / n + _Z**2 / 4).sqrt() / (n + _Z**2)
    # Rounding must not leave a share of 0 or 1 outside its own interval.
    low, high = (centre - reach).clip(0, k / n), (centre + reach).clip(k / n, 1)
    return [(k / n).alias(name), low.alias(f"{name}_low"), high.alias(f"{name}_high")]
