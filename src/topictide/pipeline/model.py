"""Stored posts to stored results: windows side by side, then the tracker, slot by slot."""

import dataclasses
import os
import pickle
import tempfile
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

from threadpoolctl import threadpool_limits

from topictide import text, tracking
from topictide.pipeline import describe
from topictide.pipeline.cluster import connect
from topictide.records import SlotPosts, SlotResult
from topictide.settings import Settings, preset_of
from topictide.slots import Calendar, duration
from topictide.store import posts
from topictide.store.session import Session
from topictide.text.corpus import SlotTerms
from topictide.topics.lda.runners import on_pool
from topictide.topics.window import WindowFit, fit_window
from topictide.tracking import hindsight

# Told the posts modelled so far, and how many there are to model.
Progress = Callable[[int, int], None]
_FitWindow = Callable[[Sequence[SlotTerms], int, Settings], WindowFit]


@dataclasses.dataclass(frozen=True)
class FittedSlot:
    posts: SlotPosts
    terms: SlotTerms
    fit: WindowFit


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def closed_until(session: Session, settings: Settings) -> int | None:
    """Return the start of the first open slot: all before it ended over `grace` before a post."""
    latest = session.posts.latest_time()
    if latest is None:
        return None
    calendar = Calendar(settings.slot, settings.timezone)
    return calendar.start(max(latest - duration(settings.grace) - 1, calendar.earliest))


def model_pending(
    session: Session, workers: int, progress: Progress, cluster: str | None = None
) -> None:
    """Model every slot after the last closed one, if any post is waiting.

    `cluster` is the address of a Dask scheduler, whose workers then fit the windows.
    """
    if not session.meta.get("pending"):
        return
    settings = session.settings
    first_open = closed_until(session, settings)
    assert first_open is not None
    start = posts.BEGINNING if settings.hindsight else session.results.end_of_closed_slots()
    state = session.tracker.load()
    done, total = 0, session.posts.count_since(start)
    progress(done, total)
    slots = fitted_slots(session, settings, start, workers, cluster)

    def store(slot: FittedSlot, tracked: tracking.SlotChains, more: SlotResult) -> None:
        nonlocal done
        is_open = slot.posts.start >= first_open
        rows = describe.slot_rows(slot.posts, slot.terms, slot.fit, tracked, is_open)
        if not done:
            session.results.forget_from(start)
        session.results.write_slot(rows if done else rows | more)
        done += len(slot.posts)
        session.meta.put("pending", done < total)

    # BLAS splits its sums by thread, so its results would depend on the machine's cores.
    with threadpool_limits(1), closing(slots):
        if settings.hindsight:
            for slot, tracked, curve in _in_hindsight(
                slots, settings, lambda n: progress(n, total)
            ):
                with session.transaction():
                    store(slot, tracked, curve)
            return
        for slot in slots:
            themes = slot.fit.theme_of_document
            tracked, changes = tracking.track_slot(state, slot.terms, themes, settings.granularity)
            with session.transaction():
                store(slot, tracked, {})
                if slot.posts.start < first_open:
                    session.tracker.save(state, changes)
            progress(done, total)


def _in_hindsight(
    slots: Iterator[FittedSlot], settings: Settings, progress: Callable[[int], None]
) -> Iterator[tuple[FittedSlot, tracking.SlotChains, SlotResult]]:
    """Yield each slot with its chains, and the BIC curve. The slots wait on disk for the fit."""
    links_topics = preset_of(settings).chains_of_topics
    model = hindsight.TopicLinker() if links_topics else hindsight.Reviser(settings.granularity)
    n_slots = n_posts = 0
    with tempfile.TemporaryFile() as waiting:
        for slot in slots:
            pickle.dump((slot, model.see(slot.terms, slot.fit)), waiting)
            n_slots, n_posts = n_slots + 1, n_posts + len(slot.posts)
            progress(n_posts)
        curve = describe.bic_rows(model.solve())
        waiting.seek(0)
        for index in range(n_slots):
            slot, seen = pickle.load(waiting)
            yield slot, model.chains_of(index, slot.terms, slot.fit, seen), curve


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
        in_flight: deque[Future[FittedSlot]] = deque()
        for slot, window in _windows(session, settings, start, counting):
            in_flight.append(fitting.submit(_fit, fit, slot, window, for_fits))
            if len(in_flight) >= 2 * at_once - 1:
                yield in_flight.popleft().result()
        while in_flight:
            yield in_flight.popleft().result()


def _pool(n_threads: int, stack: ExitStack) -> Executor:
    pool = ThreadPoolExecutor(n_threads) if n_threads > 1 else _InThisThread()
    stack.callback(pool.shutdown, cancel_futures=True)
    return pool


def _windows(
    session: Session, settings: Settings, start: int, pool: Executor
) -> Iterator[tuple[SlotPosts, list[Future[SlotTerms]]]]:
    """Yield each slot with the terms of its window, which are counted once for all windows."""
    calendar = Calendar(settings.slot, settings.timezone)
    first = session.posts.next_time(start)
    if first is None:
        return
    window: dict[int, Future[SlotTerms]] = {}
    cursor = calendar.before(calendar.start(first), settings.window - 1)
    while (time := session.posts.next_time(cursor)) is not None:
        slot = session.posts.of_slot(*calendar.bounds(time))
        oldest = calendar.before(slot.start, settings.window - 1)
        window = {begins: terms for begins, terms in window.items() if begins >= oldest}
        window[slot.start] = pool.submit(text.slot_terms, slot, settings)
        if slot.start >= start:
            yield slot, list(window.values())
        cursor = slot.end


def _fit(
    fit: _FitWindow, slot: SlotPosts, window: list[Future[SlotTerms]], settings: Settings
) -> FittedSlot:
    # Waiting here is safe: the pool works in order, and these were submitted first.
    terms = [future.result() for future in window]
    return FittedSlot(slot, terms[-1], fit(terms, slot.start, settings))


class _InThisThread(Executor):
    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **kwargs))
        return future
