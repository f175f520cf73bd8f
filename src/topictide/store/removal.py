"""Take posts out of the run, with all that was stored of them. The others keep their groups."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from topictide.records import SENTIMENTS
from topictide.store.meta import FULL_TEXT, LISTED, Queries, to_json
from topictide.store.results import BY_SLOT
from topictide.store.undescribed import WORDS, Undescribed, undescribed_posts

_decode = msgspec.json.decode
_TABLES = {"chain": "timeline", "strand": "strand_timeline"}
_ERASING = f"""
    CREATE TEMP TABLE erasing AS
    SELECT post, id, platform, time, late, links, source, {FULL_TEXT} AS words, slot, chain, strand
    FROM posts LEFT JOIN assignments USING (post) WHERE post IN {LISTED}"""
_RECORDED = "(SELECT slot FROM erasing WHERE NOT late)"
_IN_SLOT = "posts.late = 0 AND posts.time >= slots.slot AND posts.time < slots.slot_end"


def _left(level: str) -> str:
    """The posts that remain in the rows which lost some."""
    touched = f"SELECT slot, {level} FROM erasing WHERE NOT late"
    return f"""
        SELECT *, {level} AS own FROM assignments CROSS JOIN posts USING (post)
        WHERE {level} IN (SELECT {level} FROM erasing) AND (slot, {level}) IN ({touched})
            AND +late = 0"""


class Removal(Queries):
    """Call `remove`, mend the words, and `conclude`, all inside one transaction."""

    def modelled(self, keys: list[int]) -> list[int]:
        """Return those of these posts that the record has taken words from."""
        query = f"SELECT post FROM assignments WHERE post IN {LISTED} AND status != 'late'"
        return [key for (key,) in self._rows(query, to_json(keys))]

    def remove(self, keys: list[int]) -> None:
        execute = self._connection.execute
        execute("DROP TABLE IF EXISTS temp.erasing")
        execute(_ERASING, (to_json(keys),))
        for table in ("shares", "assignments", "posts"):
            execute(f"DELETE FROM {table} WHERE post IN (SELECT post FROM erasing)")
        self._recount_slots()
        for level in _TABLES:
            self._recount(level)
        self._rank()
        self._forget_quotations()

    def conclude(self) -> None:
        self._meta.put(
            "erased", self._meta.get("erased", 0) + self._value("SELECT count(*) FROM erasing")
        )
        self._connection.execute("DROP TABLE temp.erasing")
        self._meta.put("to_erase", [])
        self._meta.put("unswept", True)

    def sweep(self) -> None:
        """Write the file anew, since SQLite leaves deleted text in its free space and its log."""
        if self._meta.get("unswept"):
            self._connection.execute("VACUUM")
            is_held_up = self._value("PRAGMA wal_checkpoint(TRUNCATE)")  # by a reader
            self._meta.put("unswept", bool(is_held_up))

    def _recount_slots(self) -> None:
        execute = self._connection.execute
        execute(
            f"""UPDATE slots SET
                posts = posts - (SELECT count(*) FROM erasing WHERE slot = slots.slot AND NOT late),
                texts = (
                    SELECT count(DISTINCT {FULL_TEXT})
                    FROM posts CROSS JOIN assignments USING (post) WHERE {_IN_SLOT})
            WHERE slot IN {_RECORDED}"""
        )
        emptied = to_json(
            [slot for (slot,) in self._rows("SELECT slot FROM slots WHERE posts = 0")]
        )
        for table in BY_SLOT:
            if table != "merges":  # Other slots' posts are one story by them.
                execute(f"DELETE FROM {table} WHERE slot IN {LISTED}", (emptied,))

    def _recount(self, level: str) -> None:
        table, execute = _TABLES[level], self._connection.execute
        figures = {
            "posts": "count(*)",
            "texts": f"count(DISTINCT {FULL_TEXT})",
            "authors": "count(DISTINCT author)",
        }
        if level == "chain":
            figures |= {name: f"avg(sentiment = '{name}')" for name in SENTIMENTS}
        counted = self._rows(
            f"SELECT {', '.join(figures.values())}, slot, own "
            f"FROM ({_left(level)}) GROUP BY slot, own"
        )
        row = f"slot = ? AND {level} = ?"
        values = ", ".join(f"{name} = ?" for name in figures)
        self._connection.executemany(f"UPDATE {table} SET {values} WHERE {row}", counted)
        touched = self._rows(f"SELECT slot, {level} FROM erasing WHERE {level} > 0 AND NOT late")
        emptied = sorted(set(touched) - {tuple(cells[-2:]) for cells in counted})
        self._connection.executemany(f"DELETE FROM {table} WHERE {row}", emptied)
        if level == "chain":
            self._connection.executemany(f"DELETE FROM terms WHERE {row}", touched)
            self._connection.executemany(f"DELETE FROM splits WHERE {row}", emptied)
        # A group that has lost a slot may now be born in its next one, or come back there.
        groups = to_json([group for _, group in emptied])
        execute(
            f"""WITH events AS (
                SELECT slot, {level}, lag(slot) OVER (PARTITION BY {level} ORDER BY slot) AS before
                FROM {table} WHERE {level} IN {LISTED})
            UPDATE {table} SET event = (
                SELECT CASE
                    WHEN before IS NULL THEN 'born'
                    WHEN before = (SELECT max(slot) FROM slots WHERE slot < events.slot)
                    THEN 'continuing' ELSE 'back' END
                FROM events WHERE (slot, {level}) = ({table}.slot, {table}.{level}))
            WHERE (slot, {level}) IN (SELECT slot, {level} FROM events)""",
            (groups,),
        )

    def _rank(self) -> None:
        query = f"""
            SELECT row_number() OVER (PARTITION BY slot ORDER BY timeline.posts DESC, chain),
                1.0 * timeline.posts / slots.posts, slot, chain
            FROM timeline JOIN slots USING (slot) WHERE slot IN {_RECORDED}"""
        self._connection.executemany(
            "UPDATE timeline SET rank = ?, share = ? WHERE slot = ? AND chain = ?",
            self._rows(query),
        )

    def _forget_quotations(self) -> None:
        execute = self._connection.execute
        execute(
            f"""DELETE FROM boilerplate WHERE slot IN {_RECORDED}
                AND EXISTS (SELECT 1 FROM erasing WHERE instr(words, segment))
                AND NOT EXISTS (
                    SELECT 1 FROM slots CROSS JOIN posts WHERE slots.slot = boilerplate.slot
                        AND {_IN_SLOT} AND instr({FULL_TEXT}, segment))"""
        )
        execute(
            """DELETE FROM summaries WHERE EXISTS (
                SELECT 1 FROM json_each(post_ids) WHERE value IN (SELECT id FROM erasing))"""
        )
        execute(
            """DELETE FROM written_labels WHERE EXISTS (
                SELECT 1 FROM json_each(posts) WHERE value IN (SELECT post FROM erasing))"""
        )
        execute(
            """DELETE FROM previews
            WHERE link IN (SELECT value FROM erasing, json_each(erasing.links)) AND NOT EXISTS (
                SELECT 1 FROM posts WHERE instr(links, json_quote(previews.link)))"""
        )
        if self._value("SELECT 1 FROM erasing WHERE platform = 'mastodon'"):
            execute("DELETE FROM aliases WHERE id IN (SELECT id FROM erasing)")
        # A document's name can say whose it was.
        files = self._meta.get("input_files", {})
        names = self._rows("SELECT DISTINCT source FROM erasing WHERE instr(source, id)")
        if gone := files.keys() & {name for (name,) in names}:
            files[""] = sorted({*files.get("", ()), *(m for name in gone for m in files.pop(name))})
            self._meta.put("input_files", files)

    def undescribed(self, level: str) -> Undescribed | None:
        """Return some remaining posts of each row that has lost one."""
        return undescribed_posts(self._rows, _left(level))

    def describe_chains(
        self, words: Sequence[Sequence[Any]], terms: Sequence[Sequence[Any]]
    ) -> None:
        """Each row has its values, then its slot and chain."""
        run = self._connection.executemany
        run(
            f"UPDATE timeline SET ({WORDS}) = (?, ?, ?, ?, ?, ?) WHERE slot = ? AND chain = ?",
            words,
        )
        run("INSERT INTO terms (term, weight, slot, chain) VALUES (?, ?, ?, ?)", terms)

    def describe_strands(self, words: Sequence[Sequence[Any]]) -> None:
        """One that is the whole of its chain has no words of its own."""
        self._connection.executemany(
            """UPDATE strand_timeline SET (keywords, headline, example_id) = (?, ?, ?)
            WHERE slot = ? AND strand = ? AND headline IS NOT NULL""",
            ((*row[:3], *row[-2:]) for row in words),
        )

    def topics(self, start: int, end: int) -> Iterator[tuple[int, list[dict[str, int]]]]:
        """Yield each slot in this time, with its topics' keywords and their tokens."""
        slots = self._rows("SELECT slot FROM slots WHERE slot >= ? AND slot < ?", start, end)
        query = "SELECT keywords, counts FROM topics WHERE slot = ? ORDER BY topic"
        for (slot,) in slots:
            rows = self._rows(query, slot)
            yield slot, [dict(zip(*map(_decode, row), strict=True)) for row in rows]

    def keep_topics(self, slot: int, topics: list[dict[str, int]], dropped: set[str]) -> None:
        """`dropped` has the terms that may be in no other post of the slot's window."""
        run = self._connection.executemany
        run(
            "UPDATE topics SET keywords = ?, counts = ? WHERE slot = ? AND topic = ?",
            ((to_json([*t]), to_json([*t.values()]), slot, at) for at, t in enumerate(topics)),
        )
        run(
            "UPDATE themes SET keywords = ? WHERE slot = ? AND theme = ?",
            (
                (to_json([term for term in _decode(terms) if term not in dropped]), slot, theme)
                for theme, terms in self._rows(
                    "SELECT theme, keywords FROM themes WHERE slot = ?", slot
                )
            ),
        )

    def hashtags(self, start: int, end: int) -> list[str]:
        query = """
            SELECT DISTINCT value FROM posts, json_each(hashtags)
            WHERE late = 0 AND time >= ? AND time < ?"""
        return [tag for (tag,) in self._rows(query, start, end)]

    def drop_predicted_tags(self, start: int, end: int, tags: set[str]) -> None:
        query = """
            SELECT predicted_tags, post FROM posts CROSS JOIN assignments USING (post)
            WHERE late = 0 AND time >= ? AND time < ? AND predicted_tags != '[]'"""
        self._connection.executemany(
            "UPDATE assignments SET predicted_tags = ? WHERE post = ?",
            (
                (to_json([tag for tag in _decode(own) if tag not in tags]), post)
                for own, post in self._rows(query, start, end)
            ),
        )
