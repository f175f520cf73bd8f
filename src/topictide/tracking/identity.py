"""Which id a group of documents has."""

import numpy as np

from topictide.tracking.candidates import totals


def inherited_ids(old: np.ndarray, groups: np.ndarray, n_groups: int, share: float) -> np.ndarray:
    """Return, for each group and then for group -1, the id of a remembered member, or -1.

    It is that of the oldest with this share of the largest's documents: a story must not lose
    its id to a stray. `old` is in the order of its ids, and `groups` says where each went.
    """
    past = old["documents"] * (old["id"] > 0) * (groups >= 0)
    largest = np.zeros(n_groups + 1)
    np.maximum.at(largest, groups, past)
    able = np.flatnonzero((past > 0) & (past >= share * largest[groups]))[::-1]
    ids = np.full(n_groups + 1, -1)
    ids[groups[able]] = old["id"][able]
    return ids


def numbered(groups: np.ndarray, copies: np.ndarray, next_id: int) -> np.ndarray:
    """Return a table that gives the groups from `next_id` up their ids, the most posts first."""
    table = np.append(np.arange(groups.max(initial=0) + 1), -1)
    posts = totals(groups, copies, len(table) - 1)[next_id:]
    order = np.argsort(-posts, kind="stable")
    table[next_id + order] = next_id + np.arange(len(order))
    return table


def renamed(ids: np.ndarray, names: dict[int, int]) -> np.ndarray:
    ids = ids.copy()
    if not names:
        return ids
    places = np.flatnonzero(np.isin(ids, list(names)))
    ids[places] = [names[each] for each in ids[places].tolist()]
    return ids


def plurality(groups: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each member, the commonest value in its group, and that value's share."""
    width = values.max(initial=0) + 2
    groups = np.unique(groups, return_inverse=True)[1]
    pairs, places = np.unique(groups * width + values + 1, return_inverse=True)
    counts = np.bincount(places)
    order = np.argsort(counts, kind="stable")
    winners = np.zeros(len(groups), int)
    winners[pairs[order] // width] = order
    winners = winners[groups]
    return pairs[winners] % width - 1, counts[winners] / np.bincount(groups)[groups]
