"""The run file: creating it, opening it, and leaving it whole."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from topictide.errors import TopictideError
from topictide.store import formats
from topictide.store.formats import APPLICATION_ID, FORMAT_VERSION
from topictide.store.lock import exclusive
from topictide.store.session import Session

_PATIENCE_SECONDS = 10


class Database:
    """A run's storage: a file, or memory when there is no path."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self.path = None if path is None else Path(path).expanduser()
        self._memory: sqlite3.Connection | None = None

    def __str__(self) -> str:
        return "the run in memory" if self.path is None else str(self.path)

    def exists(self) -> bool:
        if self.path is None:
            return self._memory is not None
        with self._explaining_faults():
            return self.path.exists() and (self.path.is_dir() or self.path.stat().st_size > 0)

    def close(self) -> None:
        if self._memory is not None:
            self._memory.close()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """Give one consistent view, and hold nothing open afterwards."""
        with self._explaining_faults(), self._connected() as connection:
            if self.path is None:
                yield Session(connection)
                return
            connection.execute("PRAGMA query_only = ON")
            connection.execute("BEGIN")
            yield Session(connection)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other writers out. `creating` and `writing` go inside this."""
        with self._explaining_faults():
            if self.path is None:
                yield
            else:
                with exclusive(self.path):
                    yield

    @contextmanager
    def creating(self) -> Iterator[Session]:
        """Build a new run out of sight: it appears only if the block succeeds."""
        if self.path is None:
            connection = _connect(":memory:")
            formats.create(connection)
            yield Session(connection)
            self._memory = connection
            return
        path = self.path.resolve()
        draft = Path(f"{path}-draft.tmp")
        draft.unlink(missing_ok=True)
        try:
            with closing(_connect(draft.as_uri())) as connection:
                connection.execute("PRAGMA journal_mode = MEMORY")
                connection.execute("PRAGMA cache_size = -8000")
                formats.create(connection)
                yield Session(connection)
                connection.execute("PRAGMA journal_mode = WAL")
            # A log left by an earlier run of this name would be replayed into ours.
            for suffix in ("-wal", "-shm"):
                Path(f"{path}{suffix}").unlink(missing_ok=True)
            draft.replace(path)
        finally:
            for suffix in ("", "-wal", "-shm"):
                Path(f"{draft}{suffix}").unlink(missing_ok=True)

    @contextmanager
    def writing(self) -> Iterator[Session]:
        with self._connected() as connection:
            connection.execute("PRAGMA synchronous = NORMAL")
            yield Session(connection)
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                logging.getLogger("topictide").warning(
                    f"{self}: another program is in the middle of reading it, so {self}-wal holds "
                    "part of the run. Copy both files, or run this command again later"
                )

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        if self.path is None:
            assert self._memory is not None
            yield self._memory
            return
        if not self.path.exists():
            raise TopictideError(f"{self}: no such run; make it with `topictide run INPUT -o RUN`")
        if not self.path.is_file():
            raise self._not_a_run()
        with closing(_connect(_uri(self.path.resolve()))) as connection:
            if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise self._not_a_run()
            version = formats.version(connection)
            if version > FORMAT_VERSION:
                raise TopictideError(
                    f"{self}: made by a newer version of topictide (format {version}; this one "
                    f"reads up to {FORMAT_VERSION}); upgrade topictide to open it"
                )
            formats.stand_in(connection)
            yield connection

    def _not_a_run(self) -> TopictideError:
        return TopictideError(
            f"{self}: not a topictide run; give a file made by `topictide run INPUT -o RUN`, "
            "or a new name with -o"
        )

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_NOTADB:
                raise self._not_a_run() from None
            advice = _ADVICE.get(code, "the file may be damaged; restore it from a copy")
            raise TopictideError(f"{self}: {error}; {advice}") from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise TopictideError(f"{error.filename or self}: {error.strerror or error}") from error


_FREE_SPACE = "free some disk space, then give the same command again to finish the run"
_ADVICE = {
    sqlite3.SQLITE_FULL: _FREE_SPACE,
    sqlite3.SQLITE_IOERR: _FREE_SPACE,
    sqlite3.SQLITE_BUSY: "another program is writing to it; try again when it has ended",
    sqlite3.SQLITE_READONLY: "copy it to a place where you can write",
    sqlite3.SQLITE_CANTOPEN: "check the permissions of the file and its folder",
}


def _uri(path: Path) -> str:
    # Only a connection that may write can tidy the side files away when it is the last to close.
    if os.access(path, os.W_OK) and os.access(path.parent, os.W_OK):
        return f"{path.as_uri()}?mode=rw"
    # Without a log the file is the whole run, and SQLite must not try to create one beside it.
    return path.as_uri() + ("?mode=ro" if Path(f"{path}-wal").exists() else "?immutable=1")


def _connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(
        uri, uri=True, timeout=_PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
    )
