"""A view of a run for telling a few of its slots, at a cost that the others don't add to."""

from functools import cached_property

import polars as pl

from topictide.results.periods import Period
from topictide.results.stories import Stories
from topictide.store.session import Session


class SlotView(Stories):
    """Knows only the stories with posts from `start` to `end`, each with all of its past."""

    def __init__(self, session: Session, name: str, start: int, end: int) -> None:
        super().__init__(session, name)
        starts = self.slots["slot"].cast(pl.Int64)
        self.places = range(starts.search_sorted(start), starts.search_sorted(end))
        self._period = self.places.start, self.places.stop - 1

    def read(self, table: str, stories: list[int] | None, period: Period = None) -> pl.DataFrame:
        return super().read(table, stories if period or stories is not None else self._ids, period)

    def labels(self, stories: list[int], period: Period = None) -> dict[int, str]:
        """A label for the whole run would have to be compared with those of all stories."""
        return super().labels(stories, period or self._period)

    @cached_property
    def _ids(self) -> list[int]:
        return self.read("counts", None, self._period)["story"].unique().to_list()
