"""The results as late posts and the analyst's edits leave them, in views of one connection.

`members`, `story_rows`, `story_terms` and `story_strands` stand for `assignments`, `timeline`,
`terms` and `strand_timeline`. Their `chain` is a *part*: a chain less the posts that have left it,
or the posts of a story that an edit has made, under that story's id. A post can be in several.

Hidden and excluded posts are `withheld`. They count where they belong, but give no words to any
story or strand that is shown.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from topictide.records import SENTIMENTS
from topictide.store.edits import MADE_STORIES
from topictide.store.meta import FULL_TEXT, LISTED, STRAND, Queries, to_json
from topictide.store.untold import WORDS, Untold, untold_posts

_MEMBER = "post, slot, chain, strand, score, sentiment"
_CHANGED = "(SELECT slot, chain FROM changed)"
_TABLES = {
    "gone": "post INTEGER PRIMARY KEY",
    "withheld": "post INTEGER PRIMARY KEY, is_excluded",
    "withheld_strands": "strand INTEGER PRIMARY KEY",  # those with no other post
    "hidden_parts": "chain INTEGER PRIMARY KEY",
    "part_members": """post INTEGER, slot INTEGER, chain INTEGER, strand INTEGER, score, sentiment,
        PRIMARY KEY (post, chain)""",
    "changed": "slot INTEGER, chain INTEGER, is_retold, PRIMARY KEY (slot, chain)",
    "part_rows": f"""slot INTEGER, chain INTEGER, event, rank, posts, texts, authors, share,
        {WORDS}, {", ".join(SENTIMENTS)}, PRIMARY KEY (slot, chain)""",
    "part_terms": "slot INTEGER, chain INTEGER, term, weight, texts",
    "part_strands": "slot, strand, chain, posts",
    "strand_words": """slot INTEGER, strand INTEGER, keywords, headline, example_id,
        PRIMARY KEY (slot, strand)""",
}
# For each view: the stored rows, those of them that still hold, and the table with the others.
_EDITED = {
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
_VIEWS = {
    "quotable": "SELECT * FROM members WHERE post NOT IN (SELECT post FROM withheld) "
    "OR +chain IN hidden_parts",
    "quotable_in_strands": "SELECT * FROM assignments "
    "WHERE post NOT IN (SELECT post FROM withheld) OR +strand IN withheld_strands",
    "quotable_summaries": """
        SELECT rowid AS position, * FROM summaries WHERE NOT EXISTS (
            SELECT 1 FROM json_each(post_ids) AS cited CROSS JOIN posts
            WHERE posts.id = cited.value AND post IN (SELECT post FROM withheld))""",
    "strand_rows": """
        SELECT slot, strand, chain, own.event, own.posts, own.texts, own.authors,
            coalesce(new.keywords, own.keywords, whole.keywords) AS keywords,
            coalesce(new.headline, own.headline, whole.headline) AS headline,
            nullif(coalesce(new.example_id, own.example_id, whole.example_id), '') AS example_id
        FROM strand_timeline AS own CROSS JOIN timeline AS whole USING (slot, chain)
        LEFT JOIN strand_words AS new USING (slot, strand)""",
}
_MOST = 0.9  # of its posts are left to a chain that keeps its words in a slot

_COUNT = f"""
    INSERT INTO part_rows
    SELECT slot, chain, 'continuing', coalesce(rank, chain), own.posts, own.texts, own.authors,
        1.0 * own.posts / slots.posts, {WORDS}, {", ".join(f"own.{name}" for name in SENTIMENTS)}
    FROM (
        SELECT slot, chain, count(*) AS posts, count(DISTINCT author) AS authors,
            count(DISTINCT {FULL_TEXT}) AS texts,
            {", ".join(f"avg(sentiment = '{name}') AS {name}" for name in SENTIMENTS)}
        FROM affected CROSS JOIN posts USING (post) GROUP BY slot, chain) AS own
    LEFT JOIN slots USING (slot) LEFT JOIN timeline USING (slot, chain)"""
_KEEP_WORDS = f"""
    UPDATE changed SET is_retold = 0 WHERE (slot, chain) IN (
        SELECT slot, chain FROM part_rows AS own JOIN timeline AS whole USING (slot, chain)
        WHERE own.posts >= {_MOST} * whole.posts AND NOT EXISTS (
            SELECT 1 FROM json_each(whole.typical_ids) AS typical CROSS JOIN posts
            WHERE posts.id = typical.value AND post IN gone))"""
# The rows whose stored words may be those of a withheld post.
_TAINTED = """
    SELECT slot, chain, 1 FROM withheld CROSS JOIN assignments USING (post)
    WHERE chain > 0 AND (is_excluded OR chain NOT IN hidden_parts)"""


class Changes(NamedTuple):
    excluded: list[int]  # the keys of posts
    part_of_strand: dict[int, int]
    defined: dict[int, list[int]]
    hidden_parts: list[int]
    hidden_posts: list[int]  # wherever they are now


class Overlay(Queries):
    def lay(self, changes: Changes) -> bool:
        """Make the views. Say if any row has changed: those that `untold` lists wait for words."""
        has_moves = bool(changes.excluded or changes.part_of_strand or changes.defined)
        is_changed = any(changes) or bool(self._value("SELECT 1 FROM late_slots"))
        views = {
            # After a move all are copied, since SQLite joins a union of two tables very slowly.
            "members": f"SELECT {_MEMBER} FROM {'part_members' if has_moves else 'assignments'}"
        }
        for name, (stored, holds, others) in _EDITED.items():
            edited = f" WHERE {holds} UNION ALL SELECT * FROM {others}" if is_changed else ""
            views[name] = f"SELECT {stored}{edited}"
        execute = self._connection.execute
        with self._scratch():
            for name, columns in _TABLES.items():
                execute(f"CREATE TEMP TABLE IF NOT EXISTS {name} ({columns})")
                execute(f"DELETE FROM {name}")
            for name, rows in (views | _VIEWS).items():
                execute(f"DROP VIEW IF EXISTS temp.{name}")
                execute(f"CREATE TEMP VIEW {name} AS {rows}")
            if has_moves:
                self._move(changes)
            if is_changed:
                self._withhold(changes)
                self._count()
        return is_changed

    def _move(self, changes: Changes) -> None:
        execute = self._connection.execute
        join = """INSERT INTO part_members
            SELECT post, slot, ?, strand, 0.0, sentiment FROM assignments"""
        execute(f"INSERT OR IGNORE INTO gone SELECT * FROM {LISTED}", (to_json(changes.excluded),))
        for part in set(changes.part_of_strand.values()):
            strands = [strand for strand, own in changes.part_of_strand.items() if own == part]
            execute(
                f"{join} WHERE {STRAND} IN {LISTED} AND post NOT IN gone", (part, to_json(strands))
            )
        execute("INSERT OR IGNORE INTO gone SELECT post FROM part_members")
        for part, keys in changes.defined.items():
            execute(f"{join} WHERE post IN {LISTED}", (part, to_json(keys)))
        execute(
            """INSERT INTO changed
            SELECT slot, chain, 1 FROM gone CROSS JOIN assignments USING (post) WHERE chain > 0
            UNION SELECT slot, chain, 1 FROM part_members"""
        )
        execute(
            f"""INSERT INTO part_members
            SELECT {_MEMBER} FROM assignments WHERE chain > 0 AND post NOT IN gone"""
        )

    def _withhold(self, changes: Changes) -> None:
        execute, withhold = self._connection.execute, "INSERT OR IGNORE INTO withheld SELECT"
        execute(f"{withhold} value, 1 FROM json_each(?)", (to_json(changes.excluded),))
        execute(f"{withhold} value, 0 FROM json_each(?)", (to_json(changes.hidden_posts),))
        if changes.hidden_parts:
            execute(
                f"INSERT INTO hidden_parts SELECT * FROM {LISTED}", (to_json(changes.hidden_parts),)
            )
            execute(f"{withhold} post, 0 FROM members WHERE chain IN hidden_parts")
        if not self._value("SELECT 1 FROM withheld"):
            return
        of_withheld = "FROM withheld CROSS JOIN assignments USING (post) WHERE strand IS NOT NULL"
        execute(
            f"""INSERT INTO withheld_strands SELECT strand FROM assignments
            WHERE strand IN (SELECT strand {of_withheld})
            GROUP BY strand HAVING min(post IN (SELECT post FROM withheld))"""
        )
        execute(
            f"""INSERT INTO strand_words SELECT DISTINCT slot, strand, '[]', '', ''
            {of_withheld} AND strand NOT IN withheld_strands"""
        )

    def _count(self) -> None:
        execute = self._connection.execute
        execute(f"INSERT OR IGNORE INTO changed {_TAINTED}")
        execute(
            """INSERT OR IGNORE INTO changed
            SELECT slot, chain, 1 FROM posts CROSS JOIN assignments USING (post)
            WHERE late = 1 AND chain > 0"""
        )
        execute("DROP TABLE IF EXISTS temp.affected")
        execute(
            f"""CREATE TEMP TABLE affected AS SELECT * FROM members
            WHERE chain IN (SELECT chain FROM changed) AND (slot, chain) IN {_CHANGED}"""
        )
        execute(_COUNT)
        execute(_KEEP_WORDS)
        execute(f"REPLACE INTO changed {_TAINTED}")
        # A row whose posts are all withheld stays so.
        execute(
            f"""UPDATE part_rows SET ({WORDS}) = ('[]', '', NULL, '[]', NULL, NULL)
            WHERE (slot, chain) IN (SELECT slot, chain FROM changed WHERE is_retold)"""
        )
        execute(
            """INSERT INTO part_strands SELECT slot, strand, chain, count(*) FROM affected
            WHERE strand IS NOT NULL GROUP BY slot, strand, chain"""
        )

    def untold(self) -> Untold | None:
        return untold_posts(
            self._rows,
            """SELECT *, chain AS own
            FROM affected JOIN changed USING (slot, chain) JOIN posts USING (post)
            WHERE is_retold
                AND (post NOT IN (SELECT post FROM withheld) OR chain IN hidden_parts)""",
        )

    def untold_strands(self) -> Untold | None:
        if not self._value("SELECT 1 FROM strand_words"):
            return None
        return untold_posts(
            self._rows,
            """SELECT *, strand AS own FROM quotable_in_strands CROSS JOIN posts USING (post)
            WHERE (slot, strand) IN (SELECT slot, strand FROM strand_words)""",
        )

    def tell(
        self,
        words: Sequence[Sequence[Any]],
        terms: Sequence[Sequence[Any]],
        scores: Sequence[Sequence[Any]],
    ) -> None:
        """Each row has its values, then its slot (for a score, its post), then its part."""
        run, row = self._connection.executemany, "WHERE slot = ? AND chain = ?"
        with self._scratch():
            run(f"UPDATE part_rows SET ({WORDS}) = (?, ?, ?, ?, ?, ?) {row}", words)
            run(
                f"INSERT INTO part_terms SELECT slot, chain, ?, ?, texts FROM part_rows {row}",
                terms,
            )
            made = (score for score in scores if score[-1] > MADE_STORIES)
            run("UPDATE part_members SET score = ? WHERE post = ? AND chain = ?", made)

    def tell_strands(self, words: Sequence[Sequence[Any]]) -> None:
        with self._scratch():
            self._connection.executemany(
                "REPLACE INTO strand_words VALUES (?, ?, ?, ?, ?)",
                ((*row[-2:], *row[:3]) for row in words),
            )

    @contextmanager
    def _scratch(self) -> Iterator[None]:
        """A reader is barred even from temporary tables."""
        barred = self._value("PRAGMA query_only")
        self._connection.execute("PRAGMA query_only = OFF")
        try:
            yield
        finally:
            self._connection.execute(f"PRAGMA query_only = {barred}")
