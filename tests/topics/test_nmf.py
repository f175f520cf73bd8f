import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.decomposition import NMF
from threadpoolctl import threadpool_limits

from topictide.topics import nmf


def planted(seed, n_factors=4):
    """Rows that each mix two factors, and factors with columns of their own."""
    rng = np.random.default_rng(seed)
    columns = np.kron(np.eye(n_factors), np.ones((10, 1))) * rng.uniform(
        0.5, 1, (10 * n_factors, 1)
    )
    rows = np.eye(n_factors)[rng.integers(n_factors, size=(2, 80))]
    return sparse.csr_array((rows[0] + 0.1 * rows[1]) @ columns.T), columns


def error(matrix, rows, columns):
    return np.linalg.norm(matrix.toarray() - rows @ columns.T)


def scattered(n_rows=200, n_columns=150):
    return sparse.random_array((n_rows, n_columns), density=0.04, format="csr", rng=0)


@pytest.mark.parametrize("seed", range(3))
def test_planted_factors_are_recovered(seed):
    matrix, truth = planted(seed)
    rows, columns = nmf.factorize(matrix, 4, np.random.default_rng(seed))
    cosines = (truth / np.linalg.norm(truth, axis=0)).T @ columns
    assert cosines.max(axis=1).min() > 0.98
    assert error(matrix, rows, columns) < 0.1 * np.linalg.norm(matrix.data)


def test_rounds_equal_the_papers_algorithm_on_dense_arrays():
    matrix = scattered()
    dense, columns = matrix.toarray(), nmf._seeds(matrix, 5, np.random.default_rng(0))
    rows = np.maximum(np.linalg.lstsq(columns, dense.T)[0], 0).T
    for _ in range(3):
        columns = np.maximum(np.linalg.lstsq(rows, dense)[0], 0).T
        rows = np.maximum(np.linalg.lstsq(columns, dense.T)[0], 0).T
    ours = nmf.factorize(matrix, 5, np.random.default_rng(0), max_rounds=3)
    assert_allclose(ours[0] @ ours[1].T, rows @ columns.T, atol=1e-4)


@pytest.mark.parametrize("n_factors", [5, 30, 60])
def test_the_error_is_close_to_that_of_coordinate_descent(n_factors):
    matrix = scattered()
    rows, columns = nmf.factorize(matrix, n_factors, np.random.default_rng(0))
    with threadpool_limits(1):
        reference = NMF(n_factors, random_state=0, tol=0.01).fit(matrix)
    assert min(rows.min(), columns.min()) >= 0
    assert error(matrix, rows, columns) < 1.1 * reference.reconstruction_err_


def test_projecting_the_same_rows_gives_their_factors():
    matrix, _ = planted(0)
    rows, columns = nmf.factorize(matrix, 4, np.random.default_rng(0))
    assert_allclose(nmf.project(matrix[:7], columns), rows[:7], atol=1e-9)


@pytest.mark.parametrize("dense", [np.zeros((3, 4)), np.ones((5, 4)), np.ones((1, 1))])
def test_fewer_directions_than_factors(dense):
    rows, columns = nmf.factorize(sparse.csr_array(dense), 30, np.random.default_rng(0))
    assert_allclose(rows @ columns.T, dense, atol=1e-4)
