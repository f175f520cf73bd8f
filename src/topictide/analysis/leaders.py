"""Who led: when each outlet, or other group, took a story up."""

from typing import Any

import polars as pl

from topictide.errors import TopictideError
from topictide.queries import fields, filters, tables
from topictide.queries.stories import Stories
from topictide.wording import called

_COLUMNS = (
    *("first_time", "lag", "posts", "share", "own_share"),
    *("covered_from", "covered_to", "starts_later"),
)
_PATIENCE = 3  # times the usual wait for a group's next post on the story


def table(stories: Stories, wanted: Any, by: Any, since: Any = None) -> pl.DataFrame:
    """Return the public table, whose first column is named after the field."""
    stories.require_times()
    story, names = stories.find(wanted), fields.names_of(by)
    if not names:
        raise TopictideError("give the field to compare with --by, such as author")
    value = pl.col("value0") if len(names) == 1 else fields.as_one(names)
    own, spans, start = [], [], filters.times(stories, since, None).start
    is_recent, size = pl.col("time").cast(pl.Int64) >= start, 0
    for piece in fields.valued(stories, names):
        posts = piece.with_columns(value=value)
        members = fields.in_stories(stories, posts.filter(is_recent), [story]).filter(story=story)
        size += members["post"].n_unique()  # A post with several values has several rows.
        own.append(members.drop_nulls("value")["story", "time", "value"])
        spans.append(
            posts.drop_nulls("value")
            .group_by("value")
            .agg(covered_from=pl.min("time"), covered_to=pl.max("time"), total=is_recent.sum())
        )
    if not any(map(len, own)):
        which = called(story) + f" since {since}" * (since is not None)
        raise TopictideError(f"no post of {which} has a value for {names[0]}; see --by")
    coverage = (
        pl.concat(spans)
        .group_by("value")
        .agg(pl.min("covered_from"), pl.max("covered_to"), pl.sum("total"))
    )
    name = tables.kept_column(" / ".join(names), _COLUMNS)
    rows = ranked(stories, pl.concat(own), coverage, pl.DataFrame({"story": story, "posts": size}))
    return rows.select(pl.col("value").alias(name), *_COLUMNS)


def ranked(
    stories: Stories, posts: pl.DataFrame, coverage: pl.DataFrame, sizes: pl.DataFrame
) -> pl.DataFrame:
    """Return a row for each story and value, the earliest first.

    `posts` has each post's `story`, `time` and `value`, `coverage` each value's `covered_from`,
    `covered_to` and `total`, and `sizes` each story's `posts`. The counts are of one period.
    """
    time, first, slots = pl.col("time"), pl.col("first_time"), stories.slots
    window = (slots["slot_end"] - slots["slot"]).max() * stories.settings.window  # type: ignore[operator]
    # A post is a stray unless its group has another on the story soon after.
    wait = pl.col("wait")
    is_start = wait <= pl.max_horizontal(_PATIENCE * wait.median().over("story"), window)
    rows = (
        posts.sort("time")
        .with_columns(wait=(time.shift(-1) - time).over("story", "value"))
        .with_columns(start=pl.when(is_start).then(time))
        .group_by("story", "value")
        .agg(first_time=pl.min("start"), posts=pl.len().cast(pl.Int64))
        .join(coverage, on="value")
        .join(sizes.select("story", whole="posts"), on="story")
        .with_columns(began=first.min().over("story"))
    )

    def place(column: str) -> pl.Series:
        return slots["slot_end"].search_sorted(rows[column], side="right")

    is_unknown = (place("covered_from") > place("began")) & rows["began"].is_not_null()
    return (
        rows.with_columns(starts_later=is_unknown)
        .with_columns(
            lag=pl.when(~pl.col("starts_later")).then(first - pl.col("began")),
            share=pl.col("posts") / pl.col("whole"),
            own_share=pl.col("posts") / pl.col("total"),
        )
        .sort("story", "first_time", -pl.col("posts"), "value", nulls_last=True)
        .select("story", "value", *_COLUMNS)
    )
