"""Store what arrives, and model and announce the slots that it closes."""

import dataclasses
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain
from operator import add
from threading import Event
from typing import Any, Protocol

from topictide.errors import TopictideError
from topictide.pipeline import embedding, erasing, ingest, model, reading
from topictide.pipeline.matching import Terms
from topictide.pipeline.passages import in_passages
from topictide.records import Account, Post, Skipped
from topictide.settings import AUTO, SettingError, Settings
from topictide.sources import check_options, live
from topictide.sources.live import Arrival, Context, choose, inbox
from topictide.store.database import Database
from topictide.store.session import Session
from topictide.text import embeddings

_SKIPS_BEFORE_A_POST = 10_000
# Erasing writes the whole file anew, so a long one is followed by a pause of so many times that.
_PAUSE, _QUICK_SECONDS = 20, 0.5


class Observer(Protocol):
    def started(self, settings: Settings) -> None: ...

    def skipped(self, record: Skipped) -> None: ...

    def closed(self, start: int, end: int) -> None:
        """The slots from `start` to `end` have closed, and their results are stored."""


def watch(
    out: str,
    sources: Sequence[str],
    options: Mapping[str, Any],
    observer: Observer,
    stop: Event,
    *,
    match: Sequence[str] = (),
    interval: float = 300,
) -> tuple[Account, int]:
    """Follow until the source ends or `stop` is set. Return the account, and the posts left out."""
    database = Database(out)
    source, defaults = choose(sources, interval)
    matcher = _Filter(Terms(match) if match else None, observer)
    options, array = embedding.users_own(options)
    if array is not None:
        raise SettingError("watch takes vectors only with their posts: give --vector-field")
    inputs, call = ingest.prepare(database, options)
    if inputs.get("format", "jsonl") not in live.FORMATS:
        raise SettingError(f"watch takes --format {', '.join(live.FORMATS)}")
    with database.locked():
        settings, earlier, cursors = _stored_or_new(database, call.given, defaults)
        input_options = reading.input_options(inputs, earlier, settings)
        check_options(input_options)
        observer.started(settings)
        arrivals = map(matcher.apply, source(Context(input_options, cursors, stop)))
        with closing(inbox.batches(arrivals, stop)) as incoming:
            batches: Iterator[list[Arrival]] = incoming
            if not database.exists():
                if not (first := _until_a_post(incoming)):
                    return Account(matcher.skips, 0, 0, matcher.skips, 0), matcher.left_out
                ingest.create_empty(database, settings)
                batches = chain([first], incoming)
            with database.writing() as session:
                writer = _Writer(session, call, settings, observer)
                with session.transaction():
                    ingest.keep_settings(session, settings)
                    reading.remember_inputs(session, inputs)
                fault = writer.keep(batches)
    if fault:
        raise fault
    return writer.account, matcher.left_out


def _stored_or_new(
    database: Database, given: Mapping[str, Any], defaults: Mapping[str, str]
) -> tuple[Settings, dict[str, Any], dict[str, Any]]:
    """The settings, the earlier input options, and the cursors."""
    if database.exists():
        with database.peeking() as session:
            settings = session.settings
            earlier, cursors = (session.meta.get(key, {}) for key in ("input", "cursors"))
        settings = ingest.continued(settings, given)
    else:
        settings, earlier, cursors = Settings().updated(defaults).updated(given), {}, {}
        if settings.slot == AUTO:
            settings = dataclasses.replace(settings, slot=defaults["slot"])
        settings = embeddings.pinned(settings)
    if settings.hindsight:
        raise TopictideError("a run with --hindsight or --preset ddtm needs all its posts at once")
    return settings, earlier, cursors


@dataclasses.dataclass
class _Filter:
    """Applies --match, and reports what is skipped."""

    terms: Terms | None
    observer: Observer
    left_out: int = 0
    skips: int = 0

    def apply(self, arrival: Arrival) -> Arrival:
        items = list(filter(self.terms.admit, arrival.items)) if self.terms else arrival.items
        self.left_out += len(arrival.items) - len(items)
        for item in items:
            if isinstance(item, Skipped):
                self.skips += 1
                self.observer.skipped(item)
        notices = (item for item in arrival.items if isinstance(item, Skipped))
        deletions = [item.deletion for item in notices if item.deletion and self.terms]
        return Arrival(items, arrival.cursors, deletions)


def _until_a_post(batches: Iterable[list[Arrival]]) -> list[Arrival]:
    """All up to the first post, so that a mistaken command leaves no run behind."""
    held: list[Arrival] = []
    for batch in batches:
        if any(isinstance(item, Post) for arrival in batch for item in arrival.items):
            return held + batch
        held += [arrival for arrival in batch if arrival.items]
        if len(held) > _SKIPS_BEFORE_A_POST:
            raise TopictideError(
                f"none of the first {_SKIPS_BEFORE_A_POST:,} records is a usable post; "
                "check --text-field, --time-field and --time-format"
            )
    return []


class _Writer:
    def __init__(
        self, session: Session, call: ingest.Call, settings: Settings, observer: Observer
    ) -> None:
        self._session, self._call, self._settings = session, call, settings
        self._observer = observer
        self.account = Account(0, 0, 0, 0, 0)
        self._next_erasing = 0.0

    def keep(self, batches: Iterator[list[Arrival]]) -> TopictideError | None:
        """Leave the run finished even if the source fails, and return its fault."""
        session, fault = self._session, None
        if session.meta.get("announced") is None:
            session.meta.put("announced", session.results.end_of_closed_slots())
        while True:
            self._erase()
            self._close_slots()
            try:
                batch = next(batches, None)
            except TopictideError as error:
                batch, fault = None, error
            if batch is None:
                break
            self._store(batch)
        erasing.finish(session)
        self._call.finish(session, is_live=True)
        return fault

    def _erase(self) -> None:
        if (began := time.monotonic()) >= self._next_erasing:
            erasing.finish(self._session)
            took = time.monotonic() - began
            self._next_erasing = began + (_PAUSE * took if took > _QUICK_SECONDS else 0)

    def _store(self, batch: list[Arrival]) -> None:
        """Posts and cursors go in one transaction, so that a kill can't part them."""
        session = self._session
        with session.transaction():
            items = (item for arrival in batch for item in arrival.items)
            records = in_passages(
                embedding.checked(items, session, self._settings, is_live=True), self._settings
            )
            closed_until = session.results.end_of_closed_slots()
            account = session.ingest.store_records(session.inputs.noting(records), closed_until)
            deletions = [deletion for arrival in batch for deletion in arrival.deletions]
            erased = account.erased + session.erased.honour_if_stored(deletions)
            account = dataclasses.replace(account, erased=erased)
            cursors = session.meta.get("cursors", {})
            for arrival in batch:
                cursors.update(arrival.cursors)
            session.meta.put("cursors", cursors)
        self.account = Account(*map(add, *map(dataclasses.astuple, (self.account, account))))

    def _close_slots(self) -> None:
        session = self._session
        closed_until = model.closed_until(session, self._settings)
        waiting = session.posts.next_time(session.results.end_of_closed_slots())
        if closed_until is not None and waiting is not None and waiting < closed_until:
            self._call.finish(session, is_live=True)
        start, end = session.meta.get("announced"), session.results.end_of_closed_slots()
        if start < end:
            self._observer.closed(start, end)
            session.meta.put("announced", end)
