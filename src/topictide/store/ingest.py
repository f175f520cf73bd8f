"""Store a call's records, and account for every one."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import Any

from msgspec.structs import astuple, replace

from topictide.errors import TopictideError
from topictide.records import (
    ERASED,
    PRIVATE,
    STORED_FIELDS,
    UNDATED,
    Account,
    Deletion,
    Post,
    Skipped,
)
from topictide.store import ids
from topictide.store.erased import Erased
from topictide.store.meta import LISTED, Queries, to_json
from topictide.wording import plain

COLUMNS = ", ".join((*STORED_FIELDS, "late"))
_JSON_COLUMNS = ("hashtags", "links", "images", "fields")
_BATCH_ROWS = 128
# Of records with one identity the first in this order is kept, whatever their order in the input.
_PREFERENCE = "time, text, title, author, hashtags, links, images, repost_of, fields, source, row"
_SAME_POST = (
    "p.id = c.id AND p.platform = c.platform "
    "AND iif(p.platform = '', p.time, 0) = iif(c.platform = '', c.time, 0)"
)
_DIFFERS = "(p.text != c.text OR p.title IS NOT c.title)"
_REFUSE = "INSERT INTO refused VALUES (?, ?, ?)"
_KNOWN = "SELECT 1 FROM fingerprints WHERE digest IN (?, ?)"
_origin = attrgetter("time", "source", "row", "text", "author")
_SEVERAL = 3  # posts under taken ids, which can't all be corrections
_CHANGED = "changed: a post with this id and other text is stored"


class Ingest(Queries):
    def store_records(self, records: Iterable[Post | Skipped], closed_until: int | None) -> Account:
        """Store the records. Posts before `closed_until` are late. Call it inside a transaction.

        Earlier calls' posts that are deleted by a notice among them are left waiting to be erased.
        """
        execute = self._connection.cursor().execute
        first_new = execute("SELECT coalesce(max(post), 0) + 1 FROM posts").fetchone()[0]
        execute(f"CREATE TEMP TABLE clashes AS SELECT {COLUMNS} FROM posts LIMIT 0")
        execute("CREATE TEMP TABLE refused (source, row, reason)")
        kinds: dict[str, str] = self._meta.get("kept_fields", {})
        erased, deletions = Erased(self._connection), list[Deletion]()
        some_are_erased, batch, read = erased.has_any(), list[Post](), 0
        has_fingerprints = self._value("SELECT 1 FROM fingerprints")
        for record in records:
            read += 1
            if some_are_erased and isinstance(record, Post) and erased.includes(record):
                record = Skipped(record.source, record.row, ERASED)
            if isinstance(record, Skipped):
                execute(_REFUSE, (record.source, record.row, record.reason))
                if record.deletion:
                    deletions.append(record.deletion)
                continue
            if record.alias:
                erased.note_alias(record)
            if has_fingerprints and self._value(_KNOWN, *ids.fingerprints(*_origin(record))):
                continue
            if first_new > 1 and record.is_file:
                record = self._as_stored_file(record, first_new)
            batch.append(record)
            if len(batch) == _BATCH_ROWS:
                self._insert(batch, closed_until)
                batch.clear()
            if record.fields:
                _note_kinds(kinds, record.fields)
        if batch:
            self._insert(batch, closed_until)

        self._refuse_a_mix()
        self._settle_clashes(first_new)
        deleted = self._delete(deletions, first_new)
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
        if stored and first_new > 1:
            self._forget_private_skips(first_new)
        if stored:
            self._meta.put("kept_fields", kinds)
        if stored > late:
            self._meta.put("pending", True)
        return Account(read, stored, read - stored - skipped, skipped, late, deleted)

    def _refuse_a_mix(self) -> None:
        """Posts without a time have no place among posts with one."""
        undated = self._value("SELECT source FROM posts WHERE time = ?", UNDATED)
        others = "SELECT source FROM posts WHERE time > ?1 OR time < ?1"
        if undated is not None and (dated := self._value(others, UNDATED)) is not None:
            raise TopictideError(
                f"{plain(dated)} has times, and {plain(undated)} has none; name its column with "
                "--time-field, or give all to a new run with --time-field none"
            )

    def _delete(self, deletions: list[Deletion], first_new: int) -> int:
        """Drop this call's posts that the notices name. Return how many earlier ones they do."""
        erased, keys = Erased(self._connection), set[int]()
        for deletion in deletions:
            erased.note_deletion(deletion)
            keys.update(erased.keys_of_deletion(deletion))
        if new := [key for key in keys if key >= first_new]:
            execute, among = self._connection.execute, f"FROM posts WHERE post IN {LISTED}"
            execute(f"INSERT INTO refused SELECT source, row, ? {among}", (ERASED, to_json(new)))
            execute(f"DELETE FROM aliases WHERE id IN (SELECT id {among})", (to_json(new),))
            execute(f"DELETE {among}", (to_json(new),))
            self._meta.put("unswept", True)
        return erased.enqueue(keys.difference(new))

    def _forget_private_skips(self, first_new: int) -> None:
        """Those that a later call has stored after all are skipped no more."""
        self._connection.execute(
            "DELETE FROM skipped WHERE reason = ? "
            "AND (source, row) IN (SELECT source, row FROM posts WHERE post >= ?)",
            (PRIVATE, first_new),
        )

    def _as_stored_file(self, post: Post, first_new: int) -> Post:
        """A file has another id, and perhaps another date, when another of its folders is given."""
        passage = post.id.removeprefix(ids.document_of(post.id))
        parts = Path(os.path.abspath(post.source)).parts[1:]  # noqa: PTH100 (links stay as named)
        others = ["/".join(parts[first:]) + passage for first in range(len(parts))]
        query = f"""
            SELECT id, time, source FROM posts
            WHERE id IN {LISTED} AND platform = '' AND post < ? AND text = ? ORDER BY id != ?"""
        found = self._rows(query, to_json([post.id, *others]), first_new, post.text, post.id)
        for id, time, source in found:
            if time == post.time or os.path.realpath(source) == os.path.realpath(post.source):
                return replace(post, id=id, time=time)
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
        self._store_namesakes(first_new)
        self._connection.execute(
            "INSERT INTO refused SELECT c.source, c.row, ? FROM clashes c "
            f"JOIN posts p ON {_SAME_POST} WHERE {_DIFFERS}",
            (_CHANGED,),
        )

    def _store_namesakes(self, first_new: int) -> None:
        """Store the posts that share an id and a time only because each file numbers its own.

        Where ids do name posts, most of an input's posts under stored ids have the stored text.
        """
        joined = f"FROM clashes c JOIN posts p ON {_SAME_POST} WHERE c.platform = ''"
        columns = (
            "c.rowid, c.id, c.time, coalesce(c.title, '') || c.text, c.source, c.row, p.source"
        )
        is_stored = "SELECT 1 FROM posts WHERE id = ? AND platform = '' AND time = ?"
        known, new, lead, is_plain = [], [], Counter[str](), set[str]()
        for clash, id, time, text, source, row, other in self._connection.execute(
            f"SELECT {columns} {joined} AND {_DIFFERS}"
        ):
            serial, variant = ids.serial(id), ids.variant(id, text)
            if self._value(is_stored, variant, time):
                known.append((variant, clash))
                lead[source] -= 1
            elif serial is not None or (source != other and ids.is_path(id, source)):
                new.append((variant, clash, source))
                lead[source] += 1
                if source != other or (id.isdecimal() and abs(row - int(id)) < _SEVERAL):
                    is_plain.add(source)
        if new:
            is_itself = "p.post >= ? AND (p.source, p.row) = (c.source, c.row)"
            same = (
                f"SELECT c.source, count(*) {joined} AND NOT ({_DIFFERS} OR {is_itself}) GROUP BY 1"
            )
            lead.subtract(dict(self._rows(same, first_new)))
        own = [row[:2] for row in new if lead[row[2]] >= (1 if row[2] in is_plain else _SEVERAL)]
        self._connection.executemany("UPDATE clashes SET id = ? WHERE rowid = ?", known + own)
        if own:
            self._connection.execute(
                f"INSERT OR IGNORE INTO posts ({COLUMNS}) SELECT * FROM clashes "
                f"WHERE rowid IN {LISTED} ORDER BY {_PREFERENCE}",
                (to_json([clash for _, clash in own]),),
            )
            logging.getLogger("topictide").warning(
                f"posts with the id and the time of another, which get ids such as {own[0][0]!r}: "
                f"{len(own):,}"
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
