import pickle
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from topictide import TopictideError
from topictide.topics.lda import TopicModel, fit_topics, main_topics
from topictide.topics.lda.heldout import FixedTopics
from topictide.topics.lda.partition import Partition
from topictide.topics.lda.priors import Priors, learn_priors
from topictide.topics.lda.runners import on_threads

N_TERMS = 200
OPTIONS = {"n_topics": 5, "alpha": 0.1, "beta": 0.01, "sweeps": 100, "seed": [0]}


def flat(docs):
    tokens = np.array([term for doc in docs for term in doc], np.int32)
    return tokens, np.cumsum([0, *map(len, docs)])


def planted(n_docs, length, alpha=(0.1,) * 5, beta=0.05):
    """Draw from LDA itself. Return the documents, each token's topic, and the topics."""
    rng = np.random.default_rng(1)
    topic_term = rng.dirichlet([beta] * N_TERMS, len(alpha))
    topics = np.concatenate(
        [rng.choice(len(alpha), length, p=p) for p in rng.dirichlet(alpha, n_docs)]
    )
    tokens = (topic_term.cumsum(axis=1)[topics] < rng.random((len(topics), 1))).sum(axis=1)
    return (tokens.astype(np.int32), np.arange(n_docs + 1) * length), topics, topic_term


@pytest.mark.parametrize("partitions", [1, 4])
@pytest.mark.parametrize(("n_docs", "length"), [(2000, 8), (200, 100)])
def test_planted_topics_are_recovered(n_docs, length, partitions):
    docs, _, truth = planted(n_docs, length)
    worst_overlaps = []
    for seed in range(3):  # One chain can stick with two topics merged.
        model = fit_topics(*docs, N_TERMS, **OPTIONS | {"seed": [seed]}, partitions=partitions)
        found = model.topic_term.toarray()
        overlap = np.minimum(truth[:, None], found / found.sum(axis=1, keepdims=True)).sum(axis=2)
        worst_overlaps.append(overlap[linear_sum_assignment(overlap, maximize=True)].min())
    assert max(worst_overlaps) > 0.9


@settings(deadline=None, derandomize=True, max_examples=150)
@given(
    docs=st.lists(st.lists(st.integers(0, 9), max_size=40), max_size=20),
    n_topics=st.sampled_from([1, 2, 16, 17, 1000, 4097]),
    alpha=st.sampled_from([1e-6, 0.1, 1e6]),
    beta=st.sampled_from([1e-6, 0.01, 1e6]),
    partitions=st.sampled_from([1, 3, 50]),
)
def test_any_corpus_gives_a_consistent_repeatable_model(docs, n_topics, **options):
    tokens, offsets = flat(docs)
    model, again = (
        fit_topics(tokens, offsets, 12, n_topics=n_topics, sweeps=3, seed=[4, 2], **options)
        for _ in range(2)
    )
    counts = np.zeros((n_topics, 12))
    np.add.at(counts, (model.assignments, tokens), 1)
    assert np.array_equal(model.topic_term.toarray(), counts)
    assert np.array_equal(model.assignments, again.assignments)
    assert (main_topics(model, tokens, offsets) >= 0).tolist() == [bool(doc) for doc in docs]


def test_another_seed_gives_another_sample():
    docs, *_ = planted(50, 8)
    one, other = (fit_topics(*docs, N_TERMS, **OPTIONS | {"seed": [0, n]}) for n in (1, 2))
    assert not np.array_equal(one.assignments, other.assignments)


@pytest.mark.parametrize(
    ("option", "value"), [("n_topics", 0), ("n_topics", 70_000), ("alpha", 0), ("beta", np.nan)]
)
def test_settings_out_of_range_are_refused(option, value):
    with pytest.raises(TopictideError, match="must be from"):
        fit_topics(*flat([[0]]), 1, **OPTIONS | {option: value})


@pytest.mark.parametrize(("tokens", "offsets"), [([3], [0, 1]), ([-1], [0, 1]), ([0], [0, 2])])
def test_arrays_that_would_send_a_kernel_out_of_bounds_are_refused(tokens, offsets):
    with pytest.raises(ValueError, match="must"):
        fit_topics(np.array(tokens), np.array(offsets), 3, **OPTIONS)


