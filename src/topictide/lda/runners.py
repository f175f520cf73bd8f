"""Where partitions live during a fit."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from topictide.lda.partition import Partition

# `call(Partition.method, *args)` calls it once on each partition and lists the results in order.
CallAll = Callable[..., list[Any]]
# Holds the partitions for the length of a fit. It may move them, as no one else uses them again.
Runner = Callable[[list[Partition]], AbstractContextManager[CallAll]]


def on_threads(n_threads: int) -> Runner:
    """Return a runner that keeps the partitions in this process."""

    @contextmanager
    def run(partitions: list[Partition]) -> Iterator[CallAll]:
        with ThreadPoolExecutor(n_threads) as pool:
            apply = pool.map if n_threads > 1 else map
            yield lambda method, *args: list(apply(lambda part: method(part, *args), partitions))

    return run
