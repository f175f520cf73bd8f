"""All that a page knows of its run, as plain data."""

import platform
import shlex
from importlib.metadata import version
from typing import Any, NamedTuple

import polars as pl

from topictide.results.export import times_as_text
from topictide.results.report import appearances
from topictide.results.report.trees import trees
from topictide.results.stories import Stories
from topictide.store.session import Session
from topictide.text import stems


class Room(NamedTuple):
    """About how many of each a page may hold."""

    rows: int = 30_000
    posts: int = 50_000
    leaves: int = 50_000


def contents(stories: Stories, file: str, room: Room) -> dict[str, Any]:
    """A slot's `place` is its position among the slots with posts."""
    session, settings, timeline = stories.session, stories.settings, stories.timeline
    slots = stories.slots.drop("place")
    peaks = stories.placed(stories.overview.select("story", slot="peak_slot"))
    kept = appearances.chosen(stories.overview, timeline, room.rows).join(
        peaks.select("story", peak="place"), on="story", maintain_order="left"
    )
    shown = timeline.join(kept, on="story", how="semi", maintain_order="left")
    rows = appearances.appearances(stories, shown, room.posts)
    topics = session.excerpts.topics_per_slot()
    windows, stretches = trees(stories, slots, topics, room.leaves)
    statuses = session.excerpts.statuses()
    return {
        "file": shlex.quote(file),
        "settings": settings.shown(),
        "hindsight": settings.hindsight,
        "versions": _versions(session),
        "account": {"statuses": statuses, "skipped": session.excerpts.skipped()},
        "bic": session.tables.read("bic").to_dicts(),
        "slots": _slots(slots, timeline),
        "merges": stories.merges.select("chain", "place").to_dicts(),
        "stories": kept.with_columns(pl.col("keywords").fill_null([])).to_dicts(),
        "rows": rows,
        "summaries": _summaries(stories),
        "stems": _stems(rows),
        "windows": windows,
        "stretches": stretches,
        "longest_text": appearances.LONGEST_TEXT,
        "held": {
            "stories": len(kept),
            "rows": len(rows),
            "topics": sum(len(tree["leaves"]) for tree in windows),
            "posts": sum(len(row["examples"]) for row in rows),
        },
        "totals": {
            "stories": len(stories),
            "rows": len(timeline),
            "topics": sum(topics.values()),
            "posts": sum(statuses.values()),
        },
    }


def _slots(slots: pl.DataFrame, timeline: pl.DataFrame) -> list[dict[str, Any]]:
    counts = timeline.group_by("slot").agg(stories=pl.len())
    slots = slots.join(counts, on="slot", how="left", maintain_order="left").fill_null(0)
    return times_as_text(slots).rename({"slot": "start", "slot_end": "end"}).to_dicts()


def _summaries(stories: Stories) -> list[dict[str, Any]]:
    """Return the paragraphs of the latest call for each chain and slot."""
    slots, rows = stories.slots, stories.with_story(stories.session.tables.read("summaries"))
    of_chain = pl.col("subject") == "chain"
    subject = pl.when(of_chain).then("chain").otherwise(pl.col("slot").cast(pl.Int64))
    call = pl.struct("model", "focus", "without").struct.json_encode()
    return (
        rows.with_columns(
            first=slots["slot"].search_sorted(rows["slot"]),
            last=slots["slot_end"].search_sorted(rows["slot_end"]),
        )
        .filter(call == call.last().over(of_chain, subject))
        # What was told of a chain before it merged is not its story's course.
        .filter(~of_chain | (pl.col("chain") == pl.col("story")))
        # A model's folder is a path of the author's machine.
        .with_columns(pl.col("model").str.replace(r"^(?:[/~.]|\w:).*[/\\]([^/\\]+)[/\\]?$", "$1"))
        .drop("slot", "slot_end")
        .to_dicts()
    )


def _stems(rows: list[appearances.Row]) -> list[tuple[Any, ...]]:
    terms = pl.Series(sorted({term for row in rows for term in row["terms"]}), dtype=pl.String)
    return (
        pl.DataFrame({"term": terms, "stem": stems(terms)}).filter(terms != pl.col("stem")).rows()
    )


def _versions(session: Session) -> dict[str, str]:
    return {
        "topictide that made the run": session.meta.get("created_by"),
        "topictide that wrote this page": version("topictide"),
        "Python that wrote this page": platform.python_version(),
        "Run format": str(session.format),
        "Model": ", then ".join(str(model) for model, *_ in session.results.models()),
    }
