"""AD-LDA on a cluster: partitions stay on their workers, and only their changes travel."""

import itertools
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from topictide.errors import TopictideError
from topictide.pipeline.cluster import remote
from topictide.pipeline.cluster.changes import Held, Link
from topictide.pipeline.cluster.connection import Connection
from topictide.topics.lda.partition import Partition
from topictide.topics.lda.runners import CallAll


class OnWorkers:
    """A runner that deals partitions out to the workers. It raises `StateLost` if one dies."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        # Shared by all fits, so that windows in flight together start on different workers.
        self._turns = itertools.count()

    @contextmanager
    def __call__(self, partitions: list[Partition]) -> Iterator[CallAll]:
        key = uuid.uuid4().hex
        placed = self._place(len(partitions))
        outward, inward = Link(), [Link() for _ in partitions]

        def call_all(method: Callable[..., Any], *args: Any) -> list[Any]:
            call = remote.pack(Held.call, method, *map(outward.sent, args))
            replies = self._ask(list(placed), remote.call_held, key, call)
            results: dict[int, Any] = {}
            for address, numbers in placed.items():
                results.update(zip(numbers, remote.unpack(replies[address]), strict=True))
            return [link.received(results[number]) for number, link in enumerate(inward)]

        try:
            for address, numbers in placed.items():
                packed = remote.pack(*(Held(partitions[number]) for number in numbers))
                self._ask([address], remote.hold, key, self._connection.lease.key, packed)
            yield call_all
        finally:
            with suppress(TopictideError):
                self._connection.on_workers(self._alive(placed), remote.release, key)

    def _place(self, n_partitions: int) -> dict[str, list[int]]:
        """Return the partitions of each worker, which gets a turn for each of its threads."""
        workers = self._connection.workers()
        seats = sorted((seat, address) for address, n in workers.items() for seat in range(n))
        placed: dict[str, list[int]] = {}
        for number, turn in enumerate(list(itertools.islice(self._turns, n_partitions))):
            placed.setdefault(seats[turn % len(seats)][1], []).append(number)
        return placed

    def _alive(self, placed: dict[str, list[int]]) -> list[str]:
        return [address for address in self._connection.workers(0) if address in placed]

    def _ask(self, addresses: list[str], *call: Any) -> dict[str, Any]:
        replies = self._connection.on_workers(addresses, *call)
        for address, reply in replies.items():
            # A worker that is shutting down cancels its calls, or refuses new ones.
            if isinstance(reply, OSError | RuntimeError):
                raise remote.StateLost(address) from reply
            if isinstance(reply, ImportError):
                remote.require_version(f"the worker at {address}", reply, remote.VERSION)
            if isinstance(reply, BaseException):
                raise reply
        return replies
