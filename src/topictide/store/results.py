"""Write the results of one slot."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any

from topictide.records import SlotResult
from topictide.store.meta import to_json
from topictide.store.posts import BEGINNING

_BY_SLOT = ("slots", "linkages", "topics", "themes", "timeline", "terms", "merges")


def end_of_closed_slots(connection: Connection) -> int:
    query = "SELECT slot_end FROM slots WHERE NOT partial ORDER BY slot DESC LIMIT 1"
    return (connection.execute(query).fetchone() or (BEGINNING,))[0]


def forget_from(connection: Connection, start: int) -> None:
    """Drop the provisional results of the open slots, which are about to be fitted again."""
    posts = "SELECT post FROM posts WHERE late = 0 AND time >= ?"
    connection.execute(f"DELETE FROM assignments WHERE post IN ({posts})", (start,))
    for table in _BY_SLOT:
        connection.execute(f"DELETE FROM {table} WHERE slot >= ?", (start,))
    connection.execute("DELETE FROM summaries WHERE slot_end > ?", (start,))
    # It belongs to a hindsight fit, which always starts again from the first slot.
    connection.execute("DELETE FROM bic")


def write_slot(connection: Connection, result: SlotResult) -> None:
    for table, columns in result.items():
        names = ", ".join(columns)
        connection.executemany(
            f"INSERT INTO {table} ({names}) VALUES ({', '.join('?' * len(columns))})",
            zip(*map(_storable, columns.values()), strict=True),
        )


def _storable(column: Sequence[Any]) -> Sequence[Any]:
    return [to_json(value) for value in column] if column and type(column[0]) is list else column
