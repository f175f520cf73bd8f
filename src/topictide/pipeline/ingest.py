"""One writing call: store its input, then model it."""

import dataclasses
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import cached_property, partial
from importlib.metadata import version
from typing import Any

from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from topictide import slots
from topictide.errors import TopictideError
from topictide.pipeline import (
    carrying,
    cluster,
    embedding,
    erasing,
    late,
    model,
    settling,
    subjects,
)
from topictide.pipeline.passages import in_passages
from topictide.pipeline.reading import (
    CHOICES,
    INPUT_OPTIONS,
    checked_inputs,
    input_options,
    remember_inputs,
    without_vectors,
)
from topictide.pipeline.spool import Spool
from topictide.pipeline.workers import ProcessPool, spreading
from topictide.records import Account, Post, Skipped, advice_on
from topictide.settings import (
    AUTO,
    NO_SUBJECTS,
    Settings,
    checked,
    has_model,
    links_topics,
    split_revision,
    switch,
    whole_number,
)
from topictide.sources import Notes, read_posts
from topictide.sources.codebook import read_codebook
from topictide.sources.fields.vectors import with_rows
from topictide.store import posts
from topictide.store.database import Database
from topictide.store.session import Session
from topictide.text import embeddings
from topictide.view.refresh import refresh
from topictide.view.starmap import Starmap

_MAX_WORKERS = 1024

Records = Iterable[Post | Skipped]


class Listener:
    """Hears how a call is going. The command line shows it; this one only warns."""

    def reading(self, records: Records) -> Records:
        return records

    def chose(self, line: str) -> None:
        """Which columns or dates were read."""
        logging.getLogger("topictide").info(line)

    def created(self, settings: Settings) -> None:
        pass

    def modelling(self, done: int, total: int) -> None:
        pass

    def embedding(self, done: int, total: int) -> None:
        """Called from the workers. `total` grows as they reach more slots."""

    def refreshing(self) -> None:
        pass

    def changed(self, line: str) -> None:
        """Slots that were closed have changed, or their stories have."""
        logging.getLogger("topictide").warning(line)

    def finished(self, account: Account) -> None:
        warn = logging.getLogger("topictide").warning
        if account.skipped:
            warn(f"{account.skipped:,} of {account.read:,} records skipped: see run.skipped()")
        if account.erased:
            warn(f"stored posts that are erased, as their source deleted them: {account.erased:,}")


