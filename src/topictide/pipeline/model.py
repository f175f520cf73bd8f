"""Stored posts to stored results: windows side by side, then the tracker, slot by slot."""

import dataclasses
import os
import pickle
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from copy import copy
from functools import partial
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from topictide import text, tracking
from topictide.pipeline import describe
from topictide.pipeline.replay import state_before
from topictide.pipeline.spool import Spool
from topictide.pipeline.windows import FittedSlot, fitted_slots
from topictide.pipeline.workers import Executors, ProcessPool, executors_for, lagging
from topictide.records import SlotPosts, SlotResult
from topictide.settings import Settings, links_topics
from topictide.slots import Calendar, duration
from topictide.store import posts
from topictide.store.session import Session

# Told the posts modelled so far, and how many there are to model.
Progress = Callable[[int, int], None]

# The tracker's state is large, so it is saved after the last closed slot, and every so many posts.
_BETWEEN_SAVES = 250_000


class _Step(NamedTuple):
    slot: FittedSlot
    tracked: tracking.SlotChains
    state: tracking.TrackerState | None  # before the slot, if it is to be saved
    of_the_run: SlotResult  # rows that are stored with the first slot


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def closed_until(session: Session, settings: Settings) -> int | None:
    """Return the start of the first open slot: all before it ended over `grace` before a post."""
    present = session.posts.present()
    if present is None:
        return None
    calendar = Calendar(settings.slot, settings.timezone)
    by_posts = calendar.start(max(present - duration(settings.grace) - 1, calendar.earliest))
    return max(by_posts, session.meta.get("complete_until", by_posts))


def complete(session: Session, until: int) -> None:
    """Close those of the slots so far that end by this time. Call it inside a transaction."""
    settings, latest = session.settings, session.posts.latest_time()
    calendar = Calendar(settings.slot, settings.timezone)
    if latest is not None and until > calendar.earliest:
        session.meta.put("complete_until", calendar.start(min(until, calendar.bounds(latest)[1])))
    if session.results.has_open_slots():
        session.meta.put("pending", True)


def model_pending(
    session: Session,
    workers: int,
    progress: Progress,
    cluster: str | None,
    processes: ProcessPool,
    spool: Spool,
) -> None:
    """Model every slot after the last closed one, if any post is waiting.

    `cluster` is the address of a Dask scheduler, whose workers then do all but track and store.
    """
    if not session.meta.get("pending"):
        return
    settings = session.settings
    start = posts.BEGINNING if settings.hindsight else session.results.end_of_closed_slots()
    done, total = 0, session.posts.count_since(start)
    if not total:  # They have been erased.
        session.meta.put("pending", False)
        return
    first_open = closed_until(session, settings)
    first, latest = session.posts.next_time(start), session.posts.latest_time()
    assert first_open is not None and first is not None and latest is not None
    progress(done, total)
    recent = describe.RecentSlots(session, settings)

    def described(
        step: _Step, executors: Executors
    ) -> tuple[SlotPosts, tuple[_Step, Future[SlotResult]]]:
        slot, tracked = step.slot, step.tracked
        chains = tracked.chain_of_document[slot.terms.document_of_post]
        spool.add(slot.posts, slot.terms, tracked.chain_of_document)
        earlier = recent.add(slot.posts.start, chains, tracked.merges)
        features = dataclasses.replace(slot.terms.features, names=[])
        terms = dataclasses.replace(slot.terms, features=features, trimmed={}, embeddings=None)
        bare = dataclasses.replace(slot.posts, vectors=())
        is_open = slot.posts.start >= first_open
        rows = executors.calls.submit(
            lambda: executors.compute(
                describe.slot_rows, bare, terms, slot.fit(), tracked, is_open, earlier
            )
        )
        return slot.posts, (step, rows)

    # BLAS splits its sums by thread, so its results would depend on the machine's cores.
    with (
        threadpool_limits(1),
        executors_for(settings, workers, cluster, total, processes) as executors,
    ):
        slots = fitted_slots(session, settings, start, executors)
        if links_topics(settings):
            steps = _in_hindsight(slots, lambda seen: progress(seen, total))
        else:
            state, until = state_before(session, settings, start, workers)
            last = Calendar(settings.slot, settings.timezone).start(latest)
            # A state that was saved for a later slot must not outlast a slot in between.
            steps = _live(slots, settings, state, not start <= until <= first, first_open, last)
        for _, (step, future) in lagging(
            (described(step, executors) for step in steps), executors.ahead
        ):
            rows = future.result()
            with session.transaction():
                if not done:
                    session.results.forget_from(start)
                session.results.write_slot(rows if done else rows | step.of_the_run)
                own = step.slot.posts, step.slot.terms, settings
                session.posts.keep_vectors(text.vectors_to_store(*own))
                if step.state is not None:
                    session.tracker.save(step.state, step.slot.posts.start)
                done += len(step.slot.posts)
                session.meta.put("pending", done < total)
            if not links_topics(settings):
                progress(done, total)


def _live(
    slots: Iterator[FittedSlot],
    settings: Settings,
    state: tracking.TrackerState,
    is_unsaved: bool,
    first_open: int,
    last: int,
) -> Iterator[_Step]:
    parameters = tracking.parameters_for(settings.granularity)
    unsaved = _BETWEEN_SAVES * is_unsaved
    for slot in slots:
        is_closed = slot.posts.start < first_open
        is_due = unsaved >= (_BETWEEN_SAVES if is_closed and slot.posts.start < last else 1)
        tracked, after = tracking.track_slot(state, slot.terms, parameters)
        yield _Step(slot, tracked, state if is_due else None, {})
        state, unsaved = after, (0 if is_due else unsaved) + len(slot.posts) * is_closed


def _in_hindsight(slots: Iterator[FittedSlot], progress: Callable[[int], None]) -> Iterator[_Step]:
    """Yield each slot with its chains, and the BIC curve. The slots wait on disk for the fit."""
    from topictide.tracking import hindsight  # Its part of SciPy is slow to import.

    model = hindsight.TopicLinker()
    n_slots = n_posts = 0
    with tempfile.TemporaryFile() as waiting:
        for slot in slots:
            fit = slot.fit()
            pickle.dump((slot.posts, slot.terms, fit, model.see(slot.terms, fit)), waiting)
            n_slots, n_posts = n_slots + 1, n_posts + len(slot.posts)
            progress(n_posts)
        curve = describe.bic_rows(model.solve())
        waiting.seek(0)
        for index in range(n_slots):
            posts, terms, fit, seen = pickle.load(waiting)
            slot = FittedSlot(posts, terms, partial(copy, fit))
            yield _Step(slot, model.chains_of(index, terms, fit, seen), None, curve)
