import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from topictide.matrices import group_sums, top_columns
from topictide.tracking import likelihood, transitions
from topictide.tracking.affinity import _row_products, affinities
from topictide.tracking.evidence import Evidence
from topictide.tracking.state import Background, Tally

seeded = settings(max_examples=40, deadline=None, derandomize=True)


def log_ratio(document, counts, evidence):
    """The emission model, feature by feature."""
    trusted = counts**2 / (counts + likelihood.DISCOUNT)
    usual = evidence.background
    own = (trusted + likelihood.SMOOTHING * usual) / (counts.sum() + likelihood.SMOOTHING)
    mixed = likelihood.OWN_SHARE * own + (1 - likelihood.OWN_SHARE) * usual
    return (document * evidence.weights) @ np.log(mixed / usual)


@seeded
@given(st.integers(0, 10**6))
def test_a_document_takes_the_likeliest_chain_without_its_own_counts(seed):
    rng = np.random.default_rng(seed)
    documents = (rng.random((25, 30)) < 0.15).astype(float)
    usual, named = rng.dirichlet(np.ones(300))[:30], rng.random(30) < 0.3
    evidence = Evidence(sparse.csr_array(documents), np.arange(30), usual, named)
    members = rng.integers(-1, 4, 25)
    counts = group_sums(evidence.documents, members, 4)
    priors, own_priors = rng.normal(size=(2, 4))

    choices = likelihood.choose(evidence, counts, counts.sum(axis=1), priors, members, own_priors)
    for place, document in enumerate(documents):
        scores = [(0.0, -1), (0.0, -1)]
        for chain, row in enumerate(counts.toarray()):
            own = members[place] == chain
            others = row - document * own
            if others @ document:
                prior = (own_priors if own else priors)[chain]
                scores.append((log_ratio(document, others, evidence) + prior, chain))
        (first, best), (second, runner_up) = sorted(scores, reverse=True)[:2]
        assert [column[place] for column in choices] == pytest.approx(
            [best, first, runner_up, second]
        )


def test_a_small_sample_of_a_story_fits_it_as_well_as_a_large_one():
    rng = np.random.default_rng(0)
    rates = np.full((2, 2_000), 0.002)
    rates[0, :10] = rates[1, 10:20] = 0.5
    sizes = np.array([1_000, 300, 12, 300])
    counts = rng.binomial(sizes[:, None], rates[[0, 0, 0, 1]]).astype(float)
    evidence = Evidence(None, None, np.full(2_000, 1 / 2_000), np.zeros(2_000, bool))
    _, large, small, stranger = affinities(evidence, sparse.csr_array(counts), sizes)[:, 0]
    assert large > 0.8
    assert small == pytest.approx(large, rel=0.1)
    assert abs(stranger) < 0.05


def test_the_odds_of_a_return_are_learned_from_the_stream():
    tally, absences = Tally(), np.array([0] * 10 + [5] * 10)
    for _ in range(50):
        transitions.learn(tally, absences, np.array([1] * 8 + [0] * 11 + [1], bool))
    odds = np.exp(transitions.log_odds(tally, np.array([0, 4, 7])))
    assert odds == pytest.approx([4, 1 / 9, 1 / 9], rel=0.02)


@seeded
@given(st.lists(st.dictionaries(st.integers(-9, 9), st.integers(1, 99)), max_size=5))
def test_the_background_acts_as_a_dictionary(updates):
    background, expected = Background(), {}
    for update in updates:
        keys = np.array(sorted(update), np.int64)
        background.put(keys, np.array([[update[key]] * 3 for key in keys], int).reshape(-1, 3))
        expected |= update
    found = background.look_up(np.arange(-9, 10))[:, 0]
    assert found.tolist() == [expected.get(key, 0) for key in range(-9, 10)]


@seeded
@given(st.integers(0, 10**6), st.integers(1, 6))
def test_top_columns_keeps_the_largest_and_then_the_first(seed, count):
    dense = np.random.default_rng(seed).integers(0, 4, (6, 8))
    top = top_columns(sparse.csr_array(dense), count)
    for row, columns in zip(dense, np.split(top.indices, top.indptr[1:-1]), strict=True):
        assert columns.tolist() == sorted(np.flatnonzero(row), key=lambda at: -row[at])[:count]


@pytest.mark.parametrize("density", [0, 0.05, 0.9])
def test_row_products_are_those_of_the_dense_matrix(density):
    matrix = sparse.random_array((9, 40), density=density, format="csr", rng=0)
    dense = matrix.toarray()
    np.testing.assert_allclose(_row_products(matrix), dense @ dense.T)
