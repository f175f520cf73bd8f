"""Posts that came after their slot was closed. They count in stories, and not in the record."""

from collections.abc import Iterable, Sequence
from typing import Any

from topictide.store.meta import FULL_TEXT, Queries

_UNFILED = "FROM posts LEFT JOIN assignments USING (post) WHERE late = 1 AND slot IS NULL"


class Late(Queries):
    def count_unfiled(self) -> int:
        return self._value(f"SELECT count(*) {_UNFILED}")

    def times(self) -> Iterable[int]:
        rows = self._connection.execute("SELECT time FROM posts WHERE late = 1 ORDER BY time")
        return (time for (time,) in rows)

    def unfiled(self) -> list[tuple[int, int]]:
        """Return the time and the key of each, in time order."""
        return self._rows(f"SELECT time, post {_UNFILED} ORDER BY time")

    def file(self, rows: Iterable[Sequence[Any]]) -> None:
        """Each has a post's key, slot, chain, strand and sentiment. No such post is typical."""
        self._connection.executemany(
            "INSERT INTO assignments (post, slot, chain, late_strand, sentiment, status, score) "
            "VALUES (?, ?, ?, ?, ?, 'late', 0.0)",
            rows,
        )

    def slots(self) -> list[tuple[int, int]]:
        return self._rows("SELECT slot, slot_end FROM late_slots")

    def recount(self, start: int, end: int) -> None:
        self._connection.execute("DELETE FROM late_slots WHERE slot = ?", (start,))
        self._connection.execute(
            f"""INSERT INTO late_slots
            SELECT ?1, ?2, count(*), count(DISTINCT {FULL_TEXT}), sum(late)
            FROM posts CROSS JOIN assignments USING (post)
            WHERE late IN (0, 1) AND time >= ?1 AND time < ?2 GROUP BY slot HAVING sum(late)""",
            (start, end),
        )

    def admit_from(self, start: int) -> None:
        """Let those from this time on be modelled. The others must be filed again."""
        execute = self._connection.execute
        execute("DELETE FROM assignments WHERE post IN (SELECT post FROM posts WHERE late = 1)")
        execute("DELETE FROM late_slots")
        execute("UPDATE posts SET late = 0 WHERE late = 1 AND time >= ?", (start,))
