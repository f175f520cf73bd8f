"""Embeddings as features, so that the tracker weighs them as it does words.

A document has the directions, of many fixed at random, that its vector is nearest to. Documents
that mean the same share some of them, whatever their words or language.
"""

from functools import cache

import numpy as np
from scipy import sparse

_DOCUMENTS_PER_BATCH = 2_000


def keys(directions: int) -> np.ndarray:
    """Those of words are hashes, which will not be this small."""
    return np.arange(directions, dtype=np.int64)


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
