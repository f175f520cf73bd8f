"""The versions of the run file, and the way from each to the latest.

A format only adds tables and columns to the one before it. So an older file can be read as it is,
behind temporary stand-ins for what it lacks, and is changed only when something is written.
"""

import json
import re
import sqlite3
from contextlib import closing
from functools import cache
from importlib.resources import files
from typing import NamedTuple

FORMAT_VERSION = 3
APPLICATION_ID = int.from_bytes(b"tide")
_OF_THE_FIRST_MODEL = ("tracker_features", "tracker_chains")  # No later one can use them.


class Table(NamedTuple):
    definition: str
    columns: dict[str, str]  # with their types


def version(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]


def create(connection: sqlite3.Connection) -> None:
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    connection.executescript(files(__package__).joinpath("schema.sql").read_text("utf-8"))


def stand_in(connection: sqlite3.Connection) -> None:
    """Make an older file look like the latest to this connection, without writing to it."""
    if lacking := _lacking(connection):
        connection.execute("PRAGMA temp_store = MEMORY")
    for name, (missing, is_new) in lacking.items():
        nulls = ", ".join(f"NULL AS {column}" for column in missing)
        rows = f"{nulls} WHERE 0" if is_new else f"*, {nulls} FROM main.{name}"
        connection.execute(f"CREATE TEMP VIEW {name} AS SELECT {rows}")


def migrate(connection: sqlite3.Connection) -> None:
    """Bring an older file up to date. Call it inside a transaction."""
    temporary = connection.execute("SELECT name FROM temp.sqlite_master").fetchall()
    stand_ins = [name for (name,) in temporary if name in latest()]
    if not stand_ins and version(connection) == FORMAT_VERSION:
        return
    for name in stand_ins:  # Another program may have migrated the file since they were made.
        connection.execute(f"DROP VIEW temp.{name}")
    for name, (missing, is_new) in _lacking(connection).items():
        if is_new:
            connection.execute(latest()[name].definition)
            continue
        for column, kind in missing.items():
            connection.execute(f"ALTER TABLE {name} ADD COLUMN {column} {kind}")
    for table in _OF_THE_FIRST_MODEL:
        connection.execute(f"DROP TABLE IF EXISTS {table}")
    for number, stored in connection.execute("SELECT * FROM edits").fetchall():
        query = "UPDATE edits SET arguments = ? WHERE edit = ?"
        connection.execute(query, (edit_of(connection, stored), number))
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def edit_of(connection: sqlite3.Connection, stored: str) -> str:
    """Return a stored edit as the latest format has it."""
    if version(connection) >= 3 or "query" not in (edit := json.loads(stored)):
        return stored
    return json.dumps(edit | {"query": _query_of_format_2(edit["query"])})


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


def _lacking(connection: sqlite3.Connection) -> dict[str, tuple[dict[str, str], bool]]:
    """Return, by table, the columns that the file lacks, and whether that is all of them."""
    present, lacking = _tables(connection), {}
    for name, table in latest().items():
        known = present[name].columns if name in present else {}
        if missing := {c: kind for c, kind in table.columns.items() if c not in known}:
            lacking[name] = missing, not known
    return lacking


@cache
def latest() -> dict[str, Table]:
    with closing(sqlite3.connect(":memory:")) as connection:
        create(connection)
        return _tables(connection)


def _tables(connection: sqlite3.Connection) -> dict[str, Table]:
    tables = "SELECT name, sql FROM main.sqlite_master WHERE type = 'table'"
    columns = "SELECT name, type FROM pragma_table_info(?, 'main')"
    return {
        name: Table(definition, dict(connection.execute(columns, (name,))))
        for name, definition in connection.execute(tables).fetchall()
    }
