"""The counts that a report needs."""

from topictide.store.meta import Queries


class Excerpts(Queries):
    def statuses(self) -> dict[str, int]:
        """Count the posts by status. Those that wait to be modelled are `pending`."""
        counts = dict(
            self._connection.execute("SELECT status, count(*) FROM assignments GROUP BY status")
        )
        counts["late"] = self._value("SELECT count(*) FROM posts WHERE late = 1")
        stored = self._value("SELECT count(*) FROM posts")
        return counts | {"pending": stored - sum(counts.values())}

    def topics_per_slot(self) -> dict[int, int]:
        return dict(self._connection.execute("SELECT slot, count(*) FROM topics GROUP BY slot"))
