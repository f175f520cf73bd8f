"""The versions of the run file, and the way from each to the latest.

All that an older format needs is here. Such a file is changed only when something is written to
it; a reader migrates a private copy.
"""

import json
import re
import sqlite3
from contextlib import closing
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from topictide.store import ids

FORMAT_VERSION = 3
APPLICATION_ID = int.from_bytes(b"tide")


class Table(NamedTuple):
    definition: str
    columns: dict[str, str]  # with their types


def version(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]


def is_latest(connection: sqlite3.Connection) -> bool:
    has_all = connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'codes'")
    return version(connection) == FORMAT_VERSION and bool(has_all.fetchone())


def schema(name: str) -> str:
    return files(__package__).joinpath(f"{name}.sql").read_text("utf-8")


def create(connection: sqlite3.Connection) -> None:
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    connection.executescript(schema("schema"))


def migrate(connection: sqlite3.Connection) -> None:
    """Bring an older file up to date, but for its view. Call it inside a transaction."""
    if is_latest(connection):
        return
    execute, present = connection.execute, tables(connection)
    for name, table in latest().items():
        if name not in present:
            execute(table.definition)
            continue
        for column in (column for column in table.columns if column not in present[name].columns):
            execute(f"ALTER TABLE {name} ADD COLUMN {column} {table.columns[column]}")
    _migrate_format_1(connection)
    indexes = "SELECT name FROM sqlite_master WHERE type = 'index' AND name GLOB '*_by_*'"
    for (name,) in execute(indexes).fetchall():  # `watch` made them, and the view has its own
        execute(f"DROP INDEX [{name}]")
    _migrate_edits(connection)
    execute("REPLACE INTO meta VALUES ('unembedded', 'true')")  # It stored no vectors.
    execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _migrate_format_1(connection: sqlite3.Connection) -> None:
    """Its slots have no model. They may since have been continued in format 2."""
    execute = connection.execute
    # Its readers gave some posts other ids and texts, and their input may be given again.
    posts = """
        SELECT time, source, row, text, author FROM posts
        WHERE ? = 1 OR time < (SELECT max(slot_end) FROM slots WHERE model IS NULL)"""
    found = (ids.fingerprints(*post) for post in execute(posts, (version(connection),)))
    connection.executemany("INSERT OR IGNORE INTO fingerprints VALUES (?), (?)", found)
    # No later tracker can use its state, and its topics have their theme's chain.
    for name in "tracker_features", "tracker_chains":
        execute(f"DROP TABLE IF EXISTS {name}")
    execute(
        """UPDATE topics SET chain = (
            SELECT chain FROM themes WHERE (slot, theme) = (topics.slot, topics.theme))
        WHERE slot IN (SELECT slot FROM slots WHERE model IS NULL)"""
    )
    execute("UPDATE slots SET model = 1 WHERE model IS NULL")


def _migrate_edits(connection: sqlite3.Connection) -> None:
    """Names become edits. They get negative numbers, since nothing tells when they were given."""
    execute = connection.execute
    edits = [json.loads(stored) for (stored,) in execute("SELECT arguments FROM edits")]
    for edit in edits:
        if "query" in edit and version(connection) == 2:
            edit["query"] = _query_of_format_2(edit["query"])
    for (names,) in execute("SELECT value FROM meta WHERE key = 'names'").fetchall():
        for number, (chain, name) in enumerate(json.loads(names).items(), 1):
            edits.append({"action": "rename", "stories": [int(chain)], "label": name})
            edits[-1]["edit"] = -number
        execute("DELETE FROM meta WHERE key = 'names'")
        execute("INSERT OR IGNORE INTO meta VALUES ('edits_made', '0')")
    for edit in edits:
        execute("REPLACE INTO edits VALUES (?, ?)", (edit["edit"], json.dumps(edit)))


def _query_of_format_2(query: str) -> str:
    """Write a defined story's query so that it matches what it did.

    NOT was a word, brackets and other signs meant nothing, and OR joined only wanted terms.
    """
    quotes = '"“”„«»'
    pieces = re.findall(
        rf"(-?)(?:[{quotes}]([^{quotes}]*)[{quotes}]?|([^\s{quotes}]+))", query[:2000]
    )
    terms, after_or, can_join, room = [], False, False, 100
    for minus, quoted, bare in pieces:
        if not minus and bare in ("OR", "AND") and len(pieces) > 1:
            after_or = bare == "OR"
        elif (words := len(re.findall(r"[^\W_]+", quoted or bare))) and (room := room - words) >= 0:
            is_plain = re.fullmatch(r"(?!(?:and|or|not|(?:near|adj)\d*)$)\w[\w'.-]*\*?", bare, re.I)
            joint = ["OR"] if after_or and can_join and not minus else []
            terms += [*joint, minus + (bare if is_plain else f'"{quoted or bare}"')]
            after_or, can_join = False, not minus
    return " ".join(terms)


@cache
def latest(*more: str) -> dict[str, Table]:
    """Return the tables of the record, and those of these other schemas."""
    with closing(sqlite3.connect(":memory:")) as connection:
        create(connection)
        for name in more:
            connection.executescript(schema(name))
        return tables(connection)


def tables(connection: sqlite3.Connection) -> dict[str, Table]:
    query = (
        "SELECT name, sql FROM sqlite_master WHERE type = 'table' AND sql NOT LIKE '% VIRTUAL %'"
    )
    columns = "SELECT name, type FROM pragma_table_info(?)"
    return {
        name: Table(definition, dict(connection.execute(columns, (name,))))
        for name, definition in connection.execute(query).fetchall()
    }
