"""Non-negative matrix factorisation by alternating least squares."""

import numpy as np
from scipy import sparse

from topictide.matrices import unit_rows

_RIDGE = 1e-6  # keeps the normal equations solvable when a factor dies out


def factorize(
    matrix: sparse.csr_array,
    n_factors: int,
    rng: np.random.Generator,
    max_rounds: int = 50,
    tolerance: float = 1e-3,
) -> tuple[np.ndarray, np.ndarray]:
    """Return non-negative `rows` (n, f) and `columns` (m, f) with `matrix` ~ rows @ columns.T.

    Each half-round solves the unconstrained least squares and sets negative values to zero. That
    need not lower the error, so the best round is returned. It stops when the squared error falls
    by less than `tolerance` of the part already explained.
    """
    n_factors = max(1, min(n_factors, *matrix.shape))
    matrix = matrix.astype(np.float64)
    transposed = matrix.T.tocsr()
    rows = project(matrix, _seeds(matrix, n_factors, rng))
    best = np.zeros_like(rows), np.zeros((matrix.shape[1], n_factors))
    most_explained, stalled = 0.0, 0
    for _ in range(max_rounds):
        columns = _solve(transposed @ rows, rows)
        columns /= np.maximum(np.linalg.norm(columns, axis=0), _RIDGE)
        projected = matrix @ columns
        rows = _solve(projected, columns)
        # The squared norm of the matrix less the squared error, without forming the product.
        explained = 2 * np.vdot(rows, projected) - np.vdot(rows.T @ rows, columns.T @ columns)
        stalled = 0 if explained > most_explained * (1 + tolerance) else stalled + 1
        if explained > most_explained:
            best, most_explained = (rows, columns), float(explained)
        if stalled == 3:
            break
    return best


def _seeds(matrix: sparse.csr_array, n_factors: int, rng: np.random.Generator) -> np.ndarray:
    """Start from rows that are unlike each other, as k-means++ does.

    Random factors are nearly parallel, and clipping their solution can leave nothing explained.
    """
    vectors = unit_rows(matrix)
    seeds = np.zeros((n_factors, matrix.shape[1]))
    distances = (np.diff(vectors.indptr) > 0).astype(float)
    for seed in seeds:
        chances = np.cumsum(distances**2)
        if not len(chances) or chances[-1] < _RIDGE:
            break
        row = np.searchsorted(chances, rng.random() * chances[-1], "right")
        entries = slice(*vectors.indptr[row : row + 2])
        seed[vectors.indices[entries]] = vectors.data[entries]
        distances = np.minimum(distances, 1 - vectors @ seed)
    return seeds.T


def project(matrix: sparse.csr_array, columns: np.ndarray) -> np.ndarray:
    """Return the factors of any rows, given the `columns` of a factorisation."""
    return _solve(matrix @ columns, columns)


def _solve(projected: np.ndarray, other: np.ndarray) -> np.ndarray:
    gram = other.T @ other
    gram += _RIDGE * max(gram.diagonal().max(), _RIDGE) * np.eye(len(gram))
    return np.maximum(projected @ np.linalg.inv(gram), 0.0)
