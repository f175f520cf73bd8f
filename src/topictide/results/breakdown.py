"""The timeline for statistics: split by a field, filled with zeros, and with intervals."""

from sqlite3 import Connection
from statistics import NormalDist

import polars as pl

from topictide.results import ranking
from topictide.errors import TopictideError
from topictide.store import meta, tables

_Z = NormalDist().inv_cdf(0.975)
_MOST_ROWS = 20_000_000
_KEYS = ["slot", "chain"]
_SHARES = [f"{name}{end}" for name in ("share", "chain_share") for end in ("", "_low", "_high")]


def timeline(connection: Connection, by: str | None, fill: bool, rank: str) -> pl.DataFrame:
    """Return the timeline, as it is stored unless `by` or `fill` is given."""
    rows = ranking.timeline(connection, rank)
    if by is None and not fill:
        return rows
    slots = tables.read(connection, "slots").select("slot", total="posts", partial="partial")
    if by is None:
        return (
            _every(slots, rows.select("chain").unique())
            .join(rows, on=_KEYS, how="left")
            .with_columns(pl.col("posts", "texts", "authors", "share").fill_null(0))
            .select(*rows.columns, "total", *_shares("share", "total")[1:], "partial")
            .sort(_KEYS)
        )
    if "burst" in rows.columns:
        raise TopictideError("a timeline split with --by has no ranks; leave out --rank")
    return _split(connection, rows, slots.drop("total"), by, fill)


def _split(
    connection: Connection, rows: pl.DataFrame, slots: pl.DataFrame, by: str, fill: bool
) -> pl.DataFrame:
    counts = _counts(connection, by)
    totals = counts.group_by("slot", "value").agg(total=pl.sum("posts"))
    counts = counts.drop_nulls("chain")
    if fill:
        values = totals.select("value").unique()
        grid = _every(slots.select("slot"), rows.select("chain").unique(), values)
        counts = grid.join(counts, on=[*_KEYS, "value"], how="left", nulls_equal=True)
    name = tables.kept_column(by, ["posts", "total", "partial", *_SHARES])
    return (
        counts.join(totals, on=["slot", "value"], how="left", nulls_equal=True)
        .join(rows.select(*_KEYS, in_chain="posts"), on=_KEYS, how="left")
        .join(slots, on="slot")
        .with_columns(pl.col("posts", "total", "in_chain").fill_null(0))
        .sort(*_KEYS, "value", nulls_last=True)
        .select(
            pl.col(_KEYS),
            pl.col("value").alias(name),
            pl.col("posts", "total"),
            *_shares("share", "total"),
            *_shares("chain_share", "in_chain"),
            "partial",
        )
    )


def _counts(connection: Connection, by: str) -> pl.DataFrame:
    """Count the modelled posts by slot, chain and `value`. A list counts once for each item."""
    if by == "sentiment" and not meta.settings(connection).sentiment:
        raise TopictideError(
            "this run has no sentiment; `topictide rebuild RUN -o NEW --sentiment` adds it"
        )
    kept = len(meta.get(connection, "kept_fields", {}))
    pieces = []
    for posts in tables.batches(connection, "posts"):
        fields = ["sentiment", "author", "source", *posts.columns[posts.width - kept :]]
        if by not in fields:
            raise TopictideError(
                f"--by {by}: give one of {', '.join(fields)}; "
                "other fields are kept with `topictide run --keep-field`"
            )
        posts = posts.select(*_KEYS, value=posts[by]).filter(posts["status"] != "late")
        if posts["value"].dtype == pl.List:
            items = posts.with_columns(pl.col("value").list.unique())
            posts = items.explode("value", empty_as_null=True)
        pieces.append(posts.group_by(pl.all()).agg(posts=pl.len().cast(pl.Int64)))
    return pl.concat(pieces).group_by(*_KEYS, "value").sum()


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
