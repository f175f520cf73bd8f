"""Stories slot by slot and as a whole: the one source of their figures for every answer."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeVar

import polars as pl

from topictide.answers import Course, Header, Period, Story
from topictide.errors import TopictideError
from topictide.queries import bursts
from topictide.records import ROUTINE, SENTIMENTS, UNLED_STORIES
from topictide.store.database import Database
from topictide.store.session import Session
from topictide.view import refresh
from topictide.view.reader import View
from topictide.wording import called

_Course = TypeVar("_Course", bound=Course)
EXTENTS = "first_slot last_slot slots peak_slot peak_posts"
_WORDS = ("keywords", "headline", "example_id", "typical_ids", "link", "image")


@contextmanager
def opened(database: Database, rank: str = "share") -> Iterator["Stories"]:
    with refresh.reading(database) as session:
        yield Stories(session, str(database), rank)


class Stories(View):
    def __init__(self, session: Session, name: str, rank: str = "share") -> None:
        super().__init__(session, name)
        self.rank, self.by_burst = rank, bursts.is_by_burst(rank)
        self.unfinished = bool(session.meta.get("pending"))
        self.only: dict[str, Any] = {}  # the `post` keys that tables of posts are limited to
        self.where: list[str] = []

    def limited(self, among: dict[str, Any]) -> dict[str, Any]:
        if "post" in among and self.only:
            return among | {"post": sorted({*among["post"]}.intersection(self.only["post"]))}
        return among | self.only

    def header(self) -> Header:
        return Header(
            *(self.name, self.settings, self.posts, self.session.view.count_stories()),
            [self.when(place) for place in range(len(self.slots))],
            *(self.first_partial, self.unfinished, self.session.is_older),
            *(self.session.late.count_unfiled(), self.slots["posts"].to_list(), self.where),
            self.is_undated,
        )

    # Slot by slot

    def counts(self, period: Period = None) -> pl.DataFrame:
        """Return every story's numbers in each slot, ranked there. `authors` is one chain's."""
        known = None if self.by_burst else period  # A burst is against the slots before.
        rows = (
            self.story_slots("posts texts authors rank event", None, known)
            .sort("slot", "posts", "rank", descending=[False, True, False])
            .with_columns(rank=pl.int_range(1, pl.len() + 1).over("slot"))
        )
        rows = bursts.by_burst(rows, self.slots, "story") if self.by_burst else rows
        return rows.filter(pl.col("place").is_between(*period)) if period else rows

    def timeline(self, period: Period = None) -> pl.DataFrame:
        """Return a row for each story in each slot where it has posts, with the slot's `place`."""
        rows = self._with_words(self.counts(period), None, period)
        merged = self.chains_of(*{*self.grouping.leaders.values()}.intersection(rows["story"]))
        authors = self.session.tables.authors({c: self.story_of(c) for c in merged}, "slot")
        return rows.update(authors, on=["slot", "story"], maintain_order="left").select(
            *("slot", "story", "event", "rank", "posts", "texts", "authors", "share"),
            *(*_WORDS, *SENTIMENTS, "place", *["burst"] * self.by_burst),
        )

    def courses(self, stories: list[int], period: Period = None) -> pl.DataFrame:
        """Like `timeline`, for these stories, with their `mark` but without ranks and authors."""
        counts = self.story_slots("posts texts event mark", stories, period).sort("slot")
        return self._with_words(counts, stories, period)

    def _with_words(
        self, counts: pl.DataFrame, stories: list[int] | None, period: Period
    ) -> pl.DataFrame:
        rows = self.speakers_first(self.read("part_rows", stories, period))
        keys, columns = ["slot", "story"], ["slot", "story", "share", *_WORDS, *SENTIMENTS]
        is_alone = pl.len().over(keys) == 1
        means = (_mean(name, "posts") for name in SENTIMENTS)
        together = rows.filter(~is_alone).group_by(keys)
        words = pl.concat(
            [
                rows.filter(is_alone)[columns],
                together.agg(pl.sum("share"), pl.first(*_WORDS), *means),
            ]
        )
        rows = counts.join(words, on=keys, maintain_order="left")
        if self.slots["late"].sum():  # The stored shares are of the posts that came in time.
            totals = pl.lit(self.slots["posts"]).gather(pl.col("place"))
            rows = rows.with_columns(share=pl.col("posts") / totals)
        return rows

    def terms(self, stories: list[int]) -> pl.DataFrame:
        """Return the `weight` of each top `term` of these stories in each slot, heaviest first."""
        from topictide.view import naming

        parts = self.read("part_rows", stories, columns="slot chain texts").select(
            "slot", "chain", part=pl.col("texts") / pl.sum("texts").over("slot", "story")
        )
        terms = self.read("part_terms", stories).join(parts, on=["slot", "chain"])
        weighed = terms.select("slot", "story", "term", pl.col("weight") * pl.col("part"))
        return naming.pooled(weighed, "slot", "story")

    # As a whole

    @cached_property
    def table(self) -> pl.DataFrame:
        """The public table of stories."""
        rows = self.facts(f"label kind worth posts authors {EXTENTS} keywords headline")
        chains = [[c for c in self.chains_of(id) if c < UNLED_STORIES] for id in rows["story"]]
        hidden = pl.col("story").is_in(self.hidden)
        tier = pl.when(hidden).then(2).otherwise(pl.col("kind") == ROUTINE)
        order = pl.arg_sort_by(tier, -pl.col("worth"), "story")
        return rows.select(
            *("story", "label", "kind"),
            (order.arg_sort() + 1).cast(pl.Int64).alias("rank"),
            self.state().alias("state"),
            hidden.alias("hidden"),
            pl.Series("chains", chains, pl.List(pl.Int64)),
            *("posts", "authors", *EXTENTS.split()),
            or_null("keywords"),
            "headline",
        )

    def state(self) -> pl.Expr:
        is_active = pl.col("last_slot").is_in(self.slots["slot"][self.latest :].implode())
        return pl.when(is_active).then(pl.lit("active")).otherwise(pl.lit("dormant"))

    def label(self, story: int) -> str:
        return self.labels([story])[story]

    def labels(self, stories: list[int], period: Period = None) -> dict[int, str]:
        """No two stories have one label. In a period they are named anew, and no two of these."""
        if period is None or period == (0, len(self.slots) - 1):
            return dict(self.facts("label", stories).rows())
        from topictide.queries import labels  # It loads the word lists.

        return labels.in_period(self, stories, period)

    def story(self, wanted: Any) -> Story:
        return self.several([self.find(wanted)])[0]

    def several(self, stories: list[int], labels: dict[int, str] | None = None) -> list[Story]:
        """Return these stories, much faster than one by one. `labels` are a period's."""
        courses = self.courses(stories).rows_by_key("story", named=True, include_key=True)
        if empty := [id for id in stories if id not in courses]:
            raise TopictideError(no_main_posts(empty[0]))
        rows = self.facts("label posts keywords headline kind last_slot", stories)
        rows = rows.with_columns(state=self.state()).drop("last_slot")
        if labels:
            rows = rows.with_columns(label=pl.col("story").replace_strict(labels))
        facts = rows.rows_by_key("story", named=True, unique=True)
        return [
            Story(
                id=id,
                chains=self.chains_of(id),
                course={row["place"]: row for row in courses[id]},
                returns=[row["place"] for row in courses[id] if row["mark"] == "back"],
                **facts[id],
            )
            for id in stories
        ]

    def during(
        self, ids: list[int], period: Period, labels: dict[int, str] | None = None
    ) -> list[Story]:
        """Return stories as they were in a period: its posts, keywords, headline and name."""
        if period is None:
            return self.several(ids)
        from topictide.view import naming

        found = self.several(ids, labels or self.labels(ids, period))
        found = [self.cut_to(story, period) for story in found]
        rows = self.read("part_rows", ids, period).sort("slot", "rank", "chain")
        words = naming.described("story", rows, naming.story_keywords(self, ids, period))
        of_story = words.rows_by_key("story", named=True, unique=True)
        return [dataclasses.replace(story, **of_story[story.id]) for story in found]

    def cut_to(self, group: _Course, period: Period) -> _Course:
        if period is None:
            return group
        course = {at: row for at, row in group.course.items() if period[0] <= at <= period[1]}
        if not course:
            raise TopictideError(
                f"'{group.label}' has no posts in {self.span(*period)}; "
                f"its posts are in {self.span(min(group.course), max(group.course))}"
            )
        posts = sum(row["posts"] for row in course.values())
        return dataclasses.replace(group, course=course, posts=posts)


def no_main_posts(subject: int) -> str:
    way = "`topictide export RUN post_subjects` has its shares"
    return f"{called(subject)} is no post's main one; {way}"


def or_null(column: str) -> pl.Expr:
    """A group with no post to quote has no keywords."""
    return pl.when(pl.col(column).list.len() > 0).then(column)


def _mean(name: str, weight: str) -> pl.Expr:
    total = (pl.col(name) * pl.col(weight)).sum() / pl.sum(weight)
    return pl.when(pl.col(name).is_not_null().any()).then(total).alias(name)
