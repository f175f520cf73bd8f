"""Write the results of one slot."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from topictide.records import SlotResult
from topictide.store.meta import Queries, to_json
from topictide.store.posts import BEGINNING
from topictide.store.settled import Extent

BY_SLOT = (
    *("slots", "linkages", "topics", "themes", "timeline", "terms", "strand_timeline"),
    *("merges", "splits", "boilerplate"),
)
# A statement costs as much as a row. With OR FAIL it keeps no copy of the pages that it changes.
_ROWS_AT_ONCE = 32, 1


class Results(Queries):
    def end_of_closed_slots(self) -> int:
        """A post that comes for an earlier time than this is late."""
        last = "SELECT slot_end FROM {} ORDER BY slot DESC LIMIT 1".format
        ends = (self._value(last(rows)) for rows in ("slots WHERE NOT partial", "late_slots"))
        return max((end for end in ends if end is not None), default=BEGINNING)

    def sizes(self) -> dict[int, int]:
        """Count each modelled slot's posts."""
        return dict(self._rows("SELECT slot, posts FROM slots ORDER BY slot"))

    def has_open_slots(self) -> bool:
        return bool(self._value("SELECT partial FROM slots ORDER BY slot DESC LIMIT 1"))

    def highest_ids(self, before: int) -> tuple[int, int]:
        """Return the highest chain and strand of the slots before this time, or 0."""
        query = "SELECT coalesce(max({}), 0) FROM {} WHERE slot < ?".format
        chain = self._value(query("chain", "timeline"), before)
        return chain, self._value(query("strand", "strand_timeline"), before)

    def models(self) -> list[tuple[int, int, int]]:
        """Return each version of the model, with the first and the last slot that it is behind."""
        return self._rows("SELECT model, min(slot), max(slot) FROM slots GROUP BY 1 ORDER BY 2")

    def groups_of_posts(self, start: int, end: int) -> list[tuple[int, int]]:
        """Return the chain and strand, or -1, of each post of this time, in (time, id) order."""
        query = """
            SELECT coalesce(chain, -1), coalesce(strand, -1)
            FROM posts LEFT JOIN assignments USING (post)
            WHERE late = 0 AND time >= ? AND time < ? ORDER BY time, id, platform"""
        return self._rows(query, start, end)

    def merges(self, start: int, end: int) -> dict[int, int]:
        query = "SELECT chain, merged_into FROM merges WHERE slot >= ? AND slot < ?"
        return dict(self._rows(query, start, end))

    def forget_from(self, start: int) -> None:
        """Drop the results from this time on, which are about to be made again."""
        posts = "SELECT post FROM posts WHERE late = 0 AND time >= ?"
        self._connection.execute(f"DELETE FROM assignments WHERE post IN ({posts})", (start,))
        for table in BY_SLOT:
            self._connection.execute(f"DELETE FROM {table} WHERE slot >= ?", (start,))
        self._connection.execute("DELETE FROM summaries WHERE slot_end > ?", (start,))
        if (settled := self._meta.get("settled")) and start < Extent(*settled).end:
            self._meta.put("settled", None)
        # It belongs to a hindsight fit, which always starts again from the first slot.
        self._connection.execute("DELETE FROM bic")

    def write_slot(self, result: SlotResult) -> None:
        for table, columns in result.items():
            width, row = len(columns), f"({', '.join('?' * len(columns))})"
            values = [*chain.from_iterable(zip(*map(_storable, columns.values()), strict=True))]
            insert, done = f"INSERT OR FAIL INTO {table} ({', '.join(columns)}) VALUES ", 0
            for n_rows in _ROWS_AT_ONCE:
                starts = range(done, len(values) - n_rows * width + 1, n_rows * width)
                self._connection.executemany(
                    insert + ", ".join([row] * n_rows),
                    (values[start : start + starts.step] for start in starts),
                )
                done += len(starts) * starts.step


def _storable(column: Sequence[Any]) -> Sequence[Any]:
    if type(next((value for value in column if value is not None), None)) is not list:
        return column
    return [None if value is None else to_json(value) for value in column]
