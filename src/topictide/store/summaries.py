"""The posts that summaries are made from, and the cache of summaries."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from topictide.store.meta import LISTED, Queries, to_json

_READ_AT_MOST = 20_000  # characters of a post
_TEXTS = f"""
    SELECT id, title, substr(text, 1, {_READ_AT_MOST}), count(*), score, min(time) AS first
    FROM members CROSS JOIN posts USING (post)
    WHERE is_quotable AND slot >= ? AND slot < ? AND chain IN {LISTED}
        AND (?4 IS NULL OR strand = ?4)
    GROUP BY title, text ORDER BY score DESC, first, id"""


class Text(NamedTuple):
    id: str  # of its first post
    title: str | None
    text: str
    copies: int
    score: float
    time: int


class Written(NamedTuple):
    text: str
    post_ids: list[str]
    method: str


class Summaries(Queries):
    def texts(
        self, chains: list[int], start: int, end: int, strand: int | None = None
    ) -> Iterator[Text]:
        """Yield the distinct texts of these chains in a stretch of time, the most typical first."""
        rows = self._connection.execute(_TEXTS, (start, end, to_json(chains), strand))
        return map(Text._make, rows)

    def some_terms(self, count: int) -> list[str]:
        query = "SELECT DISTINCT term FROM terms ORDER BY slot, chain, term LIMIT ?"
        return [term for (term,) in self._rows(query, count)]

    def shares(self, chains: list[int], start: int, end: int) -> Counter[str]:
        """Return the top terms of these chains in a stretch of time, with weights that sum to 1."""
        query = f"""
            SELECT term, sum(weight * texts) / sum(sum(weight * texts)) OVER ()
            FROM (
                SELECT * FROM part_terms
                WHERE slot >= ? AND slot < ? AND chain IN {LISTED} LIMIT -1)
            GROUP BY term ORDER BY term"""
        return Counter(dict(self._rows(query, start, end, to_json(chains))))

    def extent(self) -> tuple[int, ...]:
        """Return what changes whenever a slot is modelled, or a post is filed or erased."""
        late = "(SELECT total(late) FROM late_slots)"
        return self._rows(f"SELECT count(*), total(posts), total(partial), {late} FROM slots")[0]

    def cached(self) -> dict[str, Written]:
        """Return the summaries by digest, but for those that deserve another try."""
        query = "SELECT digest, text, post_ids, method FROM summaries WHERE method != 'fallback'"
        return {
            digest: Written(text, msgspec.json.decode(ids), method)
            for digest, text, ids, method in self._connection.execute(query)
        }

    def replace(self, rows: list[dict[str, Any]]) -> None:
        """Store one call's paragraphs in place of those of the same call before."""
        rows = [
            {k: to_json(v) if isinstance(v, list) else v for k, v in row.items()} for row in rows
        ]
        self._connection.execute(
            """DELETE FROM summaries
            WHERE (subject, focus, without) = (:subject, :focus, :without) AND model IS :model
                AND iif(subject = 'chain', chain = :chain, slot = :slot)""",
            rows[0],
        )
        names, values = ", ".join(rows[0]), ", ".join(f":{name}" for name in rows[0])
        self._connection.executemany(f"INSERT INTO summaries ({names}) VALUES ({values})", rows)
