"""The fitted subjects, and each post's shares of them."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import msgspec

from topictide.store.meta import EXCERPT, LISTED, Queries, to_json
from topictide.store.undescribed import Undescribed, undescribed_posts

if TYPE_CHECKING:
    from numpy import ndarray

_EXAMPLES = 150  # passages that a subject is named by
_SCATTERED = "CAST(round(fit * 1000000) AS INTEGER) % 1009"


class Fit(msgspec.Struct, frozen=True):
    ids: list[int] = []  # in the order of the model
    codes: dict[int, str] = {}  # the names from the codebook
    highest: int = 0  # of all the ids that there have been
    number: int = 0  # of the fits so far
    posts: int = 0
    until: int = 0  # the key of the last post that the fit saw,
    scored: int = 0  # and of the last one that has its shares


class Subjects(Queries):
    def fit(self) -> Fit:
        return self._meta.get_as("subjects", Fit) or Fit()

    def note(self, fit: Fit) -> None:
        self._meta.put("subjects", fit)

    def model(self) -> dict[str, "ndarray"]:
        from topictide.store import arrays  # It brings NumPy, which readers don't need.

        return arrays.load(self._connection, "subject_model")

    def add(self, rows: Iterable[tuple[Any, ...]], table: str = "shares") -> None:
        """Each has the columns of `shares`."""
        self._connection.executemany(f"INSERT INTO {table} VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def propose(self, rows: Iterable[tuple[Any, ...]] | None) -> None:
        """Hold a new fit's shares, or else the stored ones, until their subjects have ids."""
        execute = self._connection.execute
        execute("DROP TABLE IF EXISTS temp.proposed")
        execute("CREATE TEMP TABLE proposed AS SELECT * FROM shares WHERE ?", (rows is None,))
        self.add(rows or (), "proposed")

    def overlaps(self) -> list[tuple[int, int, float]]:
        """Return Dice's overlap of the shares of each stored subject and proposed one."""
        query = """
            WITH pairs AS (
                SELECT old.subject AS old, new.subject AS new,
                    sum(min(old.share, new.share)) AS both
                FROM proposed AS new CROSS JOIN shares AS old USING (post) GROUP BY 1, 2),
            olds AS (SELECT subject AS old, sum(share) AS size FROM shares GROUP BY 1),
            news AS (
                SELECT subject AS new, sum(share) AS size FROM proposed WHERE post <= ? GROUP BY 1)
            SELECT old, new, round(2 * both / (olds.size + news.size), 6)
            FROM pairs JOIN olds USING (old) JOIN news USING (new)"""
        return self._rows(query, self.fit().scored) if self.fit().ids else []

    def proposed_sizes(self) -> dict[int, float]:
        return dict(self._rows("SELECT subject, round(sum(share), 4) FROM proposed GROUP BY 1"))

    def keep(self, fit: Fit, ids: Mapping[int, int], model: Mapping[str, "ndarray"]) -> None:
        """Store the proposed shares under these ids. Rows that are the same stay as they are."""
        from topictide.store import arrays

        execute = self._connection.execute
        cases = " ".join(f"WHEN {old:d} THEN {new:d}" for old, new in ids.items())
        execute(f"UPDATE proposed SET subject = CASE subject {cases} WHEN 0 THEN 0 END")
        if self.fit().ids:
            gone = "SELECT post, subject FROM (SELECT * FROM shares EXCEPT SELECT * FROM proposed)"
            execute(f"DELETE FROM shares WHERE (post, subject) IN ({gone})")
        execute("INSERT OR IGNORE INTO shares SELECT * FROM proposed")
        execute("DROP TABLE temp.proposed")
        arrays.save(self._connection, "subject_model", model)
        self.note(fit)

    def mains(self) -> list[tuple[int, int]]:
        """Return the key and the main subject of each counted post that has one."""
        return self._rows(
            "SELECT post, subject FROM shares JOIN assignments USING (post) WHERE is_main"
        )

    def are_mixed(self) -> bool:
        """Say if a post's main subject is usually under half of it."""
        return bool(self._value("SELECT avg(share) < 0.5 FROM shares WHERE is_main"))

    # The view

    def keep_moves(self, moves: set[tuple[int, int, int]]) -> set[int]:
        """Store which shares the splits have moved. Return the posts for which that is new."""
        before = set(self._rows("SELECT * FROM moved_shares"))
        run = self._connection.executemany
        run("DELETE FROM moved_shares WHERE (post, subject, part) = (?, ?, ?)", before - moves)
        run("INSERT INTO moved_shares VALUES (?, ?, ?)", moves - before)
        return {post for post, _, _ in before ^ moves}

    def of_posts(self, keys: list[int]) -> list[tuple[int, int]]:
        return self._rows(f"SELECT post, subject FROM shares WHERE post IN {LISTED}", to_json(keys))

    def withheld(self) -> list[int]:
        """Return a few numbers that change when the withheld posts do."""
        return [
            *self._rows(
                "SELECT count(*), sum(post * post % 1000003), sum(is_excluded) FROM withheld"
            )[0]
        ]

    def passages(self, leaders: Mapping[int, int], hidden: set[int]) -> Undescribed | None:
        """Draw from the better half of each subject's passages, among those that the fit saw."""
        cases = " ".join(f"WHEN {part:d} THEN {leader:d}" for part, leader in leaders.items())
        own = f"CASE chain {cases} WHEN 0 THEN 0 ELSE chain END"
        listed = ", ".join(f"{id:d}" for id in hidden)
        rows = f"""
            SELECT post, {own} AS own, start, size, fit FROM part_shares
            WHERE post <= {self.fit().until:d}
                AND (post NOT IN (SELECT post FROM withheld) OR own IN ({listed}))"""
        drawn = f"""
            SELECT *, dense_rank() OVER (PARTITION BY own ORDER BY {_SCATTERED}, fit) AS place
            FROM (SELECT *, round(avg(fit) OVER (PARTITION BY own), 7) AS usual FROM ({rows}))
            WHERE fit >= usual"""
        copies = f"""
            SELECT 0 AS slot, own, fit, {EXCERPT},
                row_number() OVER (PARTITION BY own, place ORDER BY time, id, platform) AS copy
            FROM ({drawn}) CROSS JOIN posts USING (post) WHERE place <= {_EXAMPLES}"""
        return undescribed_posts(
            self._rows, f"SELECT * FROM ({copies}) WHERE copy <= 2", 2 * _EXAMPLES
        )
