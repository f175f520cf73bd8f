"""The analyst's own names for chains. They stand beside the results, which no name changes."""

from collections import Counter

from topictide.store import meta
from topictide.store.meta import Queries


class Names(Queries):
    def read(self) -> dict[int, str]:
        return {int(chain): name for chain, name in self._meta.get("names", {}).items()}

    def write(self, names: dict[int, str]) -> None:
        self._meta.put("names", names)

    def ever_written(self) -> bool:
        return self._meta.get("names") is not None

    def provisional(self) -> dict[int, bool]:
        """Say for each chain whether it was born in an open slot, so that its id may yet change."""
        query = "SELECT chain, min(partial) FROM timeline JOIN slots USING (slot) GROUP BY chain"
        return {chain: bool(flag) for chain, flag in self._connection.execute(query)}

    def sizes(self) -> dict[int, int]:
        return dict(
            self._connection.execute("SELECT chain, sum(posts) FROM timeline GROUP BY chain")
        )

    def destinations(self, new: "Names", chains: list[int]) -> dict[int, Counter[int | None]]:
        """Count, for each of these chains, its posts by their chain in a new run, if any."""
        members = """
            SELECT chain, id, platform, time FROM assignments JOIN posts USING (post)
            WHERE chain IN (SELECT value FROM json_each(?))"""
        namesake = """
            SELECT chain FROM posts JOIN assignments USING (post)
            WHERE id = ? AND platform = ? AND time = ?"""
        counts: dict[int, Counter[int | None]] = {chain: Counter() for chain in chains}
        for chain, *identity in self._connection.execute(members, (meta.to_json(chains),)):
            counts[chain].update(found for (found,) in new._rows(namesake, *identity))
        return counts
