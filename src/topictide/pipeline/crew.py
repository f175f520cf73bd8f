"""Who does the work that need not wait for the tracker: this thread, others, or a cluster."""

import dataclasses
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from threading import Event
from typing import Any, TypeVar

from topictide import text
from topictide.pipeline import describe  # noqa: F401  (other processes load it while they warm up)
from topictide.pipeline.cluster import connect
from topictide.pipeline.processes import Processes
from topictide.records import SlotPosts
from topictide.settings import Settings
from topictide.text.corpus import SlotTerms
from topictide.topics.lda.runners import on_pool
from topictide.topics.window import WindowFit, fit_window

T = TypeVar("T")

# A process takes seconds to start, which a smaller job would not win back.
POSTS_FOR_PROCESSES = 30_000
_FULL_SLOT = 3_000  # posts
_MOST_PROCESSES = 4  # More would wait for the tracker.


def _here(function: Callable[..., T], *args: Any) -> T:
    return function(*args)


@dataclasses.dataclass(frozen=True)
class Crew:
    """A task may wait for one that was submitted before it, as the pool works in order."""

    pool: Executor  # for fits and embeddings, which hold the GIL little
    calls: Executor  # for all else
    ahead: int  # slots whose work is begun before the first one's result is needed
    embed: Callable[[SlotPosts, SlotTerms, Settings], SlotTerms]
    fit: Callable[[Sequence[SlotTerms], int, Settings], WindowFit]
    compute: Callable[..., Any] = _here  # makes any pure call

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        return self.calls.submit(self.compute, function, *args)


@contextmanager
def crew_for(
    settings: Settings, workers: int, cluster: str | None = None, posts: int = 0
) -> Iterator[Crew]:
    with ExitStack() as stack:
        # Entered first and so left last: threads that wait for others end when those are closed.
        pools = stack.enter_context(ExitStack())
        if cluster is not None:
            remote = stack.enter_context(connect(cluster))
            at_once = remote.windows_at_once(settings)
            embed = partial(remote.compute, text.with_embeddings)
            pool = _pool(at_once, pools)
            yield Crew(pool, pool, 2 * at_once - 2, embed, remote.fit_window, remote.compute)
            return
        # A large slot takes minutes to embed, which Ctrl-C should not have to wait for.
        stop = Event()
        stack.callback(stop.set)
        pool = _pool(workers, pools)
        crew = Crew(pool, pool, 2 * workers - 2, partial(_embed, stop), fit_window)
        if workers > 1 and posts >= POSTS_FOR_PROCESSES:
            count = min(workers // 2, _MOST_PROCESSES)
            calls = _pool(max(count, 2), pools)
            processes = stack.enter_context(closing(Processes(count, _warm_up)))
            crew = dataclasses.replace(crew, calls=calls, compute=processes.compute)
        if settings.partitions > 1 and workers > 1:
            # All windows' partitions share the threads, so that even one window can use them all.
            fit = partial(fit_window, runner=on_pool(_pool(workers, pools)))
            crew = dataclasses.replace(crew, fit=fit)
        yield crew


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
    text.count_terms(["load the word lists"])


def _pool(n_threads: int, stack: ExitStack) -> Executor:
    pool = ThreadPoolExecutor(n_threads) if n_threads > 1 else _InThisThread()
    stack.callback(pool.shutdown, cancel_futures=True)
    return pool


class _InThisThread(Executor):
    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **kwargs))
        return future
