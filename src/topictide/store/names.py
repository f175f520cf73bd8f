"""The analyst's own names for chains. They stand beside the results, which no name changes."""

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
