"""Row-wise helpers for sparse matrices."""

import numpy as np
from scipy import sparse


def row_of_entries(matrix: sparse.csr_array) -> np.ndarray:
    return np.arange(matrix.shape[0]).repeat(matrix.indptr[1:] - matrix.indptr[:-1])


def with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """Return a matrix with the same entries and these values."""
    return sparse.csr_array((values, matrix.indices.copy(), matrix.indptr), matrix.shape)


def top_columns(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """Keep each row's `count` largest values, stored largest first; ties go to the first column."""
    sizes = np.diff(matrix.indptr)
    rows = row_of_entries(matrix)
    ties = () if matrix.has_sorted_indices else (matrix.indices,)
    order = np.lexsort((*ties, -matrix.data, rows.astype(np.min_scalar_type(len(sizes)))))
    order = order[np.arange(len(rows)) - matrix.indptr[rows] < count]
    indptr = np.concatenate([[0], np.cumsum(np.minimum(sizes, count))])
    return sparse.csr_array((matrix.data[order], matrix.indices[order], indptr), matrix.shape)


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """Scale each row to length one. Empty rows stay empty."""
    rows = row_of_entries(matrix)
    norms = np.sqrt(np.bincount(rows, matrix.data.astype(float) ** 2, matrix.shape[0]))
    return with_values(matrix, matrix.data / np.maximum(norms, 1e-30)[rows])


def group_sums(matrix: sparse.csr_array, groups: np.ndarray, n_groups: int) -> sparse.csr_array:
    """Add up the rows of each group. A row in group -1 belongs to none."""
    members = np.flatnonzero(groups >= 0)
    members = members[np.argsort(groups[members], kind="stable")]
    edges = groups[members].searchsorted(np.arange(n_groups + 1))
    indicator = sparse.csr_array(
        (np.ones(len(members), matrix.dtype), members, edges), shape=(n_groups, matrix.shape[0])
    )
    return indicator @ matrix
