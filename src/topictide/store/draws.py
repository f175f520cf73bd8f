"""The samples that were drawn for coding, and what their sheets showed."""

from collections.abc import Collection
from typing import Any

import msgspec

from topictide.store.meta import Queries, to_json


class Draw(msgspec.Struct, frozen=True):
    story: int
    fingerprint: list[int]  # of the story's posts at the time
    sizes: list[int]  # of the strata: the story, then the other posts from the likest on
    posts: list[int]  # their stored keys, in the sheet's order; 0 for one that is gone
    strata: list[int]  # of those posts
    withheld: int = 0  # hidden and excluded posts, which were in no stratum


def fingerprint(keys: Collection[int]) -> list[int]:
    return [len(keys), sum(keys)]


class Draws(Queries):
    def count(self) -> int:
        return self._value("SELECT count(*) FROM draws")

    def forget(self) -> None:
        for table in "draws", "codes":
            self._connection.execute(f"DELETE FROM {table}")

    def add(self, draw: Draw) -> None:
        self._connection.execute("INSERT INTO draws (design) VALUES (?)", (to_json(draw),))

    def put(self, number: int, draw: Draw, estimate: dict[str, Any] | None) -> None:
        values = number, to_json(draw), estimate and to_json(estimate)
        self._connection.execute("REPLACE INTO draws VALUES (?, ?, ?)", values)

    def with_estimates(self) -> list[tuple[int, Draw, dict[str, Any] | None]]:
        """The latest is last. Only those whose sheets were read back have an estimate."""
        return [
            (number, msgspec.json.decode(design, type=Draw), msgspec.json.decode(row or "null"))
            for number, design, row in self._rows("SELECT * FROM draws ORDER BY draw")
        ]

    def all(self) -> dict[int, Draw]:
        return {number: draw for number, draw, _ in self.with_estimates()}

    def keep_estimate(self, number: int, estimate: dict[str, Any]) -> None:
        query = "UPDATE draws SET estimate = ? WHERE draw = ?"
        self._connection.execute(query, (to_json(estimate), number))

    def codes(self, number: int) -> dict[str, dict[int, bool | None]]:
        """Return each coder's codes, by their places in the draw."""
        found: dict[str, dict[int, bool | None]] = {}
        for coder, place, fits in self._rows(
            "SELECT coder, place, fits FROM codes WHERE draw = ?", number
        ):
            found.setdefault(coder, {})[place] = None if fits is None else bool(fits)
        return found

    def keep_code(self, number: int, coder: str, place: int, fits: bool | None) -> None:
        self._connection.execute(
            "REPLACE INTO codes VALUES (?, ?, ?, ?)", (number, coder, place, fits)
        )
