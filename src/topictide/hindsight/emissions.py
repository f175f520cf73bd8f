"""What a state emits: a few terms of its own, mixed with the terms of the whole run."""

import numpy as np
from scipy import sparse

from topictide.matrices import row_of_entries, top_columns, with_values

OWN_SHARE = 0.5
# With a parameter for every term of the vocabulary, BIC's penalty would swamp any fit.
TERMS_PER_STATE = 30
_ROUNDS = 10
_CELLS_PER_BATCH = 4_000_000


def fit_profiles(counts: sparse.csr_array, background: np.ndarray) -> sparse.csr_array:
    """Return the likeliest distribution of each state's own terms, given all that it emitted."""
    expected = counts.sum(axis=1)[row_of_entries(counts)] * background[counts.indices]
    surprise = with_values(
        counts, counts.data * np.log1p(counts.data / np.maximum(expected, 1e-30))
    )
    top = top_columns(surprise, TERMS_PER_STATE)
    counts = counts.multiply(with_values(top, np.ones(top.nnz))).tocsr()
    rows, rest = row_of_entries(counts), (1 - OWN_SHARE) * background[counts.indices]
    own = counts.data
    for _ in range(_ROUNDS):
        shares = own / np.maximum(np.bincount(rows, own)[rows], 1e-300)
        own = counts.data * OWN_SHARE * shares / (OWN_SHARE * shares + rest)
    return with_values(counts, shares)


def log_ratios(
    observations: sparse.csr_array, profiles: sparse.csr_array, background: np.ndarray
) -> np.ndarray:
    """Return observations x states, against the background: 0 for a state without terms."""
    lifts = OWN_SHARE * profiles.data / ((1 - OWN_SHARE) * background[profiles.indices])
    hits = (observations @ with_values(profiles, np.log1p(lifts)).T).toarray()
    misses = np.log(1 - OWN_SHARE) * (np.diff(profiles.indptr) > 0)
    return hits + np.outer(observations.sum(axis=1), misses)


def likeliest_states(
    observations: sparse.csr_array, profiles: sparse.csr_array, background: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return each observation's `width` likeliest states, and their log ratios."""
    width = min(width, profiles.shape[0])
    batch = max(1, _CELLS_PER_BATCH // profiles.shape[0])
    states, values = [], []
    for first in range(0, observations.shape[0], batch):
        ratios = log_ratios(observations[first : first + batch], profiles, background)
        states.append(np.argsort(-ratios, axis=1, kind="stable")[:, :width].copy())
        values.append(np.take_along_axis(ratios, states[-1], axis=1))
    return np.concatenate(states), np.concatenate(values)
