"""Store a call's records, and account for every one."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from topictide.records import Account, Post, Skipped
from topictide.store.meta import Queries, to_json

COLUMNS = (
    "id, time, text, title, author, hashtags, links, images, repost_of, platform, fields, "
    "source, row, late"
)
# sqlite3 binds None several times as slowly as a number, so 0 stands in for it.
_ROW = f"(?, ?, ?, {'nullif(?, 0), ' * 6}?, nullif(?, 0), ?, ?, ?)"
_BATCH_ROWS = 64
# Of records with one identity the first in this order is kept, whatever their order in the input.
_PREFERENCE = "time, text, title, author, hashtags, links, images, repost_of, fields, source, row"
_SAME_POST = (
    "p.id = c.id AND p.platform = c.platform "
    "AND iif(p.platform = '', p.time, 0) = iif(c.platform = '', c.time, 0)"
)
_CHANGED = "changed: a post with this id and other text is stored"


class Ingest(Queries):
    def store_records(self, records: Iterable[Post | Skipped], closed_until: int | None) -> Account:
        """Store the records. Posts before `closed_until` are late. Call it inside a transaction."""
        first_new = self._connection.execute(
            "SELECT coalesce(max(post), 0) + 1 FROM posts"
        ).fetchone()[0]
        self._connection.execute(
            f"CREATE TEMP TABLE clashes AS SELECT {COLUMNS} FROM posts LIMIT 0"
        )
        self._connection.execute("CREATE TEMP TABLE refused (source, row, reason)")
        kinds: dict[str, str] = self._meta.get("kept_fields", {})
        execute = self._connection.cursor().execute
        batch: list[tuple[Any, ...]] = []
        read = 0
        for record in records:
            read += 1
            if isinstance(record, Skipped):
                execute(
                    "INSERT INTO refused VALUES (?, ?, ?)",
                    (record.source, record.row, record.reason),
                )
                continue
            if record.formerly and first_new > 1:
                record = self._as_stored(record, first_new)
            batch.append(_row(record, closed_until))
            if len(batch) == _BATCH_ROWS:
                self._insert(batch)
                batch.clear()
            if record.fields:
                _note_kinds(kinds, record.fields)
        if batch:
            self._insert(batch)

        self._settle_clashes(first_new)
        skipped = execute("SELECT count(*) FROM refused").fetchone()[0]
        execute(
            "INSERT OR IGNORE INTO skipped "
            "SELECT *, row_number() OVER (PARTITION BY source, row, reason) FROM refused"
        )
        stored, late = execute(
            "SELECT count(*), coalesce(sum(late), 0) FROM posts WHERE post >= ?", (first_new,)
        ).fetchone()
        execute("DROP TABLE temp.clashes")
        execute("DROP TABLE temp.refused")
        if stored:
            self._meta.put("kept_fields", kinds)
        if stored > late:
            self._meta.put("pending", True)
        return Account(read, stored, read - stored - skipped, skipped, late)

    def _as_stored(self, post: Post, first_new: int) -> Post:
        """Return the reading of the post that an earlier call has stored, or else itself."""
        query = (
            "SELECT text, title FROM posts WHERE id = ? AND platform = ? "
            "AND iif(platform = '', time, 0) = ? AND post < ?"
        )
        for old in post.formerly:
            time = 0 if old.platform else old.time
            for content in self._rows(query, old.id, old.platform, time, first_new):
                # A table's id may have been no id at all, but a platform's is sure.
                if content == (old.text, old.title) or (post.platform and old.id != post.id):
                    return old
        return post

    def _insert(self, rows: list[tuple[Any, ...]]) -> None:
        """Store the rows in one statement, and set aside those whose identity is taken."""
        values = f"({COLUMNS}) VALUES {', '.join([_ROW] * len(rows))}"
        parameters = list(chain.from_iterable(rows))
        cursor = self._connection.execute(f"INSERT OR IGNORE INTO posts {values}", parameters)
        if cursor.rowcount == len(rows):
            return
        # The newest posts are those that went in, each from the first row with its identity.
        newest = "SELECT id, time, platform FROM posts ORDER BY post DESC LIMIT ?"
        stored = set(self._connection.execute(newest, (cursor.rowcount,)))
        for row in rows:
            identity = (row[0], row[1], row[9])
            if identity in stored:
                stored.remove(identity)
            else:
                self._connection.execute(f"INSERT INTO clashes ({COLUMNS}) VALUES {_ROW}", row)

    def _settle_clashes(self, first_new: int) -> None:
        # Posts of this call that met a namesake join the others, and the preferred one goes back.
        rivals = f"SELECT p.post FROM clashes c JOIN posts p ON {_SAME_POST} WHERE p.post >= ?"
        self._connection.execute(
            f"INSERT INTO clashes SELECT {COLUMNS} FROM posts WHERE post IN ({rivals})",
            (first_new,),
        )
        self._connection.execute(f"DELETE FROM posts WHERE post IN ({rivals})", (first_new,))
        self._connection.execute(
            f"INSERT OR IGNORE INTO posts ({COLUMNS}) SELECT * FROM clashes c "
            f"WHERE NOT EXISTS (SELECT 1 FROM posts p WHERE {_SAME_POST}) ORDER BY {_PREFERENCE}"
        )
        self._connection.execute(
            "INSERT INTO refused SELECT c.source, c.row, ? FROM clashes c "
            f"JOIN posts p ON {_SAME_POST} WHERE p.text != c.text OR p.title IS NOT c.title",
            (_CHANGED,),
        )


def _row(post: Post, closed_until: int | None) -> tuple[Any, ...]:
    return (
        post.id,
        post.time,
        post.text,
        post.title or 0,
        post.author or 0,
        to_json(post.hashtags) if post.hashtags else 0,
        to_json(post.links) if post.links else 0,
        to_json(post.images) if post.images else 0,
        post.repost_of or 0,
        post.platform,
        to_json(post.fields) if post.fields else 0,
        post.source,
        post.row,
        1 if closed_until is not None and post.time < closed_until else 0,
    )


def _note_kinds(kinds: dict[str, str], fields: dict[str, Any]) -> None:
    """Keep for each kept field the narrowest type that holds all its values so far."""
    for name, value in fields.items():
        kind, known = _kind(value), kinds.get(name, "null")
        if known == "null":
            kinds[name] = kind
        elif kind not in (known, "null"):
            kinds[name] = "float" if {kind, known} == {"int", "float"} else "str"


def _kind(value: Any) -> str:
    if value is None:
        return "null"
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "list"
    fits = isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**63)
    return type(value).__name__ if fits else "str"
