"""The editor's desk: what each story is called, of what kind it is, and which comes first.

A run can have tens of thousands of stories, so the posts are read only of those that are asked for.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, Protocol

import polars as pl

from topictide.results import kinds, news
from topictide.results.courses import Row
from topictide.results.kinds import Stream
from topictide.results.labels import Name, Sample, name_of, told_apart
from topictide.results.labels.phrases import Keywords
from topictide.results.labels.reading import read_samples, read_slot_samples, weighed
from topictide.results.periods import Period
from topictide.store.session import Session
from topictide.text.words import split_words, to_terms

_AT_ONCE = 2_000  # stories whose posts are in memory
_NOTABLE = 0.01  # of a story's term weight is that of some word of its label
_FEW_TEXTS = 8
_BEARING_OUT = 6  # keywords


class Source(Protocol):
    """What the desk needs of `Stories`."""

    session: Session
    slots: pl.DataFrame
    posts: int
    defined: set[int]

    @property
    def hidden(self) -> set[int]: ...
    @property
    def counts(self) -> pl.DataFrame: ...
    @property
    def sizes(self) -> pl.DataFrame: ...
    @property
    def given_names(self) -> dict[int, str]: ...
    def chains_of(self, story: int) -> list[int]: ...
    def with_story(self, rows: pl.DataFrame) -> pl.DataFrame: ...
    def keywords(self, stories: list[int] | None, period: Period = None) -> pl.DataFrame: ...
    def slot_keywords(self, rows: pl.DataFrame) -> pl.DataFrame: ...
    def posts_in(self, story: int) -> int: ...
    def bounds(self, first: int, last: int) -> tuple[int, int]: ...
    def when(self, place: int) -> str: ...


class Selection(NamedTuple):
    stories: list[int]  # the best first
    routine: list[int]  # those that were passed over on the way


class Desk:
    def __init__(self, stories: Source) -> None:
        self._stories = stories
        self._samples: dict[int, Sample] = {}
        self._names: dict[int, Name] = {}
        self._labels: dict[int, str] = {}
        self._kinds: dict[int, str] = {}

    def everything(self, keywords: pl.DataFrame) -> tuple[dict[int, str], dict[int, str]]:
        """Return the label and the kind of every story."""
        ids, terms = self._stories.sizes["story"].to_list(), weighed(keywords, "story")
        for start in range(0, len(ids), _AT_ONCE):
            some = ids[start : start + _AT_ONCE]
            samples = self._sampled(some)
            self._names |= {id: name_of(samples.get(id), terms.get(id, [])) for id in some}
            self.kinds(some)
            self._samples.clear()
        self._labels = self._told_apart(self._names)
        return self._labels, self._kinds

    # Labels

    def labels(self, stories: list[int], period: Period = None) -> dict[int, str]:
        """No two stories have one label; in a period, no two of these."""
        if period is not None and period != (0, len(self._stories.slots) - 1):
            return self._told_apart(self._named_in(stories, period))
        if new := [story for story in stories if story not in self._labels]:
            names = self.names(new)
            smallest: dict[str, int] = {}
            for id, name in names.items():
                posts = self._stories.posts_in(id)
                smallest[name.label] = min(smallest.get(name.label, posts), posts)
            labels = self._told_apart(names | self.names(self._namesakes(smallest)))
            self._labels |= {story: labels[story] for story in new}
        return {story: self._labels[story] for story in stories}

    def labels_in_slots(self, listed: dict[int, list[int]]) -> dict[int, dict[int, str]]:
        """Return `labels` for some stories of each place, much faster than slot by slot."""
        stories = self._stories
        whole = self.names(list({id: None for ids in listed.values() for id in ids}))
        names = {place: {id: whole[id] for id in ids} for place, ids in listed.items()}
        pairs = [(place, id) for place, ids in listed.items() for id in ids]
        schema = stories.counts.select("place", "story").schema
        wanted = pl.DataFrame(pairs, schema, orient="row").with_row_index("row")
        rows = wanted.join(stories.counts, on=["place", "story"], maintain_order="left")
        for some in rows.iter_slices(_AT_ONCE):
            terms, parts, texts = weighed(stories.slot_keywords(some), "row"), {}, {}
            for row, slot, id, count in some.select(
                "row", pl.col("slot").cast(pl.Int64), "story", "texts"
            ).rows():
                if row in terms and not _is_borne_out(whole[id], terms[row], count):
                    parts[row] = [(slot, chain) for chain in stories.chains_of(id)]
                    texts[row] = count
            for row, sample in read_slot_samples(stories.session, parts, texts).items():
                place, id = pairs[row]
                names[place][id] = name_of(sample, terms[row])
        return {place: self._told_apart(own) for place, own in names.items()}

    def called(self, label: str) -> list[int]:
        """Return the stories that have exactly this label."""
        given = self._stories.given_names
        if named := sorted(story for story, name in given.items() if name == label):
            return named
        readable = label.encode(errors="replace").decode().partition(" (")[0]
        found = self._told_apart(self.names(self._namesakes({readable: 0})))
        return [story for story, own in found.items() if own == label]

    def _namesakes(self, fewest_posts: dict[str, int]) -> list[int]:
        """Return the stories with so many posts or more that may have one of these names."""
        stories, fewest = self._stories, dict[str, int]()
        labels = pl.DataFrame({"posts": [*fewest_posts.values()]})
        words = labels.with_columns(word=split_words([*fewest_posts])).explode("word").drop_nulls()
        for posts, term in zip(words["posts"], to_terms(words["word"]), strict=True):
            if term:
                fewest[term] = min(fewest.get(term, posts), posts)
        if not fewest:
            return []
        sizes = stories.counts.group_by("story").agg(pl.sum("posts", "texts"))
        large = sizes.filter(pl.col("posts") >= min(fewest.values()))["story"]
        chains = [chain for story in large for chain in stories.chains_of(story)]
        uses = stories.session.tables.read("term_chains", chain=chains, term=list(fewest))
        least = pl.col("term").replace_strict(fewest, return_dtype=pl.Int64)
        found = (
            stories.with_story(uses)
            .group_by("story", "term")
            .agg(pl.sum("weight"))
            .join(sizes, on="story")
            .filter(pl.col("posts") >= least, pl.col("weight") >= _NOTABLE * pl.col("texts"))
        )
        return found["story"].unique().to_list()

    def names(self, stories: list[int]) -> dict[int, Name]:
        """Return what their posts call them, before namesakes are told apart."""
        if new := [story for story in stories if story not in self._names]:
            samples, terms = self._sampled(new), weighed(self._stories.keywords(new), "story")
            self._names |= {id: name_of(samples.get(id), terms.get(id, [])) for id in new}
        return {story: self._names[story] for story in stories}

    def _named_in(self, stories: list[int], period: tuple[int, int]) -> dict[int, Name]:
        """A story keeps its name in a period whose keywords bear it out, or that it misses."""
        names = self.names(stories)
        terms = weighed(self._stories.keywords(stories, period), "story")
        rows = self._stories.counts.filter(pl.col("place").is_between(*period))
        texts = dict(
            rows.filter(pl.col("story").is_in(stories))
            .group_by("story")
            .agg(pl.sum("texts"))
            .rows()
        )
        changed = [id for id in terms if not _is_borne_out(names[id], terms[id], texts[id])]
        samples = self._read(changed, period) if changed else {}
        return names | {id: name_of(samples.get(id), terms[id]) for id in changed}

    def _told_apart(self, names: dict[int, Name]) -> dict[int, str]:
        """The analyst's own name wins. Of the others, the largest story keeps a shared one."""
        stories, given = self._stories, self._stories.given_names
        order = sorted(names.keys() - given.keys(), key=lambda id: (-stories.posts_in(id), id))

        def peak(story: int) -> str:
            return stories.when(self._peaks[story])

        labels = told_apart({id: names[id] for id in order}, peak, given.values())
        return labels | {id: given[id] for id in names.keys() & given.keys()}

    @cached_property
    def _peaks(self) -> dict[int, int]:
        sizes = self._stories.sizes
        places = self._stories.slots["slot"].search_sorted(sizes["peak_slot"])
        return dict(zip(sizes["story"], places, strict=True))

    def _sampled(self, stories: list[int]) -> dict[int, Sample]:
        if new := [story for story in stories if story not in self._samples]:
            self._samples |= self._read(new, (0, len(self._stories.slots) - 1))
        return self._samples

    def _read(self, ids: list[int], period: tuple[int, int]) -> dict[int, Sample]:
        stories = self._stories
        rows = stories.counts.filter(
            pl.col("story").is_in(ids), pl.col("place").is_between(*period)
        )
        texts = dict(rows.group_by("story").agg(pl.sum("texts")).rows())
        chains = {story: stories.chains_of(story) for story in texts}
        return read_samples(stories.session, "chain", chains, texts, stories.bounds(*period))

    # Kinds and order

    @cached_property
    def _measured(self) -> pl.DataFrame:
        return news.measured(self._stories.counts, self._stories.slots)

    def _standing(self, period: Period) -> pl.DataFrame:
        slots = self._stories.slots
        return news.in_period(self._measured, slots, *(period or (0, len(slots) - 1)))

    @cached_property
    def _bursts(self) -> dict[int, bool]:
        """In the order of the stories' worth in the whole run."""
        return dict(self._standing(None)["story", "bursts"].rows())

    def kinds(self, stories: list[int]) -> dict[int, str]:
        self._kinds |= dict.fromkeys(self._stories.defined, kinds.DEFINED)
        new = [story for story in stories if story not in self._kinds]
        large = [story for story in new if self._stories.posts_in(story) >= kinds.FEWEST_POSTS]
        samples = self._sampled(large)
        for story in new:
            self._kinds[story] = kinds.EVENT if self._bursts[story] else kinds.STANDING
        for story in large:
            if kinds.is_routine(samples[story], self._bursts[story], self._stream):
                self._kinds[story] = kinds.ROUTINE
        return {story: self._kinds[story] for story in stories}

    @cached_property
    def _stream(self) -> Stream:
        return Stream(self._stories.session, self._stories.posts)

    def ranking(self, period: Period = None) -> list[int]:
        """Return all the stories of the run or a period as an editor would read them."""
        order = self._order(period)
        chosen = self._selected(order, len(order))
        return chosen.stories + chosen.routine + [id for id in order if id in self._stories.hidden]

    def top(self, count: int, period: Period = None) -> Selection:
        """Return the start of `ranking`, without reading the posts of the rest."""
        return self._selected(self._order(period), count)

    def top_of_slot(self, count: int, place: int) -> Selection:
        """Like `top`, with the standing subjects last, but for those that return or surge."""
        chosen = self.top(count, (place, place))
        steady = {row["story"] for row in self.slot(place) if row["mark"] == "continuing"}
        chosen.stories.sort(key=lambda id: id in steady and self._kinds[id] == kinds.STANDING)
        return chosen

    def top_standing(self, count: int, period: Period = None) -> Selection:
        return self._selected([id for id in self._order(period) if not self._bursts[id]], count)

    def _order(self, period: Period) -> list[int]:
        if period is None:
            return list(self._bursts)
        if period[0] == period[1]:
            return [row["story"] for row in self.slot(period[0])]
        return self._standing(period)["story"].to_list()

    def _selected(self, order: list[int], count: int) -> Selection:
        chosen = Selection([], [])
        if not count:
            return chosen
        order = [story for story in order if story not in self._stories.hidden]
        for story, kind in self._with_kinds(order, min(count + count // 2 + 1, _AT_ONCE)):
            (chosen.routine if kind == kinds.ROUTINE else chosen.stories).append(story)
            if len(chosen.stories) == count:
                break
        return chosen

    def without_routine(self, order: list[int], at_once: int) -> Iterator[int]:
        return (id for id, kind in self._with_kinds(order, at_once) if kind != kinds.ROUTINE)

    def _with_kinds(self, order: list[int], at_once: int) -> Iterator[tuple[int, str]]:
        for start in range(0, len(order), at_once):
            yield from self.kinds(order[start : start + at_once]).items()

    @cached_property
    def marks(self) -> pl.DataFrame:
        """Each story's `worth` and `mark` at each `place`: born, back, surge or continuing."""
        return news.by_slot(self._measured)

    def slot(self, place: int) -> list[Row]:
        """Return the rows of `marks` in one slot, the worthiest first."""
        return self.marks.filter(place=place).to_dicts()


def _is_borne_out(name: Name, keywords: Keywords, texts: int) -> bool:
    held = name.stems & {stem for _, stem, _ in keywords[:_BEARING_OUT]}
    # A few posts are a poor ground for another name.
    return held == name.stems or (bool(held) and texts < _FEW_TEXTS)
