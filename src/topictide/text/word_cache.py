"""Facts about words that are worked out once: a call of polars is dear, however few its words."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

import polars as pl

_MOST = 60_000  # words
_Fact = TypeVar("_Fact")


class WordCache(Generic[_Fact]):
    def __init__(self, facts: Callable[[pl.Series], Iterable[_Fact]]) -> None:
        self._facts, self._known = facts, dict[str, _Fact]()

    def of(self, words: pl.Series) -> dict[str, _Fact]:
        """Return the fact of each distinct word."""
        known, distinct = self._known, words.drop_nulls().unique().to_list()
        if new := [word for word in distinct if word not in known]:
            known.update(zip(new, [*self._facts(pl.Series(new))], strict=True))
        if len(known) > _MOST:
            self._known = {}  # not cleared, since another thread may be reading it
        return {word: known[word] for word in distinct}
