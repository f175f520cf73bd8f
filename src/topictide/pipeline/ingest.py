"""One writing call: store its input, then model it."""

import dataclasses
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import cached_property, partial
from importlib.metadata import version
from typing import Any

from topictide import slots
from topictide.errors import TopictideError
from topictide.pipeline import cluster, heirs, model
from topictide.pipeline.crew import Recruits
from topictide.pipeline.passages import in_passages
from topictide.records import Account, Post, Skipped, advice_on
from topictide.settings import (
    AUTO,
    NO_EMBEDDINGS,
    Settings,
    checked,
    may_be_model,
    split_revision,
    whole_number,
)
from topictide.sources import InputOptions, Notes, read_posts
from topictide.store import posts
from topictide.store.database import Database
from topictide.store.session import Session
from topictide.text import embeddings

INPUT_OPTIONS = (
    "text_field",
    "title_field",
    "author_field",
    "time_field",
    "id_field",
    "keep_field",
    "time_format",
    "format",
    "encoding",
)
_CHOICES = "chosen_columns"  # stored beside those options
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

    def finished(self, account: Account) -> None:
        warn = logging.getLogger("topictide").warning
        if account.skipped:
            warn(f"{account.skipped:,} of {account.read:,} records skipped: see run.skipped()")
        if account.late:
            warn(f"{account.late:,} posts came late and are not modelled: see run.rebuild()")


