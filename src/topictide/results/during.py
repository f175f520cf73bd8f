"""Stories and strands as they were in a period: its posts, keywords, headline and name."""

import dataclasses
from typing import TypeVar

import polars as pl

from topictide.errors import TopictideError
from topictide.results import naming
from topictide.results.courses import Course
from topictide.results.periods import Period
from topictide.results.stories import Stories, Story

_Group = TypeVar("_Group", bound=Course)


def stories_during(
    stories: Stories, ids: list[int], period: Period, labels: dict[int, str] | None = None
) -> list[Story]:
    found = stories.several(ids, labels or stories.labels(ids, period))
    if period is None:
        return found
    found = [cut_to(stories, story, period) for story in found]
    rows = stories.read("story_rows", ids, period)
    words = naming.described("story", rows, stories.keywords(ids, period))
    of_story = words.rows_by_key("story", named=True, unique=True)
    return [dataclasses.replace(story, **of_story[story.id]) for story in found]


def cut_to(stories: Stories, group: _Group, period: Period) -> _Group:
    if period is None:
        return group
    course = {place: row for place, row in group.course.items() if period[0] <= place <= period[1]}
    if not course:
        raise TopictideError(
            f"'{group.label}' has no posts in {stories.span(*period)}; "
            f"its posts are in {stories.span(min(group.course), max(group.course))}"
        )
    peak = max(course.values(), key=lambda row: row["posts"])
    posts = sum(row["posts"] for row in course.values())
    return dataclasses.replace(group, course=course, peak=peak, posts=posts)


def by_size(stories: Stories, period: Period) -> list[int]:
    """Return a period's stories in the order of `--rank`."""
    if period is None:
        return stories.ranking()
    figures = [*[pl.max("burst")] * stories.by_burst, pl.sum("posts")]
    rows = stories.counts.filter(pl.col("place").is_between(*period)).group_by("story").agg(figures)
    ranked = rows.sort("story").sort(rows.columns[1:], descending=True, maintain_order=True)
    return [id for id in ranked["story"] if id not in stories.hidden]
