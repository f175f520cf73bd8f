"""The few posts and counts that a report needs."""

from sqlite3 import Connection
from typing import Any

import msgspec

from topictide.store import tables

# Ids need not be unique, so the slot and chain tell a post from its namesakes.
_POST = """
    SELECT id, platform, time, author, title, text, links, sentiment
    FROM posts CROSS JOIN assignments USING (post)
    WHERE id = ? AND slot = ? AND chain = ? ORDER BY score DESC, time LIMIT 1"""


def post(connection: Connection, id: str, slot: int, chain: int) -> dict[str, Any]:
    cursor = connection.execute(_POST, (id, slot, chain))
    found = dict(zip((column[0] for column in cursor.description), cursor.fetchone(), strict=True))
    return found | {"links": msgspec.json.decode(found["links"] or "[]")}


def statuses(connection: Connection) -> dict[str, int]:
    """Count the posts by status. Those that wait to be modelled are `pending`."""
    counts = dict(connection.execute("SELECT status, count(*) FROM assignments GROUP BY status"))
    counts["late"] = tables.count_late(connection)
    stored = connection.execute("SELECT count(*) FROM posts").fetchone()[0]
    return counts | {"pending": stored - sum(counts.values())}


def skipped(connection: Connection) -> list[tuple[str, int]]:
    """Count the skipped records by the kind of reason. Its details may quote the input."""
    query = """
        SELECT substr(reason, 1, instr(reason || ':', ':') - 1) AS kind, count(*) AS records
        FROM skipped GROUP BY kind ORDER BY records DESC, kind"""
    return connection.execute(query).fetchall()


def topics_per_slot(connection: Connection) -> dict[int, int]:
    return dict(connection.execute("SELECT slot, count(*) FROM topics GROUP BY slot"))
