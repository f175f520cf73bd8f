"""The run's single values, each stored as JSON under a key."""

from sqlite3 import Connection
from typing import Any

import msgspec

from topictide.settings import Settings


def get(connection: Connection, key: str, default: Any = None) -> Any:
    row = connection.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return default if row is None else msgspec.json.decode(row[0])


def put(connection: Connection, key: str, value: Any) -> None:
    connection.execute("REPLACE INTO meta VALUES (?, ?)", (key, to_json(value)))


def settings(connection: Connection) -> Settings:
    return msgspec.convert(get(connection, "settings"), Settings)


def to_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
