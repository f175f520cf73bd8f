"""Non-negative matrix factorisation by alternating least squares."""

import numpy as np
from scipy import sparse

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
    rows = rng.random((matrix.shape[0], n_factors)) ** 8  # near-sparse, so factors start apart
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


def project(matrix: sparse.csr_array, columns: np.ndarray) -> np.ndarray:
    """Return the factors of any rows, given the `columns` of a factorisation."""
    return _solve(matrix @ columns, columns)


def _solve(projected: np.ndarray, other: np.ndarray) -> np.ndarray:
    gram = other.T @ other
    gram += _RIDGE * max(gram.diagonal().max(), _RIDGE) * np.eye(len(gram))
    return np.maximum(projected @ np.linalg.inv(gram), 0.0)