@dataclasses.dataclass
class Call:
    database: Database
    given: Mapping[str, Any]  # the settings that the caller named
    workers: int
    cluster: str | None
    listener: Listener
    notes: Notes | None = None  # what reading has learnt

    @cached_property
    def recruits(self) -> Recruits:
        return Recruits(1 if self.cluster else self.workers)

    def create(self, base: Settings, records: Callable[[Session, Settings], Records]) -> Account:
        with closing(self.recruits):
            return self._create(base, records)

    def _create(self, base: Settings, records: Callable[[Session, Settings], Records]) -> Account:
        settings = embeddings.pinned(base.updated(self.given))
        with self.database.creating() as session, session.transaction():
            read = self.recruits.during(self.listener.reading(records(session, settings)))
            account = session.ingest.store_records(read, None)
            if not account.stored:
                raise _nothing_stored(session, account)
            if settings.slot == AUTO:
                times = session.posts.sample_times()
                length = slots.choose_length(times, account.stored, settings.timezone)
                settings = dataclasses.replace(settings, slot="1y" if self._years_only else length)
            _stamp(session, settings)
            advice = list(self._advice(session, settings))
        self._tell_choices()
        self.listener.created(settings)
        for line in advice:
            logging.getLogger("topictide").warning(line)
        with self.database.writing() as session:
            self.model(session)
        self.listener.finished(account)
        return account

    def append(self, records: Callable[[Session, Settings], Records]) -> Account:
        with closing(self.recruits), self.database.writing() as session:
            settings = continued(session.settings, self.given)
            with session.transaction():
                keep_settings(session, settings)
                read = self.recruits.during(self.listener.reading(records(session, settings)))
                closed_until = model.closed_until(session, settings)
                account = session.ingest.store_records(read, closed_until)
                if settings.hindsight and account.stored:
                    raise TopictideError(
                        f"{self.database} was made with --hindsight and takes no new posts; "
                        "`topictide rebuild RUN -o NEW --no-hindsight` makes a run that does"
                    )
            self._tell_choices()
            self.model(session)
        self.listener.finished(account)
        return account

    @property
    def _years_only(self) -> bool:
        """The times can't tell: 2021 and 2021-01-01 are the same instant."""
        return self.notes is not None and self.notes.years_only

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

    def model(self, session: Session) -> None:
        with ExitStack() as stack:
            if (settings := session.settings).embeddings != NO_EMBEDDINGS:
                stack.enter_context(embeddings.embedder(settings).telling(self.listener.embedding))
            model.model_pending(
                session, self.workers, self.listener.modelling, self.cluster, self.recruits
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


def _call(database: Database, options: Mapping[str, Any], listener: Listener | None) -> Call:
    given = dict(options)
    workers = given.pop("workers", None)
    if workers is None:
        workers = model.available_cores()
    workers = checked("workers", workers, partial(whole_number, low=1, high=_MAX_WORKERS))
    address = given.pop("cluster", None)
    # The settings are read more than once, which would use an iterator up.
    given = {k: tuple(v) if isinstance(v, Iterator) else v for k, v in given.items()}
    Settings().updated(given)
    if address is not None:
        cluster.check(address)
    return Call(database, given, workers, address, listener or Listener())


def add(
    database: Database, source: Any, options: Mapping[str, Any], listener: Listener | None = None
) -> Account:
    """Create the run from `source`, or append to it."""
    inputs, call = prepare(database, options, listener)

    def records(session: Session, settings: Settings) -> Records:
        reading = input_options(inputs, remember_inputs(session, inputs), settings)
        yield from in_passages(session.inputs.noting(read_posts(source, reading)), settings)
        if reading.notes.choices:
            remember_inputs(session, {_CHOICES: reading.notes.choices})
        call.notes = reading.notes

    with database.locked():
        return call.append(records) if database.exists() else call.create(Settings(), records)


def prepare(
    database: Database, options: Mapping[str, Any], listener: Listener | None = None
) -> tuple[dict[str, Any], Call]:
    """Check the options, and set those about the input apart."""
    given = {name: options[name] for name in INPUT_OPTIONS if options.get(name) is not None}
    inputs = {name: _input_option(name, value) for name, value in given.items()}
    inputs = {name: value for name, value in inputs.items() if value}
    others = {name: value for name, value in options.items() if name not in INPUT_OPTIONS}
    return inputs, _call(database, others, listener)


def _input_option(name: str, value: Any) -> str | list[str]:
    def check(value: Any) -> str | list[str]:
        may_repeat = name in ("keep_field", "text_field")
        is_many = may_repeat and isinstance(value, Iterable) and not isinstance(value, str | bytes)
        words = list(value) if is_many else [value]
        if not all(isinstance(word, str) for word in words):
            raise ValueError("give a string, or a list of them" if may_repeat else "give a string")
        words = list(dict.fromkeys(filter(None, words)))
        return words if name == "keep_field" or len(words) != 1 else words[0]

    return checked(name, value, check)


def remember_inputs(session: Session, inputs: Mapping[str, Any]) -> dict[str, Any]:
    """Store a call's input options for later calls, and return those of the earlier ones."""
    earlier = session.meta.get("input", {})
    kept = dict.fromkeys([*earlier.get("keep_field", ()), *inputs.get("keep_field", ())])
    session.meta.put("input", earlier | inputs | {"keep_field": list(kept)})
    return earlier


def input_options(
    given: Mapping[str, Any], earlier: Mapping[str, Any] | None, settings: Settings
) -> InputOptions:
    options: dict[str, Any] = {**given, "keep_field": tuple(given.get("keep_field", ()))}
    options.pop(_CHOICES, None)
    if earlier is not None:
        options["earlier"] = input_options(earlier, None, settings)
        options["notes"] = Notes(earlier.get(_CHOICES))
    return InputOptions(**options, timezone=settings.timezone)


def create_empty(database: Database, settings: Settings) -> None:
    with database.creating() as session:
        _stamp(session, settings)


def _stamp(session: Session, settings: Settings) -> None:
    session.meta.put("settings", settings)
    session.meta.put("created_by", version("topictide"))


def rebuild(
    old: Database, new: Database, options: Mapping[str, Any], listener: Listener | None = None
) -> Account:
    """Model the posts of `old` again in `new`, with the old settings for those not given."""
    given = dict(options)
    limits = {name: given.pop(name, None) for name in ("since", "until")}
    call = _call(new, given, listener)
    with old.reading() as source, new.locked():
        base = source.settings
        wanted = base.updated(call.given)
        if base.passages and not wanted.passages:
            raise TopictideError(f"{old} holds only passages; give the documents to `run` again")
        timezone = wanted.timezone
        since, until = (
            default if value is None else checked(name, value, partial(slots.parse, zone=timezone))
            for (name, value), default in zip(
                limits.items(), (posts.BEGINNING, posts.END), strict=True
            )
        )
        origin = [source.posts.fingerprint(), since, until]

        def records(session: Session, _: Settings) -> Records:
            session.meta.put("rebuilt_from", origin)
            session.meta.put("input", source.meta.get("input", {}))
            session.meta.put("input_files", source.meta.get("input_files", {}))
            stored = source.posts.between(since, until)
            return stored if base.passages else in_passages(stored, wanted)

        if new.exists():
            _refuse_another_run(old, new, origin, wanted)
        account = call.append(records) if new.exists() else call.create(base, records)
        heirs.carry_over(source, new)
        return account


def _refuse_another_run(old: Database, new: Database, origin: list[Any], wanted: Settings) -> None:
    """Only the command that began a rebuild may finish it."""
    with new.reading() as session:
        same_command = session.meta.get("rebuilt_from") == origin
        stored = session.settings
    if wanted.slot == AUTO:
        wanted = dataclasses.replace(wanted, slot=stored.slot)
    if may_be_model(wanted.embeddings, stored.embeddings):
        wanted = dataclasses.replace(wanted, embeddings=stored.embeddings)
    same_command &= wanted == stored
    if not same_command or (old.path and new.path and old.path.samefile(new.path)):
        raise TopictideError(f"{new} exists already; give a new name with -o")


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
