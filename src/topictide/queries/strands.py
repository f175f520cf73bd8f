"""Strands slot by slot and as a whole: the one source of their figures for every answer."""

import polars as pl

from topictide.answers import Course, Period, StrandEntry, Strands
from topictide.queries import bursts
from topictide.queries.stories import EXTENTS, Stories, or_null
from topictide.view import news


def table(stories: Stories) -> pl.DataFrame:
    """Return the public table of strands."""
    columns = f"strand story label posts {EXTENTS} keywords headline"
    return stories.session.tables.read("strands", columns).with_columns(or_null("keywords"))


def timeline(stories: Stories) -> pl.DataFrame:
    """Return the public timeline: a row for each strand in each slot where it has posts."""
    tables = stories.session.tables
    rows = (
        stories.with_home(tables.read("strand_rows"))
        .join(stories.slots.select("slot", total=pl.col("posts") - pl.col("late")), on="slot")
        .sort("slot", "posts", "strand", descending=[False, True, False])
        .with_columns(
            rank=pl.int_range(1, pl.len() + 1).over("slot"), share=pl.col("posts") / pl.col("total")
        )
        .select(
            *("slot", "strand", "chain", "story", "event", "rank", "posts", "texts"),
            *("authors", "share", "keywords", "headline", "example_id"),
        )
    )
    if stories.by_burst:
        return bursts.by_burst(rows, tables.read("modelled_slots"), "strand")
    return rows


def several(stories: Stories, ids: list[int]) -> list[Course]:
    """Return these strands, in this order. Each row of a course has its `story`."""
    stories.require_strands(ids)
    tables = stories.session.tables
    rows = stories.placed(stories.with_home(tables.read("strand_rows", strand=ids)))
    rows = rows.sort("strand", "place")
    counts = rows.select("place", "posts", "texts", "authors", story="strand")
    rows = rows.with_columns(news.by_slot(counts, stories.slots)["mark"])
    courses = rows.rows_by_key("strand", named=True)
    stored = tables.read("strands", "strand label posts keywords headline", strand=ids)
    facts = stored.rows_by_key("strand", named=True, unique=True)
    return [
        Course(
            id=id,
            course={row["place"]: row for row in courses[id]},
            returns=[row["place"] for row in courses[id] if row["mark"] == "back"],
            **facts[id],
        )
        for id in ids
    ]


def of_story(stories: Stories, story: int, count: int, period: Period) -> Strands:
    """Return the strands that have most posts in a story, the largest first."""
    rows = stories.placed(stories.read("part_strands", [story], period))
    sizes = rows.group_by("strand").agg(pl.sum("posts"), pl.col("place").sort())
    largest = sizes.sort("posts", "strand", descending=[True, False]).head(count)
    listed = [
        StrandEntry(one, posts, places, _headline(stories, one, period))
        for one, (_, posts, places) in zip(
            several(stories, largest["strand"].to_list()), largest.rows(), strict=True
        )
    ]
    return Strands(listed, len(sizes), int(sizes["posts"].sum()))


def _headline(stories: Stories, strand: Course, period: Period) -> str:
    return stories.cut_to(strand, period).peak["headline"] if period else strand.headline
