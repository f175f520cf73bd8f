"""Labels that a language model wrote, each with the posts that it was shown."""

from typing import NamedTuple

import msgspec

from topictide.records import SUBJECTS
from topictide.store.meta import FULL_TEXT, LISTED, PART, STRAND, Queries, to_json

_SCATTERED = "(time / 1000 + length(text)) * 7919 % 10007"


class Label(NamedTuple):
    story: int
    label: str
    model: str
    posts: list[int]


class WrittenLabels(Queries):
    def stored(self) -> list[Label]:
        rows = self._rows("SELECT story, label, model, posts FROM written_labels ORDER BY story")
        return [
            Label(id, label, model, msgspec.json.decode(keys)) for id, label, model, keys in rows
        ]

    def keep(self, label: Label) -> None:
        row = *label[:-1], to_json(label.posts)
        self._connection.execute("REPLACE INTO written_labels VALUES (?, ?, ?, ?)", row)

    def clear(self) -> int:
        return self._connection.execute("DELETE FROM written_labels").rowcount

    def places(self, keys: list[int]) -> list[tuple[int, int | None, int | None, int | None]]:
        """Return each of these posts with its part, its strand and its main subject."""
        query = f"""
            SELECT post, {PART}, {STRAND},
                (SELECT subject FROM shares WHERE post = assignments.post AND is_main)
            FROM assignments WHERE post IN {LISTED}"""
        return self._rows(query, to_json(keys))

    def to_send(self, parts: list[int], most: int, characters: int) -> list[tuple[int, str]]:
        """Return posts from the more typical half of a story or subject, none of them withheld.

        Of a subject's long posts it is their passage on that.
        """
        rows = "SELECT post, 0 AS start, score AS fit FROM members WHERE chain"
        if parts[0] > SUBJECTS:
            rows = "SELECT post, start, fit FROM part_shares WHERE is_main AND chain"
        query = f"""
            WITH own AS (
                SELECT post, substr({FULL_TEXT}, start + 1, ?) AS words, {_SCATTERED} AS draw,
                    percent_rank() OVER (ORDER BY fit DESC) > 0.5 AS is_unusual
                FROM ({rows} IN {LISTED}) CROSS JOIN posts USING (post)
                WHERE private IS NULL AND post NOT IN (SELECT post FROM withheld))
            SELECT min(post), words FROM own
            GROUP BY words ORDER BY min(is_unusual), min(draw), words LIMIT ?"""
        return self._rows(query, characters, to_json(parts), most)
