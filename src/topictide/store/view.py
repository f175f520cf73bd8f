"""The view's tables as a whole: whether they are up to date, and writing their rows."""

import re
from typing import NamedTuple

import polars as pl
import polars.selectors as cs

from topictide.records import SUBJECTS
from topictide.store import formats
from topictide.store.meta import Queries, to_json, where

# It goes up whenever the same run would give another view, which the next write then builds anew.
VIEW_VERSION = 5


class Written(NamedTuple):
    """What the record has gained or lost since the last refresh."""

    since: int | None  # the first slot that has changed
    strands: set[int]


class ViewTables(Queries):
    def exist(self) -> bool:
        return self._meta.get("view_version") == VIEW_VERSION

    def are_current(self) -> bool:
        return self.exist() and not self._value("SELECT 1 FROM stale")

    def create(self) -> None:
        """Start with an empty view, to which the whole record is new."""
        execute, statements = self._connection.execute, formats.schema("view").split("\n\n")
        for statement in statements:
            if found := re.search(r"(?m)^CREATE (?:VIRTUAL )?(\w+) (\w+)", statement):
                execute("DROP {} IF EXISTS {}".format(*found.groups()))
                execute(statement)
        execute("INSERT INTO stale SELECT post, slot, chain, strand FROM assignments")
        execute(
            "DELETE FROM meta WHERE key IN "
            "('grouping', 'indexed', 'counted', 'stream', 'subject_basis', 'summed')"
        )
        self._meta.put("view_version", VIEW_VERSION)

    def count_stories(self) -> int:
        return self._value("SELECT count(*) FROM stories WHERE story < ?", SUBJECTS)

    def written(self) -> Written:
        """An open slot that was modelled again and came out the same has not changed."""
        self._connection.execute(
            """DELETE FROM stale WHERE slot < (
                SELECT coalesce(min(slot), 1e19) FROM (
                    SELECT slot FROM stale GROUP BY post, slot, chain, strand
                    HAVING count(*) % 2 OR post IS NULL))"""
        )
        strands = self._column("SELECT DISTINCT strand FROM stale WHERE strand IS NOT NULL")
        return Written(self._value("SELECT min(slot) FROM stale"), set(strands))

    def mark_current(self) -> None:
        self._connection.execute("DELETE FROM stale")
        self._meta.put("revision", self._meta.get("revision", 0) + 1)

    def delete(self, table: str, **among: object) -> None:
        test, values = where(among)
        self._connection.execute(f"DELETE FROM {table} {test}", values)

    def delete_slots(self, starts: dict[int, int]) -> None:
        """Delete each story's rows from its slot on."""
        query = "DELETE FROM story_slots WHERE story = ? AND slot >= ?"
        self._connection.executemany(query, starts.items())

    def insert(self, table: str, rows: pl.DataFrame) -> None:
        query = f"INSERT INTO {table} ({', '.join(rows.columns)}) VALUES ({_holes(rows)})"
        self._connection.executemany(query, _storable(rows).iter_rows())

    def update(self, table: str, rows: pl.DataFrame) -> None:
        """The first column is the key."""
        key, *others = rows.columns
        query = f"UPDATE {table} SET ({', '.join(others)}) = ({_holes(rows[others])})"
        self._connection.executemany(
            f"{query} WHERE {key} = ?", _storable(rows[[*others, key]]).iter_rows()
        )


def _holes(rows: pl.DataFrame) -> str:
    return ", ".join("?" * rows.width)


def _storable(rows: pl.DataFrame) -> pl.DataFrame:
    lists = (
        pl.Series(
            column.name, [x if x is None else to_json(x) for x in column.to_list()], pl.String
        )
        for column in rows.select(cs.list())
    )
    return rows.with_columns(*lists, cs.datetime().cast(pl.Int64))
