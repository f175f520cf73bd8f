"""Nearest neighbours by cosine, without comparing all pairs."""

from collections.abc import Iterator

import numpy as np

from topictide.topics.kernels import kernel

_EXACT_PAIRS = 2_000**2
_LEAF_PAIRS = 300**2
_TREES = 4


def nearest(
    points: np.ndarray, is_candidate: np.ndarray, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Return each unit vector's nearest other candidates in order; -1 where too few are alike.

    Of many points, only those that share a leaf of a random projection tree are compared.
    """
    points = np.ascontiguousarray(points, np.float32)
    found = np.full((len(points), count), -1, np.int64)
    cosines = np.zeros((len(points), count), np.float32)
    everyone = np.arange(len(points))
    trees = (leaf for _ in range(_TREES) for leaf in _leaves(points, is_candidate, everyone, rng))
    for leaf in [everyone] if len(points) * is_candidate.sum() <= _EXACT_PAIRS else trees:
        candidates = leaf[is_candidate[leaf]]
        _keep_nearest(points[leaf] @ points[candidates].T, leaf, candidates, found, cosines)
    return found


def _leaves(
    points: np.ndarray, is_candidate: np.ndarray, members: np.ndarray, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    if len(members) * is_candidate[members].sum() <= _LEAF_PAIRS:
        yield members
        return
    one, other = points[members[rng.integers(len(members), size=2)]]
    half = len(members) // 2
    # The order that `argpartition` leaves differs between processors.
    members = members[np.argsort(points[members] @ (one - other), kind="stable")]
    yield from _leaves(points, is_candidate, members[:half], rng)
    yield from _leaves(points, is_candidate, members[half:], rng)


@kernel
def _keep_nearest(
    block: np.ndarray,
    members: np.ndarray,
    candidates: np.ndarray,
    found: np.ndarray,
    cosines: np.ndarray,
) -> None:
    """Insert the candidates into each member's sorted list. `block` has the cosines of the two."""
    last = found.shape[1] - 1
    for row, point in enumerate(members):
        least = cosines[point, last]
        for column, candidate in enumerate(candidates):
            cosine = block[row, column]
            if cosine <= least:
                continue
            is_new = candidate != point
            for place in range(last + 1):
                is_new &= found[point, place] != candidate
            if not is_new:
                continue
            place = last
            while place and cosines[point, place - 1] < cosine:
                cosines[point, place] = cosines[point, place - 1]
                found[point, place] = found[point, place - 1]
                place -= 1
            cosines[point, place], found[point, place] = cosine, candidate
            least = cosines[point, last]
