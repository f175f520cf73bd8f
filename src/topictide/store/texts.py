"""Posts by their stored keys, which go up in the order of storing."""

from collections.abc import Iterable, Iterator

from topictide import slots
from topictide.store import ids
from topictide.store.meta import FULL_TEXT, LISTED, PART, STRAND, Queries, to_json

_CHARACTERS_PER_BATCH = 2_000_000


class Texts(Queries):
    def last_key(self) -> int:
        return self._value("SELECT max(post) FROM posts") or 0

    def count(self) -> int:
        return self._value("SELECT count(*) FROM posts")

    def names(self, keys: list[int], timezone: str) -> list[str]:
        """Return each post's id, with its time if another post has that id too."""
        rows = self._rows(f"SELECT id, time FROM posts WHERE post IN {LISTED}", to_json(keys))
        return [
            f"{id}@{slots.to_datetime(time, timezone).isoformat()}" if self.keys_of(id)[1:] else id
            for id, time in rows
        ]

    def extent(self) -> tuple[int, int, int]:
        """Count the stored posts, their authors and their sources."""
        query = "SELECT count(*), count(DISTINCT author), count(DISTINCT source) FROM posts"
        return self._rows(query)[0]

    def main_author(self, keys: list[int]) -> tuple[str | None, int]:
        """Return who wrote most of these posts, and how many."""
        query = f"""
            SELECT author, count(author) FROM posts WHERE post IN {LISTED}
            GROUP BY author ORDER BY 2 DESC, 1 LIMIT 1"""
        return self._rows(query, to_json(keys))[0]

    def after(self, key: int) -> Iterator[tuple[list[int], list[str]]]:
        """Yield pieces of the keys and texts of the later posts."""
        query = f"SELECT post, {FULL_TEXT} FROM posts WHERE post > ?"
        keys, texts, size = [], [], 0
        for post, text in self._connection.execute(query, (key,)):
            keys.append(post)
            texts.append(text)
            if (size := size + len(text)) > _CHARACTERS_PER_BATCH:
                yield keys, texts
                keys, texts, size = [], [], 0
        if keys:
            yield keys, texts

    def of(self, keys: list[int]) -> dict[int, tuple[str, str]]:
        """Return the id, as it may be sent on, and the text of each of these posts."""
        query = f"SELECT post, id, source, {FULL_TEXT} FROM posts WHERE post IN {LISTED}"
        rows = self._rows(query, to_json(keys))
        return {post: (ids.without_folders(id, source), text) for post, id, source, text in rows}

    def without_folders(self, given: Iterable[str]) -> dict[str, str]:
        """Return those of these ids that are paths, each as it may be sent on."""
        paths = to_json([id for id in given if "/" in id or "\\" in id])
        rows = self._rows(f"SELECT id, source FROM posts WHERE id IN {LISTED}", paths)
        return {id: name for id, source in rows if (name := ids.without_folders(id, source)) != id}

    def spaced(self, most: int) -> list[int]:
        """Return the keys of so many modelled posts, spaced evenly through time."""
        step = self._value("SELECT count(*) FROM posts WHERE late = 0") // most + 1
        keys = self._connection.execute("SELECT post FROM posts WHERE late = 0 ORDER BY time")
        return [key for place, (key,) in enumerate(keys) if place % step == 0]

    def keys_between(self, start: int, end: int) -> list[int]:
        query = "SELECT post FROM posts WHERE late IN (0, 1) AND time >= ? AND time < ?"
        return self._column(query, start, end)

    def keys_of(self, id: str) -> list[int]:
        """Two files that are numbered from 1 give two posts with one id."""
        return [key for (key,) in self._rows("SELECT post FROM posts WHERE id = ?", id)]

    def keys_at(self, id_and_time: str, timezone: str) -> list[int]:
        """Read `ID@TIME`, which tells such posts apart to the second."""
        id, _, typed = id_and_time.rpartition("@")
        try:
            time = slots.parse(typed, timezone)
        except ValueError:
            return []
        query = "SELECT post FROM posts WHERE id = ? AND time >= ? AND time < ?"
        return [key for (key,) in self._rows(query, id, time, time + 1_000_000)]

    def same_posts(self, other: "Texts", keys: list[int]) -> dict[int, int]:
        """Return the key that each of these posts has in another run, if it is there."""
        own = f"SELECT post, id, platform, time FROM posts WHERE post IN {LISTED}"
        same = "SELECT post FROM posts WHERE id = ? AND platform = ? AND time = ?"
        return {
            key: found
            for key, *identity in self._connection.execute(own, (to_json(keys),))
            for (found,) in other._rows(same, *identity)
        }

    def with_groups(self, start: int, end: int) -> Iterator[tuple[str, int, int]]:
        """Yield this time's modelled texts, the latest first, with their chain and strand or -1."""
        query = f"""
            SELECT {FULL_TEXT}, coalesce(chain, -1), coalesce(strand, -1)
            FROM posts JOIN assignments USING (post)
            WHERE late = 0 AND time >= ? AND time < ? ORDER BY time DESC, id, platform"""
        return self._connection.execute(query, (start, end))

    def groups_of_copies(self, texts: list[str], start: int, end: int) -> dict[str, list[int]]:
        """Return the chain and strand, or -1, of those of these texts that this time has."""
        wanted = set(texts)
        return {text: own for text, *own in self.with_groups(start, end) if text in wanted}

    def groups(self, level: str) -> list[tuple[int, int | None]]:
        """Return the key of each modelled or filed post, with its chain, part or strand."""
        column = {"chain": "chain", "part": PART, "strand": STRAND}[level]
        return self._rows(f"SELECT post, {column} FROM assignments")

    def in_groups(self, chains: list[int], strands: list[int]) -> list[tuple[int, int, int | None]]:
        """Return the key, the part and the strand of each post that has one of these."""
        query = f"""
            SELECT post, {PART}, {STRAND} FROM assignments
            WHERE {PART} IN {LISTED} OR {STRAND} IN {LISTED}"""
        return self._rows(query, to_json(chains), to_json(strands))
