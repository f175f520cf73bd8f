"""The run's single values, each stored as JSON under a key."""

from collections.abc import Mapping
from sqlite3 import Connection
from typing import Any, TypeVar

import msgspec

from topictide.settings import Settings

_Kind = TypeVar("_Kind")
LISTED = "(SELECT value FROM json_each(?))"  # for `IN`, with a JSON list as the value
STRAND = "coalesce(strand, late_strand)"  # which decides a post's story after a split
PART = "nullif(coalesce(settled, chain), 0)"  # of a story, before any edit
FULL_TEXT = "coalesce(title || char(10), '') || text"
# The columns of a post, with only the passage that a row of shares names.
EXCERPT = f"""
    post, id, time, platform, author, hashtags, links, images, iif(start, NULL, title) AS title,
    iif(start, substr({FULL_TEXT}, start + 1, size),
        substr(text, 1, max(size - coalesce(length(title) + 1, 0), 0))) AS text"""


class Meta:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def get(self, key: str, default: Any = None) -> Any:
        row = self._connection.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return default if row is None else msgspec.json.decode(row[0])

    def get_as(self, key: str, kind: type[_Kind]) -> _Kind | None:
        row = self._connection.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return None if row is None else msgspec.json.decode(row[0], type=kind)

    def put(self, key: str, value: Any) -> None:
        self._connection.execute("REPLACE INTO meta VALUES (?, ?)", (key, to_json(value)))

    def settings(self) -> Settings:
        return msgspec.convert(self.get("settings"), Settings)


class Queries:
    """One group of a session's SQL."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._meta = Meta(connection)

    def _rows(self, query: str, *values: Any) -> list[Any]:
        return self._connection.execute(query, values).fetchall()

    def _column(self, query: str, *values: Any) -> list[Any]:
        return [cell for (cell,) in self._connection.execute(query, values)]

    def _value(self, query: str, *values: Any) -> Any:
        """Return the first cell, or None if there is no row."""
        row = self._connection.execute(query, values).fetchone()
        return row and row[0]


def where(among: Mapping[str, Any]) -> tuple[str, list[Any]]:
    """Return a clause with its values. Each column is to have one value, or one of a list or range.

    `part` keeps the posts that are members of one of these parts of stories, and `main` those
    whose main subject is one of these.
    """
    tests, values = [], list[Any]()
    for name, wanted in among.items():
        if isinstance(wanted, range):
            tests.append(f"{name} >= ? AND {name} < ?")
            values += [wanted.start, wanted.stop]
        elif wanted is None:
            tests.append(f"{name} IS NULL")
        else:
            members = f"post IN (SELECT post FROM members WHERE chain IN {LISTED})"
            tests.append(members if name in ("part", "main") else f"{name} IN {LISTED}")
            values.append(to_json(wanted))
    return f"WHERE {' AND '.join(tests)}" if tests else "", values


def to_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
