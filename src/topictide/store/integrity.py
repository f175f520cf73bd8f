"""Look through a run for damage: in SQLite's pages, in the cells, and between the tables."""

import sqlite3
from collections.abc import Iterator

from topictide.settings import Settings
from topictide.store import formats
from topictide.store.faults import lacks_space
from topictide.store.meta import Meta
from topictide.store.view import ViewTables

_TYPES = {"INTEGER": "integer", "REAL": "real", "TEXT": "text", "BLOB": "blob"}
_JSON = {"value", "hashtags", "links", "images", "fields", "predicted_tags", "keywords", "counts"}
_JSON |= {"typical_ids", "post_ids", "focus", "without", "arguments", "keys", "design", "estimate"}
_JSON |= {"extras", "stems"}


def _differences(table: str, keys: str) -> str:
    """The groups whose `posts` in this table are not those that are assigned to them."""
    return f"""
        SELECT count(*) FROM (
            SELECT 1 FROM (
                SELECT slot, {keys}, posts FROM {table} UNION ALL
                SELECT slot, {keys}, -1 FROM assignments
                WHERE {keys.split(",")[0]} IS NOT NULL AND status != 'late')
            GROUP BY slot, {keys} HAVING sum(posts) != 0)"""


# Each query counts what must not be there.
_RULES = {
    "posts that are neither modelled, late nor waiting": """
        SELECT count(*) FROM posts LEFT JOIN assignments USING (post)
        WHERE late = 0 AND slot IS NULL AND (
            NOT EXISTS (SELECT 1 FROM meta WHERE key = 'pending' AND value = 'true')
            OR time < (SELECT max(slot_end) FROM slots WHERE NOT partial))""",
    "results for a post that is missing, late or in another slot": """
        SELECT count(*) FROM assignments LEFT JOIN posts USING (post)
        LEFT JOIN slots USING (slot) LEFT JOIN late_slots USING (slot)
        WHERE (posts.late = (status = 'late') AND time >= slot
            AND time < iif(posts.late, late_slots.slot_end, slots.slot_end)) IS NOT 1""",
    "slots that miscount their posts": """
        SELECT count(*) FROM (
            SELECT slot, posts, 0 AS with_late FROM slots
            UNION ALL SELECT slot, posts, 1 FROM late_slots)
        LEFT JOIN (
            SELECT slot, count(*) AS found, sum(status = 'late') AS late
            FROM assignments GROUP BY slot) USING (slot)
        WHERE posts IS NOT iif(with_late, found, found - late)""",
    "rows of the timeline that differ from the posts": _differences("timeline", "chain"),
    "rows of the strands' timeline that differ from the posts": _differences(
        "strand_timeline", "strand, chain"
    ),
}


def findings(connection: sqlite3.Connection) -> Iterator[str]:
    """Yield a line for each thing that is wrong. This reads the whole file."""
    checks = [("its pages", _pages), ("its settings", _settings)]
    if formats.version(connection) == formats.FORMAT_VERSION:
        checks += [("its tracker", _tracker), ("its cells", _cells), ("its counts", _counts)]
    for subject, check in checks:
        try:
            yield from check(connection)
        except Exception as error:  # Damaged bytes can make any parser fail in any way.
            if lacks_space(error):
                raise
            yield f"{subject} can't be read: {str(error)[:100]}"


def check_settings(settings: Settings) -> None:
    """Those that are texts keep their type when they are garbled."""
    names = ("slot", "grace", "timezone", "similarity")
    Settings().updated({name: getattr(settings, name) for name in names})


def _pages(connection: sqlite3.Connection) -> Iterator[str]:
    for (report,) in connection.execute("PRAGMA main.integrity_check(3)").fetchall():
        if report != "ok":
            yield f"SQLite reports: {report.splitlines()[-1]}"


def _settings(connection: sqlite3.Connection) -> Iterator[str]:
    check_settings(Meta(connection).settings())
    yield from ()


def _tracker(connection: sqlite3.Connection) -> Iterator[str]:
    from topictide.store.tracker import Tracker

    Tracker(connection).load()
    yield from ()


def _cells(connection: sqlite3.Connection) -> Iterator[str]:
    tables = formats.latest("view") if ViewTables(connection).exist() else formats.latest()
    for name, table in tables.items():
        if not name.startswith("post_words"):  # Those are FTS5's own.
            yield from _cells_of(name, table.columns, connection)


def _cells_of(table: str, columns: dict[str, str], connection: sqlite3.Connection) -> Iterator[str]:
    tests = [f"typeof([{name}]) IN ('null', '{_TYPES[kind]}')" for name, kind in columns.items()]
    tests += [f"([{name}] IS NULL OR json_valid([{name}]))" for name in _JSON & set(columns)]
    query = f"SELECT count(*) FROM {table} WHERE NOT ({' AND '.join(tests)})"
    if count := connection.execute(query).fetchone()[0]:
        yield f"rows of table {table} with a garbled cell: {count:,}"
    # Only reading a text shows whether it is UTF-8.
    if texts := [f"[{name}]" for name, kind in columns.items() if kind == "TEXT"]:
        try:
            for _ in connection.execute(f"SELECT {', '.join(texts)} FROM {table}"):
                pass
        except sqlite3.OperationalError as error:
            yield f"table {table} can't be read: {str(error)[:100]}"


def _counts(connection: sqlite3.Connection) -> Iterator[str]:
    for what, query in _RULES.items():
        if count := connection.execute(query).fetchone()[0]:
            yield f"{what}: {count:,}"