@contextmanager
def forgetful_runner(partitions):
    """Pickle all that travels, and rebuild the first partition by replay before every call."""
    saved, log = pickle.dumps(partitions[0]), []
    partitions = pickle.loads(pickle.dumps(partitions))

    def call_all(*call):
        partitions[0] = pickle.loads(saved)
        for method, *args in log:
            method(partitions[0], *args)
        log.append(pickle.loads(pickle.dumps(call)))
        method, *args = log[-1]
        return pickle.loads(pickle.dumps([method(partition, *args) for partition in partitions]))

    yield call_all


@pytest.mark.parametrize("runner", [on_threads(2), forgetful_runner])
def test_where_partitions_run_does_not_change_the_result(runner):
    docs, *_ = planted(60, 8)
    options = OPTIONS | {"sweeps": 55, "partitions": 3, "optimize_priors": True}
    here, there = (fit_topics(*docs, N_TERMS, **options, runner=r) for r in (None, runner))
    assert np.array_equal(here.assignments, there.assignments)
    assert np.array_equal(here.alpha, there.alpha)


@pytest.mark.parametrize(("length", "n_topics"), [(8, 300), (400, 5)])
def test_each_partition_is_told_just_the_others_counts(length, n_topics):
    (tokens, offsets), *_ = planted(100, length)
    checked = []

    def table(terms, topics):
        return Counter(zip(terms.tolist(), topics.tolist(), strict=True))

    @contextmanager
    def checking_runner(partitions):
        def call_all(method, *args):
            topics = [partition.assignments() for partition in partitions]
            whole, ends = np.concatenate(topics), np.cumsum([0, *map(len, topics)])
            for at, partition in enumerate(partitions if method is Partition.sweep else ()):
                own = np.isin(np.arange(len(tokens)), range(*ends[at : at + 2]))
                terms, told = np.unique(tokens[own]), partition.place.others(args[0].topics)
                rest = ~own & np.isin(tokens, terms)
                right = table(tokens[rest], whole[rest])
                assert table(terms.repeat(np.diff(told.starts)), told.topics) == right
                assert np.array_equal(args[0].sizes[:n_topics], np.bincount(whole, None, n_topics))
                checked.append(at)
            return [method(partition, *args) for partition in partitions]

        yield call_all

    options = OPTIONS | {"sweeps": 4, "n_topics": n_topics, "partitions": 3}
    fit_topics(tokens, offsets, N_TERMS, **options, runner=checking_runner)
    assert checked == [0, 1, 2] * 4


@pytest.mark.parametrize("n_topics", [8, 1000])
@pytest.mark.slow
def test_twenty_partitions_predict_as_well_as_one(n_topics):
    (tokens, offsets), *_ = planted(3000, 8)
    train, test = (tokens[:16_000], offsets[:2001]), (tokens[16_000:], offsets[:1001])
    options = OPTIONS | {"n_topics": n_topics, "alpha": 0.5 / n_topics}
    one, twenty = (
        FixedTopics(model.topic_term, model.alpha, model.beta).complete_documents(*test).perplexity
        for model in (fit_topics(*train, N_TERMS, **options, partitions=n) for n in (1, 20))
    )
    # With far too many topics they are about 4% better, over a dozen seeds.
    assert 0.9 * one < twenty < 1.03 * one


def test_priors_are_recovered_from_the_true_topics():
    alpha = (0.05, 0.1, 0.2, 0.4, 0.8)
    docs, topics, _ = planted(1500, 40, alpha, beta=0.2)
    priors = Priors(np.ones(5), 1.0)
    for _ in range(5):
        priors = learn_priors(priors, *docs, N_TERMS, topics.astype(np.uint16))
    assert priors.alpha == pytest.approx(alpha, rel=0.15)
    assert priors.beta == pytest.approx(0.2, rel=0.15)


def test_a_fit_learns_uneven_priors():
    docs, *_ = planted(600, 40, alpha=(0.05, 0.05, 0.1, 0.1, 0.6))
    model = fit_topics(*docs, N_TERMS, **OPTIONS | {"sweeps": 400}, optimize_priors=True)
    assert model.alpha.max() > 3 * model.alpha.min()


def test_main_topics_follow_the_terms_and_skip_unseen_ones():
    counts = csr_array([[9, 9, 1, 0, 0], [0, 0, 0, 0, 0], [0, 1, 9, 9, 0]])
    model = TopicModel(np.empty(0), counts, 0.1, 0.01)
    docs = flat([[0, 1, 2], [], [4], [4, 3], [1, 2, 3], [1]])
    assert main_topics(model, *docs).tolist() == [0, -1, -1, 2, 2, 0]


def test_importing_the_package_leaves_scikit_learn_alone():
    code = "import sys, topictide.topics.lda; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
