"""What a state emits: a few terms at rates of its own, and the rest as the whole run does."""

import numpy as np
from scipy import sparse

from topictide.matrices import row_of_entries, top_columns, with_values

# With a parameter for every term of the vocabulary, BIC's penalty would swamp any fit.
TERMS_PER_STATE = 50
SMOOTHING = 20.0  # terms of the background that every state starts with
_CELLS_PER_BATCH = 4_000_000


def fit_profiles(counts: sparse.csr_array, background: np.ndarray) -> sparse.csr_array:
    """Return each state's probabilities of the terms in which it most exceeds the background."""
    usual = background[counts.indices]
    totals = counts.sum(axis=1)[row_of_entries(counts)]
    rates = with_values(counts, (counts.data + SMOOTHING * usual) / (totals + SMOOTHING))
    excess = rates.data * np.log(rates.data / usual) - rates.data + usual
    top = top_columns(with_values(counts, excess * (rates.data > usual)), TERMS_PER_STATE)
    return rates.multiply(with_values(top, np.sign(top.data))).tocsr()


def log_ratios(
    observations: sparse.csr_array, profiles: sparse.csr_array, background: np.ndarray
) -> np.ndarray:
    """Return observations x states, against the background: 0 for a state without terms."""
    usual = background[profiles.indices]
    rest = np.log((1 - profiles.sum(axis=1)) / (1 - with_values(profiles, usual).sum(axis=1)))
    lifts = np.log(profiles.data / usual) - rest[row_of_entries(profiles)]
    hits = (observations @ with_values(profiles, lifts).T).toarray()
    return hits + np.outer(observations.sum(axis=1), rest)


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
