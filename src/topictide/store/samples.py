"""The posts that labels and kinds are judged by."""

from collections.abc import Iterable
from typing import NamedTuple

from topictide.store.meta import FULL_TEXT, Queries, to_json

_DRAW = "CAST(round(score * 10000) AS INTEGER)"
_QUOTABLE = {
    "chain": "members ON chain = id AND is_quotable",
    "strand": """assignments ON strand = id
        AND (post NOT IN (SELECT post FROM withheld) OR id IN withheld_strands)""",
}


class Opening(NamedTuple):
    group: int
    time: int
    author: str | None
    text: str


class Stride(NamedTuple):
    """About one post in `step` of a chain or a strand, in the slots from `start` to `end`."""

    group: int  # what they are drawn for
    id: int
    step: int
    start: int
    end: int


class Samples(Queries):
    def openings(self, level: str, draws: Iterable[Stride], characters: int) -> list[Opening]:
        """Return the start of each post that is drawn, in time order.

        The last digits of `score` draw them, so the draw is the same however the posts arrived.
        """
        fields = (f"json_extract(value, '$[{at}]') AS [{n}]" for at, n in enumerate(Stride._fields))
        query = f"""
            WITH draws AS (SELECT {", ".join(fields)} FROM json_each(?) LIMIT -1),
            drawn AS (
                SELECT [group], post FROM draws CROSS JOIN {_QUOTABLE[level]}
                WHERE slot >= start AND slot < [end] AND {_DRAW} % step = 0)
            SELECT [group], time, author, substr({FULL_TEXT}, 1, ?)
            FROM drawn CROSS JOIN posts USING (post)"""
        rows = map(Opening._make, self._rows(query, to_json([*draws]), characters))
        return sorted(rows, key=lambda row: (row.time, row.text, row.author or ""))

    def of_the_run(self, step: int, characters: int) -> list[Opening]:
        """Return the start of about one in `step` of all the chains' posts, as group 0."""
        query = f"""
            SELECT 0, time, author, substr({FULL_TEXT}, 1, ?)
            FROM assignments CROSS JOIN posts USING (post)
            WHERE ({_DRAW} + chain + slot / 60000000) % ? = 0
            ORDER BY time, text"""
        return [*map(Opening._make, self._rows(query, characters, step))]
