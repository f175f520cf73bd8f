"""Embeddings as features, so that the tracker weighs them as it does words.

A document has the directions, of many fixed at random, that its vector is nearest to. Documents
that mean the same share some of them, whatever their words or language. The vectors are centred
first: some models put all texts in a narrow cone, where any two look alike.
"""

from functools import cache

import numpy as np
from scipy import sparse

_DOCUMENTS_PER_BATCH = 2_000


def keys(directions: int) -> np.ndarray:
    """Those of words are hashes, which will not be this small."""
    return np.arange(directions, dtype=np.int64)


def added(sums: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Return the sum of the stream's vectors with these, and as a last cell how many there are."""
    own = np.append(vectors.sum(axis=0, dtype=float), vectors.any(axis=1).sum())
    return sums + own if len(sums) else own


def centred(vectors: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """Centre unit vectors on the mean of those that `added` has summed. Zeros stay zeros."""
    if not len(sums):
        return vectors
    mean = sums[:-1] / max(sums[-1], 1)
    # Where texts are far apart the mean is the stream's subject, which a post should keep.
    # So the share taken off is the mean cosine of two vectors.
    shared = (mean * np.square(mean).sum()).astype(np.float32)
    return np.where(vectors.any(axis=1, keepdims=True), vectors - shared, 0)


def nearest_directions(vectors: np.ndarray, directions: int, count: int) -> sparse.csr_array:
    """Return documents x directions, with ones at each's `count` nearest. Zeros have none."""
    has_meaning = vectors.any(axis=1)
    meant, table = vectors[has_meaning], _directions(vectors.shape[1], directions)
    columns = np.empty((len(meant), count), np.int32)
    for first in range(0, len(meant), _DOCUMENTS_PER_BATCH):
        batch = slice(first, first + _DOCUMENTS_PER_BATCH)
        columns[batch] = np.argpartition(meant[batch] @ table, -count)[:, -count:]
    starts = np.append(0, np.cumsum(has_meaning * count))
    entries = np.ones(columns.size, np.int32), np.sort(columns).ravel(), starts
    return sparse.csr_array(entries, (len(vectors), directions))


@cache
def _directions(dimensions: int, directions: int) -> np.ndarray:
    # Stored runs depend on these, and NumPy promises never to change what this generator draws.
    table = np.random.RandomState(0).standard_normal((dimensions, directions))
    return (table / np.linalg.norm(table, axis=0)).astype(np.float32)
