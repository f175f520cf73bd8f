"""What evaluation reads from a run, without holding its texts."""

from sqlite3 import Connection

import polars as pl

from topictide.errors import TopictideError
from topictide.store import meta, tables

_LENGTH = "length(text) + coalesce(length(title), 0)"
_LENGTH_SAMPLE = 10_000


def slot_sizes(connection: Connection) -> list[tuple[int, int, int]]:
    """Return the start, the end and the distinct texts of each modelled slot, in order."""
    return connection.execute("SELECT slot, slot_end, texts FROM slots ORDER BY slot").fetchall()


def typical_length(connection: Connection) -> float:
    """Return the mean number of characters of the first posts."""
    query = f"""
        SELECT avg(size) FROM (
            SELECT {_LENGTH} AS size FROM posts WHERE late = 0 ORDER BY time, id LIMIT ?)"""
    return connection.execute(query, (_LENGTH_SAMPLE,)).fetchone()[0] or 0.0


def time_of_post(connection: Connection, place: int) -> int | None:
    """Return the time of the post that has `place` others before it, if there are so many."""
    query = "SELECT time FROM posts WHERE late = 0 ORDER BY time LIMIT 1 OFFSET ?"
    row = connection.execute(query, (place,)).fetchone()
    return row and row[0]


def chain_of_posts(connection: Connection) -> list[int]:
    """Return each modelled post's chain, or -1, in an order that only the posts decide."""
    query = """
        SELECT coalesce(chain, -1) FROM posts JOIN assignments USING (post)
        ORDER BY time, id, platform"""
    return [chain for (chain,) in connection.execute(query)]


def label_counts(connection: Connection, field: str) -> pl.DataFrame:
    """Count the modelled `posts` that have a label, by `slot topic theme chain label`."""
    kept = list(meta.get(connection, "kept_fields", {}))
    if field not in kept:
        has = f"it kept {', '.join(kept)}" if kept else "it kept none"
        raise TopictideError(
            f"--label-field {field}: not a kept field of this run ({has}); "
            f"make the run with --keep-field {field}"
        )
    keys = ["slot", "topic", "theme", "chain", "label"]
    counts = []
    for posts in tables.batches(connection, "posts"):
        # Kept fields come last, under another name if theirs was taken.
        labels = posts.to_series(kept.index(field) - len(kept))
        labels = labels.list.join(", ") if labels.dtype == pl.List else labels.cast(pl.String)
        counts.append(
            posts.select(*keys[:-1], "status", label=labels)
            .filter(pl.col("status") != "late", pl.col("label") != "")
            .group_by(keys)
            .agg(posts=pl.len().cast(pl.Int64))
        )
    return pl.concat(counts).group_by(keys).sum().sort(keys)
