"""What stories and strands have in common: posts that are followed from slot to slot."""

import dataclasses
from itertools import groupby
from typing import Any

import polars as pl

Row = dict[str, Any]
Episode = list[Row]  # the rows of slots that follow one another


@dataclasses.dataclass(frozen=True)
class Course:
    id: int
    label: str
    posts: int
    keywords: list[str]
    headline: str
    course: dict[int, Row]  # its rows of the timeline, by place
    peak: Row

    @property
    def episodes(self) -> list[Episode]:
        runs = groupby(enumerate(self.course.values()), lambda pair: pair[1]["place"] - pair[0])
        return [[row for _, row in run] for _, run in runs]


def extents(key: str, timeline: pl.DataFrame) -> pl.DataFrame:
    """Return the posts and dates of each group that the column `key` names."""
    return timeline.group_by(key).agg(
        first_slot=pl.min("slot"),
        last_slot=pl.max("slot"),
        slots=pl.len().cast(pl.Int64),
        posts=pl.sum("posts"),
        peak_slot=pl.col("slot").sort_by("posts", "slot", descending=[True, False]).first(),
        peak_posts=pl.max("posts"),
    )
