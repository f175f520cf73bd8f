"""Embeddings as evidence beside words.

The vectors are centred first: some models put all texts in a narrow cone, where any two look alike.
A group is known by the sum of its vectors, with their number in a last cell.
"""

import numpy as np
from scipy import sparse

from topictide.tracking.parameters import Parameters


def counted(vectors: np.ndarray | None, size: int) -> np.ndarray:
    """Return so many documents as groups of one. Without embeddings they have no cells."""
    if vectors is None:
        return np.empty((size, 0), np.float32)
    return np.column_stack([vectors, vectors.any(axis=1)])


def stacked(upper: np.ndarray, lower: np.ndarray) -> np.ndarray:
    """Either may be without embeddings."""
    width = max(upper.shape[1], lower.shape[1])
    both = (
        x if x.shape[1] == width else np.zeros((len(x), width), x.dtype) for x in (upper, lower)
    )
    return np.concatenate([*both])


def summed(sums: np.ndarray, groups: np.ndarray, n_groups: int) -> np.ndarray:
    """Add up the rows of each group. A row in group -1 belongs to none."""
    if not sums.shape[1]:
        return np.empty((n_groups, 0), np.float32)
    entries = np.ones(len(groups), np.float32), groups + 1, np.arange(len(groups) + 1)
    return (sparse.csc_array(entries, (n_groups + 1, len(groups))) @ sums)[1:]


def mean_of(stream: np.ndarray) -> np.ndarray:
    return (stream[:-1] / max(stream[-1], 1)).astype(np.float32)


def directions(sums: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Return each group's centred mean at length one, or zeros."""
    return unit(sums[:, :-1] - sums[:, -1:] * centre)


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-6)[:, None]


def agreement(
    sums: np.ndarray, asking: np.ndarray, found: np.ndarray, stream: np.ndarray, p: Parameters
) -> np.ndarray:
    """Return the factor on the likeness of each asking group to those that its words have found."""
    mean = mean_of(stream)
    # A live stream may so far be one event, whose posts should keep what they share. So the share
    # of the mean that is taken off is the mean cosine of two vectors.
    own = directions(sums, mean * np.square(mean).sum())
    cosines = np.column_stack([np.einsum("ij,ij->i", own[asking], own[each]) for each in found.T])
    are_known = (sums[asking, -1:] > 0) & (sums[found, -1] > 0)
    return np.maximum(1 + are_known * (cosines.round(4) - p.same_meaning), 0)
