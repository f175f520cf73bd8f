"""The results as the analyst's edits leave them, in views that last as long as the connection.

`members`, `story_rows`, `story_terms` and `story_strands` stand for `assignments`, `timeline`,
`terms` and `strand_timeline`. Their `chain` is a *part*: a chain less the posts that have left it,
or the posts of a story that an edit has made, under that story's id. A post can be in several.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from topictide.records import SENTIMENTS, SlotPosts
from topictide.store.edits import MADE_STORIES
from topictide.store.meta import Queries, to_json

_MEMBER = "post, slot, chain, strand, score, sentiment"
_WORDS = "keywords, headline, example_id, typical_ids, link, image"
_CHANGED = "(SELECT slot, chain FROM changed)"
_TABLES = {
    "gone": "post INTEGER PRIMARY KEY",
    "part_members": """post INTEGER, slot INTEGER, chain INTEGER, strand INTEGER, score, sentiment,
        PRIMARY KEY (post, chain)""",
    "changed": "slot INTEGER, chain INTEGER, is_retold, PRIMARY KEY (slot, chain)",
    "part_rows": f"""slot INTEGER, chain INTEGER, event, rank, posts, texts, authors, share,
        {_WORDS}, {", ".join(SENTIMENTS)}, PRIMARY KEY (slot, chain)""",
    "part_terms": "slot INTEGER, chain INTEGER, term, weight, texts",
    "part_strands": "slot, strand, chain, posts",
}
# For each view: the stored rows, those of them that still hold, and the table with the others.
_VIEWS = {
    # These are all copied, since SQLite joins a union of two tables very slowly.
    "members": (f"{_MEMBER} FROM assignments", None, "part_members"),
    "story_rows": ("* FROM timeline", f"(slot, chain) NOT IN {_CHANGED}", "part_rows"),
    "story_terms": (
        # Chains are chosen in the small table. The + keeps terms from being looked up one by one.
        """slot, chain, +term AS term, weight, texts
        FROM timeline CROSS JOIN terms USING (slot, chain)""",
        "(slot, chain) NOT IN (SELECT slot, chain FROM changed WHERE is_retold)",
        "part_terms",
    ),
    "story_strands": (
        "slot, strand, chain, posts FROM strand_timeline",
        f"(slot, chain) NOT IN {_CHANGED}",
        "part_strands",
    ),
}
_MOST = 0.9  # of its posts are left to a chain that keeps its words in a slot
_READ_AT_MOST = 300  # posts of a part in a slot, to tell it anew

_COUNT = f"""
    INSERT INTO part_rows
    SELECT slot, chain, 'continuing', coalesce(rank, chain), own.posts, own.texts, own.authors,
        1.0 * own.posts / slots.posts, {_WORDS}, {", ".join(f"own.{name}" for name in SENTIMENTS)}
    FROM (
        SELECT slot, chain, count(*) AS posts, count(DISTINCT author) AS authors,
            count(DISTINCT coalesce(title || char(10), '') || text) AS texts,
            {", ".join(f"avg(sentiment = '{name}') AS {name}" for name in SENTIMENTS)}
        FROM affected CROSS JOIN posts USING (post) GROUP BY slot, chain) AS own
    JOIN slots USING (slot) LEFT JOIN timeline USING (slot, chain)"""
_KEEP_WORDS = f"""
    UPDATE changed SET is_retold = 0 WHERE (slot, chain) IN (
        SELECT slot, chain FROM part_rows AS own JOIN timeline AS whole USING (slot, chain)
        WHERE own.posts >= {_MOST} * whole.posts AND NOT EXISTS (
            SELECT 1 FROM json_each(whole.typical_ids) AS typical CROSS JOIN posts
            WHERE posts.id = typical.value AND post IN gone))"""


class Overlay(Queries):
    def lay(
        self, excluded: list[int], part_of_strand: dict[int, int], defined: dict[int, list[int]]
    ) -> None:
        """Make the views. The rows that `untold` then lists wait for `tell`."""
        is_edited = bool(excluded or part_of_strand or defined)
        execute = self._connection.execute
        with self._scratch():
            for name, columns in _TABLES.items() if is_edited else ():
                execute(f"CREATE TEMP TABLE IF NOT EXISTS {name} ({columns})")
                execute(f"DELETE FROM {name}")
            for name, (stored, holds, others) in _VIEWS.items():
                rows = f"SELECT {stored}"
                if is_edited:
                    rows = f"{rows} WHERE {holds} UNION ALL " if holds else ""
                    rows += f"SELECT * FROM {others}"
                execute(f"DROP VIEW IF EXISTS temp.{name}")
                execute(f"CREATE TEMP VIEW {name} AS {rows}")
            if is_edited:
                self._move(excluded, part_of_strand, defined)
                self._count()

    def _move(
        self, excluded: list[int], part_of_strand: dict[int, int], defined: dict[int, list[int]]
    ) -> None:
        execute, listed = self._connection.execute, "(SELECT value FROM json_each(?))"
        join = """INSERT INTO part_members
            SELECT post, slot, ?, strand, 0.0, sentiment FROM assignments"""
        execute("INSERT OR IGNORE INTO gone SELECT value FROM json_each(?)", (to_json(excluded),))
        for part in set(part_of_strand.values()):
            strands = [strand for strand, own in part_of_strand.items() if own == part]
            execute(
                f"{join} WHERE strand IN {listed} AND post NOT IN gone", (part, to_json(strands))
            )
        execute("INSERT OR IGNORE INTO gone SELECT post FROM part_members")
        for part, keys in defined.items():
            execute(f"{join} WHERE post IN {listed}", (part, to_json(keys)))
        execute(
            """INSERT INTO changed
            SELECT slot, chain, 1 FROM gone CROSS JOIN assignments USING (post) WHERE chain > 0
            UNION SELECT slot, chain, 1 FROM part_members"""
        )
        execute(
            f"""INSERT INTO part_members
            SELECT {_MEMBER} FROM assignments WHERE chain > 0 AND post NOT IN gone"""
        )

    def _count(self) -> None:
        execute = self._connection.execute
        execute("DROP TABLE IF EXISTS temp.affected")
        execute(
            f"""CREATE TEMP TABLE affected AS SELECT * FROM members
            WHERE chain IN (SELECT chain FROM changed) AND (slot, chain) IN {_CHANGED}"""
        )
        execute(_COUNT)
        execute(_KEEP_WORDS)
        execute(
            """INSERT INTO part_strands SELECT slot, strand, chain, count(*) FROM affected
            WHERE strand IS NOT NULL GROUP BY slot, strand, chain"""
        )

    def untold(self) -> tuple[list[tuple[int, int]], SlotPosts] | None:
        """Return some posts of each row that needs new words, and the slot and part of each."""
        rows = self._rows(
            f"""SELECT slot, chain, post, id, text, title, author, hashtags, links, images FROM (
                SELECT *, row_number() OVER (
                    PARTITION BY slot, chain ORDER BY time % 1009, time, id, platform) AS turn
                FROM affected JOIN changed USING (slot, chain) JOIN posts USING (post)
                WHERE is_retold)
            WHERE turn <= {_READ_AT_MOST} ORDER BY slot, chain, time, id, platform"""
        )
        if not rows:
            return None
        return [row[:2] for row in rows], SlotPosts(0, 0, *list(zip(*rows, strict=True))[2:])

    def tell(
        self,
        words: Sequence[Sequence[Any]],
        terms: Sequence[Sequence[Any]],
        scores: Sequence[Sequence[Any]],
    ) -> None:
        """Each row has its values, then its slot (for a score, its post), then its part."""
        cells = [[to_json(v) if isinstance(v, list) else v for v in row] for row in words]
        run, row = self._connection.executemany, "WHERE slot = ? AND chain = ?"
        with self._scratch():
            run(f"UPDATE part_rows SET ({_WORDS}) = (?, ?, ?, ?, ?, ?) {row}", cells)
            run(
                f"INSERT INTO part_terms SELECT slot, chain, ?, ?, texts FROM part_rows {row}",
                terms,
            )
            made = (score for score in scores if score[-1] > MADE_STORIES)
            run("UPDATE part_members SET score = ? WHERE post = ? AND chain = ?", made)

    @contextmanager
    def _scratch(self) -> Iterator[None]:
        """A reader is barred even from temporary tables."""
        barred = self._value("PRAGMA query_only")
        self._connection.execute("PRAGMA query_only = OFF")
        try:
            yield
        finally:
            self._connection.execute(f"PRAGMA query_only = {barred}")
