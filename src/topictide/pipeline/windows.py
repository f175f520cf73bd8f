"""Stored posts to fitted windows, side by side: all that does not wait for the tracker."""

import dataclasses
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial

from topictide import text
from topictide.pipeline.workers import Executors, lagging
from topictide.records import SlotPosts
from topictide.settings import NO_EMBEDDINGS, Settings
from topictide.slots import Calendar
from topictide.store.posts import END
from topictide.store.session import Session
from topictide.text.corpus import SlotTerms
from topictide.topics.window import WindowFit

# Slots are counted together until they have this much text. The first batches have less, since
# the tracker waits for them.
_BATCH_CHARACTERS = 1_500_000
_BATCH_SLOTS = 100

_Window = list[SlotPosts]
_Terms = Callable[[], SlotTerms]  # waits for them


@dataclasses.dataclass(frozen=True)
class FittedSlot:
    posts: SlotPosts
    terms: SlotTerms
    fit: Callable[[], WindowFit]  # waits for it, which the tracker need not do


def fitted_slots(
    session: Session, settings: Settings, start: int, executors: Executors
) -> Iterator[FittedSlot]:
    """Yield the slots from `start` on, in order, with only a few windows in memory at a time."""
    for slot, (terms, fit) in lagging(
        _fitting(session, settings, start, executors), executors.ahead
    ):
        yield FittedSlot(slot, terms(), fit.result)


def counted_slots(
    session: Session, settings: Settings, start: int, end: int, executors: Executors
) -> Iterator[tuple[SlotPosts, SlotTerms]]:
    """Yield the slots that begin in [start, end) as `fitted_slots` does, but fit nothing."""
    counting = _counting(session, settings, start, end, executors)
    embedding = ((slot, _embedding(slot, terms, settings, executors)) for slot, terms in counting)
    for slot, terms in lagging(embedding, executors.ahead):
        yield slot, terms()


def _fitting(
    session: Session, settings: Settings, start: int, executors: Executors
) -> Iterator[tuple[SlotPosts, tuple[_Terms, Future[WindowFit]]]]:
    """Submit the window of each slot. A slot is counted once for all its windows."""
    calendar = Calendar(settings.slot, settings.timezone)
    first = session.posts.next_time(start)
    if first is None:
        return
    # Posts are labelled before their windows are fitted, so no fit needs to be sent the model.
    for_fits = dataclasses.replace(settings, sentiment_model=Settings.sentiment_model)

    def fit(start: int, window: list[_Terms]) -> WindowFit:
        # It is not given the vectors, which it has no use for.
        return executors.fit([terms().for_topics() for terms in window], start, for_fits)

    window: dict[int, _Terms] = {}
    since = calendar.before(calendar.start(first), settings.window - 1)
    for slot, counted in _counting(session, settings, since, END, executors):
        oldest = calendar.before(slot.start, settings.window - 1)
        window = {begins: terms for begins, terms in window.items() if begins >= oldest}
        window[slot.start] = counted
        if slot.start >= start:
            own = _embedding(slot, counted, settings, executors)
            yield slot, (own, executors.fits.submit(fit, slot.start, list(window.values())))


def _embedding(slot: SlotPosts, terms: _Terms, settings: Settings, executors: Executors) -> _Terms:
    if settings.embeddings == NO_EMBEDDINGS:
        return terms
    return executors.pool.submit(lambda: executors.embed(slot, terms(), settings)).result


def _counting(
    session: Session, settings: Settings, start: int, end: int, executors: Executors
) -> Iterator[tuple[SlotPosts, _Terms]]:
    """Yield the slots that begin from `start` to before `end`, and submit them to be counted."""
    waiting: list[tuple[SlotPosts, _Terms]] = []
    for batch in _batches(_windows(session, settings, start, end)):
        counted = executors.submit(text.terms_of_slots, batch, settings)
        slots = [(window[-1], partial(_one_of, counted, at)) for at, window in enumerate(batch)]
        # With help, a batch is counted while the one before it is used.
        yield from waiting if executors.ahead else slots
        waiting = [*slots] if executors.ahead else []
    yield from waiting


def _one_of(counted: Future[list[SlotTerms]], place: int) -> SlotTerms:
    return counted.result()[place]


def _batches(windows: Iterator[_Window]) -> Iterator[list[_Window]]:
    batch, size, enough = [], 0, _BATCH_CHARACTERS // 8
    for window in windows:
        batch.append(window)
        size += sum(map(len, window[-1].full_texts))
        if size >= enough or len(batch) == _BATCH_SLOTS:
            yield batch
            batch, size, enough = [], 0, min(2 * enough, _BATCH_CHARACTERS)
    if batch:
        yield batch


def _windows(session: Session, settings: Settings, start: int, end: int) -> Iterator[_Window]:
    calendar = Calendar(settings.slot, settings.timezone)
    first = session.posts.next_time(start)
    if first is None:
        return
    window: _Window = []
    cursor = calendar.before(calendar.start(first), settings.window - 1)
    while (time := session.posts.next_time(cursor)) is not None and calendar.start(time) < end:
        slot = session.posts.of_slot(*calendar.bounds(time))
        oldest = calendar.before(slot.start, settings.window - 1)
        window = [*(posts for posts in window if posts.start >= oldest), slot]
        if slot.start >= start:
            yield window
        cursor = slot.end
