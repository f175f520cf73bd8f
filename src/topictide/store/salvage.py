"""Read what is left of a run file that may be damaged, without writing to it."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from topictide import slots
from topictide.errors import TopictideError
from topictide.records import STORED_FIELDS, Post
from topictide.settings import Settings
from topictide.store.connecting import connect, has_log
from topictide.store.integrity import check_settings
from topictide.store.meta import Queries

_COLUMNS = STORED_FIELDS
_JSON = ("hashtags", "links", "images", "fields")
_YEAR_1 = slots.parse("0001-01-01", "UTC")
_LONGEST_GAP = 100_000  # of unreadable posts, where nothing tells how many there were
_HEADER_BYTES, _PAGE_SIZE, _PAGE_COUNT = 100, slice(16, 18), slice(28, 32)


@contextmanager
def remains(path: Path) -> Iterator["Remains"]:
    with ExitStack() as stack:
        copy = Path(stack.enter_context(TemporaryDirectory()), "run")
        copyfile(path, copy)
        if has_log(path):
            copyfile(f"{path}-wal", f"{copy}-wal")
        else:
            _restore_length(copy)
        connection = stack.enter_context(closing(connect(copy.as_uri())))
        connection.text_factory = _text
        with suppress(sqlite3.Error, UnicodeError):
            connection.execute("PRAGMA writable_schema = ON")  # passes over a broken definition
        yield Remains(connection)


def _restore_length(path: Path) -> None:
    """SQLite opens no file that lacks pages. Empty ones spoil only their own rows."""
    with path.open("r+b") as file:
        header, size = file.read(_HEADER_BYTES), path.stat().st_size
        if page := int.from_bytes(header[_PAGE_SIZE]):
            # The part of a page that is left would give rows with zeros in them.
            file.truncate(size - size % page)
            file.truncate(max(size - size % page, page * int.from_bytes(header[_PAGE_COUNT])))


def _text(stored: bytes) -> str | bytes:
    try:
        return stored.decode()
    except UnicodeDecodeError:
        return stored


class Remains(Queries):
    def get(self, key: str, kind: Any) -> Any:
        """Return a stored value if it is there and of this type, else None."""
        with suppress(sqlite3.Error, ValueError, TypeError, msgspec.MsgspecError):
            return msgspec.convert(self._meta.get(key), kind)
        return None

    def settings(self) -> Settings | None:
        with suppress(TopictideError):
            if settings := self.get("settings", Settings):
                check_settings(settings)
            return settings
        return None

    def count_stored(self) -> int | None:
        """How many posts there were, if the table or one of its indexes still tells."""
        for way in ("INDEXED BY posts_order", "INDEXED BY posts_identity", "NOT INDEXED"):
            with suppress(sqlite3.Error, UnicodeError):
                return self._value(f"SELECT count(1) FROM posts {way}")
        return None

    def names(self) -> list[str]:
        """The view has them, and so has an older format."""
        names = (self.get("grouping", dict) or {}).get("names") or self.get("names", dict)
        return [*map(str, names.values())] if isinstance(names, dict) else []

    def count_edits(self) -> int:
        """Those in force, or else all that were ever made."""
        with suppress(sqlite3.Error, UnicodeError):
            return self._value(
                "SELECT count(*) FROM edits WHERE json_extract(arguments, '$.action') != 'rename'"
            )
        return self.get("edits_made", int) or 0

    def posts(self) -> Iterator[Post]:
        """Yield the posts that are whole, going round the pages that are not."""
        columns = [*_COLUMNS[:-2], "NULL", "NULL"]
        with suppress(sqlite3.Error, UnicodeError):  # An older file lacks the last two.
            self._rows(f"SELECT {', '.join(_COLUMNS)} FROM posts LIMIT 0")
            columns = [*_COLUMNS]
        query = f"SELECT {', '.join(columns)} FROM posts WHERE post = ?"
        last_read = 0
        for number in count(1):
            with suppress(sqlite3.Error, ValueError, TypeError, msgspec.MsgspecError):
                for row in self._rows(query, number):
                    last_read = number
                    yield _post(row)
                if last_read < number and self._ends_before(number):
                    return
            if number - last_read > _LONGEST_GAP:
                return

    def _ends_before(self, number: int) -> bool:
        return not self._rows("SELECT 1 FROM posts WHERE post > ? LIMIT 1", number)


def _post(row: tuple[Any, ...]) -> Post:
    values = dict(zip(_COLUMNS, row, strict=True))
    for name in _JSON:
        if (stored := values.pop(name)) is not None:
            values[name] = msgspec.json.decode(stored)
    post = msgspec.convert(values, Post)
    if not _YEAR_1 <= post.time <= time.time_ns() // 1000 + 2 * slots.duration("1d"):
        raise ValueError("a garbled time")
    return post
