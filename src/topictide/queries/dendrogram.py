"""The dendrogram of a run's top topics, in one window or across several."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy import sparse
from threadpoolctl import threadpool_limits

from topictide.errors import TopictideError
from topictide.settings import MAX_TOPICS, Settings, checked, whole_number
from topictide.slots import parse
from topictide.store.session import Session
from topictide.topics import themes

_COLUMNS = ("slot", "topic", "theme", "chain", "rank", "window_share", "sentiment", "keywords")


class Hierarchy(NamedTuple):
    """Topics, one a row, and SciPy's linkage of them: row `i` is its leaf `i`."""

    leaves: pl.DataFrame
    linkage: np.ndarray


def hierarchy(session: Session, slots: Any, top: int | None = 10) -> Hierarchy:
    """Cluster the `top` topics, or all, of the slots that hold these times."""
    settings = session.settings
    if top is not None:
        top = checked("top", top, partial(whole_number, low=1, high=MAX_TOPICS))
    starts = _starts(session, slots, settings.timezone)
    leaves = pl.concat(_topics(session, start)[:top] for start in starts).with_row_index("leaf")
    if len(starts) == 1 and top is None:
        stored = np.frombuffer(session.tables.linkage(starts[0]), "<f8")
        return Hierarchy(leaves, stored.reshape(-1, 4).copy())
    if len(leaves) > MAX_TOPICS:
        raise TopictideError(
            f"{len(leaves):,} topics are too many for one dendrogram (at most {MAX_TOPICS:,}); "
            "give fewer slots, or a smaller top"
        )
    counts = [row for start in starts for row in session.tables.topic_counts(start)[:top]]
    return Hierarchy(leaves, _linkage(leaves["keywords"].to_list(), counts, settings))


def _starts(session: Session, times: Any, zone: str) -> list[int]:
    if isinstance(times, str) or not isinstance(times, Iterable):
        times = [times]
    slots = session.tables.read("modelled_slots")
    starts, ends = (slots[name].cast(pl.Int64).to_list() for name in ("slot", "slot_end"))
    found = set()
    for time in times:
        instant = (
            time if isinstance(time, int) else checked("slot", time, partial(parse, zone=zone))
        )
        place = bisect_right(starts, instant) - 1
        if place < 0 or instant >= ends[place]:
            raise TopictideError(f"no slot with posts holds the time {time!r}; see run.slots()")
        found.add(starts[place])
    if not found:
        raise TopictideError("give at least one slot; see run.slots()")
    return sorted(found)


def _topics(session: Session, slot: int) -> pl.DataFrame:
    return session.tables.read("topics", slot=slot).select(_COLUMNS)


def _linkage(keywords: list[list[str]], counts: list[list[int]], settings: Settings) -> np.ndarray:
    terms: dict[str, int] = {}
    columns = [terms.setdefault(term, len(terms)) for row in keywords for term in row]
    values = [count for row in counts for count in row]
    matrix = sparse.csr_array(
        (np.array(values, int), np.array(columns, int), np.cumsum([0, *map(len, keywords)])),
        (len(keywords), len(terms)),
    )
    rng = np.random.default_rng(settings.seed)
    with threadpool_limits(1):
        return themes.link(themes.similarities(matrix, settings.similarity, rng))
