"""The samples that were drawn for coding, and what their sheets showed."""

from typing import Any

import msgspec

from topictide.store.meta import Queries, to_json


class Draw(msgspec.Struct, frozen=True):
    story: int
    fingerprint: list[int]  # of the story's posts at the time
    sizes: list[int]  # of the strata: the story, then the other posts from the likest on
    posts: list[int]  # their stored keys, in the sheet's order
    strata: list[int]  # of those posts


class Draws(Queries):
    def count(self) -> int:
        return self._value("SELECT count(*) FROM draws")

    def add(self, draw: Draw) -> None:
        self._connection.execute("INSERT INTO draws (design) VALUES (?)", (to_json(draw),))

    def all(self) -> dict[int, Draw]:
        rows = self._rows("SELECT draw, design FROM draws ORDER BY draw")
        return {number: msgspec.json.decode(design, type=Draw) for number, design in rows}

    def keep_estimate(self, number: int, estimate: dict[str, Any]) -> None:
        query = "UPDATE draws SET estimate = ? WHERE draw = ?"
        self._connection.execute(query, (to_json(estimate), number))

    def estimates(self) -> list[tuple[Draw, dict[str, Any]]]:
        """Return those of the sheets that were read back, the latest draw last."""
        query = "SELECT design, estimate FROM draws WHERE estimate IS NOT NULL ORDER BY draw"
        return [
            (msgspec.json.decode(design, type=Draw), msgspec.json.decode(estimate))
            for design, estimate in self._rows(query)
        ]
