"""What a story is: the one source of its posts, dates and name for every table and view."""

import dataclasses
import operator
from functools import cached_property
from typing import Any

import polars as pl

from topictide.errors import TopictideError
from topictide.pipeline.arrangement import Arrangement
from topictide.records import SENTIMENTS
from topictide.results import naming, news, overlay, ranking
from topictide.results.courses import Course, extents
from topictide.results.desk import Desk
from topictide.results.periods import Period, Periods
from topictide.store.edits import MADE_STORIES
from topictide.store.session import Session

_TERMS_PER_CHAIN = 30  # of which a chain's or a story's keywords are chosen


@dataclasses.dataclass(frozen=True)
class Story(Course):
    """A chain, together with those that were merged into it."""

    state: str
    kind: str
    chains: list[int]  # the leading one first


class Stories(Periods):
    """A view of a run, good while its session is open. Each part is worked out on first use."""

    def __init__(self, session: Session, name: str, rank: str = "share") -> None:
        super().__init__(session, name)
        self.session = session
        self.rank, self.by_burst = rank, ranking.is_by_burst(rank)
        self.unfinished = bool(session.meta.get("pending"))
        self.unfiled = session.late.count_unfiled()  # late posts that no story counts yet
        self.names = session.names.read()
        self.merges = self.placed(session.tables.read("merges"))
        self._arrangement = Arrangement(session)
        self.edits, self.defined = self._arrangement.edits, set(self._arrangement.definitions)
        overlay.lay(session, self._arrangement)

    # Which posts are whose. Every view goes through these. Where a row is from one of the store's
    # edited views, its `chain` may be the id of a story that an edit has made.

    def story_of(self, chain: int) -> int:
        return self._arrangement.story_of(chain)

    def with_story(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Add the story of each row's chain."""
        return rows.with_columns(story=pl.col("chain").replace(self._arrangement.leaders))

    def with_home(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Add the story of rows as the model wrote them, by `chain`, `strand` and any `post`."""
        split, excluded = self._arrangement.part_of_strand, self._arrangement.excluded
        if not (split or excluded):
            return self.with_story(rows)
        part = pl.col("strand").replace_strict(
            split, default=pl.col("chain"), return_dtype=pl.Int64
        )
        story = part.replace(self._arrangement.leaders)
        is_in = story.is_in(self.sizes["story"].implode())
        if "post" in rows.columns:
            is_in &= ~pl.col("post").is_in(excluded)
        return rows.with_columns(story=pl.when(is_in).then(story))

    def chains_of(self, story: int) -> list[int]:
        return self._arrangement.chains_of(story)

    def keys_of(self, story: int) -> list[int]:
        """Return the stored keys of a story's posts."""
        return self.read("places", [story])["post"].sort().to_list()

    def read(self, table: str, stories: list[int] | None, period: Period = None) -> pl.DataFrame:
        """Return the rows of these stories, or of all, in a table of chains, with their `story`."""
        among = (
            {} if stories is None else {"chain": [c for s in stories for c in self.chains_of(s)]}
        )
        if period is not None:
            among["slot"] = self.slots["slot"][period[0] : period[1] + 1].cast(pl.Int64).to_list()
        return self.with_story(self.session.tables.read(table, **among))

    def of_posts(self, keys: list[int]) -> pl.DataFrame:
        """Return the `slot`, `chain`, `strand` and `story` of each stored `post` in a story."""
        return self.with_story(self.session.tables.read("places", post=keys).drop_nulls("chain"))

    @cached_property
    def hidden(self) -> set[int]:
        return {story for story in self._arrangement.hidden if story in self}

    @cached_property
    def withheld(self) -> pl.Series:
        """The keys of the hidden and the excluded posts, which nothing that is sent on quotes."""
        return self.session.tables.read("withheld")["post"]

    def require_shown(self, story: int) -> int:
        if story in self.hidden:
            edit = next(
                edit.edit
                for edit in self.edits
                if edit.action == "hide" and story in map(self.story_of, edit.stories)
            )
            raise TopictideError(
                f"story {story} is hidden; take that back with `topictide edit RUN undo {edit}`"
            )
        return story

    def shown(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Leave out the rows of hidden stories."""
        return rows.filter(~pl.col("story").is_in(self.hidden))

    @cached_property
    def desk(self) -> Desk:
        """Their labels, kinds and order as news."""
        return Desk(self)

    @cached_property
    def splits(self) -> pl.DataFrame:
        return self.placed(self.session.tables.read("splits"))

    @cached_property
    def chain_timeline(self) -> pl.DataFrame:
        return self.session.tables.read("timeline")

    @cached_property
    def counts(self) -> pl.DataFrame:
        """The numbers of `timeline`, which are quick to read. `authors` is one chain's."""
        missed = pl.col("place").diff().over("story") > 1
        rows = (
            self.placed(self.read("counts", None))
            .group_by("slot", "place", "story")
            .agg(pl.sum("posts", "texts"), pl.max("authors"), pl.min("rank"))
            .sort("slot", "posts", "rank", descending=[False, True, False])
            .with_columns(
                rank=pl.int_range(1, pl.len() + 1).over("slot"),
                event=missed.replace_strict({True: "back", False: "continuing"}, default="born"),
            )
        )
        return ranking.by_burst(rows, self.slots, "story") if self.by_burst else rows

    @cached_property
    def timeline(self) -> pl.DataFrame:
        """A row for each story in each slot where it has posts, with the slot's `place`."""
        rows = self._rows_of(None)
        merged = {c: story for story in self._arrangement.followers for c in self.chains_of(story)}
        if not merged:
            return rows
        authors = self.session.tables.authors(merged, "slot")
        return rows.update(authors, on=["slot", "story"], maintain_order="left")

    def _rows_of(self, stories: list[int] | None) -> pl.DataFrame:
        """Make one row of a story's chains in a slot. The largest speaks for it."""
        rows, keys = self.read("story_rows", stories), ["slot", "story"]
        # A chain with no post to quote comes last.
        rows = rows.sort(pl.col("headline") == "", maintain_order=True)
        columns = [name.replace("chain", "story") for name in rows.columns[:-1]]
        is_alone = pl.len().over(keys) == 1
        together = (
            rows.filter(~is_alone)
            .group_by(keys)
            .agg(
                pl.exclude("share", *SENTIMENTS).first(),
                pl.sum("share"),
                *(_mean(name, "posts") for name in SENTIMENTS),
            )
        )
        words = pl.concat([rows.filter(is_alone), together[rows.columns]])
        words = words.select(*keys, pl.exclude(self.counts.columns))
        rows = self.counts.join(words, on=keys, maintain_order="left")
        if self.slots["late"].sum():  # The stored shares are of the posts that came in time.
            totals = pl.lit(self.slots["posts"]).gather(pl.col("place"))
            rows = rows.with_columns(share=pl.col("posts") / totals)
        return rows.select(*columns, "place", *["burst"] * self.by_burst)

    def terms(self, stories: list[int]) -> pl.DataFrame:
        """Return the `weight` of each top `term` of these stories in each slot, heaviest first."""
        parts = self.read("counts", stories).select(
            "slot", "chain", part=pl.col("texts") / pl.sum("texts").over("slot", "story")
        )
        terms = self.read("story_terms", stories).join(parts, on=["slot", "chain"])
        weighed = terms.select("slot", "story", "term", pl.col("weight") * pl.col("part"))
        return naming.pooled(weighed, "slot", "story")

    def keywords(self, stories: list[int] | None, period: Period = None) -> pl.DataFrame:
        """Return the `weight` and `stem` of each `term` of these stories, heaviest first."""
        return naming.pooled(_heaviest(self.read("term_chains", stories, period)), "story")

    def slot_keywords(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Like `keywords`, for each `row`: a `story` in one `slot`."""
        chains = [chain for story in rows["story"].unique() for chain in self.chains_of(story)]
        slots = rows["slot"].unique().cast(pl.Int64).to_list()
        terms = self.with_story(self.session.tables.read("slot_terms", slot=slots, chain=chains))
        wanted = terms.join(rows.select("slot", "story", "row"), on=["slot", "story"])
        return naming.pooled(_heaviest(wanted, "row"), "row")

    @cached_property
    def chains(self) -> pl.DataFrame:
        """The public table of chains."""
        rows = self.chain_timeline
        merged_into = pl.col("chain").replace_strict(
            self._arrangement.merged_into, default=None, return_dtype=pl.Int64
        )
        return (
            self._extents("chain", rows)
            .join(
                self._named_chains(rows),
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

    def _named_chains(self, rows: pl.DataFrame, **among: list[int]) -> pl.DataFrame:
        terms = naming.pooled(_heaviest(self.session.tables.read("chain_terms", **among)), "chain")
        first_three = pl.col("keywords").list.head(3).list.join(" ")
        label = pl.col("chain").replace_strict(
            self.names, default=first_three, return_dtype=pl.String
        )
        return naming.described("chain", rows, terms).with_columns(label=label)

    def chain_labels(self, chains: list[int]) -> dict[int, str]:
        rows = self.session.tables.read("timeline", chain=chains)
        return dict(self._named_chains(rows, chain=chains)["chain", "label"].rows())

    @cached_property
    def sizes(self) -> pl.DataFrame:
        """Each story's posts, dates and state."""
        return self._extents("story", self.counts)

    @cached_property
    def given_names(self) -> dict[int, str]:
        """A name outlives a merge, whichever of the chains it was given to. The leader's wins."""
        names = {id: edit.label or "" for id, edit in self._arrangement.definitions.items()}
        names |= self.names
        order = sorted(names, key=lambda chain: (chain == self.story_of(chain), -chain))
        given = {self.story_of(chain): names[chain] for chain in order}
        return {story: name for story, name in given.items() if story in self}

    @cached_property
    def overview(self) -> pl.DataFrame:
        """A row for each story: its public table, less its authors."""
        ids, keywords = self.sizes["story"].to_list(), self.keywords(None)
        labels, kinds = self.desk.everything(keywords)
        ranks = {story: rank for rank, story in enumerate(self.desk.ranking(), 1)}
        described = naming.described("story", self.timeline, keywords)
        return self.sizes.with_columns(
            pl.Series("chains", [*map(self.chains_of, ids)], pl.List(pl.Int64)),
            pl.Series("label", [labels[id] for id in ids], pl.String),
            pl.Series("kind", [kinds[id] for id in ids], pl.String),
            pl.Series("rank", [ranks[id] for id in ids], pl.Int64),
            hidden=pl.col("story").is_in(self.hidden),
        ).join(described, on="story", maintain_order="left")

    def table(self) -> pl.DataFrame:
        """Return the public table of stories."""
        chains = self.overview.select("chains", "story").explode("chains").drop_nulls()
        authors = self.session.tables.authors(dict(chains.rows()))
        of_the_model = pl.col("chains").list.filter(pl.element() < MADE_STORIES)
        return self.overview.join(authors, on="story", maintain_order="left").select(
            *(
                "story",
                "label",
                "kind",
                "rank",
                "state",
                "hidden",
                of_the_model,
                "posts",
                "authors",
            ),
            *("first_slot", "last_slot", "slots", "peak_slot", "peak_posts"),
            *("keywords", "headline"),
        )

    def _extents(self, key: str, timeline: pl.DataFrame) -> pl.DataFrame:
        is_active = pl.col("last_slot").is_in(self.slots["slot"][self.latest :].implode())
        state = pl.when(is_active).then(pl.lit("active")).otherwise(pl.lit("dormant"))
        return extents(key, timeline).with_columns(state=state).sort(key)

    @cached_property
    def _posts(self) -> dict[int, int]:
        return dict(
            zip(*self.sizes["story", "posts"].to_dict(as_series=False).values(), strict=True)
        )

    def __len__(self) -> int:
        return len(self.sizes)

    def __contains__(self, story: int) -> bool:
        return story in self._posts

    def label(self, story: int) -> str:
        return self.labels([story])[story]

    def labels(self, stories: list[int], period: Period = None) -> dict[int, str]:
        """Name these stories, by their posts in the whole run or in a period."""
        return self.desk.labels(stories, period)

    def posts_in(self, story: int) -> int:
        return self._posts[story]

    def ranking(self) -> list[int]:
        """Return the stories by their posts, or by their highest burst, less the hidden ones."""
        shown = (story for story in self._posts if story not in self.hidden)
        by_posts = sorted(shown, key=self.posts_in, reverse=True)
        if not self.by_burst:
            return by_posts
        peaks = dict(self.counts.group_by("story").agg(pl.max("burst")).rows())
        return sorted(by_posts, key=peaks.__getitem__, reverse=True)

    def find(self, wanted: Any) -> int:
        """Return the story with this exact label or id, or the one that holds this chain."""
        if isinstance(wanted, str):
            number = wanted.strip().removeprefix("#")
            is_id = number.isascii() and number.isdigit() and len(number) < 19
            if not is_id:
                return self._labelled(wanted)
            if self.story_of(int(number)) not in self:
                if wanted in self.given_names.values():
                    return self._labelled(wanted)
                raise self._absent(f"story {number}")
            wanted = int(number)
        if isinstance(wanted, bool) or not hasattr(wanted, "__index__"):
            raise TopictideError(f"a story is given by its id or its label, not {wanted!r}")
        if (story := self.story_of(operator.index(wanted))) not in self:
            raise self._absent(f"chain {wanted}")
        return story

    def _labelled(self, label: str) -> int:
        found = self.desk.called(label)
        if not found and any(edit.label == label for edit in self.edits):
            raise TopictideError(f"the story {label!r} has no posts yet")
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

    def several(self, stories: list[int], labels: dict[int, str] | None = None) -> list[Story]:
        """Return these stories, much faster than one by one. `labels` are a period's."""
        rows = self._rows_of(stories).drop("authors")
        courses = rows.rows_by_key("story", named=True, include_key=True)
        described = naming.described("story", rows, self.keywords(stories))
        facts = self.sizes.join(described, on="story").rows_by_key("story", named=True, unique=True)
        labels, kinds = labels or self.labels(stories), self.desk.kinds(stories)
        returns = news.returns(self.desk.marks, stories)
        return [
            Story(
                id=id,
                label=labels[id],
                state=facts[id]["state"],
                kind=kinds[id],
                chains=self.chains_of(id),
                posts=self.posts_in(id),
                keywords=facts[id]["keywords"] or [],
                headline=facts[id]["headline"],
                course={row["place"]: row for row in courses[id]},
                returns=returns.get(id, []),
                peak=next(row for row in courses[id] if row["slot"] == facts[id]["peak_slot"]),
            )
            for id in stories
        ]


def _heaviest(terms: pl.DataFrame, *keys: str) -> pl.DataFrame:
    by_weight = terms.sort("chain", "weight", "term", descending=[False, True, False])
    return by_weight.filter(pl.int_range(pl.len()).over("chain", *keys) < _TERMS_PER_CHAIN)


def _mean(name: str, weight: str) -> pl.Expr:
    total = (pl.col(name) * pl.col(weight)).sum() / pl.sum(weight)
    return pl.when(pl.col(name).is_not_null().any()).then(total).alias(name)
