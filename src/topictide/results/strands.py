"""What a strand is: the one source of its posts, dates and name for every table and view."""

import dataclasses

import polars as pl

from topictide.errors import TopictideError
from topictide.results import naming, news, ranking
from topictide.results.courses import Course, extents
from topictide.results.labels import Name, name_of, told_apart
from topictide.results.labels.reading import read_samples, weighed
from topictide.results.stories import Stories

_MOST = 0.5  # of a story's posts
_AT_ONCE = 2_000  # strands whose posts are in memory


@dataclasses.dataclass(frozen=True)
class Strand(Course):
    """A tight group of posts on one specific thing. Each row of its course has its `story`."""

    story: int | None  # that of its latest slot, unless all its posts were excluded


class Strands:
    """A view of a run's strands. They are many, so only those that are asked for are read."""

    def __init__(self, stories: Stories) -> None:
        self._stories, self._tables = stories, stories.session.tables

    def timeline(self) -> pl.DataFrame:
        """Return the public timeline: a row for each strand in each slot where it has posts."""
        slots = self._stories.slots
        rows = (
            self._rows()
            .join(slots.select("slot", total=pl.col("posts") - pl.col("late")), on="slot")
            .sort("slot", "posts", "strand", descending=[False, True, False])
            .with_columns(
                rank=pl.int_range(1, pl.len() + 1).over("slot"),
                share=pl.col("posts") / pl.col("total"),
            )
            .select(
                *("slot", "strand", "chain", "story", "event", "rank", "posts", "texts"),
                *("authors", "share", "keywords", "headline", "example_id"),
            )
        )
        if not self._stories.by_burst:
            return rows
        return ranking.by_burst(rows, self._tables.read("modelled_slots"), "strand")

    def table(self) -> pl.DataFrame:
        """Return the public table of strands."""
        rows = self._rows()
        terms = _terms(rows)
        summed = _summed(rows, terms)
        labels = self._labels(summed, terms)
        return summed.with_columns(
            pl.Series("label", [labels[id] for id in summed["strand"]], pl.String)
        ).select(
            *("strand", "story", "label", "posts", "first_slot", "last_slot", "slots"),
            *("peak_slot", "peak_posts", "keywords", "headline"),
        )

    def sizes(self, story: int, place: int | None = None) -> dict[int, int]:
        """Count the posts that each strand has in a story, or in one slot of it. Largest first."""
        slot = {} if place is None else {"slot": self._stories.bounds(place, place)[0]}
        rows = self._tables.read("story_strands", chain=self._stories.chains_of(story), **slot)
        totals = rows.group_by("strand").agg(pl.sum("posts"))
        return dict(totals.sort("posts", "strand", descending=[True, False]).rows())

    def places(self, story: int) -> dict[int, list[int]]:
        """Return the places of the slots in which each strand has posts in a story."""
        rows = self._stories.placed(self._stories.read("story_strands", [story]))
        return dict(rows.group_by("strand").agg(pl.col("place").sort()).rows())

    def strand(self, wanted: int) -> Strand:
        if found := self.several([wanted] if 0 <= wanted < 2**63 else []):
            return found[0]
        raise TopictideError(
            f"{self._stories.name} has no strand {wanted}; `topictide show RUN --story ID` lists "
            "a story's, and `topictide export RUN strands` all"
        )

    def several(self, ids: list[int]) -> list[Strand]:
        """Return those of these strands that there are, in this order."""
        rows = self._stories.placed(self._rows(strand=ids))
        courses, found = rows.rows_by_key("strand", named=True), {}
        summed = _summed(rows, _terms(rows))
        counts = rows.select("place", "posts", "texts", "authors", story="strand")
        returns = news.returns(news.by_slot(news.measured(counts, self._stories.slots)), ids)
        rivals = self._rows(strand=self._with_larger_siblings(summed))
        labels = self._labels(_summed(rivals, terms := _terms(rivals)), terms)
        for row in summed.to_dicts():
            course = courses[row["strand"]]
            found[row["strand"]] = Strand(
                id=row["strand"],
                label=labels[row["strand"]],
                story=row["story"],
                posts=row["posts"],
                keywords=row["keywords"] or [],
                headline=row["headline"],
                course={one["place"]: one for one in course},
                returns=returns.get(row["strand"], []),
                peak=next(one for one in course if one["slot"] == row["peak_slot"]),
            )
        return [found[id] for id in ids if id in found]

    def _rows(self, **among: list[int]) -> pl.DataFrame:
        return self._stories.with_home(self._tables.read("strand_timeline", **among))

    def _with_larger_siblings(self, summed: pl.DataFrame) -> list[int]:
        """Add the strands of the same stories that have a better claim to a label."""
        fewest = summed.group_by("story").agg(fewest=pl.min("posts"))
        chains = [c for id in fewest["story"].drop_nulls() for c in self._stories.chains_of(id)]
        siblings = {*self._tables.read("strand_counts", chain=chains)["strand"], *summed["strand"]}
        siblings.update(strand for edit in self._stories.edits for strand in edit.strands)
        rows = self._tables.read("strand_counts", strand=list(siblings)).sort("slot")
        totals = self._stories.with_home(rows).group_by("strand")
        sizes = totals.agg(pl.sum("posts"), pl.last("story")).join(
            fewest, on="story", nulls_equal=True
        )
        return sizes.filter(pl.col("posts") >= pl.col("fewest"))["strand"].to_list()

    def _labels(self, summed: pl.DataFrame, terms: pl.DataFrame) -> dict[int, str]:
        """No two strands of a story have one label, and a mere part has not the story's."""
        stories, names = self._stories, dict[int, Name]()
        if summed.is_empty():
            return {}
        keywords, times = weighed(terms, "strand"), stories.bounds(0, len(stories.slots) - 1)
        for some in summed.iter_slices(_AT_ONCE):
            # A strand that is the whole of its story goes by the same name.
            entire = {
                id: story
                for id, story, posts in some["strand", "story", "posts"].rows()
                if story in stories and posts == stories.posts_in(story)
            }
            of_stories = stories.desk.names([*entire.values()]) if entire else {}
            names |= {id: of_stories[story] for id, story in entire.items()}
            texts = {id: n for id, n in some["strand", "texts"].rows() if id not in entire}
            parts = {id: [id] for id in texts}
            samples = read_samples(stories.session, "strand", parts, texts, times)
            names |= {id: name_of(samples[id], keywords.get(id, [])) for id in texts}
        peaks = dict(
            stories.placed(summed.select("strand", slot="peak_slot"))["strand", "place"].rows()
        )
        largest_first = summed.sort("posts", "strand", descending=[True, False])
        groups = largest_first.group_by("story").agg("strand", pl.first("posts")).rows()
        wholes = stories.labels(
            [id for id, _, posts in groups if id and posts < _MOST * stories.posts_in(id)]
        )
        labels: dict[int, str] = {}
        for story, ids, _ in groups:
            own, whole = {id: names[id] for id in ids}, [wholes[story]] if story in wholes else []
            labels |= told_apart(own, lambda id: stories.when(peaks[id]), whole)
        return labels


def _terms(rows: pl.DataFrame) -> pl.DataFrame:
    # Only the order of a slot's keywords is stored. Whole numbers add up the same in any order.
    order = pl.int_range(pl.len()).over("slot", "strand")
    terms = (
        rows.select("slot", "strand", "texts", term="keywords")
        .explode("term")
        .select("strand", "term", weight=pl.col("texts") * (1_000 // (order + 2)))
        .drop_nulls()
        .group_by("strand", "term")
        .sum()
    )
    return naming.pooled(terms, "strand")


def _summed(rows: pl.DataFrame, terms: pl.DataFrame) -> pl.DataFrame:
    """Sum up strands over their slots, whose rows are in time order."""
    return (
        extents("strand", rows)
        .join(rows.group_by("strand").agg(pl.last("story"), pl.sum("texts")), on="strand")
        .join(naming.described("strand", rows, terms), on="strand", how="left")
        .sort("strand")
    )
