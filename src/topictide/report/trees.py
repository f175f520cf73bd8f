"""The dendrograms that a page has room for."""

from sqlite3 import Connection
from typing import Any

import polars as pl

from topictide.hierarchy import Hierarchy, hierarchy

# As in Figure 4 of Nutakki et al. (2014).
_WINDOWS, _TOP = 6, 10
_MOST_SLOTS = 250  # each costs a clustering


def trees(
    connection: Connection, slots: pl.DataFrame, sizes: dict[int, int], leaves: int
) -> dict[int, dict[str, Any]]:
    """Return by place the trees of the busiest slots, with about `leaves` leaves in all."""
    starts = slots["slot"].cast(pl.Int64).to_list()
    places = {start: place for place, start in enumerate(starts)}
    busiest = slots.sort("posts", "slot", descending=True)["slot"].cast(pl.Int64)
    found: dict[int, dict[str, Any]] = {}
    for start in [start for start in busiest if start in sizes][:_MOST_SLOTS]:
        if leaves <= 0:
            break
        place = places[start]
        found[place] = {"own": _plain(hierarchy(connection, start, None), places)}
        leaves -= sizes[start]
        recent = [one for one in starts[max(place + 1 - _WINDOWS, 0) : place + 1] if one in sizes]
        if len(recent) > 1:
            several = hierarchy(connection, recent, _TOP)
            found[place]["several"] = _plain(several, places) | {"windows": len(recent)}
            leaves -= len(several.leaves)
    return found


def _plain(tree: Hierarchy, places: dict[int, int]) -> dict[str, Any]:
    columns = ("topic", "theme", "chain", "keywords", pl.col("window_share").round_sig_figs(3))
    leaves = tree.leaves.select(*columns, place=pl.col("slot").cast(pl.Int64)).to_dicts()
    return {
        "leaves": [leaf | {"place": places[leaf["place"]]} for leaf in leaves],
        "linkage": [
            (int(a), int(b), round(height, 3)) for a, b, height, _ in tree.linkage.tolist()
        ],
    }
