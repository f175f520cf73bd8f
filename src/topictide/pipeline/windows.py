"""Stored posts to fitted windows, side by side: all that does not wait for the tracker."""

import dataclasses
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from threading import Event
from typing import Any

from topictide import text
from topictide.pipeline.cluster import connect
from topictide.records import SlotPosts
from topictide.settings import NO_EMBEDDINGS, Settings
from topictide.slots import Calendar
from topictide.store.posts import END
from topictide.store.session import Session
from topictide.text.corpus import SlotTerms
from topictide.topics.lda.runners import on_pool
from topictide.topics.window import WindowFit, fit_window

_FitWindow = Callable[[Sequence[SlotTerms], int, Settings], WindowFit]


@dataclasses.dataclass(frozen=True)
class FittedSlot:
    posts: SlotPosts
    terms: SlotTerms
    fit: WindowFit


def fitted_slots(
    session: Session, settings: Settings, start: int, workers: int, cluster: str | None = None
) -> Generator[FittedSlot, None, None]:
    """Yield the slots from `start` on, in order, with only a few windows in memory at a time."""
    # Posts are labelled before their windows are fitted, so no worker needs to be sent the model.
    for_fits = dataclasses.replace(settings, sentiment_model=Settings.sentiment_model)
    with ExitStack() as stack:
        # Entered first and so left last: threads that wait for a cluster end when it is closed.
        pools = stack.enter_context(ExitStack())
        counting = fitting = _pool(workers, pools)
        fit: _FitWindow = fit_window
        at_once = workers
        if cluster is not None:
            remote = stack.enter_context(connect(cluster))
            fit, at_once = remote.fit_window, remote.windows_at_once(settings)
            fitting = _pool(at_once, pools)
        elif settings.partitions > 1 and workers > 1:
            # All windows' partitions share the threads, so that even one window can use them all.
            fit = partial(fit_window, runner=on_pool(_pool(workers, pools)))
        embed = _embedding(settings, counting, stack)
        in_flight: deque[Future[FittedSlot]] = deque()
        for slot, window in _windows(session, settings, start, counting):
            own = embed(slot, window[-1])
            in_flight.append(fitting.submit(_fit, fit, slot, own, window, for_fits))
            if len(in_flight) >= 2 * at_once - 1:
                yield in_flight.popleft().result()
        while in_flight:
            yield in_flight.popleft().result()


def counted_slots(
    session: Session, settings: Settings, start: int, end: int, workers: int
) -> Generator[tuple[SlotPosts, SlotTerms], None, None]:
    """Yield the slots that begin in [start, end) as `fitted_slots` does, but fit nothing."""
    with ExitStack() as stack:
        in_flight: deque[tuple[SlotPosts, Future[SlotTerms]]] = deque()
        pool = _pool(workers, stack)
        embed = _embedding(settings, pool, stack)
        for slot, terms in _counting(session, settings, start, end, pool):
            in_flight.append((slot, embed(slot, terms)))
            if len(in_flight) >= 2 * workers - 1:
                slot, terms = in_flight.popleft()
                yield slot, terms.result()
        for slot, terms in in_flight:
            yield slot, terms.result()


def _pool(n_threads: int, stack: ExitStack) -> Executor:
    pool = ThreadPoolExecutor(n_threads) if n_threads > 1 else _InThisThread()
    stack.callback(pool.shutdown, cancel_futures=True)
    return pool


def _embedding(
    settings: Settings, pool: Executor, stack: ExitStack
) -> Callable[[SlotPosts, Future[SlotTerms]], Future[SlotTerms]]:
    """Return a function that submits a counted slot for its vectors. Call it after `_pool`."""
    if settings.embeddings == NO_EMBEDDINGS:
        return lambda _, terms: terms
    # A large slot takes minutes, which Ctrl-C should not have to wait for.
    stop = Event()
    stack.callback(stop.set)
    return lambda slot, terms: pool.submit(
        lambda: text.with_embeddings(slot, terms.result(), settings, stop)
    )


def _counting(
    session: Session, settings: Settings, start: int, end: int, pool: Executor
) -> Iterator[tuple[SlotPosts, Future[SlotTerms]]]:
    """Yield the slots that begin from `start` to before `end`, and submit each to be counted."""
    calendar = Calendar(settings.slot, settings.timezone)
    first = session.posts.next_time(start)
    if first is None:
        return
    earlier: list[SlotPosts] = []
    cursor = calendar.before(calendar.start(first), settings.window - 1)
    while (time := session.posts.next_time(cursor)) is not None and calendar.start(time) < end:
        slot = session.posts.of_slot(*calendar.bounds(time))
        oldest = calendar.before(slot.start, settings.window - 1)
        earlier = [posts for posts in earlier if posts.start >= oldest]
        if slot.start >= start:
            yield slot, pool.submit(text.slot_terms, slot, settings, tuple(earlier))
        earlier.append(slot)
        cursor = slot.end


def _windows(
    session: Session, settings: Settings, start: int, pool: Executor
) -> Iterator[tuple[SlotPosts, list[Future[SlotTerms]]]]:
    """Yield each slot with the terms of its window, which are counted once for all windows."""
    calendar = Calendar(settings.slot, settings.timezone)
    first = session.posts.next_time(start)
    if first is None:
        return
    window: dict[int, Future[SlotTerms]] = {}
    since = calendar.before(calendar.start(first), settings.window - 1)
    for slot, counted in _counting(session, settings, since, END, pool):
        oldest = calendar.before(slot.start, settings.window - 1)
        window = {begins: terms for begins, terms in window.items() if begins >= oldest}
        window[slot.start] = counted
        if slot.start >= start:
            yield slot, list(window.values())


def _fit(
    fit: _FitWindow,
    slot: SlotPosts,
    own: Future[SlotTerms],
    window: list[Future[SlotTerms]],
    settings: Settings,
) -> FittedSlot:
    # Waiting here is safe: the pool works in order, and these were submitted first.
    terms = [future.result() for future in window]
    fitted = fit(terms, slot.start, settings)  # without the vectors, which a cluster has no use for
    return FittedSlot(slot, own.result(), fitted)


class _InThisThread(Executor):
    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **kwargs))
        return future
