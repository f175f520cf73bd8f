"""Stored posts, as the pipeline needs them."""

from collections.abc import Iterable, Iterator
from itertools import islice

import msgspec

from topictide import slots
from topictide.records import STORED_FIELDS, UNDATED, Post, SlotPosts
from topictide.store.meta import LISTED, Queries, to_json

BEGINNING, END = -(2**63), 2**63 - 1
SLOT_COLUMNS = "post, id, text, title, author, hashtags, links, images"
_TIME_SAMPLE = 5_000
_MANY_POSTS = 300
_LONG_POST = 800  # characters


class Posts(Queries):
    def latest_time(self) -> int | None:
        return self._value("SELECT max(time) FROM posts WHERE late = 0")

    def are_undated(self) -> bool:
        return self.latest_time() == UNDATED

    def present(self) -> int | None:
        """Return how far the stream has got: the latest time, but for a mistyped date or two."""
        query = "SELECT time FROM posts WHERE late = 0 ORDER BY time DESC LIMIT ?"
        times = [time for (time,) in self._rows(query, slots.RECENT_POSTS)]
        return slots.latest_credible(times, self._meta.get("settings")["slot"]) if times else None

    def span(self) -> tuple[int | None, int | None]:
        """Return the first and the last time, late posts included."""
        return self._rows("SELECT min(time), max(time) FROM posts")[0]

    def next_time(self, since: int) -> int | None:
        query = "SELECT min(time) FROM posts WHERE late = 0 AND time >= ?"
        return self._value(query, since)

    def count_since(self, since: int) -> int:
        query = "SELECT count(*) FROM posts WHERE late = 0 AND time >= ?"
        return self._value(query, since)

    def sample_times(self) -> list[int]:
        """Return times spaced evenly through the posts, in order."""
        step = self.count_since(BEGINNING) // _TIME_SAMPLE + 1
        times = self._connection.execute("SELECT time FROM posts WHERE late = 0 ORDER BY time")
        return [time for (time,) in islice(times, 0, None, step)]

    def are_few_and_long(self) -> bool:
        """Say if the posts are documents, each on several subjects, that have to be cut up."""
        first = f"SELECT length(text) AS size FROM posts LIMIT {_MANY_POSTS}"
        [(count, size)] = self._rows(f"SELECT count(*), avg(size) FROM ({first})")
        return count > 0 and size >= (_LONG_POST if count < _MANY_POSTS else 20 * _LONG_POST)

    def first_skipped(self) -> tuple[str, int, str] | None:
        return self._connection.execute(
            "SELECT source, row, reason FROM skipped LIMIT 1"
        ).fetchone()

    def of_slot(self, start: int, end: int) -> SlotPosts:
        rows = self._connection.execute(
            f"SELECT {SLOT_COLUMNS}, vector FROM posts "
            "WHERE late = 0 AND time >= ? AND time < ? ORDER BY time, id, platform",
            (start, end),
        )
        return SlotPosts(start, end, *zip(*rows, strict=True))

    def as_slot(self, keys: list[int]) -> SlotPosts:
        """Return these posts as if they were all of one slot's."""
        query = f"""
            SELECT {SLOT_COLUMNS}, vector FROM posts WHERE post IN {LISTED}
            ORDER BY time, id, platform"""
        return SlotPosts(0, 0, *zip(*self._rows(query, to_json(keys)), strict=True))

    def vectors(self, keys: list[int]) -> list[bytes | None]:
        found = dict(
            self._rows(f"SELECT post, vector FROM posts WHERE post IN {LISTED}", to_json(keys))
        )
        return [found[key] for key in keys]

    def keep_vectors(self, rows: Iterable[tuple[bytes, int]]) -> None:
        self._connection.executemany("UPDATE posts SET vector = ? WHERE post = ?", rows)

    def between(self, since: int, until: int) -> Iterator[Post]:
        """Yield the posts as they were read, late ones included."""
        return self._where("time >= ? AND time < ?", since, until)

    def among(self, keys: list[int], since: int, until: int) -> Iterator[Post]:
        return self._where(
            f"post IN {LISTED} AND time >= ? AND time < ?", to_json(keys), since, until
        )

    def with_keys(self, keys: list[int]) -> list[Post]:
        return list(self._where(f"post IN {LISTED}", to_json(keys)))

    def _where(self, test: str, *given: object) -> Iterator[Post]:
        query = f"SELECT {', '.join(STORED_FIELDS)} FROM posts WHERE {test}"
        for row in self._connection.execute(query, given):
            values = dict(zip(STORED_FIELDS, row, strict=True))
            for name in ("hashtags", "links", "images"):
                values[name] = tuple(msgspec.json.decode(values[name] or "[]"))
            values["fields"] = msgspec.json.decode(values["fields"] or "null")
            yield Post(**values)

    def fingerprint(self) -> list[int]:
        """Return a few numbers that tell one run's posts from another's."""
        query = "SELECT count(*), min(time), max(time), sum(time % 1000003) FROM posts"
        return list(self._connection.execute(query).fetchone())
