"""Keep the view's members up to date, with the rows of the record that differ from them.

A *cell* is one part of a story in one slot. The steps of a refresh go in the order of the methods,
and collect in temporary tables the posts and the cells that they have touched.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import Any

from topictide.records import SENTIMENTS, SUBJECTS
from topictide.store.edits import MADE_STORIES
from topictide.store.meta import EXCERPT, FULL_TEXT, LISTED, Queries, to_json
from topictide.store.undescribed import WORDS, Undescribed, undescribed_posts

_SCRATCH = {
    "touched": "post INTEGER PRIMARY KEY",
    "cells": "chain INTEGER, slot INTEGER, PRIMARY KEY (chain, slot)",
    "split": "strand INTEGER PRIMARY KEY, part INTEGER",
    "moved": "post INTEGER PRIMARY KEY, target INTEGER",
    "excluded": "post INTEGER PRIMARY KEY",
    "hidden_parts": "chain INTEGER PRIMARY KEY",
    "flipped": "post INTEGER PRIMARY KEY",  # withheld now and not before, or the other way round
    "redone_strands": "strand INTEGER PRIMARY KEY",
}
_TOUCH = "INSERT OR IGNORE INTO touched SELECT"
_TOUCH_CELLS = "INSERT OR IGNORE INTO cells SELECT chain, slot FROM"
_IN_CELLS = "(chain, slot) IN (SELECT chain, slot FROM cells)"
_IS_WITHHELD = "post IN (SELECT post FROM withheld)"
_IS_MADE = f"chain BETWEEN {MADE_STORIES} AND {SUBJECTS}"
_AT_ONCE = 10_000  # posts
_OF_A_SUBJECT = 8  # passages tell it in a slot
_MOST = 0.9  # of its posts are left to a chain that keeps its words in a slot

# The cells of the record that hold the words of a post which they may not quote.
_TAINTED = """
    SELECT chain, slot, 1 FROM withheld CROSS JOIN assignments USING (post)
    CROSS JOIN cells USING (chain, slot) WHERE is_excluded OR chain NOT IN hidden_parts"""
_OVERRIDE = f"""
    INSERT OR IGNORE INTO overridden {_TAINTED}
    UNION SELECT chain, slot, 1 FROM posts CROSS JOIN assignments USING (post)
        CROSS JOIN cells USING (chain, slot) WHERE late = 1
    UNION SELECT cells.chain, cells.slot, 1 FROM cells CROSS JOIN members USING (chain, slot)
        CROSS JOIN assignments USING (post) WHERE assignments.chain IS NOT cells.chain
    UNION SELECT chain, slot, 1 FROM cells LEFT JOIN timeline USING (chain, slot)
        WHERE coalesce(posts, 0) != (
            SELECT count(*) FROM members WHERE (chain, slot) = (cells.chain, cells.slot))"""
_COUNT = f"""
    INSERT INTO new_rows
    SELECT slot, chain, 'continuing', coalesce(rank, chain), own.posts, own.texts, own.authors,
        1.0 * own.posts / slots.posts, {WORDS}, {", ".join(f"own.{name}" for name in SENTIMENTS)}
    FROM (
        SELECT cells.slot, cells.chain, count(*) AS posts, count(DISTINCT author) AS authors,
            count(DISTINCT {FULL_TEXT}) AS texts,
            {", ".join(f"avg(sentiment = '{name}') AS {name}" for name in SENTIMENTS)}
        FROM cells CROSS JOIN overridden USING (chain, slot) CROSS JOIN members USING (chain, slot)
        CROSS JOIN posts USING (post) CROSS JOIN assignments USING (post) GROUP BY 2, 1) AS own
    LEFT JOIN slots USING (slot) LEFT JOIN timeline USING (slot, chain)"""
_KEEP_WORDS = f"""
    UPDATE overridden SET has_new_words = 0 WHERE (chain, slot) IN (
        SELECT chain, slot FROM cells CROSS JOIN new_rows AS own USING (chain, slot)
        CROSS JOIN timeline AS whole USING (chain, slot)
        WHERE own.posts >= {_MOST} * whole.posts AND own.posts <= 2 * whole.posts AND NOT EXISTS (
            SELECT 1 FROM json_each(whole.typical_ids) AS typical WHERE NOT EXISTS (
                SELECT 1 FROM posts CROSS JOIN members USING (post)
                WHERE posts.id = typical.value AND (chain, slot) = (own.chain, own.slot))))"""
_OVERRIDDEN = "cells CROSS JOIN overridden USING (chain, slot)"


class Members(Queries):
    def begin(
        self,
        split: dict[int, int],
        moved: dict[int, int],
        excluded: list[int],
        hidden_parts: list[int],
    ) -> None:
        """Start from what the record has gained and lost, and these edits."""
        execute = self._connection.execute
        for name, columns in _SCRATCH.items():
            execute(f"DROP TABLE IF EXISTS temp.{name}")
            execute(f"CREATE TEMP TABLE {name} ({columns})")
        self._connection.executemany("INSERT INTO split VALUES (?, ?)", split.items())
        self._connection.executemany("INSERT INTO moved VALUES (?, ?)", moved.items())
        for name, ids in ("excluded", excluded), ("hidden_parts", hidden_parts):
            execute(f"INSERT OR IGNORE INTO {name} SELECT * FROM {LISTED}", (to_json(ids),))
        execute(f"{_TOUCH} post FROM stale WHERE post IS NOT NULL")
        execute(f"{_TOUCH_CELLS} stale WHERE chain > 0")
        # The other rows of a changed slot have new shares and ranks.
        execute(f"{_TOUCH_CELLS} overridden WHERE slot IN (SELECT slot FROM stale)")

    def of_part(self, part: int) -> list[int]:
        return self._column("SELECT post FROM members WHERE chain = ?", part)

    def of_strands(self, strands: Iterable[int]) -> list[int]:
        query = """
            SELECT post FROM assignments WHERE strand IN (SELECT value FROM json_each(?1))
            UNION SELECT post FROM posts CROSS JOIN assignments USING (post)
            WHERE late = 1 AND late_strand IN (SELECT value FROM json_each(?1))"""
        return self._column(query, to_json([*strands]))

    def place(self, posts: Iterable[int], defined: dict[int, set[int]]) -> None:
        """Find the parts of these posts again, and of those that the record has changed."""
        execute = self._connection.execute
        execute(f"{_TOUCH} * FROM {LISTED}", (to_json([*posts]),))
        execute("DROP TABLE IF EXISTS temp.placed")
        execute(
            """CREATE TEMP TABLE placed AS
            SELECT coalesce(target, part, settled, chain) AS chain, slot, post, own.strand,
                iif(coalesce(target, part) != coalesce(settled, chain, 0), 0.0,
                    coalesce(fit, score)) AS score
            FROM touched CROSS JOIN assignments AS own USING (post) LEFT JOIN moved USING (post)
            LEFT JOIN split ON split.strand = coalesce(own.strand, late_strand)
            WHERE coalesce(target, part, settled, own.chain) > 0 AND post NOT IN excluded"""
        )
        execute(
            """INSERT INTO placed SELECT coalesce(part, subject), slot, post, strand, shares.fit
            FROM touched CROSS JOIN shares USING (post) CROSS JOIN assignments USING (post)
            LEFT JOIN moved_shares USING (post, subject) WHERE is_main AND post NOT IN excluded"""
        )
        for part, keys in defined.items():
            execute(
                f"""INSERT INTO placed SELECT ?, slot, post, strand, 0.0
                FROM touched CROSS JOIN assignments USING (post) WHERE +post IN {LISTED}""",
                (part, to_json([*keys])),
            )
        old = "SELECT chain, slot, post FROM touched CROSS JOIN members USING (post)"
        new = "SELECT chain, slot, post FROM placed"
        execute(f"{_TOUCH_CELLS} ({old} EXCEPT {new})")
        execute(f"{_TOUCH_CELLS} ({new} EXCEPT {old})")
        rewritten = "post IN (SELECT post FROM stale WHERE slot IS NOT NULL)"
        rescored = f"chain > {SUBJECTS} AND post IN (SELECT post FROM stale)"
        execute(f"{_TOUCH_CELLS} placed WHERE {rewritten} OR {rescored}")
        execute(f"DELETE FROM members WHERE +post IN touched AND {_IN_CELLS}")
        execute(f"INSERT INTO members SELECT *, 1 FROM placed WHERE {_IN_CELLS} ORDER BY 1, 2, 3")
        execute("DROP TABLE temp.placed")

    def withhold(self, hidden_posts: list[int], toggled_parts: Iterable[int]) -> None:
        """`toggled_parts` have just been hidden, or are shown again."""
        execute, toggled = self._connection.execute, (to_json([*toggled_parts]),)
        execute(f"{_TOUCH} post FROM members WHERE chain IN {LISTED}", toggled)
        execute(f"{_TOUCH_CELLS} overridden WHERE chain IN {LISTED}", toggled)
        were = set(self._column("SELECT post FROM withheld WHERE +post IN touched"))
        execute("DELETE FROM withheld WHERE +post IN touched")
        for rows, values in (
            ("post, 1 FROM excluded WHERE +post IN touched", ()),
            ("value, 0 FROM json_each(?) WHERE value IN touched", (to_json(hidden_posts),)),
            ("post, 0 FROM members WHERE chain IN hidden_parts AND +post IN touched", ()),
        ):
            execute(f"INSERT OR IGNORE INTO withheld SELECT {rows}", values)
        are = set(self._column("SELECT post FROM withheld WHERE +post IN touched"))
        execute(f"INSERT INTO flipped SELECT * FROM {LISTED}", (to_json([*were ^ are]),))
        either = (to_json([*were | are]),)
        quotable = f"(NOT {_IS_WITHHELD} OR +chain IN hidden_parts)"
        outdated = f"WHERE post IN {LISTED} AND is_quotable != {quotable}"
        execute(f"{_TOUCH_CELLS} members {outdated}", either)
        execute(f"UPDATE members SET is_quotable = {quotable} {outdated}", either)
        execute(
            f"""{_TOUCH_CELLS} assignments JOIN overridden USING (chain, slot)
            WHERE post IN {LISTED}""",
            either,
        )

    def touch_all_new_words(self) -> None:
        self._connection.execute(f"{_TOUCH_CELLS} overridden WHERE has_new_words")
        self._connection.execute(
            "INSERT OR IGNORE INTO redone_strands SELECT strand FROM new_strand_words"
        )

    def recount(self) -> dict[int, int]:
        """Count the touched cells that differ from the record. Return each part's first one."""
        execute = self._connection.execute
        for table in "overridden", "new_rows", "new_terms":
            execute(f"DELETE FROM {table} WHERE {_IN_CELLS}")
        execute(f"UPDATE members SET score = 0.0 WHERE {_IS_MADE} AND {_IN_CELLS}")
        for query in _OVERRIDE, _COUNT, _KEEP_WORDS, f"REPLACE INTO overridden {_TAINTED}":
            execute(query)
        # A row whose posts are all withheld stays without words.
        execute(
            f"""UPDATE new_rows SET ({WORDS}) = ('[]', '', NULL, '[]', NULL, NULL)
            WHERE (chain, slot) IN (SELECT chain, slot FROM {_OVERRIDDEN} WHERE has_new_words)"""
        )
        return dict(self._rows("SELECT chain, min(slot) FROM cells GROUP BY chain"))

    def sum_shares(self) -> None:
        """Add up the subjects' shares again in each slot that has a touched post."""
        execute = self._connection.execute
        slots = """
            SELECT slot FROM touched CROSS JOIN assignments USING (post)
            UNION SELECT slot FROM stale WHERE slot IS NOT NULL"""
        # A new fit can change a post's lesser shares, and leave its main one.
        if (fit := self._meta.get("subjects", {}).get("number")) != self._meta.get("summed"):
            self._meta.put("summed", fit)
            slots = "SELECT slot FROM slots UNION SELECT slot FROM late_slots"
        for slot in self._column(slots):
            execute("DELETE FROM slot_shares WHERE slot = ?", (slot,))
            end = "SELECT slot_end FROM {} WHERE slot = ?1".format
            execute(
                f"""INSERT INTO slot_shares SELECT slot, chain, round(sum(share), 7)
                FROM posts CROSS JOIN part_shares USING (post)
                WHERE late IN (0, 1) AND time >= ?1
                    AND time < coalesce(({end("slots")}), ({end("late_slots")}))
                GROUP BY 1, 2""",
                (slot,),
            )

    def withhold_strands(self) -> set[int]:
        """Return the strands that have gained or lost words by it."""
        execute = self._connection.execute
        execute(
            """INSERT OR IGNORE INTO redone_strands SELECT strand FROM stale WHERE strand > 0
            UNION SELECT strand FROM flipped CROSS JOIN assignments USING (post) WHERE strand > 0"""
        )
        in_part = "SELECT DISTINCT strand FROM new_strand_words WHERE +strand IN redone_strands"
        before = self._column(in_part)
        for table in "withheld_strands", "new_strand_words":
            execute(f"DELETE FROM {table} WHERE +strand IN redone_strands")
        of_withheld = "withheld CROSS JOIN assignments USING (post) WHERE +strand IN redone_strands"
        execute(
            f"""INSERT INTO withheld_strands SELECT strand FROM assignments
            WHERE strand IN (SELECT strand FROM {of_withheld})
            GROUP BY strand HAVING min({_IS_WITHHELD})"""
        )
        execute(
            f"""INSERT INTO new_strand_words SELECT DISTINCT strand, slot, '[]', '', ''
            FROM {of_withheld} AND strand NOT IN withheld_strands"""
        )
        return {*before, *self._column(in_part)}

    def undescribed(self) -> Iterator[Undescribed]:
        """Yield them in pieces of some parts each."""
        sizes = f"""
            SELECT chain, sum(iif(chain > {SUBJECTS}, min(posts, {_OF_A_SUBJECT}), posts))
            FROM {_OVERRIDDEN} CROSS JOIN new_rows USING (chain, slot)
            WHERE has_new_words GROUP BY chain"""
        rows = self._rows(sizes)
        totals = zip(rows, accumulate(posts for _, posts in rows), strict=True)
        for (_, are_subjects), some in groupby(
            totals, lambda r: (r[1] // _AT_ONCE, r[0][0] > SUBJECTS)
        ):
            parts = [part for (part, _), _ in some]
            members = f"""
                SELECT post, slot, chain AS own, score FROM {_OVERRIDDEN}
                CROSS JOIN members USING (chain, slot)
                WHERE has_new_words AND is_quotable AND chain BETWEEN {parts[0]} AND {parts[-1]}"""
            posts = f"SELECT posts.*, slot, own FROM ({members}) CROSS JOIN posts USING (post)"
            if are_subjects:
                posts = f"""
                    SELECT slot, own, {EXCERPT} FROM (
                        SELECT *, rank() OVER (PARTITION BY own, slot ORDER BY score DESC) AS place
                        FROM ({members}))
                    CROSS JOIN shares USING (post) CROSS JOIN posts USING (post)
                    WHERE place <= {_OF_A_SUBJECT} AND is_main"""
            if found := undescribed_posts(self._rows, posts):
                yield found

    def undescribed_strands(self) -> Undescribed | None:
        return undescribed_posts(
            self._rows,
            f"""SELECT posts.*, slot, strand AS own FROM new_strand_words
            CROSS JOIN assignments USING (strand, slot) CROSS JOIN posts USING (post)
            WHERE +strand IN redone_strands AND NOT {_IS_WITHHELD}""",
        )

    def describe(
        self,
        words: Sequence[Sequence[Any]],
        terms: Sequence[Sequence[Any]],
        scores: Sequence[Sequence[Any]],
    ) -> None:
        """Each row has its values, then its slot (for a score, its post), then its part."""
        run = self._connection.executemany
        run(
            f"UPDATE new_rows SET ({WORDS}) = (?, ?, ?, ?, ?, ?) WHERE slot = ? AND chain = ?",
            words,
        )
        run("INSERT INTO new_terms (term, weight, slot, chain) VALUES (?, ?, ?, ?)", terms)
        made = (score for score in scores if MADE_STORIES < score[-1] < SUBJECTS)
        run("UPDATE members SET score = ? WHERE post = ? AND +chain = ?", made)

    def describe_strands(self, words: Sequence[Sequence[Any]]) -> None:
        self._connection.executemany(
            """UPDATE new_strand_words SET (keywords, headline, example_id) = (?, ?, ?)
            WHERE slot = ? AND strand = ?""",
            ((*row[:3], *row[-2:]) for row in words),
        )
