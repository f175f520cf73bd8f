"""Whether two groups of documents are one story."""

import numpy as np
from numba import njit
from scipy import sparse

from topictide.matrices import row_of_entries, with_values
from topictide.tracking.evidence import Evidence

COMMON = 0.1  # a feature's weight is log(1 + COMMON / its probability)
NAME_BONUS = 1.0
HOST_SHARE = 0.7
LOOSE_HOST = 0.06
KINSHIP = 0.22
KNOWN = 0.3
_LEAST_SHARED = 0.2

_Groups = tuple[sparse.csr_array, np.ndarray]  # counts, and documents


def affinities(evidence: Evidence, counts: sparse.csr_array, documents: np.ndarray) -> np.ndarray:
    """Return, for each pair of rows of `counts`, how well the first fits into the second.

    It is a cosine of their departures from the background, with three changes. What a document
    shares only with itself is taken out of the norms, so that small groups compare with large
    ones. The host's norm counts for more, as a part of a story is narrower than the whole. And a
    host whose documents have little in common attracts little.
    """
    background = evidence.background
    weights = np.log1p(COMMON / background) * (1 + NAME_BONUS * evidence.named)
    totals = np.maximum(counts.sum(axis=1), 1e-9)
    shares = with_values(counts, counts.data / totals[row_of_entries(counts)])
    scaled = with_values(shares, shares.data * np.sqrt(weights)[shares.indices])
    with_background = shares @ (weights * background)
    products = _row_products(scaled)
    products -= with_background[:, None] + with_background - weights @ background**2

    of_one_document = (shares @ weights) * documents / totals
    squares = np.maximum(products.diagonal(), 1e-12)
    shared = (squares * documents - of_one_document) / np.maximum(documents - 1, 1)
    shared = np.maximum(shared, _LEAST_SHARED * squares)
    hosts = (shared + LOOSE_HOST * of_one_document) ** HOST_SHARE
    return products / hosts / shared[:, None] ** (1 - HOST_SHARE)


def _row_products(matrix: sparse.csr_array) -> np.ndarray:
    """Return `matrix @ matrix.T` as a dense array. SciPy would work out both halves, sparsely."""
    columns = matrix.tocsc()
    lower = np.zeros((matrix.shape[0], matrix.shape[0]))
    starts, rows = columns.indptr.astype(np.uint64), columns.indices.astype(np.uint32)
    _add_pairs(starts, rows, columns.data.astype(np.float64), lower)
    return lower + np.tril(lower, -1).T


@njit(cache=True, nogil=True)
def _add_pairs(starts: np.ndarray, rows: np.ndarray, values: np.ndarray, lower: np.ndarray) -> None:
    for column in range(len(starts) - 1):
        for entry in range(starts[column], starts[column + 1]):
            sums, value = lower[rows[entry]], values[entry]
            for earlier in range(starts[column], entry + np.uint64(1)):
                sums[rows[earlier]] += value * values[earlier]


def are_related(evidence: Evidence, pasts: _Groups, stories: _Groups) -> np.ndarray:
    """Row by row: the past fits into the story, and has seen much of what the story is about."""
    counts = sparse.vstack([pasts[0], stories[0]], "csr")
    fit = affinities(evidence, counts, np.concatenate([pasts[1], stories[1]]))
    squares = stories[0].power(2)
    known = squares.multiply(pasts[0].sign()).sum(axis=1)
    return (fit.diagonal(len(known)) > KINSHIP) & (known > KNOWN * squares.sum(axis=1))
