"""A run's results, arranged for reading."""

import dataclasses
from bisect import bisect_right
from collections import defaultdict
from datetime import datetime
from functools import partial
from itertools import groupby
from sqlite3 import Connection
from typing import Any

import polars as pl

from topictide.results import ranking
from topictide import slots
from topictide.errors import TopictideError
from topictide.settings import checked
from topictide.store import meta, names, tables

Row = dict[str, Any]
Episode = list[Row]  # the rows of slots that follow one another
_LABEL_WORDS = 4


@dataclasses.dataclass(frozen=True)
class Story:
    """A chain, together with those that were merged into it."""

    chain: Row
    members: list[int]
    # For each slot with posts, by its place: the main chain's row, with all the members' posts.
    course: dict[int, Row]

    @property
    def posts(self) -> int:
        return sum(row["posts"] for row in self.course.values())

    @property
    def peak(self) -> Row:
        return max(self.course.values(), key=lambda row: row["posts"])

    @property
    def episodes(self) -> list[Episode]:
        runs = groupby(enumerate(self.course.values()), lambda pair: pair[1]["place"] - pair[0])
        return [[row for _, row in run] for _, run in runs]


class Archive:
    """A slot's `place` is its position among the slots with posts."""

    def __init__(self, connection: Connection, name: str, rank: str = "share") -> None:
        self.name = name
        self.by_burst = rank == "burst"
        self.settings = meta.settings(connection)
        self.unfinished = bool(meta.get(connection, "pending"))
        self.late = tables.count_late(connection)
        self.slots = tables.read(connection, "slots").with_row_index("place")
        places = self.slots.select("slot", "place")
        self.timeline = ranking.timeline(connection, rank).join(
            places, on="slot", maintain_order="left"
        )
        self.merges = tables.read(connection, "merges").join(places, on="slot").to_dicts()
        self.chains = {row["chain"]: row for row in tables.read(connection, "chains").to_dicts()}
        self.page_titles = dict(tables.read(connection, "previews").select("link", "title").rows())
        self.names = names.read(connection)
        self._members: dict[int, list[int]] = defaultdict(list)
        for chain in self.chains:
            self._members[self.survivor(chain)].append(chain)

    def label(self, chain: int, keywords: list[str]) -> str:
        """Return the user's name for a chain or its story, or else the first of these keywords."""
        return self.name_of(chain) or " ".join(keywords[:_LABEL_WORDS])

    def name_of(self, chain: int) -> str | None:
        """A name outlives a merge, whichever of the chains it was given to."""
        survivor = self.survivor(chain)
        return next(
            filter(None, map(self.names.get, [chain, survivor, *self._members[survivor]])), None
        )

    def survivor(self, chain: int) -> int:
        older = self.chains[chain]["merged_into"]
        return older if older in self.chains else chain

    def ranking(self) -> list[int]:
        """Return the chains that were not merged away, by their posts or their highest burst."""
        by_posts = sorted(self._members, key=self.posts_in, reverse=True)
        if not self.by_burst:
            return by_posts
        peaks = dict(self.timeline.group_by("chain").agg(pl.max("burst")).rows())
        return sorted(
            by_posts, key=lambda chain: -max(map(peaks.__getitem__, self._members[chain]))
        )

    def posts_in(self, chain: int) -> int:
        return sum(self.chains[member]["posts"] for member in self._members[chain])

    def members(self, chain: int) -> list[int]:
        return self._members.get(chain) or [chain]

    def story(self, chain: int) -> Story:
        if chain not in self.chains:
            raise TopictideError(
                f"{self.name} has no chain {chain}; find one with `topictide show RUN --search "
                "WORD`, or list them with `topictide export RUN chains`"
            )
        members = self.members(chain)
        rows = (
            self.timeline.filter(pl.col("chain").is_in(members))
            .sort("place", "posts", descending=[False, True], maintain_order=True)
            .group_by("place", maintain_order=True)
            .agg(pl.exclude("posts", "share").first(), pl.sum("posts", "share"))
        )
        return Story(self.chains[chain], members, {row["place"]: row for row in rows.to_dicts()})

    def place_of(self, time: object) -> int:
        """Find the slot that holds a time as the user typed it."""
        instant = checked("slot", time, partial(slots.parse, zone=self.settings.timezone))
        place = bisect_right(self.slots["slot"].cast(pl.Int64).to_list(), instant) - 1
        if place >= 0 and instant < self.slots["slot_end"].cast(pl.Int64)[place]:
            return place
        near = [self.when(other) for other in (place, place + 1) if 0 <= other < len(self.slots)]
        advice = f"try --slot {' or '.join(map(repr, near))}" if near else "the run is unfinished"
        raise TopictideError(f"{self.name} has no slot with posts at {time}; {advice}")

    def bounds(self, first: int, last: int) -> tuple[int, int]:
        """Return the stored times at which these slots begin and end."""
        starts, ends = (self.slots[name].cast(pl.Int64) for name in ("slot", "slot_end"))
        return starts[first], ends[last]

    def when(self, place: int) -> str:
        """Name a slot no more precisely than its length needs, in a form that --slot takes."""
        start: datetime = self.slots["slot"][place]
        length = self.settings.slot
        if not length.endswith(("m", "h")):
            digits = 4 if length.endswith("y") else 7 if length.endswith("mo") else 10
            return start.isoformat()[:digits]
        repeated_hour = start.replace(fold=0).utcoffset() != start.replace(fold=1).utcoffset()
        return start.isoformat(" ", "minutes")[: None if repeated_hour else 16]

    def span(self, first: int, last: int) -> str:
        return self.when(first) if first == last else f"{self.when(first)} to {self.when(last)}"
