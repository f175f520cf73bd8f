"""Over a network, a report of topics is only those that differ from the one before."""

import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from topictide.topics.lda.exchange import Report
from topictide.topics.lda.partition import Partition


class Changes(NamedTuple):
    moved: bytes  # a bit for each token, compressed
    topics: np.ndarray  # of those that have moved
    sizes: np.ndarray
    n_tokens: int


class Link:
    """One end of a line that reports travel one way on. Other values pass as they are."""

    def __init__(self) -> None:
        self._last: np.ndarray | None = None

    def sent(self, value: Any) -> Any:
        if not isinstance(value, Report):
            return value
        moved = value.topics != (0 if self._last is None else self._last)
        self._last, bits = value.topics, zlib.compress(np.packbits(moved).tobytes(), 1)
        return Changes(bits, value.topics[moved], value.sizes, len(moved))

    def received(self, value: Any) -> Any:
        if not isinstance(value, Changes):
            return value
        bits = np.frombuffer(zlib.decompress(value.moved), np.uint8)
        if self._last is None:
            self._last = np.zeros(value.n_tokens, np.uint16)
        self._last[np.unpackbits(bits, count=value.n_tokens).view(bool)] = value.topics
        return Report(self._last, value.sizes)


class Held:
    """A partition on its worker."""

    def __init__(self, partition: Partition) -> None:
        self._partition, self._inward, self._outward = partition, Link(), Link()

    def call(self, method: Callable[..., Any], *args: Any) -> Any:
        return self._outward.sent(method(self._partition, *map(self._inward.received, args)))
