"""Stored posts to stored results: windows side by side, then the tracker, slot by slot."""

import os
import pickle
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing

from threadpoolctl import threadpool_limits

from topictide import tracking
from topictide.pipeline import describe
from topictide.pipeline.replay import state_before
from topictide.pipeline.windows import FittedSlot, fitted_slots
from topictide.records import SlotResult
from topictide.settings import Settings, preset_of
from topictide.slots import Calendar, duration
from topictide.store import posts
from topictide.store.session import Session
from topictide.tracking import hindsight

# Told the posts modelled so far, and how many there are to model.
Progress = Callable[[int, int], None]

# The tracker's state is large, so it is saved after the last closed slot, and every so many posts.
_BETWEEN_SAVES = 250_000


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
    done, total = 0, session.posts.count_since(start)
    progress(done, total)
    slots = fitted_slots(session, settings, start, workers, cluster)

    def store(slot: FittedSlot, tracked: tracking.SlotChains, more: SlotResult) -> None:
        nonlocal done
        is_open = slot.posts.start >= first_open
        earlier = describe.earlier_chains(session, settings, slot.posts)
        rows = describe.slot_rows(slot.posts, slot.terms, slot.fit, tracked, is_open, earlier)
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
        parameters = tracking.parameters_for(settings.granularity)
        state, until = state_before(session, settings, start, workers)
        unsaved = _BETWEEN_SAVES if until < start else 0
        for slot in slots:
            tracked, after = tracking.track_slot(state, slot.terms, parameters)
            with session.transaction():
                store(slot, tracked, {})
                if unsaved >= (1 if slot.posts.start >= first_open else _BETWEEN_SAVES):
                    session.tracker.save(state, slot.posts.start)
                    unsaved = 0
            state = after
            unsaved += len(slot.posts) * (slot.posts.start < first_open)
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
