"""What partitions tell each other: the topics of their tokens, term by term.

Threads share them, so that takes only copying. To sort and sum changed counts would take as long
as the sweep itself.
"""

from functools import reduce
from typing import NamedTuple, Self

import numpy as np

from topictide.topics.kernels import kernel


class Pools(NamedTuple):
    """Tokens' topics, with those of each term together."""

    topics: np.ndarray  # uint16
    starts: np.ndarray  # of each term, and the last end

    @classmethod
    def empty(cls, n_terms: int) -> Self:
        return cls(np.empty(0, np.uint16), np.zeros(n_terms + 1, np.int64))


class Report(NamedTuple):
    topics: np.ndarray  # by term
    sizes: np.ndarray  # int32: tokens per topic


class Place(NamedTuple):
    """Where a partition's terms lie among the pools of the whole corpus."""

    starts: np.ndarray
    own_starts: np.ndarray
    own_ends: np.ndarray
    ends: np.ndarray

    def others(self, whole: np.ndarray) -> Pools:
        """Return the pools of its terms without its own tokens."""
        before, after = self.own_starts - self.starts, self.ends - self.own_ends
        starts = np.append(0, (before + after).cumsum())
        topics = np.empty(starts[-1], np.uint16)
        copy_runs(whole, self.starts, before, topics, starts[:-1])
        copy_runs(whole, self.own_ends, after, topics, starts[:-1] + before)
        return Pools(topics, starts)


def pooled(reports: list[Report], places: list[Place]) -> Report:
    """Put the partitions' reports together. It is all of a sweep that one core does alone."""
    whole = np.empty(sum(len(report.topics) for report in reports), np.uint16)
    for (topics, _), place in zip(reports, places, strict=True):
        lengths = place.own_ends - place.own_starts
        copy_runs(topics, lengths.cumsum() - lengths, lengths, whole, place.own_starts)
    return Report(whole, reduce(np.add, (report.sizes for report in reports)))


@kernel
def copy_runs(
    source: np.ndarray, starts: np.ndarray, lengths: np.ndarray, target: np.ndarray, to: np.ndarray
) -> None:
    for run in range(len(lengths)):
        start, place = np.uint64(starts[run]), np.uint64(to[run])
        for step in range(np.uint64(lengths[run])):
            target[place + step] = source[start + step]


@kernel
def _gather(source: np.ndarray, order: np.ndarray, target: np.ndarray) -> None:
    for at in range(len(order)):
        target[at] = source[order[at]]


def gathered(topics: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Return `topics[order]`. NumPy would first widen the uint32 indices."""
    _gather(topics, order, found := np.empty_like(topics))
    return found
