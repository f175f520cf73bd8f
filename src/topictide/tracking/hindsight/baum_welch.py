"""Fit an HMM to a sequence of bags of terms, and score it by BIC."""

import dataclasses
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topictide.matrices import group_sums
from topictide.tracking.hindsight import emissions, hmm

_MAX_ROUNDS = 15
_SETTLED = 1e-4  # of the log-likelihood ratio, gained in one round
_NEGLIGIBLE = 1e-3
_PRIOR_MOVES = 10.0  # spread over each row of the transitions, so that no move is impossible


class Score(NamedTuple):
    """A point of the BIC curve."""

    chains: int
    log_likelihood: float
    parameters: int
    bic: float


@dataclasses.dataclass(frozen=True)
class Fit:
    score: Score
    path: np.ndarray  # each observation's state, by Viterbi
    profiles: sparse.csr_array  # states x terms
    background: np.ndarray


def fit(
    observations: sparse.csr_array,
    must_move: np.ndarray,
    first_guess: np.ndarray,
    n_chains: int,
    width: int,
) -> Fit:
    """Run Baum-Welch from `first_guess`: a chain, or -1, for each observation.

    Each observation is only considered for its `width` likeliest states.
    """
    n_observations, n_states = observations.shape[0], n_chains
    totals = observations.sum(axis=0)
    background = np.maximum(totals, 1e-9) / totals.sum()
    counts = group_sums(observations, first_guess, n_chains)
    start = np.full(n_states, 1 / n_states)
    moves = np.zeros((n_states, n_states))
    previous = -np.inf
    for _ in range(_MAX_ROUNDS):
        profiles = emissions.fit_profiles(counts, background)
        transitions = moves + _PRIOR_MOVES / n_states
        transitions /= transitions.sum(axis=1, keepdims=True)
        states, ratios = emissions.likeliest_states(observations, profiles, background, width)
        lattice = hmm.Lattice(states, ratios, must_move)
        gain, occupancy, moves = hmm.forward_backward(lattice, start, transitions)
        if gain - previous < _SETTLED * abs(gain):
            break
        previous = gain
        likely = occupancy > _NEGLIGIBLE
        members = (occupancy[likely], (states[likely], np.nonzero(likely)[0]))
        counts = sparse.csr_array(members, (n_chains, n_observations)) @ observations

    path = hmm.viterbi(lattice, start, transitions)
    # Of the transitions, only those that are taken are estimated: the rest are the prior's.
    parameters = profiles.nnz + len(np.unique(path[:-1] * n_states + path[1:]))
    log_likelihood = float(gain + totals @ np.log(background))
    bic = -2 * log_likelihood + parameters * float(np.log(totals.sum()))
    return Fit(Score(n_chains, log_likelihood, parameters, bic), path, profiles, background)
