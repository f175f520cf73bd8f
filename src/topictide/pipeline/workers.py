"""Who does the work that need not wait for the tracker: this thread, others, or a cluster."""

import dataclasses
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import chain, islice, starmap
from threading import Event
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from topictide import text
from topictide.pipeline import describe  # noqa: F401  (other processes load it while they warm up)
from topictide.pipeline.cluster import connect
from topictide.pipeline.executor import SharedExecutor
from topictide.pipeline.processes import Process
from topictide.records import SlotPosts
from topictide.settings import Settings
from topictide.text.corpus import Corpus, SlotTerms
from topictide.topics import kernels, lda
from topictide.topics.lda.runners import on_pool
from topictide.topics.window import WindowFit, fit_lda, fit_window
from topictide.view.starmap import Starmap

T = TypeVar("T")

# A process takes a second or two to start, which a smaller job would not win back.
POSTS_FOR_PROCESSES = 10_000
_FULL_SLOT = 10_000  # posts
_CALLS_AHEAD = 4  # keep a process busy for a few seconds
_MOST_PROCESSES = 3  # More would wait for the tracker.


def _here(function: Callable[..., T], *args: Any) -> T:
    return function(*args)


@dataclasses.dataclass(frozen=True)
class Executors:
    """A task may wait for one that was submitted before it, as each executor works in order."""

    pool: Executor  # for embeddings
    fits: Executor
    calls: Executor  # for all else
    ahead: int  # slots whose work is begun before the first one's result is needed
    embed: Callable[[SlotPosts, SlotTerms, Settings], SlotTerms]
    fit: Callable[[Sequence[SlotTerms], int, Settings], WindowFit]
    compute: Callable[..., Any] = _here  # makes any pure call

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        return self.calls.submit(self.compute, function, *args)


class ProcessPool:
    """The other processes of one job. They can warm up while its input is still being read."""

    def __init__(self, workers: int) -> None:
        self._count = min(workers - 1, _MOST_PROCESSES)
        self.processes: list[Process] = []

    def expect(self, posts: int) -> None:
        """After an install, one compiles the sampler while this process compiles the tracker."""
        wanted = self._count if posts >= POSTS_FOR_PROCESSES else 0
        if self._count and not kernels.are_compiled():
            wanted = max(wanted, 1)
        while len(self.processes) < wanted:
            self.processes.append(Process(_warm_up))

    def during(self, records: Iterable[T]) -> Iterator[T]:
        def expecting(posts: int, items: Iterator[T]) -> Iterator[T]:
            for first in islice(items, 1):
                self.expect(posts)
                yield first

        items, many = iter(records), POSTS_FOR_PROCESSES
        return chain(expecting(1, items), islice(items, many - 1), expecting(many, items), items)

    def close(self) -> None:
        while self.processes:
            self.processes.pop().close()


@contextmanager
def executors_for(
    settings: Settings,
    workers: int,
    cluster: str | None = None,
    posts: int = 0,
    processes: ProcessPool | None = None,
) -> Iterator[Executors]:
    with ExitStack() as stack:
        # Entered first and so left last: threads that wait for others end when those are closed.
        pools = stack.enter_context(ExitStack())
        if cluster is not None:
            remote = stack.enter_context(connect(cluster))
            at_once = remote.windows_at_once(settings)
            embed = partial(remote.compute, text.with_embeddings)
            pool = _pool(at_once, pools)
            yield Executors(
                pool, pool, pool, 2 * at_once - 2, embed, remote.fit_window, remote.compute
            )
            return
        # A large slot takes minutes to embed, which Ctrl-C should not have to wait for.
        stop = Event()
        stack.callback(stop.set)
        pool = _pool(workers, pools)
        executors = Executors(pool, pool, pool, 2 * workers - 2, partial(_embed, stop), fit_window)
        has_partitions = settings.partitions > 1 and workers > 1
        if has_partitions:
            # All windows' partitions share the threads, so that even one window can use them all.
            fit = partial(fit_window, runner=on_pool(_pool(workers, pools)))
            executors = dataclasses.replace(executors, fit=fit)
        if processes:
            # A large job keeps them for the view, unless it fails.
            stack.push(
                lambda fault, *_: (
                    processes.close() if fault or posts < POSTS_FOR_PROCESSES else None
                )
            )
            processes.expect(posts)
        if processes and processes.processes:
            shared = pools.enter_context(SharedExecutor(processes.processes))
            executors = dataclasses.replace(executors, calls=shared, compute=shared.compute)
            # A fit holds the GIL little, so threads take the fits where there are cores to spare.
            if not has_partitions and (
                workers <= _MOST_PROCESSES + 1 or not kernels.are_compiled()
            ):
                executors = dataclasses.replace(
                    executors, fits=shared, fit=partial(shared.compute, fit_window)
                )
        yield executors


@contextmanager
def spreading(processes: ProcessPool) -> Iterator[Starmap]:
    """Share calls with the processes that are running, and end those afterwards."""
    if not processes.processes:
        yield starmap
        return
    ahead = _CALLS_AHEAD + len(processes.processes)
    with SharedExecutor(processes.processes) as shared, closing(processes):

        def spread(function: Callable[..., T], calls: Iterable[tuple[Any, ...]]) -> Iterator[T]:
            begun = (shared.submit(shared.compute, function, *call) for call in calls)
            return _in_order(deque(islice(begun, ahead)), begun)

        yield spread


def _in_order(waiting: deque[Future[T]], others: Iterator[Future[T]]) -> Iterator[T]:
    while waiting:
        waiting.extend(islice(others, 1))
        yield waiting.popleft().result()


def lagging(items: Iterable[tuple[SlotPosts, T]], lag: int) -> Iterator[tuple[SlotPosts, T]]:
    """Yield each slot once so many later ones have been made, and so have had their work begun.

    A small slot counts as part of one, since its work is soon done.
    """
    waiting: deque[tuple[SlotPosts, T]] = deque()
    sizes: deque[int] = deque()
    for item in items:
        waiting.append(item)
        sizes.append(min(len(item[0]) + _FULL_SLOT // 20, _FULL_SLOT))
        while sum(sizes) > lag * _FULL_SLOT:
            sizes.popleft()
            yield waiting.popleft()
    while waiting:
        yield waiting.popleft()


def _embed(stop: Event, posts: SlotPosts, slot: SlotTerms, settings: Settings) -> SlotTerms:
    return text.with_embeddings(posts, slot, settings, stop)


def _warm_up() -> None:
    """Load the sampler first, which may have to be compiled, and then the word lists."""
    corpus = Corpus(["load", "sampler"], np.array([0, 1], np.int32), np.array([0, 2]))
    model = fit_lda(corpus, 0, Settings())
    lda.main_topics(model, corpus.tokens, corpus.offsets)
    fit_window([text.count_terms(["load the word lists"])], 0, Settings(topics=2))
    threadpool_limits(1)  # It reaches only the libraries that are loaded.


def _pool(n_threads: int, stack: ExitStack) -> Executor:
    pool = ThreadPoolExecutor(n_threads) if n_threads > 1 else _InThisThread()
    stack.callback(pool.shutdown, cancel_futures=True)
    return pool


class _InThisThread(Executor):
    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **kwargs))
        return future
