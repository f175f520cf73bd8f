"""All that a page knows of its run, as plain data."""

import platform
import shlex
from importlib.metadata import version
from sqlite3 import Connection
from typing import Any, NamedTuple

import polars as pl

from topictide.results.export import times_as_text
from topictide.results.report import appearances as stories
from topictide.results.report.trees import trees
from topictide.store import excerpts, meta, tables
from topictide.store.database import FORMAT_VERSION
from topictide.text import stems


class Room(NamedTuple):
    """About how many of each a page may hold."""

    rows: int = 30_000
    posts: int = 50_000
    leaves: int = 50_000


def contents(connection: Connection, file: str, room: Room) -> dict[str, Any]:
    """A slot's `place` is its position among the slots with posts."""
    settings = meta.settings(connection)
    slots = tables.read(connection, "slots")
    places = slots.select("slot").with_row_index("place")
    timeline = tables.read(connection, "timeline").join(places, on="slot", maintain_order="left")
    chains = tables.read(connection, "chains")
    merges = tables.read(connection, "merges").join(places, on="slot")
    kept = stories.chosen_chains(chains, timeline, room.rows).join(
        merges.group_by("chain").agg(merged_at=pl.min("place")),
        on="chain",
        how="left",
        maintain_order="left",
    )
    shown = timeline.join(kept, on="chain", how="semi", maintain_order="left")
    rows = stories.appearances(connection, shown, room.posts, settings.timezone)
    topics = excerpts.topics_per_slot(connection)
    windows, stretches = trees(connection, slots, topics, room.leaves)
    statuses = excerpts.statuses(connection)
    return {
        "file": shlex.quote(file),
        "settings": settings.shown(),
        "hindsight": settings.hindsight,
        "versions": _versions(connection),
        "account": {"statuses": statuses, "skipped": excerpts.skipped(connection)},
        "bic": tables.read(connection, "bic").to_dicts(),
        "slots": _slots(slots, timeline),
        "chains": kept.with_columns(pl.col("keywords").fill_null([])).to_dicts(),
        "rows": rows,
        "summaries": _summaries(connection, slots),
        "stems": _stems(rows),
        "windows": windows,
        "stretches": stretches,
        "longest_text": stories.LONGEST_TEXT,
        "held": {
            "chains": len(kept),
            "rows": len(rows),
            "topics": sum(len(tree["leaves"]) for tree in windows),
            "posts": sum(len(row["examples"]) for row in rows),
        },
        "totals": {
            "chains": len(chains),
            "rows": len(timeline),
            "topics": sum(topics.values()),
            "posts": sum(statuses.values()),
        },
    }


def _slots(slots: pl.DataFrame, timeline: pl.DataFrame) -> list[dict[str, Any]]:
    counts = timeline.group_by("slot").agg(stories=pl.len())
    slots = slots.join(counts, on="slot", how="left", maintain_order="left").fill_null(0)
    return times_as_text(slots).rename({"slot": "start", "slot_end": "end"}).to_dicts()


def _summaries(connection: Connection, slots: pl.DataFrame) -> list[dict[str, Any]]:
    """Return the paragraphs of the latest call for each chain and slot."""
    rows = tables.read(connection, "summaries")
    of_chain = pl.col("subject") == "chain"
    subject = pl.when(of_chain).then("chain").otherwise(pl.col("slot").cast(pl.Int64))
    call = pl.struct("model", "focus", "without").struct.json_encode()
    return (
        rows.with_columns(
            first=slots["slot"].search_sorted(rows["slot"]),
            last=slots["slot_end"].search_sorted(rows["slot_end"]),
        )
        .filter(call == call.last().over(of_chain, subject))
        # A model's folder is a path of the author's machine.
        .with_columns(pl.col("model").str.replace(r"^(?:[/~.]|\w:).*[/\\]([^/\\]+)[/\\]?$", "$1"))
        .drop("slot", "slot_end")
        .to_dicts()
    )


def _stems(rows: list[stories.Row]) -> list[tuple[Any, ...]]:
    terms = pl.Series(sorted({term for row in rows for term in row["terms"]}), dtype=pl.String)
    return (
        pl.DataFrame({"term": terms, "stem": stems(terms)}).filter(terms != pl.col("stem")).rows()
    )


def _versions(connection: Connection) -> dict[str, str]:
    return {
        "topictide that made the run": meta.get(connection, "created_by"),
        "topictide that wrote this page": version("topictide"),
        "Python that wrote this page": platform.python_version(),
        "Run format": str(FORMAT_VERSION),
    }
