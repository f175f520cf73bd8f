"""The subjects of a run: their shares of the posts, and the stories under them."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from topictide.answers import Period, Row, Subject
from topictide.queries.stories import Stories, or_null
from topictide.records import EVENT

# With less of its posts in events than this, a collection is read by its subjects.
_EVENTFUL = 0.05


def shares(stories: Stories, keys: list[int] | None = None) -> pl.DataFrame:
    """Return the `share` that each `post` has of a `subject`, and whether that `is_main`."""
    among = stories.only if keys is None else {"post": keys}
    rows = stories.session.tables.read("part_shares", "post chain share is_main", **among)
    return (
        stories.with_story(rows)
        .group_by("post", subject="story", maintain_order=True)
        .agg(pl.sum("share").round(9).clip(0, 1), pl.col("is_main").any())
    )


def post_subjects(stories: Stories, **among: Any) -> Iterator[pl.DataFrame]:
    """Yield the public table, in time order."""
    for posts in stories.session.tables.batches("post_times", **stories.limited(among)):
        own = shares(stories, posts["post"].to_list()).sort(
            ~pl.col("is_main"), -pl.col("share"), "subject"
        )
        rows = posts.join(own, on="post", maintain_order="left_right")
        yield rows.select("id", "time", "subject", "share", main="is_main")


def table(stories: Stories) -> pl.DataFrame:
    """Return the public table. A `share` is the mean over all posts, with or without a subject."""
    rows = stories.facts("label posts keywords headline", stories.subjects())
    size = len(stories.only["post"]) if stories.only else stories.posts
    sums = stories.with_story(stories.session.tables.read("share_totals", **stories.only))
    if stories.only:
        mains = shares(stories).filter("is_main").group_by(story="subject").agg(posts=pl.len())
        rows = rows.drop("posts").join(mains, on="story", how="left")
    typical = pl.DataFrame(
        [(post["story"], post["id"]) for post in typical_posts(stories, rows["story"].to_list())],
        {"story": pl.Int64, "typical_ids": pl.String},
        orient="row",
    )
    return (
        rows.join(sums.group_by("story").agg(pl.sum("share")), on="story", how="left")
        .join(typical.group_by("story").agg("typical_ids"), on="story", how="left")
        .select(
            pl.col("story").alias("subject"),
            "label",
            or_null("keywords"),
            pl.col("posts").fill_null(0).cast(pl.Int64),
            (pl.col("share").fill_null(0) / max(size, 1)).round(8),
            pl.col("story").is_in(stories.hidden).alias("hidden"),
            "headline",
            "typical_ids",
        )
        .sort("subject")
    )


def typical_posts(stories: Stories, subjects: list[int]) -> list[Row]:
    """Each has its subject as `story`, and its passage as `text`."""
    return stories.session.tables.read("typical_passages", story=subjects).to_dicts()


def of_stories(stories: Stories, wanted: list[int] | None = None) -> pl.DataFrame:
    """Return each `story` with the `subject` that is the main one of most of its posts."""
    among: dict[str, Any] = {} if wanted is None else {"chain": stories.chains_of(*wanted)}
    rows = stories.with_story(stories.session.tables.read("parts_by_subject", **among))
    return (
        rows.group_by("story", subject=pl.col("main").replace(stories.grouping.leaders))
        .agg(pl.sum("posts"))
        .join(stories.facts("name", stories.subjects()).rename({"story": "subject"}), on="subject")
        .sort(-pl.col("posts"), "name", "subject")
        .unique("story", keep="first")
        .select("story", "subject")
    )


def courses(stories: Stories) -> pl.DataFrame:
    """Return the sum of each subject's `shares` in each slot, by `place`."""
    rows = stories.placed(stories.with_story(stories.session.tables.read("slot_shares")))
    return (
        rows.group_by("place", subject="story").agg(shares=pl.sum("share")).sort("subject", "place")
    )


def listed(
    stories: Stories, period: Period = None, wanted: list[int] | None = None
) -> list[Subject]:
    """Return these subjects or all that are shown, the largest first, as they were in a period."""
    ids = (
        [id for id in stories.subjects() if id not in stories.hidden] if wanted is None else wanted
    )
    first, last = period or (0, len(stories.slots) - 1)
    sums = courses(stories).filter(pl.col("place").is_between(first, last)).rows_by_key("subject")
    mains = dict(
        stories.story_slots("posts", ids, period).group_by("story").agg(pl.sum("posts")).rows()
    )
    sizes, size = stories.slots["posts"].to_list(), max(stories.posts_during(period), 1)
    found = [
        Subject(
            *(id, label, keywords, headline, mains.get(id, 0)),
            round(sum(shares for _, shares in sums.get(id, ())) / size, 8),
            {place: shares / sizes[place] for place, shares in sums.get(id, ())},
        )
        for id, label, keywords, headline in stories.facts("label keywords headline", ids).rows()
    ]
    return sorted(found, key=lambda subject: (-subject.share, subject.id))


def come_first(stories: Stories) -> bool:
    """Say if the collection has few events, or posts that are each about many things."""
    if stories.hidden.issuperset(stories.subjects()):
        return False
    events = stories.shown(stories.facts("posts kind")).filter(kind=EVENT)
    return events["posts"].sum() < _EVENTFUL * stories.posts or stories.session.subjects.are_mixed()
