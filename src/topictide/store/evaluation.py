"""What evaluation reads from a run, without holding its texts."""

from topictide.store.meta import Queries

_LENGTH = "length(text) + coalesce(length(title), 0)"
_LENGTH_SAMPLE = 10_000


class Evaluation(Queries):
    def slot_sizes(self) -> list[tuple[int, int, int]]:
        """Return the start, the end and the distinct texts of each modelled slot, in order."""
        return self._rows("SELECT slot, slot_end, texts FROM slots ORDER BY slot")

    def typical_length(self) -> float:
        """Return the mean number of characters of the first posts."""
        query = f"""
            SELECT avg(size) FROM (
                SELECT {_LENGTH} AS size FROM posts WHERE late = 0 ORDER BY time, id LIMIT ?)"""
        return self._value(query, _LENGTH_SAMPLE) or 0.0

    def time_of_post(self, place: int) -> int | None:
        """Return the time of the post that has `place` others before it, if there are so many."""
        query = "SELECT time FROM posts WHERE late = 0 ORDER BY time LIMIT 1 OFFSET ?"
        return self._value(query, place)

    def chain_of_posts(self) -> list[int]:
        """Return each modelled post's chain, or -1, in an order that only the posts decide."""
        query = """
            SELECT coalesce(chain, -1) FROM posts JOIN assignments USING (post)
            WHERE +late = 0 ORDER BY time, id, platform"""
        return [chain for (chain,) in self._connection.execute(query)]
