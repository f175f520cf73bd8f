"""A run's slots with posts. A slot's `place` is its position among them."""

from bisect import bisect_left, bisect_right
from datetime import datetime
from functools import cached_property, partial

import polars as pl
import polars.selectors as cs

from topictide import slots
from topictide.answers import Period
from topictide.errors import TopictideError
from topictide.records import UNDATED
from topictide.settings import checked
from topictide.store.session import Session


class Periods:
    def __init__(self, session: Session, name: str) -> None:
        self.name = name
        self.settings = session.settings
        self.slots = session.tables.read("slots_and_late").with_row_index("place")
        self.posts = int(self.slots["posts"].sum())
        self.first_partial = len(self.slots) - int(self.slots["partial"].sum())  # its place
        self.is_undated = session.posts.are_undated()
        if self.is_undated:  # Its one slot stays open, but no time is missing from it.
            self.first_partial = len(self.slots)
        present = session.posts.present() if self.first_partial < len(self.slots) - 1 else None
        # The place of the latest slot, but for any that only a mistyped date has made.
        self.latest = len(self.slots) - 1
        if present is not None:
            self.latest = max(bisect_right(self._times[0], present) - 1, 0)

    def placed(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Add the place of each row's slot."""
        return rows.join(self.slots.select("slot", "place"), on="slot", maintain_order="left")

    def require_times(self) -> None:
        if self.is_undated:
            way = "compare groups with `topictide trends RUN --by FIELD`"
            raise TopictideError(f"the posts of {self.name} have no times; {way}")

    def without_false_times(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Undated posts are stored under one time, which no table may show."""
        return rows.with_columns(pl.when(False).then(cs.datetime())) if self.is_undated else rows

    def place_of(self, time: object) -> int:
        """Find the slot that holds a time as the user typed it."""
        if not isinstance(time, datetime):
            self.require_times()
        instant = checked("slot", time, partial(slots.parse, zone=self.settings.timezone))
        place = bisect_right(self.slots["slot"].cast(pl.Int64).to_list(), instant) - 1
        if place >= 0 and instant < self.slots["slot_end"].cast(pl.Int64)[place]:
            return place
        near = [self.when(other) for other in (place, place + 1) if 0 <= other < len(self.slots)]
        advice = f"try --slot {' or '.join(map(repr, near))}" if near else "the run is unfinished"
        raise TopictideError(f"{self.name} has no slot with posts at {time}; {advice}")

    def overlapping(self, times: range) -> tuple[int, int]:
        """Return the places of the first and the last slot that overlap these stored times."""
        starts, ends = self._times
        if self.is_undated and UNDATED not in times:
            self.require_times()
        first, last = bisect_right(ends, times.start), bisect_left(starts, times.stop) - 1
        if first > last:
            known = (
                f"its slots are {self.span(0, len(starts) - 1)}" if starts else "it is unfinished"
            )
            raise TopictideError(f"{self.name} has no posts between --since and --until; {known}")
        return first, last

    def posts_during(self, period: Period) -> int:
        return int(self.slots["posts"][period[0] : period[1] + 1].sum()) if period else self.posts

    def bounds(self, first: int, last: int) -> tuple[int, int]:
        """Return the stored times at which these slots begin and end."""
        return self._times[0][first], self._times[1][last]

    @cached_property
    def _times(self) -> list[list[int]]:
        return [self.slots[name].cast(pl.Int64).to_list() for name in ("slot", "slot_end")]

    def when(self, place: int) -> str:
        """Name a slot no more precisely than its length needs, in a form that --slot takes."""
        if self.is_undated:
            return "undated"
        start = slots.to_datetime(self.bounds(place, place)[0], self.settings.timezone)
        length = self.settings.slot
        if not length.endswith(("m", "h")):
            digits = 4 if length.endswith("y") else 7 if length.endswith("mo") else 10
            return start.isoformat()[:digits]
        repeated_hour = start.replace(fold=0).utcoffset() != start.replace(fold=1).utcoffset()
        return start.isoformat(" ", "minutes")[: None if repeated_hour else 16]

    def iso(self, time: int) -> str:
        return slots.to_datetime(time, self.settings.timezone).isoformat()

    def date(self, time: int) -> str:
        """Name a post's time: by its day, or its minute if slots are shorter than a day."""
        if self.is_undated:
            return ""
        is_fine = self.settings.slot.endswith(("m", "h"))
        return slots.to_datetime(time, self.settings.timezone).isoformat(" ")[
            : 16 if is_fine else 10
        ]

    def span(self, first: int, last: int) -> str:
        return self.when(first) if first == last else f"{self.when(first)} to {self.when(last)}"