@dataclasses.dataclass
class Call:
    database: Database
    given: Mapping[str, Any]  # the settings that the caller named
    workers: int
    cluster: str | None
    listener: Listener
    complete_until: int | None = None  # no more posts will come for the slots that end by then
    notes: Notes | None = None  # what reading has learnt

    @cached_property
    def processes(self) -> ProcessPool:
        return ProcessPool(1 if self.cluster else self.workers)

    def create(self, base: Settings, records: Callable[[Session, Settings], Records]) -> Account:
        with closing(self.processes):
            return self._create(base, records)

    def _create(self, base: Settings, records: Callable[[Session, Settings], Records]) -> Account:
        settings = embeddings.pinned(base.updated(self.given))
        if self.given.get("hindsight") and not links_topics(settings):
            raise TopictideError(
                "leave out --hindsight: stories are settled with the whole run in view by default"
            )
        settings = dataclasses.replace(settings, hindsight=links_topics(settings))
        with self.database.creating() as session, session.transaction():
            read = self.processes.during(self.listener.reading(records(session, settings)))
            account = session.ingest.store_records(read, None)
            if not account.stored:
                raise _nothing_stored(session, account)
            if settings.slot == AUTO and session.posts.are_undated():
                settings = dataclasses.replace(settings, slot="1y")
            elif settings.slot == AUTO:
                times = session.posts.sample_times()
                length = slots.choose_length(times, account.stored, settings.timezone)
                settings = dataclasses.replace(settings, slot="1y" if self._years_only else length)
            _stamp(session, settings)
            self._close_slots(session)
            advice = list(self._advice(session, settings))
        self._tell_choices()
        self.listener.created(settings)
        for line in advice:
            logging.getLogger("topictide").warning(line)
        with self.database.writing() as session:
            self.finish(session)
        self.listener.finished(account)
        return account

    def append(self, records: Callable[[Session, Settings], Records]) -> Account:
        with closing(self.processes), self.database.writing() as session:
            settings = continued(session.settings, self.given)
            erasing.finish(session)
            with session.transaction():
                keep_settings(session, settings)
                read = self.processes.during(self.listener.reading(records(session, settings)))
                account = session.ingest.store_records(read, session.results.end_of_closed_slots())
                if settings.hindsight and account.stored:
                    raise TopictideError(
                        f"{self.database} was made with --hindsight and takes no new posts; "
                        "`topictide rebuild RUN -o NEW --no-hindsight` makes a run that does"
                    )
                self._close_slots(session)
            self._tell_choices()
            self.finish(session)
        self.listener.finished(account)
        return account

    def _close_slots(self, session: Session) -> None:
        if self.complete_until is not None:
            model.complete(session, self.complete_until)

    @property
    def _years_only(self) -> bool:
        """The times can't tell: 2021 and 2021-01-01 are the same instant."""
        return self.notes is not None and self.notes.are_years

    def _tell_choices(self) -> None:
        for line in self.notes.take_chosen() if self.notes else ():
            self.listener.chose(line)

    def _advice(self, session: Session, settings: Settings) -> Iterator[str]:
        if (
            self._years_only
            and session.posts.next_time(posts.BEGINNING) == session.posts.latest_time()
        ):
            yield "all posts have the same year and no date: there is only one slot to follow"
        if not settings.passages and session.posts.are_few_and_long():
            yield (
                "these are few, long documents, which seldom share one subject: --passages cuts "
                "them at paragraphs (`topictide rebuild RUN -o NEW --passages`)"
            )

    def finish(self, session: Session, *, is_live: bool = False, settle: bool = False) -> None:
        """Do all that is pending: erase, model, file late posts, settle, and refresh the view."""
        if not is_live:  # A live stream chooses its own moments for that.
            erasing.finish(session)
        waiting = session.late.count_unfiled()
        with ExitStack() as stack:
            spool = stack.enter_context(closing(Spool()))
            start = late.first_to_reopen(session, is_live=is_live) if waiting else None
            if start is None:
                self._model(session, spool)
                late.file(session, self.workers)
            else:
                self._model_again(session, start, spool)
                waiting = 0
            spread = stack.enter_context(spreading(self.processes))
            is_wanted = settle and session.settings.subjects != NO_SUBJECTS
            # Subjects need no stories, so another process fits them meanwhile.
            fits = (
                subjects.fitting(session, spread) if is_wanted or subjects.is_due(session) else None
            )
            if start is None:
                self._settle(session, spool, settle)
            self.listener.refreshing()
            self._find_subjects(session, fits, spread)
            refresh(session, spread)
        if waiting and not is_live:
            self.listener.changed(
                f"{waiting:,} {'post' if waiting == 1 else 'posts'} came late, for slots that had "
                "closed. Stories count late posts; chains, strands and topics stay as they were"
            )

    def _settle(self, session: Session, spool: Spool, again: bool) -> None:
        if links_topics(session.settings):
            return
        # BLAS splits its sums by thread, so its results would depend on the machine's cores.
        with session.transaction(), threadpool_limits(1):
            if again or settling.is_due(session):
                work = carrying.Work(session)
                settling.settle(session, spool, self.workers)
                carrying.carry_within(work, session, posts.END, str(self.database))
            else:
                settling.place_waiting(session, spool, self.workers)

    def _find_subjects(self, session: Session, fits: Iterator[Any] | None, spread: Starmap) -> None:
        with session.transaction():
            if fits:
                work = carrying.Work(session)
                (model,) = fits  # Running it out lets go of the sample.
                subjects.keep(session, model, spread)
                carrying.carry_within(work, session, posts.END, str(self.database))
            else:
                subjects.score_new_posts(session, spread)

    def _model_again(self, session: Session, start: int, spool: Spool) -> None:
        """It is one transaction, so that no reader meets new ids with the old edits."""
        count = sum(time >= start for time in session.late.times())
        with session.transaction():
            work = carrying.Work(session)
            late.reopen(session, start)
            self._model(session, spool)
            late.file(session, self.workers)
            with threadpool_limits(1):
                settling.settle(session, spool, self.workers)
            carrying.carry_within(work, session, start, str(self.database))
        since = slots.to_datetime(start, session.settings.timezone).isoformat(" ", "minutes")[:16]
        self.listener.changed(
            f"{count:,} posts came late, for slots that had closed, so the slots from "
            f"{since.removesuffix(' 00:00')} on were modelled again. Names and edits are kept; "
            "the stories that began since then may have new ids"
        )

    def _model(self, session: Session, spool: Spool) -> None:
        with ExitStack() as stack:
            if has_model(settings := session.settings):
                stack.enter_context(
                    embeddings.embedder(settings).reporting(self.listener.embedding)
                )
            embedding.catch_up(session, self.workers)
            model.model_pending(
                session, self.workers, self.listener.modelling, self.cluster, self.processes, spool
            )


