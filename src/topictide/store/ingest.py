"""Store a call's records, and account for every one."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from msgspec.structs import astuple

from topictide.records import STORED_FIELDS, Account, Post, Skipped
from topictide.store.meta import Queries, to_json

COLUMNS = ", ".join((*STORED_FIELDS, "late"))
_JSON_COLUMNS = ("hashtags", "links", "images", "fields")
_BATCH_ROWS = 128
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
        batch: list[Post] = []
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
            batch.append(record)
            if len(batch) == _BATCH_ROWS:
                self._insert(batch, closed_until)
                batch.clear()
            if record.fields:
                _note_kinds(kinds, record.fields)
        if batch:
            self._insert(batch, closed_until)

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

    def _insert(self, posts: list[Post], closed_until: int | None) -> None:
        """Store the posts in one statement, and set aside those whose identity is taken."""
        count = self._connection.execute(*_insertion("posts", posts, closed_until)).rowcount
        if count == len(posts):
            return
        # The newest posts are those that went in, each from the first row with its identity.
        newest = "SELECT id, time, platform FROM posts ORDER BY post DESC LIMIT ?"
        stored, clashes = set(self._connection.execute(newest, (count,))), []
        for post in posts:
            if (identity := (post.id, post.time, post.platform)) in stored:
                stored.remove(identity)
            else:
                clashes.append(post)
        self._connection.execute(*_insertion("clashes", clashes, closed_until))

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


def _insertion(table: str, posts: list[Post], closed_until: int | None) -> tuple[str, list[Any]]:
    """Return a statement and its values. Binding is its main cost, so empty columns are left out.

    It calls no SQL function: for one that does, SQLite copies every page that it touches.
    """
    columns: dict[str, Sequence[Any]] = {}
    for name, cells in zip(STORED_FIELDS, zip(*map(astuple, posts), strict=True), strict=False):
        if name in ("id", "time", "text", "platform", "source", "row"):
            columns[name] = cells
        elif any(cells) and name in _JSON_COLUMNS:
            columns[name] = [to_json(cell) if cell else None for cell in cells]
        elif any(cells):
            columns[name] = [cell or None for cell in cells]
    # sqlite3 binds an int faster than a bool.
    columns["late"] = [
        1 if closed_until is not None and time < closed_until else 0 for time in columns["time"]
    ]
    rows = ", ".join([f"({', '.join('?' * len(columns))})"] * len(posts))
    values = list(chain.from_iterable(zip(*columns.values(), strict=True)))
    return f"INSERT OR IGNORE INTO {table} ({', '.join(columns)}) VALUES {rows}", values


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
