"""What settling has decided: each post's part of a story, and the profiles that place new posts."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from topictide.records import MODEL_VERSION
from topictide.store.meta import LISTED, Queries, to_json
from topictide.store.posts import BEGINNING

if TYPE_CHECKING:
    from numpy import ndarray

_SINCE = "posts CROSS JOIN assignments USING (post) WHERE late IN (0, 1) AND time >= ?"


class Extent(NamedTuple):
    """Of the slots that the profiles were fitted on."""

    model: int = MODEL_VERSION
    posts: int = 0
    end: int = BEGINNING
    last_chain: int = 0


class Settled(Queries):
    def extent(self) -> Extent | None:
        stored = self._meta.get("settled")
        return Extent(*stored) if stored and stored[0] == MODEL_VERSION else None

    def first_waiting(self) -> int | None:
        """Return the first slot with a post that is modelled and not yet settled."""
        return self._value(
            "SELECT min(slot) FROM assignments WHERE settled IS NULL AND status != 'late'"
        )

    def late(self, *, only_waiting: bool) -> list[tuple[int, int, int]]:
        """Return the slot, the key and the chain or -1 of each late post."""
        query = """
            SELECT slot, post, coalesce(chain, -1) FROM posts CROSS JOIN assignments USING (post)
            WHERE late = 1 AND (settled IS NULL OR NOT ?) ORDER BY time, id, platform"""
        return self._rows(query, only_waiting)

    def profiles(self) -> dict[str, "ndarray"]:
        from topictide.store import arrays  # It brings NumPy, which readers don't need.

        return arrays.load(self._connection, "profiles")

    def keep(
        self, extent: Extent, profiles: Mapping[str, "ndarray"], homes: dict[int, int]
    ) -> None:
        from topictide.store import arrays

        self._meta.put("settled", extent)
        arrays.save(self._connection, "profiles", profiles)
        self._connection.execute("DELETE FROM homes")
        self._connection.executemany("INSERT INTO homes VALUES (?, ?)", homes.items())

    def place(self, rows: Iterable[tuple[int, float, int]]) -> None:
        """Each has a part or 0, how well the post fits it, and the post's key."""
        self._connection.executemany(
            """UPDATE assignments SET settled = ?1, fit = iif(?1 IN (0, chain), NULL, ?2)
            WHERE post = ?3""",
            rows,
        )

    def parts_since(self, start: int) -> list[tuple[int, int, int]]:
        """Count the posts that have kept their chain, and those that are in no story, by chain."""
        query = f"""
            SELECT chain, sum(settled = chain), sum(settled = 0) FROM {_SINCE}
            AND chain IS NOT NULL AND settled IS NOT NULL GROUP BY chain"""
        return self._rows(query, start)

    def promote(self, chains: list[int], start: int) -> None:
        """Make these chains stories, of their posts since `start` that are in none."""
        self._connection.execute(
            f"""UPDATE assignments SET settled = chain WHERE post IN (
                SELECT post FROM {_SINCE} AND settled = 0 AND chain IN {LISTED})""",
            (start, to_json(chains)),
        )
