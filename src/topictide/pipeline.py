"""Stored posts to stored results: windows side by side, then the tracker, slot by slot."""

import dataclasses
import os
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import closing
from sqlite3 import Connection
from typing import Any

from threadpoolctl import threadpool_limits

from topictide import chains, describe, text
from topictide.corpus import SlotTerms
from topictide.records import SlotPosts
from topictide.settings import Settings
from topictide.slots import Calendar, duration
from topictide.store import meta, posts, results, tracker
from topictide.store.database import transaction
from topictide.window import WindowFit, fit_window

# Told the posts modelled so far, and how many there are to model.
Progress = Callable[[int, int], None]


@dataclasses.dataclass(frozen=True)
class FittedSlot:
    posts: SlotPosts
    terms: SlotTerms
    fit: WindowFit


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def closed_until(connection: Connection, settings: Settings) -> int | None:
    """Return the start of the first open slot: all before it ended over `grace` before a post."""
    latest = posts.latest_time(connection)
    if latest is None:
        return None
    calendar = Calendar(settings.slot, settings.timezone)
    return calendar.start(max(latest - duration(settings.grace) - 1, calendar.earliest))


def model_pending(connection: Connection, workers: int, progress: Progress) -> None:
    """Model every slot after the last closed one, if any post is waiting."""
    if not meta.get(connection, "pending"):
        return
    settings = meta.settings(connection)
    first_open = closed_until(connection, settings)
    assert first_open is not None
    start = results.end_of_closed_slots(connection)
    state = tracker.load(connection)
    done, total = 0, posts.count_since(connection, start)
    progress(done, total)
    # BLAS splits its sums by thread, so its results would depend on the machine's cores.
    with threadpool_limits(1), closing(fitted_slots(connection, settings, start, workers)) as slots:
        for slot in slots:
            tracked, changes = chains.track_slot(state, slot.terms, slot.fit.theme_of_document)
            partial = slot.posts.start >= first_open
            rows = describe.slot_rows(slot.posts, slot.terms, slot.fit, tracked, partial)
            with transaction(connection):
                if not done:
                    results.forget_from(connection, start)
                results.write_slot(connection, rows)
                if not partial:
                    tracker.save(connection, state, changes)
                done += len(slot.posts)
                meta.put(connection, "pending", done < total)
            progress(done, total)


def fitted_slots(
    connection: Connection, settings: Settings, start: int, workers: int
) -> Generator[FittedSlot, None, None]:
    """Yield the slots from `start` on, in order, with only a few windows in memory at a time."""
    pool = ThreadPoolExecutor(workers) if workers > 1 else _InThisThread()
    in_flight: deque[Future[FittedSlot]] = deque()
    try:
        for slot, window in _windows(connection, settings, start, pool):
            in_flight.append(pool.submit(_fit, slot, window, settings))
            if len(in_flight) >= 2 * workers - 1:
                yield in_flight.popleft().result()
        while in_flight:
            yield in_flight.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _windows(
    connection: Connection, settings: Settings, start: int, pool: Executor
) -> Iterator[tuple[SlotPosts, list[Future[SlotTerms]]]]:
    """Yield each slot with the terms of its window, which are counted once for all windows."""
    calendar = Calendar(settings.slot, settings.timezone)
    first = posts.next_time(connection, start)
    if first is None:
        return
    window: dict[int, Future[SlotTerms]] = {}
    cursor = calendar.before(calendar.start(first), settings.window - 1)
    while (time := posts.next_time(connection, cursor)) is not None:
        slot = posts.of_slot(connection, *calendar.bounds(time))
        oldest = calendar.before(slot.start, settings.window - 1)
        window = {begins: terms for begins, terms in window.items() if begins >= oldest}
        window[slot.start] = pool.submit(text.count_terms, slot.full_texts, settings.stopwords)
        if slot.start >= start:
            yield slot, list(window.values())
        cursor = slot.end


def _fit(slot: SlotPosts, window: list[Future[SlotTerms]], settings: Settings) -> FittedSlot:
    # Waiting here is safe: the pool works in order, and these were submitted first.
    terms = [future.result() for future in window]
    return FittedSlot(slot, terms[-1], fit_window(terms, slot.start, settings))


class _InThisThread(Executor):
    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **kwargs))
        return future
