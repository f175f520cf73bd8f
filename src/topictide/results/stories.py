"""What a story is: the one source of its posts, dates and name for every table and view."""

import dataclasses
import operator
from functools import cached_property
from typing import Any

import polars as pl

from topictide.errors import TopictideError
from topictide.records import SENTIMENTS
from topictide.results import naming, ranking
from topictide.results.courses import Course, Row, extents
from topictide.results.periods import Periods
from topictide.store.session import Session

_TERMS_PER_CHAIN = 30  # of which a chain's or a story's keywords are chosen


@dataclasses.dataclass(frozen=True)
class Story(Course):
    """A chain, together with those that were merged into it."""

    state: str
    chains: list[int]  # the leading one first


class Stories(Periods):
    """A view of a run, good while its session is open. Each part is worked out on first use."""

    def __init__(self, session: Session, name: str, rank: str = "share") -> None:
        super().__init__(session, name)
        self.session = session
        self.rank, self.by_burst = rank, ranking.is_by_burst(rank)
        self.unfinished = bool(session.meta.get("pending"))
        self.late = session.tables.count_late()
        self.names = session.names.read()
        self.merges = self.placed(session.tables.read("merges"))
        self._descriptions: dict[int, Row] = {}
        self._leaders: dict[int, int] = {}
        # A chain merges into an older one, whose own story is therefore known by then.
        for chain, older in self.merges.sort("chain").select("chain", "merged_into").rows():
            self._leaders[chain] = self.story_of(older)

    def story_of(self, chain: int) -> int:
        return self._leaders.get(chain, chain)

    def with_story(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Add the story of each row's chain."""
        return rows.with_columns(story=pl.col("chain").replace(self._leaders))

    @cached_property
    def splits(self) -> pl.DataFrame:
        return self.placed(self.session.tables.read("splits"))

    @cached_property
    def chain_timeline(self) -> pl.DataFrame:
        return self.session.tables.read("timeline")

    @cached_property
    def timeline(self) -> pl.DataFrame:
        """A row for each story in each slot where it has posts, with the slot's `place`."""
        rows = self.with_story(self.chain_timeline)
        columns = self.chain_timeline.rename({"chain": "story"}).columns
        is_alone = pl.len().over("slot", "story") == 1
        together = self._joined(rows.filter(~is_alone))
        missed = pl.col("place").diff().over("story") > 1
        rows = (
            self.placed(pl.concat([rows.filter(is_alone).select(columns), together[columns]]))
            .sort("slot", "posts", "rank", descending=[False, True, False])
            .with_columns(
                rank=pl.int_range(1, pl.len() + 1).over("slot"),
                event=missed.replace_strict({True: "back", False: "continuing"}, default="born"),
            )
        )
        return ranking.by_burst(rows, self.slots, "story") if self.by_burst else rows

    def _joined(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Make one row of a story's chains in a slot. The largest speaks for it."""
        if rows.is_empty():
            return rows
        authors = self.session.tables.authors(dict(rows["chain", "story"].rows()), "slot")
        counts = ("posts", "texts", "share")
        return (
            rows.group_by("slot", "story")
            .agg(
                pl.exclude(*counts, *SENTIMENTS, "authors").first(),
                pl.sum(*counts),
                *(_mean(name, "posts") for name in SENTIMENTS),
            )
            .join(authors, on=["slot", "story"])
        )

    def terms(self, stories: list[int]) -> pl.DataFrame:
        """Return the `weight` of each top `term` of these stories in each slot, heaviest first."""
        texts = self.with_story(self.chain_timeline.select("slot", "chain", "texts"))
        parts = texts.filter(pl.col("story").is_in(stories)).with_columns(
            part=pl.col("texts") / pl.sum("texts").over("slot", "story")
        )
        terms = pl.concat(
            piece.join(parts, on=["slot", "chain"])
            for piece in self.session.tables.batches("terms")
        )
        weighed = terms.select("slot", "story", "term", pl.col("weight") * pl.col("part"))
        return naming.pooled(weighed, "slot", "story")

    def _chain_terms(self, **among: list[int]) -> pl.DataFrame:
        terms = self.session.tables.read("chain_terms", **among)
        by_weight = terms.sort("chain", "weight", "term", descending=[False, True, False])
        return by_weight.filter(pl.int_range(pl.len()).over("chain") < _TERMS_PER_CHAIN)

    @cached_property
    def chains(self) -> pl.DataFrame:
        """The public table of chains."""
        rows = self.chain_timeline
        merged_into = pl.col("chain").replace_strict(
            self._leaders, default=None, return_dtype=pl.Int64
        )
        return (
            self._extents("chain", rows)
            .join(
                _named("chain", rows, self._chain_terms(), self.names),
                on="chain",
                maintain_order="left",
            )
            .with_columns(merged_into=merged_into)
            .with_columns(
                state=pl.when(merged_into.is_null()).then("state").otherwise(pl.lit("merged"))
            )
            .join(self.splits["chain", "split_from"], on="chain", how="left", maintain_order="left")
            .select(
                *("chain", "label", "state", "merged_into", "first_slot", "last_slot"),
                *("slots", "posts", "keywords", "headline", "split_from"),
            )
        )

    @cached_property
    def _sizes(self) -> pl.DataFrame:
        chains = self.with_story(self.chain_timeline.select(pl.col("chain").unique().sort()))
        return self._extents("story", self.timeline).join(
            chains.group_by("story").agg(chains="chain"), on="story", maintain_order="left"
        )

    @cached_property
    def overview(self) -> pl.DataFrame:
        """A row for each story: its public table, less what needs a pass over the posts."""
        described = self._described(self.timeline, self._chain_terms())
        return self._sizes.join(described, on="story", maintain_order="left")

    def _described(self, timeline: pl.DataFrame, chain_terms: pl.DataFrame) -> pl.DataFrame:
        # A name outlives a merge, whichever of the chains it was given to. The oldest's wins.
        names = {self.story_of(chain): self.names[chain] for chain in sorted(self.names)[::-1]}
        return _named("story", timeline, self.with_story(chain_terms), names)

    def _describe(self, stories: list[int]) -> list[Row]:
        """A run can have tens of thousands of stories, so a page names only those that it shows."""
        if new := [story for story in stories if story not in self._descriptions]:
            terms = self._chain_terms(chain=[c for story in new for c in self.chains_of(story)])
            described = self._described(self.timeline.filter(pl.col("story").is_in(new)), terms)
            self._descriptions |= {row["story"]: row for row in described.to_dicts()}
        return [self._descriptions[story] for story in stories]

    def table(self) -> pl.DataFrame:
        """Return the public table of stories."""
        chains = self.overview.select("chains", "story").explode("chains").drop_nulls()
        authors = self.session.tables.authors(dict(chains.rows()))
        return self.overview.join(authors, on="story", maintain_order="left").select(
            *("story", "label", "state", "chains", "posts", "authors", "first_slot", "last_slot"),
            *("slots", "peak_slot", "peak_posts", "keywords", "headline"),
        )

    def _extents(self, key: str, timeline: pl.DataFrame) -> pl.DataFrame:
        is_active = pl.col("last_slot") == self.slots["slot"].max()
        state = pl.when(is_active).then(pl.lit("active")).otherwise(pl.lit("dormant"))
        return extents(key, timeline).with_columns(state=state).sort(key)

    @cached_property
    def _rows(self) -> dict[int, Row]:
        rows = self._sizes.select("story", "state", "posts", "chains").to_dicts()
        return {row["story"]: row for row in rows}

    def __len__(self) -> int:
        return len(self._sizes)

    def __contains__(self, story: int) -> bool:
        return story in self._rows

    def label(self, story: int) -> str:
        return self.labels([story])[story]

    def labels(self, stories: list[int]) -> dict[int, str]:
        return {row["story"]: row["label"] or "" for row in self._describe(stories)}

    def posts_in(self, story: int) -> int:
        return self._rows[story]["posts"]

    def chains_of(self, story: int) -> list[int]:
        return self._rows[story]["chains"]

    def ranking(self) -> list[int]:
        """Return the stories by their posts, or by their highest burst."""
        by_posts = sorted(self._rows, key=self.posts_in, reverse=True)
        if not self.by_burst:
            return by_posts
        peaks = dict(self.timeline.group_by("story").agg(pl.max("burst")).rows())
        return sorted(by_posts, key=peaks.__getitem__, reverse=True)

    def find(self, wanted: Any) -> int:
        """Return the story with this exact label or id, or the one that holds this chain."""
        if isinstance(wanted, str):
            number = wanted.strip().removeprefix("#")
            is_id = number.isascii() and number.isdigit() and len(number) < 19
            if not (is_id and self.story_of(int(number)) in self):
                return self._labelled(wanted)
            wanted = int(number)
        if isinstance(wanted, bool) or not hasattr(wanted, "__index__"):
            raise TopictideError(f"a story is given by its id or its label, not {wanted!r}")
        if (story := self.story_of(operator.index(wanted))) not in self:
            raise self._absent(f"chain {wanted}")
        return story

    def _labelled(self, label: str) -> int:
        found = self.overview.filter(pl.col("label") == pl.lit(label))["story"].to_list()
        if len(found) > 1:
            ids = ", ".join(map(str, found[:10]))
            raise TopictideError(f"{len(found)} stories are called {label!r}; give an id: {ids}")
        if not found:
            raise self._absent(f"story {label!r}")
        return found[0]

    def _absent(self, what: str) -> TopictideError:
        return TopictideError(
            f"{self.name} has no {what}; find one with `topictide show RUN --search WORD`, "
            "or list them with `topictide export RUN stories`"
        )

    def story(self, wanted: Any) -> Story:
        return self.several([self.find(wanted)])[0]

    def several(self, stories: list[int]) -> list[Story]:
        """Return these stories, much faster than one by one."""
        rows = self.timeline.filter(pl.col("story").is_in(stories))
        courses = rows.rows_by_key("story", named=True, include_key=True)
        peaks = dict(
            self._sizes.filter(pl.col("story").is_in(stories))["story", "peak_slot"].rows()
        )
        return [
            Story(
                id=id,
                label=described["label"] or "",
                state=self._rows[id]["state"],
                chains=self.chains_of(id),
                posts=self.posts_in(id),
                keywords=described["keywords"] or [],
                headline=described["headline"],
                course={row["place"]: row for row in courses[id]},
                peak=next(row for row in courses[id] if row["slot"] == peaks[id]),
            )
            for id, described in zip(stories, self._describe(stories), strict=True)
        ]

    def chain_labels(self, chains: list[int]) -> dict[int, str]:
        rows = self.chain_timeline.filter(pl.col("chain").is_in(chains))
        named = _named("chain", rows, self._chain_terms(chain=chains), self.names)
        return dict(named["chain", "label"].rows())


def _named(
    key: str, timeline: pl.DataFrame, terms: pl.DataFrame, names: dict[int, str]
) -> pl.DataFrame:
    given = pl.col(key).replace_strict(names, default=pl.col("label"), return_dtype=pl.String)
    return naming.described(key, timeline, terms).with_columns(label=given)


def _mean(name: str, weight: str) -> pl.Expr:
    total = (pl.col(name) * pl.col(weight)).sum() / pl.sum(weight)
    return pl.when(pl.col(name).is_not_null().any()).then(total).alias(name)