def continued(stored: Settings, given: Mapping[str, Any]) -> Settings:
    """Return the settings for more of a run, or refuse. Its model's folder may have moved."""
    stored.refuse_conflicts(given)
    name = split_revision(stored.updated(given).embeddings)[0]
    if revision := split_revision(stored.embeddings)[1]:
        return embeddings.pinned(dataclasses.replace(stored, embeddings=f"{name}@{revision}"))
    return stored


def keep_settings(session: Session, settings: Settings) -> None:
    if settings != session.settings:
        session.meta.put("settings", settings)


def call_for(database: Database, options: Mapping[str, Any], listener: Listener | None) -> Call:
    given = dict(options)
    workers = given.pop("workers", None)
    if workers is None:
        workers = model.available_cores()
    workers = checked("workers", workers, partial(whole_number, low=1, high=_MAX_WORKERS))
    address = given.pop("cluster", None)
    is_complete = checked("complete", given.pop("complete", None) or False, switch)
    # The settings are read more than once, which would use an iterator up.
    given = {k: tuple(v) if isinstance(v, Iterator) else v for k, v in given.items()}
    if "codebook" in given:
        given["codebook"] = read_codebook(given["codebook"])
    Settings().updated(given)
    if address is not None:
        cluster.check(address)
    return Call(
        database,
        given,
        workers,
        address,
        listener or Listener(),
        posts.END if is_complete else None,
    )


def add(
    database: Database, source: Any, options: Mapping[str, Any], listener: Listener | None = None
) -> Account:
    """Create the run from `source`, or append to it."""
    options, array = embedding.users_own(options)
    inputs, call = prepare(database, options, listener)

    def records(session: Session, settings: Settings) -> Records:
        earlier = remember_inputs(session, inputs)
        reading = input_options(
            inputs, earlier if array is None else without_vectors(earlier), settings
        )
        read: Records = read_posts(source, reading)
        read = embedding.checked(
            read if array is None else with_rows(read, array), session, settings
        )
        yield from in_passages(session.inputs.noting(read), settings)
        if reading.notes.choices:
            remember_inputs(session, {CHOICES: reading.notes.choices})
        call.notes = reading.notes

    with database.locked():
        return call.append(records) if database.exists() else call.create(Settings(), records)


def finish(database: Database, given: Mapping[str, Any], listener: Listener | None) -> None:
    """Do what is pending, settle the whole run, and store the view in the latest format.

    `given` has new settings for its subjects.
    """
    call = call_for(database, given, listener)
    with database.locked(), closing(call.processes), database.writing() as session:
        with session.transaction():  # which migrates an older file
            if (settings := session.settings.updated(call.given)) != session.settings:
                keep_settings(session, settings)
                # So the next write fits them, if this one is stopped.
                session.subjects.note(replace(session.subjects.fit(), posts=0))
        call.finish(session, settle=True)


def prepare(
    database: Database, options: Mapping[str, Any], listener: Listener | None = None
) -> tuple[dict[str, Any], Call]:
    """Check the options, and set those about the input apart."""
    others = {name: value for name, value in options.items() if name not in INPUT_OPTIONS}
    return checked_inputs(options), call_for(database, others, listener)


def create_empty(database: Database, settings: Settings) -> None:
    with database.creating() as session:
        _stamp(session, settings)


def _stamp(session: Session, settings: Settings) -> None:
    session.meta.put("settings", settings)
    session.meta.put("created_by", version("topictide"))


def _nothing_stored(session: Session, account: Account) -> TopictideError:
    first = session.posts.first_skipped()
    if first is None:
        return TopictideError("there are no posts to model; check the input, --since and --until")
    source, row, reason = first
    advice = advice_on(reason)
    return TopictideError(
        f"{source}: none of the {account.read:,} records is a usable post "
        f"(row {row}: {reason}){advice}"
    )
