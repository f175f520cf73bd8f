"""`Run`, the public object, and the two functions that return one."""

import os
from collections.abc import Iterable
from datetime import date
from typing import Any, Self, TypedDict, Unpack

import polars as pl

from topictide import names, writing
from topictide.errors import TopictideError
from topictide.records import Account
from topictide.settings import Settings
from topictide.store import meta, tables
from topictide.store.database import Database

_Path = str | os.PathLike[str]


class _ModelOptions(TypedDict, total=False):
    slot: str | None
    window: int | None
    topics: int | str | None
    iterations: int | None
    min_count: int | None
    seed: int | None
    timezone: str | None
    grace: str | None
    stopwords: _Path | Iterable[str] | None
    similarity: str | None
    partitions: int | None
    granularity: float | str | None
    hindsight: bool | None
    preset: str | None
    workers: int | None
    cluster: str | None


class _Options(_ModelOptions, total=False):
    text_field: str | None
    time_field: str | None
    id_field: str | None
    keep_field: str | Iterable[str] | None
    time_format: str | None
    format: str | None


class Run:
    """Posts, and the stories found in them. Get one from `topictide.track` or `topictide.open`.

    Each table is a method that returns a polars frame of what is stored at that moment.
    """

    def __init__(self, database: Database) -> None:
        self._open_database: Database | None = database
        with database.reading() as connection:
            self._settings = meta.settings(connection)

    @property
    def settings(self) -> Settings:
        """The stored settings, as read-only attributes."""
        return self._settings

    def add(self, source: Any, **options: Unpack[_Options]) -> Account:
        """Append posts and model them. Returns the counts of what became of the records."""
        return writing.add(self._database, source, options)

    def rebuild(
        self,
        out: _Path | None = None,
        *,
        since: str | date | None = None,
        until: str | date | None = None,
        **options: Unpack[_ModelOptions],
    ) -> "Run":
        """Model the stored posts again as a new run, late ones included.

        Settings that are left out stay as they are. Posts at or after `until` are left out.
        """
        database = Database(out)
        writing.rebuild(self._database, database, {**options, "since": since, "until": until})
        return Run(database)

    def rename(self, chain: int, label: str) -> None:
        """Store your own name as a chain's `label`. An empty one removes it."""
        names.rename(self._database, chain, label)

    def evaluate(
        self,
        *,
        topics: int | str | Iterable[int] | None = None,
        label_field: str | None = None,
        windows: int | str | None = None,
    ) -> pl.DataFrame:
        """Measure the run's topics and chains: one row per figure. The run is not changed."""
        from topictide.evaluate import evaluate

        return evaluate(self._database, topics=topics, label_field=label_field, windows=windows)

    def posts(self) -> pl.DataFrame:
        """One row per post, with its topic, theme and chain, then the kept fields."""
        return self._table("posts")

    def slots(self) -> pl.DataFrame:
        """One row per slot with posts."""
        return self._table("slots")

    def topics(self) -> pl.DataFrame:
        """One row per LDA topic of each slot's window."""
        return self._table("topics")

    def themes(self) -> pl.DataFrame:
        """One row per group of similar topics of each slot's window."""
        return self._table("themes")

    def chains(self) -> pl.DataFrame:
        """One row per story."""
        return self._table("chains")

    def timeline(self) -> pl.DataFrame:
        """One row per chain in each slot where it has posts."""
        return self._table("timeline")

    def terms(self) -> pl.DataFrame:
        """One row per top term of each chain in each slot."""
        return self._table("terms")

    def skipped(self) -> pl.DataFrame:
        """One row per input record that was not stored, with the reason."""
        return self._table("skipped")

    def bic(self) -> pl.DataFrame:
        """One row per number of chains that a hindsight fit tried; none in other runs."""
        return self._table("bic")

    def close(self) -> None:
        """Let go of the run. One that is in memory is lost."""
        if self._open_database is not None:
            self._open_database.close()
        self._open_database = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<topictide.Run: {self._open_database or 'closed'}, slot {self.settings.slot}>"

    @property
    def _database(self) -> Database:
        if self._open_database is None:
            raise TopictideError("this run is closed; open it again with topictide.open(path)")
        return self._open_database

    def _table(self, name: str) -> pl.DataFrame:
        with self._database.reading() as connection:
            return tables.read(connection, name)


def track(source: Any, out: _Path | None = None, **options: Unpack[_Options]) -> Run:
    """Find the stories in `source`: a path, several paths, a pandas or polars frame, or dicts.

    The run is stored at `out`, and appended to if it is there; without `out` it is in memory.
    The options are those of `topictide run`, with `_` for `-`.

    >>> run = topictide.track("posts.csv", "news.tide", slot="1d")  # doctest: +SKIP
    >>> run.chains().sort("posts", descending=True)  # doctest: +SKIP
    """
    database = Database(out)
    writing.add(database, source, options)
    return Run(database)


def open(path: _Path) -> Run:
    """Open a stored run."""
    return Run(Database(path))
