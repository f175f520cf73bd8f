"""The posts of chains and strands, as labels and searches read them."""

from collections.abc import Iterator
from typing import NamedTuple

from topictide.store.meta import FULL_TEXT, LISTED, Queries, to_json

_BATCH = 50_000
_DRAW = "CAST(round(score * 10000) AS INTEGER)"


class Opening(NamedTuple):
    group: int  # its chain or strand
    time: int
    author: str | None
    text: str


class Members(Queries):
    def openings(
        self, level: str, steps: dict[int, int], start: int, end: int, characters: int
    ) -> list[Opening]:
        """Return the start of about one post in `steps[id]` of each chain or strand, by time.

        The last digits of `score` draw them, so the draw is the same however the posts arrived.
        """
        assert level in ("chain", "strand")
        by_step: dict[int, list[int]] = {}
        for id, step in steps.items():
            by_step.setdefault(step, []).append(id)
        values = {"start": start, "end": end, "characters": characters, "all": to_json([*steps])}
        values |= {f"ids{step}": to_json(ids) for step, ids in by_step.items()}
        among = f"{level} IN (SELECT value FROM json_each(:{{}}))".format
        drawn = " OR ".join(f"{among(f'ids{step}')} AND {_DRAW} % {step} = 0" for step in by_step)
        posts = "quotable" if level == "chain" else "quotable_in_strands"
        query = f"""
            SELECT {level}, time, author, substr({FULL_TEXT}, 1, :characters)
            FROM {posts} CROSS JOIN posts USING (post)
            WHERE slot >= :start AND slot < :end AND {among("all")} AND ({drawn})"""
        rows = map(Opening._make, self._connection.execute(query, values))
        return sorted(rows, key=_order)

    def openings_in_slots(
        self, steps: dict[tuple[int, int], int], characters: int
    ) -> list[tuple[int, Opening]]:
        """Like `openings`, for many pairs of a slot and a chain in one pass. Each has its slot."""
        chains = to_json(list({chain for _, chain in steps}))
        query = f"""
            SELECT post, slot, chain, {_DRAW} FROM quotable
            WHERE chain IN {LISTED} AND score IS NOT NULL"""
        drawn: dict[int, list[tuple[int, int]]] = {}
        for post, slot, chain, draw in self._connection.execute(query, (chains,)):
            if (step := steps.get((slot, chain))) and draw % step == 0:
                drawn.setdefault(post, []).append((slot, chain))
        query = f"""
            SELECT post, time, author, substr({FULL_TEXT}, 1, ?) FROM posts
            WHERE post IN {LISTED}"""
        rows = [
            (slot, Opening(chain, *opening))
            for post, *opening in self._rows(query, characters, to_json([*drawn]))
            for slot, chain in drawn[post]
        ]
        return sorted(rows, key=lambda row: _order(row[1]))

    def some_openings(self, step: int, characters: int) -> list[Opening]:
        """Return the start of about one in `step` of all the stories' posts, as group 0."""
        query = f"""
            SELECT 0, time, author, substr({FULL_TEXT}, 1, ?)
            FROM assignments CROSS JOIN posts USING (post)
            WHERE ({_DRAW} + chain + slot / 60000000) % ? = 0
            ORDER BY time, text"""
        return [*map(Opening._make, self._rows(query, characters, step))]

    def keys_between(self, start: int, end: int) -> list[int]:
        query = "SELECT post FROM posts WHERE late IN (0, 1) AND time >= ? AND time < ?"
        return [key for (key,) in self._rows(query, start, end)]

    def posts_by_author(self) -> dict[str, int]:
        return dict(self._rows("SELECT author, count(*) FROM posts GROUP BY author"))

    def containing(self, needles: list[list[str]]) -> Iterator[list[tuple[int, str]]]:
        """Yield pieces of the keys and texts of the posts that may hold a needle of each list.

        A needle is three or more ASCII letters or digits. A text that is not ASCII always passes.
        """
        forms = [[form for needle in some for form in _spellings(needle)] for some in needles]
        tests = [" OR ".join(["text LIKE ? OR title LIKE ?"] * len(some)) for some in forms]
        patterns = [f"%{form}%" for some in forms for form in some for _ in range(2)]
        unusual = "length({0}) != length(CAST({0} AS BLOB)) OR instr({0}, '&#')"
        cursor = self._connection.execute(
            f"""SELECT post, {FULL_TEXT} FROM posts
            WHERE {" AND ".join(f"({test})" for test in tests) or 1}
                OR {unusual.format("text")} OR {unusual.format("title")}""",
            patterns,
        )
        while rows := cursor.fetchmany(_BATCH):
            yield rows


def _order(opening: Opening) -> tuple[int, str, str]:
    return opening.time, opening.text, opening.author or ""


def _spellings(needle: str) -> list[str]:
    """A word's first or second letter may be followed by a sign: "e-mail", "wi-fi", "U.S.A."."""
    return [needle, f"{needle[0]}-{needle[1:3]}", f"{needle[:2]}-{needle[2]}", ".".join(needle[:3])]
