"""The run file: creating it, reading and writing it, and leaving it whole."""

import logging
import os
import signal
import sqlite3
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from threading import Lock, RLock
from typing import NamedTuple

from topictide.errors import TopictideError
from topictide.store import faults, formats, integrity
from topictide.store.connecting import connect, open_run
from topictide.store.lock import exclusive
from topictide.store.paths import as_path
from topictide.store.session import Session

_PAGES_IN_MEMORY = 65_536  # of a private copy; the rest go to a temporary file


class _Copy(NamedTuple):
    stamp: list[tuple[int, ...]]  # of the files that it was made from
    session: Session


class Database:
    """A run's storage: a file, or memory when there is no path."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self._given = None if path is None else as_path(path)
        try:
            self._file = self._given and Path(os.path.realpath(self._given))
        except OSError as error:
            raise TopictideError(f"{path}: the current folder is gone") from error
        self._memory: sqlite3.Connection | None = None
        # A run in memory has one connection, so threads take turns with it.
        self._turn, self._writer = RLock(), Lock()
        self._copy: _Copy | None = None

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        if self._file is None:
            raise TypeError("a run in memory can't be pickled; give it a path")
        return Database, (self._file,)

    def __str__(self) -> str:
        return str(self.path or "the run in memory")

    @property
    def path(self) -> Path | None:
        """The path as it was given, for as long as that leads to the same file."""
        with suppress(OSError):
            if self._given and Path(os.path.realpath(self._given)) == self._file:
                return self._given
        return self._file

    def exists(self) -> bool:
        if self._file is None:
            return self._memory is not None
        with self._explaining_faults(writing=False):
            return self._file.exists() and (self._file.is_dir() or self._file.stat().st_size > 0)

    def close(self) -> None:
        with self._turn:
            if self._memory is not None:
                self._memory.close()
            self._copy = None

    @contextmanager
    def reading(self, is_fit: Callable[[Session], bool] = lambda _: True) -> Iterator[Session]:
        """Give one consistent state of the run, in the latest format, and keep no file open.

        If the file is older, or is not fit, that is a private copy, which may be written to.
        """
        with self._explaining_faults(writing=False), ExitStack() as stack:
            stamp = self._stamp()
            with ExitStack() as file:
                connection = file.enter_context(self._snapshot())
                session = Session(connection)
                if self._file is None or (formats.is_latest(connection) and is_fit(session)):
                    yield session
                    return
                stack.enter_context(self._turn)
                if self._copy is None or self._copy.stamp != stamp:
                    self._copy = _Copy(stamp, _copied(connection))
            yield self._copy.session

    @contextmanager
    def peeking(self) -> Iterator[Session]:
        """Give the file in whatever format it has, to read its settings and inputs."""
        with self._explaining_faults(writing=False), self._snapshot() as connection:
            yield Session(connection)

    @contextmanager
    def _snapshot(self) -> Iterator[sqlite3.Connection]:
        with self._connected(to_write=False) as connection:
            if self._file is not None:
                connection.execute("PRAGMA query_only = ON")
                connection.execute("BEGIN")
            yield connection

    def _stamp(self) -> list[tuple[int, ...]]:
        """Return what changes with any write. A mere reader leaves an empty log."""
        stats = []
        for suffix in ("", "-wal") if self._file else ():
            with suppress(OSError):
                stats.append(Path(f"{self._file}{suffix}").stat())
        return [(stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in stats if stat.st_size]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other writers out. `creating` and `writing` go inside this."""
        _let_ctrl_c_end_waits()
        lock = self._locked_in_memory() if self.path is None else exclusive(self.path)
        with self._explaining_faults(writing=True), lock:
            yield

    @contextmanager
    def creating(self) -> Iterator[Session]:
        """Build a new run out of sight: it appears only if the block succeeds."""
        if self._file is None:
            connection = connect(":memory:")
            formats.create(connection)
            yield Session(connection)
            self._memory = connection
            return
        draft = Path(f"{self._file}-draft.tmp")
        draft.unlink(missing_ok=True)
        try:
            with closing(connect(draft.as_uri())) as connection:
                connection.execute("PRAGMA journal_mode = MEMORY")
                connection.execute("PRAGMA cache_size = -8000")
                formats.create(connection)
                yield Session(connection)
                connection.execute("PRAGMA journal_mode = WAL")
            # A log left by an earlier run of this name would be replayed into ours.
            for suffix in ("-wal", "-shm"):
                Path(f"{self._file}{suffix}").unlink(missing_ok=True)
            draft.replace(self._file)
        finally:
            for suffix in ("", "-wal", "-shm"):
                Path(f"{draft}{suffix}").unlink(missing_ok=True)

    @contextmanager
    def writing(self) -> Iterator[Session]:
        with self._connected(to_write=True) as connection:
            connection.execute("PRAGMA synchronous = NORMAL")
            connection.execute("PRAGMA cache_size = -16000")
            yield Session(connection)
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                logging.getLogger("topictide").warning(
                    f"{self}: another program is in the middle of reading it, so {self}-wal holds "
                    "part of the run. Copy both files, or run this command again later"
                )

    @contextmanager
    def amending(self) -> Iterator[Session]:
        """Write without the lock, taking turns with its holder one transaction at a time."""
        with self._explaining_faults(writing=True), self.writing() as session:
            yield session

    @contextmanager
    def _connected(self, *, to_write: bool) -> Iterator[sqlite3.Connection]:
        if self._file is not None:
            with closing(open_run(self._file, str(self), to_write=to_write)) as connection:
                yield connection
            return
        with self._turn:
            assert self._memory is not None
            yield self._memory

    @contextmanager
    def _locked_in_memory(self) -> Iterator[None]:
        with self._turn:
            if self._writer.locked():  # by this thread, whose source of posts has called back
                raise TopictideError(f"{self}: another call is writing to this run")
            with self._writer:
                yield

    @contextmanager
    def _explaining_faults(self, *, writing: bool) -> Iterator[None]:
        try:
            yield
        except (TopictideError, BrokenPipeError, MemoryError):
            raise
        except Exception as error:
            if explained := faults.explained(error, str(self), writing=writing):
                raise explained from error
            # A garbled cell fails far from here, in whatever code is given it.
            if damage := self._first_damage():
                raise faults.DamagedRun(str(self), damage) from error
            if isinstance(error, sqlite3.OperationalError | sqlite3.DataError):
                raise TopictideError(f"{self}: {error}") from error
            raise

    def _first_damage(self) -> str | None:
        if self._file is None:
            return None
        try:
            with self._connected(to_write=False) as connection:
                connection.execute("BEGIN")
                return next(integrity.findings(connection), None)
        except (TopictideError, faults.NotARun, OSError):
            return None
        except Exception as error:
            return None if faults.lacks_space(error) else str(error)


def _copied(connection: sqlite3.Connection) -> Session:
    copy = connect("")  # SQLite deletes a database without a name when it is closed.
    copy.execute(f"PRAGMA cache_size = {_PAGES_IN_MEMORY}")
    connection.backup(copy)
    session = Session(copy, formats.version(connection))
    weakref.finalize(session, copy.close)
    with session.transaction():  # which migrates it
        return session


def _let_ctrl_c_end_waits() -> None:
    """Importing polars makes the system resume any wait, for input or a thread, after Ctrl-C."""
    if hasattr(signal, "siginterrupt"):
        signal.siginterrupt(signal.SIGINT, True)
