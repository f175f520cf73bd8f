"""What stories and strands have in common: posts that are followed from slot to slot."""

import dataclasses
from collections.abc import Collection
from typing import Any

import polars as pl

Row = dict[str, Any]
Episode = list[Row]  # the rows from a birth or a return to the next return


@dataclasses.dataclass(frozen=True)
class Course:
    id: int
    label: str
    posts: int
    keywords: list[str]
    headline: str
    course: dict[int, Row]  # its rows of the timeline, by place
    peak: Row
    returns: Collection[int]  # the places at which it is back after a surprising silence

    @property
    def episodes(self) -> list[Episode]:
        episodes: list[Episode] = []
        for place, row in self.course.items():
            if not episodes or place in self.returns:
                episodes.append([])
            episodes[-1].append(row)
        return episodes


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
