"""The run's single values, each stored as JSON under a key."""

from sqlite3 import Connection
from typing import Any

import msgspec

from topictide.settings import Settings

LISTED = "(SELECT value FROM json_each(?))"  # for `IN`, with a JSON list as the value
STRAND = "coalesce(strand, late_strand)"  # which decides a post's story after a split
FULL_TEXT = "coalesce(title || char(10), '') || text"


class Meta:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def get(self, key: str, default: Any = None) -> Any:
        row = self._connection.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return default if row is None else msgspec.json.decode(row[0])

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

    def _value(self, query: str, *values: Any) -> Any:
        """Return the first cell, or None if there is no row."""
        row = self._connection.execute(query, values).fetchone()
        return row and row[0]


def to_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
