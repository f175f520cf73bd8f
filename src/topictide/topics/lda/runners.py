"""Where partitions live during a fit.

A runner is a context manager. It takes the partitions and yields `call_all(method, *args)`, which
calls the method on each and lists the results in order. A partition can be pickled between calls.
To rebuild a lost one, repeat the later calls on any earlier copy.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from topictide.topics.lda.partition import Partition

# `call(Partition.method, *args)` calls it once on each partition and lists the results in order.
CallAll = Callable[..., list[Any]]
# Holds the partitions for the length of a fit. It may move them, as no one else uses them again.
Runner = Callable[[list[Partition]], AbstractContextManager[CallAll]]


def on_pool(pool: Executor) -> Runner:
    """Return a runner that borrows the threads of a pool, which other fits may be using too."""
    return lambda partitions: nullcontext(_caller(pool.map, partitions))


def on_threads(n_threads: int) -> Runner:
    """Return a runner that starts threads of its own for each fit."""

    @contextmanager
    def run(partitions: list[Partition]) -> Iterator[CallAll]:
        with ThreadPoolExecutor(n_threads) as pool:
            yield _caller(pool.map if n_threads > 1 else map, partitions)

    return run


def _caller(apply: Callable[..., Iterator[Any]], partitions: list[Partition]) -> CallAll:
    return lambda method, *args: list(apply(lambda part: method(part, *args), partitions))
