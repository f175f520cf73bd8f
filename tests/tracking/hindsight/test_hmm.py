import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topictide.tracking.hindsight import hmm


def random_model(seed, steps, n_states, width, spread=2.0, restricted=0.5):
    rng = np.random.default_rng(seed)
    states = np.array([rng.permutation(n_states)[:width] for _ in range(steps)])
    emissions = rng.normal(0, spread, states.shape)
    lattice = hmm.Lattice(states, emissions, rng.random(steps) < restricted)
    return lattice, rng.dirichlet(np.ones(n_states)), rng.dirichlet(np.ones(n_states), n_states)


def every_path(lattice, start, transitions):
    """Yield the places in the lattice of each allowed path, and its log probability."""
    steps = np.arange(len(lattice.states))
    for places in itertools.product(range(lattice.states.shape[1]), repeat=len(steps)):
        path = lattice.states[steps, places]
        chance = start[path[0]]
        for step in steps[1:]:
            row = transitions[path[step - 1]].copy()
            if lattice.must_move[step]:
                row[path[step - 1]] = 0
            chance *= row[path[step]] / row.sum()
        if chance:
            yield places, np.log(chance) + lattice.log_emissions[steps, places].sum()


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(1, 5), st.integers(2, 3), st.sampled_from([1, 3000]))
def test_both_passes_agree_with_enumeration(seed, steps, width, spread):
    model = lattice, _, _ = random_model(seed, steps, 4, width, spread)
    paths, logs = map(np.array, zip(*every_path(*model), strict=True))
    total = np.logaddexp.reduce(logs)
    occupancy = np.zeros((steps, width))
    for places, log in zip(paths, logs, strict=True):
        occupancy[np.arange(steps), places] += np.exp(log - total)

    posterior = hmm.forward_backward(*model)
    assert posterior.log_likelihood == pytest.approx(total)
    np.testing.assert_allclose(posterior.occupancy, occupancy, atol=1e-9)
    likeliest = lattice.states[np.arange(steps), paths[logs.argmax()]]
    assert hmm.viterbi(*model).tolist() == likeliest.tolist()


def test_without_the_restriction_it_is_hmmlearns_model():
    library = pytest.importorskip("hmmlearn.hmm")
    rng = np.random.default_rng(0)
    oracle = library.CategoricalHMM(5, n_features=7, n_iter=1, init_params="", params="t")
    oracle.startprob_ = start = rng.dirichlet(np.ones(5))
    oracle.transmat_ = transitions = rng.dirichlet(np.ones(5), 5)
    oracle.emissionprob_ = rng.dirichlet(np.ones(7), 5)
    symbols = rng.integers(7, size=(300, 1))
    emissions = np.log(oracle.emissionprob_.T[symbols[:, 0]])
    lattice = hmm.Lattice(np.tile(np.arange(5), (300, 1)), emissions, np.zeros(300, bool))

    posterior = hmm.forward_backward(lattice, start, transitions)
    assert posterior.log_likelihood == pytest.approx(oracle.score(symbols))
    np.testing.assert_allclose(posterior.occupancy, oracle.predict_proba(symbols), atol=1e-9)
    assert hmm.viterbi(lattice, start, transitions).tolist() == oracle.predict(symbols).tolist()
    updated = posterior.moves / posterior.moves.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(updated, oracle.fit(symbols).transmat_, atol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_updating_the_transitions_never_lowers_the_likelihood(seed):
    lattice, start, transitions = random_model(seed, 200, 4, 4, restricted=0.7)
    likelihoods = []
    for _ in range(10):
        likelihood, _, moves = hmm.forward_backward(lattice, start, transitions)
        likelihoods.append(likelihood)
        transitions = moves / moves.sum(axis=1, keepdims=True)
    assert np.diff(likelihoods).min() > 0
