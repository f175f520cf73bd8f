"""Open a run file, and refuse one that this version can't read."""

import os
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

from topictide.errors import TopictideError
from topictide.store import formats
from topictide.store.faults import Damage, NotARun, lacks_space
from topictide.store.formats import APPLICATION_ID, FORMAT_VERSION

OLDEST_SQLITE = (3, 32)
_PATIENCE_SECONDS = 60  # Another program's refresh of the view is one transaction.
_FEATURES = {"JSON": "SELECT json(1)", "FTS5": "SELECT fts5_source_id()"}


def connect(uri: str) -> sqlite3.Connection:
    if lack := _lack_of_sqlite():
        raise TopictideError(
            f"this Python's SQLite {lack}, and topictide needs "
            f"{'.'.join(map(str, OLDEST_SQLITE))} or later with JSON and FTS5; "
            "use a Python from python.org, uv or conda-forge"
        )
    return sqlite3.connect(
        uri, uri=True, timeout=_PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
    )


def _lack_of_sqlite() -> str | None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        return f"is {sqlite3.sqlite_version}"
    with closing(sqlite3.connect(":memory:")) as trial:
        for feature, statement in _FEATURES.items():
            try:
                trial.execute(statement)
            except sqlite3.OperationalError:
                return f"lacks {feature}"
    return None


def open_run(path: Path, name: str, *, to_write: bool) -> sqlite3.Connection:
    """Connect to the run at this absolute path, which messages call `name`."""
    if not path.exists():
        raise TopictideError(f"{name}: no such run; make it with `topictide run INPUT -o RUN`")
    if not path.is_file():
        raise NotARun
    try:
        return _checked(connect(_uri(path)), path, name)
    except sqlite3.OperationalError as error:
        # Even a reader makes an index beside the file, for which a full disk has no room.
        if to_write or not lacks_space(error) or has_log(path):
            raise
    return _checked(connect(f"{path.as_uri()}?immutable=1"), path, name)


def has_log(path: Path) -> bool:
    try:
        return Path(f"{path}-wal").stat().st_size > 0
    except FileNotFoundError:
        return False


def _checked(connection: sqlite3.Connection, path: Path, name: str) -> sqlite3.Connection:
    with ExitStack() as on_failure:
        on_failure.callback(connection.close)
        if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise NotARun
        version = formats.version(connection)
        if version > FORMAT_VERSION:
            raise TopictideError(
                f"{name}: made by a newer version of topictide (format {version}; this one "
                f"reads up to {FORMAT_VERSION}); upgrade topictide to open it"
            )
        # SQLite notices a lost page, but reads zeros for the lost part of one.
        page = connection.execute("PRAGMA page_size").fetchone()[0]
        if not has_log(path) and path.stat().st_size % page:
            raise Damage("its end is missing")
        connection.execute("PRAGMA cell_size_check = ON")
        on_failure.pop_all()
    return connection


def _uri(path: Path) -> str:
    # Only a connection that may write can tidy the side files away when it is the last to close.
    if os.access(path, os.W_OK) and os.access(path.parent, os.W_OK):
        return f"{path.as_uri()}?mode=rw"
    # Without a log the file is the whole run, and SQLite must not try to create one beside it.
    return path.as_uri() + ("?mode=ro" if Path(f"{path}-wal").exists() else "?immutable=1")
