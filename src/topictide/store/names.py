"""The analyst's own names for chains. They stand beside the results, which no name changes."""

from collections import Counter
from sqlite3 import Connection

from topictide.store import meta


def read(connection: Connection) -> dict[int, str]:
    return {int(chain): name for chain, name in meta.get(connection, "names", {}).items()}


def write(connection: Connection, names: dict[int, str]) -> None:
    meta.put(connection, "names", names)


def ever_written(connection: Connection) -> bool:
    return meta.get(connection, "names") is not None


def provisional(connection: Connection) -> dict[int, bool]:
    """Say for each chain whether it was born in an open slot, so that its id may yet change."""
    query = "SELECT chain, min(partial) FROM timeline JOIN slots USING (slot) GROUP BY chain"
    return {chain: bool(flag) for chain, flag in connection.execute(query)}


def sizes(connection: Connection) -> dict[int, int]:
    return dict(connection.execute("SELECT chain, sum(posts) FROM timeline GROUP BY chain"))


def destinations(
    old: Connection, new: Connection, chains: list[int]
) -> dict[int, Counter[int | None]]:
    """Count, for each of these old chains, its posts by their chain in the new run, if any."""
    members = """
        SELECT chain, id, platform, time FROM assignments JOIN posts USING (post)
        WHERE chain IN (SELECT value FROM json_each(?))"""
    namesake = """
        SELECT chain FROM posts JOIN assignments USING (post)
        WHERE id = ? AND platform = ? AND time = ?"""
    counts: dict[int, Counter[int | None]] = {chain: Counter() for chain in chains}
    for chain, *identity in old.execute(members, (meta.to_json(chains),)):
        counts[chain].update(found for (found,) in new.execute(namesake, identity))
    return counts
