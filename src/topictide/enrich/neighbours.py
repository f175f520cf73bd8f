"""Nearest neighbours by cosine, without comparing all pairs."""

from collections.abc import Iterator

import numpy as np
from numba import njit

EXACT_UP_TO = 2_000
_LEAF = 300
_TREES = 4


def nearest(points: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Return for each unit vector its nearest others, nearest first; -1 where too few are alike.

    Of many points, only those that share a leaf of a random projection tree are compared.
    """
    points = np.ascontiguousarray(points, np.float32)
    found = np.full((len(points), count), -1, np.int64)
    cosines = np.zeros((len(points), count), np.float32)
    everyone = np.arange(len(points))
    trees = (leaf for _ in range(_TREES) for leaf in _leaves(points, everyone, rng))
    for leaf in [everyone] if len(points) <= EXACT_UP_TO else trees:
        block = points[leaf]
        _keep_nearest(block @ block.T, leaf, found, cosines)
    return found


def _leaves(
    points: np.ndarray, members: np.ndarray, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    if len(members) <= _LEAF:
        yield members
        return
    one, other = points[members[rng.integers(len(members), size=2)]]
    half = len(members) // 2
    members = members[np.argpartition(points[members] @ (one - other), half)]
    yield from _leaves(points, members[:half], rng)
    yield from _leaves(points, members[half:], rng)


@njit(cache=True, nogil=True)
def _keep_nearest(
    block: np.ndarray, members: np.ndarray, found: np.ndarray, cosines: np.ndarray
) -> None:
    """Insert the pairs of `members`, whose cosines are `block`, into each one's sorted list."""
    last = found.shape[1] - 1
    for row, point in enumerate(members):
        least = cosines[point, last]
        for column in range(len(members)):
            cosine = block[row, column]
            if cosine <= least:
                continue
            is_new = column != row
            for place in range(last + 1):
                is_new &= found[point, place] != members[column]
            if not is_new:
                continue
            place = last
            while place and cosines[point, place - 1] < cosine:
                cosines[point, place] = cosines[point, place - 1]
                found[point, place] = found[point, place - 1]
                place -= 1
            cosines[point, place], found[point, place] = cosine, members[column]
            least = cosines[point, last]
