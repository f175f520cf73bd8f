"""Posts by the values of their fields: sentiment, author, source or kept ones."""

from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl

from topictide.answers import Period
from topictide.errors import TopictideError
from topictide.queries import subjects, tables
from topictide.queries.stories import Stories
from topictide.records import SUBJECTS
from topictide.slots import Calendar

NO_VALUE = "(none)"


def names_of(by: Any) -> list[str]:
    """Return the fields that `by` names: none, one or several."""
    given = list(by) if isinstance(by, Iterable) and not isinstance(by, str) else [by]
    if not all(name is None or isinstance(name, str) for name in given):
        raise TopictideError(f"--by takes the names of fields, not {by!r:.60}")
    return list(dict.fromkeys(name for name in given if name is not None))


def columns_for(by: list[str]) -> list[str]:
    """A field may have any name, so its values go by its place."""
    return [f"value{place}" for place in range(len(by))]


def field(
    stories: Stories, own: pl.DataFrame, kept: dict[str, pl.Series], name: str, option: str
) -> pl.Series:
    """Return a field of a piece of the posts."""
    if name == "sentiment" and not stories.settings.sentiment:
        if "sentiment" in stories.session.meta.get("kept_fields", {}):
            raise TopictideError("this run has no sentiment of its own; yours is kept_sentiment")
        raise TopictideError(
            "this run has no sentiment; `topictide rebuild RUN -o NEW --sentiment` adds it"
        )
    fields = {name: own[name] for name in ("sentiment", "author", "source")} | kept
    found = [name] if name in fields else [key for key in fields if key.lower() == name.lower()]
    if not found:
        raise TopictideError(
            f"{option} {name}: give one of {', '.join(fields)}; "
            "other fields are kept with `topictide run --keep-field`"
        )
    return fields[found[0]]


def evidence(stories: Stories, own: pl.DataFrame, kept: dict[str, pl.Series]) -> pl.Series:
    """Return a hash that the copies of a text share, or the passages of a document."""
    if not stories.settings.passages:
        # A repost says no more for the name that stands before it.
        return own.select("title", pl.col("text").str.replace(r"^RT @\w+:? ", "")).hash_rows()
    documents = kept.get("topictide_document", kept["document"])
    return own.select(documents.fill_null(kept["document"].cast(pl.String)), "time").hash_rows()


def valued(
    stories: Stories, by: list[str], *, option: str = "--by", **among: Any
) -> Iterator[pl.DataFrame]:
    """Yield pieces of the counted posts with these fields. A list gives a row for each item.

    `text` is a hash, which copies share.
    """
    for own, kept in tables.posts(stories, in_full=False, **among):
        posts = own.select("post", "time", "slot", "chain", "strand", "story", "status")
        posts = posts.with_columns(own["is_counted"], text=evidence(stories, own, kept))
        for name, column in zip(by, columns_for(by), strict=True):
            posts = posts.with_columns(field(stories, own, kept, name, option).alias(column))
        for column in columns_for(by):
            if posts[column].dtype == pl.List:
                items = posts.with_columns(pl.col(column).list.unique())
                posts = items.explode(column, empty_as_null=True)
        yield posts.filter("is_counted").drop("is_counted")


def in_stories(stories: Stories, posts: pl.DataFrame, wanted: Iterable[int] = ()) -> pl.DataFrame:
    """Return a row for each story that each post is in, defined ones and `wanted` subjects too."""
    found = posts.drop_nulls("story")
    if not (others := [*stories.defined, *(id for id in wanted if id > SUBJECTS)]):
        return found
    more = stories.read("members", others, columns="post chain")["post", "story"]
    return pl.concat([found, posts.drop("story").join(more, on="post").select(posts.columns)])


def counts(
    stories: Stories,
    level: str,
    by: list[str],
    *more: str,
    wanted: Iterable[int] = (),
    every: str | None = None,
    **among: Any,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Count the `posts` by slot, chain, story or strand and values; and each slot's `total`.

    `more` names other columns to count by. Chains and strands have no late posts, in either count.
    `hits` is the posts again, or for a subject the sum of their shares. With `every`, a `slot` is
    of that length.
    """
    keys, parts, wholes = ["slot", *columns_for(by), *more], [], []
    size = pl.len().cast(pl.Int64)
    for posts in valued(stories, by, **among):
        if level in ("chain", "strand"):
            posts = posts.filter(pl.col("status") != "late")
        if every:
            posts = posts.with_columns(slot=starts(stories, posts["time"], every))
        wholes.append(posts.group_by(keys).agg(total=size))
        if level == "subject":
            grouped = posts.join(subjects.shares(stories, posts["post"].to_list()), on="post")
            figures = {"posts": pl.sum("is_main").cast(pl.Int64), "hits": pl.sum("share")}
        else:
            grouped = (
                in_stories(stories, posts, wanted) if level == "story" else posts.drop_nulls(level)
            )
            figures = {"posts": size, "hits": size}
        parts.append(grouped.group_by(*keys, level).agg(**figures))
    return pl.concat(parts).group_by(*keys, level).sum(), pl.concat(wholes).group_by(keys).sum()


def starts(stories: Stories, times: pl.Series, length: str) -> pl.Series:
    """Return the start of the slot of this length that holds each time. They are in order."""
    calendar, found, end = Calendar(length, stories.settings.timezone), [], -(2**63)
    for time in times.cast(pl.Int64):
        if time >= end:
            start, end = calendar.bounds(time)
        found.append(start)
    return pl.Series(found, dtype=pl.Int64).cast(times.dtype)


def summed(stories: Stories, ids: list[int], by: list[str], period: Period) -> pl.DataFrame:
    """Return each `story` and `value` with `posts`, the story's `whole` and the value's `total`.

    The stories keep their order, and each one's commonest values come first.
    """
    first, last = period or (0, len(stories.slots) - 1)
    found = counts(stories, "story", by, wanted=ids, time=range(*stories.bounds(first, last)))
    own, totals = (rows.with_columns(value=as_one(by)) for rows in found)
    wholes = stories.story_slots("posts", ids, period).group_by("story")
    return (
        pl.DataFrame({"story": ids}, {"story": pl.Int64})
        .with_row_index()
        .join(own.group_by("story", "value").agg(pl.sum("posts")), on="story")
        .join(wholes.agg(whole=pl.sum("posts")), on="story")
        .join(totals.group_by("value").agg(pl.sum("total")), on="value")
        .sort("index", -pl.col("posts"), "value")
        .drop("index")
    )


def as_one(by: list[str]) -> pl.Expr:
    """The values of these fields as one text."""
    texts = (pl.col(column).cast(pl.String).fill_null(NO_VALUE) for column in columns_for(by))
    return pl.concat_str(texts, separator=" / ")
