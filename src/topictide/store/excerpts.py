"""The few posts and counts that a report needs."""

from typing import Any

import msgspec

from topictide.store.meta import Queries, to_json

# Ids need not be unique, so the slot and chain tell a post from its namesakes.
_POST = """
    SELECT id, platform, time, author, title, text, links, sentiment
    FROM posts CROSS JOIN members USING (post)
    WHERE id = ? AND slot = ? AND chain IN (SELECT value FROM json_each(?))
    ORDER BY score DESC, time LIMIT 1"""


class Excerpts(Queries):
    def post(self, id: str, slot: int, chains: list[int]) -> dict[str, Any]:
        cursor = self._connection.execute(_POST, (id, slot, to_json(chains)))
        found = dict(
            zip((column[0] for column in cursor.description), cursor.fetchone(), strict=True)
        )
        return found | {"links": msgspec.json.decode(found["links"] or "[]")}

    def statuses(self) -> dict[str, int]:
        """Count the posts by status. Those that wait to be modelled are `pending`."""
        counts = dict(
            self._connection.execute("SELECT status, count(*) FROM assignments GROUP BY status")
        )
        counts["late"] = self._value("SELECT count(*) FROM posts WHERE late = 1")
        stored = self._value("SELECT count(*) FROM posts")
        return counts | {"pending": stored - sum(counts.values())}

    def skipped(self) -> list[tuple[str, int]]:
        """Count the skipped records by the kind of reason. Its details may quote the input."""
        query = """
            SELECT substr(reason, 1, instr(reason || ':', ':') - 1) AS kind, count(*) AS records
            FROM skipped GROUP BY kind ORDER BY records DESC, kind"""
        return self._rows(query)

    def topics_per_slot(self) -> dict[int, int]:
        return dict(self._connection.execute("SELECT slot, count(*) FROM topics GROUP BY slot"))
