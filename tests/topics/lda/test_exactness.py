"""On a corpus small enough to enumerate, each kernel's samples must follow the posterior."""

from functools import partial
from itertools import product

import numpy as np
import pytest
from numba import njit
from scipy.special import gammaln
from scipy.stats import chi2

from topictide.topics.lda import fit_topics, long_documents, simd
from topictide.topics.lda.counts import Counts, add_counts, group_starts
from topictide.topics.lda.draws import generators
from topictide.topics.lda.exchange import Pools
from topictide.topics.lda.long_documents import LongDocumentSampler
from topictide.topics.lda.sampler import Conditions
from topictide.topics.lda.short_posts import ShortPostSampler

pytestmark = pytest.mark.slow

SAMPLES = 12_000
SWEEPS_BETWEEN_SAMPLES = 16
FALSE_ALARM = 1e-4

# `live` topics have the given priors and the rest next to none. That keeps the states few while
# the topics lie in different lanes, blocks and vectors of blocks.
CASES = {
    "two topics": {"docs": [[0, 0, 1], [], [1, 2], [2], [0]], "live": {0: 0.4, 1: 0.9}},
    "topics far apart": {
        "docs": [[0, 1, 0], [1], [2]],
        "live": {1: 0.5, 7: 0.3, 17: 0.8, 273: 0.6},
        "n_topics": 275,
    },
    "posts longer than a vector": {
        "docs": [[0] * 14 + [1] * 22, [1]],
        "live": {0: 3.0, 1: 5.0},
        "beta": 4.0,
    },
    "counts of other partitions": {
        "docs": [[0, 1], [1, 2], [2]],
        "live": {0: 0.5, 2: 0.7, 18: 0.4},
        "n_topics": 19,
        "others": [(0, 0, 3), (0, 18, 1), (2, 2, 5)],
    },
    # Topics this large get slack in their bounds, so tokens go in batches and some are rejected.
    "batches": {
        "docs": [[0, 1], [1, 2], [2, 2]],
        "live": {0: 0.5, 1: 0.7},
        "beta_sum": 40,
        "others": [(1, 0, 1)],
    },
    "more documents than a group": {
        "docs": [[0, 1]] + [[]] * 15 + [[1, 2], [0]],
        "live": {0: 0.3, 1: 0.6, 2: 1.0},
    },
}


def posterior(docs, alpha, beta, beta_sum, others):
    """Return the probability of each state: the topic counts of each (document, term) pair."""
    pairs = [(d, w, doc.count(w)) for d, doc in enumerate(docs) for w in sorted(set(doc))]
    splits = [
        [s for s in product(range(n + 1), repeat=len(alpha)) if sum(s) == n] for *_, n in pairs
    ]
    logs = {}
    for state in product(*splits):
        doc_topic, term_topic = np.zeros((len(docs), len(alpha))), others.copy()
        for (doc, term, _), split in zip(pairs, state, strict=True):
            doc_topic[doc] += split
            term_topic[term] += split
        logs[sum(state, ())] = (
            gammaln(doc_topic + alpha).sum()
            + gammaln(term_topic + beta).sum()
            - gammaln(term_topic.sum(axis=0) + beta_sum).sum()
            - gammaln(np.array(state) + 1).sum()
        )
    weights = np.exp(np.array(list(logs.values())) - max(logs.values()))
    return dict(zip(logs, weights / weights.sum(), strict=True))


def p_value(kernel, docs, live, n_topics=None, beta=0.3, beta_sum=None, others=()):
    n_topics, n_terms = n_topics or len(live), 3
    beta_sum = beta_sum or beta * n_terms
    width = simd.padded(n_topics)
    alpha = np.zeros(width, np.float32)
    alpha[:n_topics] = 1e-12
    alpha[list(live)] = list(live.values())
    terms, of_topic, amounts = np.array(others, np.int32).reshape(-1, 3).T
    fixed = add_counts(Counts(terms, of_topic.astype(np.uint16), amounts))
    pools = Pools(fixed.topics.repeat(fixed.amounts), group_starts(terms.repeat(amounts), n_terms))
    table = fixed.as_topic_term(n_topics, n_terms).toarray()[list(live)].T.astype(float)
    expected = posterior(docs, np.array(list(live.values())), beta, beta_sum, table)

    tokens = np.array([term for doc in docs for term in doc], np.int32)
    lengths = [len(doc) for doc in docs]
    sampler = kernel(tokens, np.cumsum([0, *lengths]), n_terms)
    _, pair = np.unique(
        np.repeat(range(len(docs)), lengths) * n_terms + tokens, return_inverse=True
    )
    seen = dict.fromkeys(expected, 0)
    topics = np.full(len(tokens), min(live), np.uint16)
    rng = np.random.default_rng(0)
    for seeds in rng.integers(2**64, size=(SAMPLES, SWEEPS_BETWEEN_SAMPLES), dtype=np.uint64):
        sizes = fixed.topic_sizes(width) + np.bincount(topics, minlength=width).astype(np.int32)
        given = Conditions(n_topics, alpha, np.float32(beta), np.float32(beta_sum), pools, sizes)
        topics = sampler.sweep(topics, given, seeds)
        cells = pair * len(live) + np.searchsorted(list(live), topics)
        seen[tuple(np.bincount(cells, minlength=(pair.max() + 1) * len(live)).tolist())] += 1
    return agreement(seen, expected)


def agreement(seen, expected):
    """Pearson's test, on 40 pools of states in order of probability so that none is too rare."""
    means = SAMPLES * np.array(list(expected.values()))
    order = np.argsort(means)
    _, pools = np.unique(means[order].cumsum() // (SAMPLES / 39.5), return_inverse=True)
    pooled = np.bincount(pools, means[order])
    observed = np.bincount(pools, np.array(list(seen.values()))[order])
    return chi2.sf(((observed - pooled) ** 2 / pooled).sum(), len(pooled) - 1)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("kernel", [ShortPostSampler, LongDocumentSampler])
def test_samples_follow_the_posterior(kernel, case):
    assert p_value(kernel, **CASES[case]) > FALSE_ALARM


@pytest.mark.parametrize("n_topics", [2, 200])
def test_streams_that_take_many_terms_in_turn_follow_the_posterior(n_topics):
    # With so large a vocabulary, copies of a corpus on terms of their own are independent.
    docs, copies, alpha, beta = [[0, 1, 0], [0, 2], [0, 0, 1]], 40, np.array([0.4, 0.9]), 0.3
    expected = posterior(docs, alpha, beta, 1e8, np.zeros((3, 2)))
    tokens = (np.concatenate(docs) + 3 * np.arange(copies)[:, None]).ravel().astype(np.int32)
    sampler = ShortPostSampler(tokens, np.cumsum([0, *[3, 2, 3] * copies]), 3 * copies)
    priors = np.zeros(simd.padded(n_topics), np.float32)
    priors[:n_topics] = *alpha, *[1e-12] * (n_topics - 2)
    pair = np.unique(np.repeat(range(3), [3, 2, 3]) * 3 + tokens[:8], return_inverse=True)[1]
    seen, topics = dict.fromkeys(expected, 0), np.zeros(len(tokens), np.uint16)
    for seeds in np.random.default_rng(0).integers(2**64, size=(SAMPLES // copies, 40), dtype="u8"):
        sizes = np.bincount(topics, minlength=len(priors)).astype(np.int32)
        given = Conditions(
            n_topics, priors, *np.float32([beta, 1e8]), Pools.empty(3 * copies), sizes
        )
        topics = sampler.sweep(topics, given, seeds)
        for own in topics.reshape(copies, -1):
            seen[tuple(np.bincount(pair * 2 + own, minlength=12).tolist())] += 1
    assert agreement(seen, expected) > FALSE_ALARM


def test_the_generators_are_xoshiro128_plus():
    draw = njit(lambda states, out: simd.store(out, 0, simd.uniforms(states)))
    states, drawn = generators(np.zeros(1, np.uint64))[0], np.zeros(simd.LANES, np.float32)
    assert states.view(np.uint64)[0] == 0xE220A8397B1DCDAF  # SplitMix64's first, from 0
    a, b, c, d = states.reshape(4, -1).copy()
    for _ in range(50):
        draw(states, drawn)
        assert np.array_equal(drawn, ((a + d) >> 8) / 2**24)
        shifted = b << 9
        c ^= a
        d ^= b
        b ^= c
        a ^= d
        c ^= shifted
        d = d << 11 | d >> 21


def test_rejection_corrects_even_very_loose_bounds(monkeypatch):
    # At the usual slack a missing correction would be too small to detect.
    monkeypatch.setattr(long_documents, "_SLACK_SHARE", 0.8)
    case = dict(CASES["batches"], beta_sum=4, others=[(0, 0, 9), (1, 1, 1)])
    assert p_value(LongDocumentSampler, **case) > FALSE_ALARM


def test_a_kernel_compiled_for_one_width_draws_the_same_topics(monkeypatch):
    tokens = np.random.default_rng(0).integers(50, size=8000, dtype=np.int32)
    fit = partial(fit_topics, tokens, np.arange(0, 8001, 80), 50, alpha=0.1, beta=0.1, seed=[0])
    general = fit(n_topics=30, sweeps=5)
    monkeypatch.setattr(long_documents, "_UNROLL_FROM_TOKENS", 0)
    assert np.array_equal(fit(n_topics=30, sweeps=5).assignments, general.assignments)


def test_a_term_too_common_for_narrow_counts():
    # Beside a post-mate in topic 0, a token joins it only if the count of 40,000 does not wrap.
    others = Pools(np.zeros(40_000, np.uint16), np.array([0, 40_000]))
    sizes = np.zeros(simd.LANES, np.int32)
    sizes[:2] = 40_050, 50
    alpha = np.full(simd.LANES, 1e-6, np.float32)
    given = Conditions(2, alpha, np.float32(0.01), np.float32(1000), others, sizes)
    sampler = ShortPostSampler(np.zeros(100, np.int32), np.arange(0, 101, 2), 1)
    topics = np.tile(np.array([1, 0], np.uint16), 50)
    assert (sampler.sweep(topics, given, np.arange(5, dtype=np.uint64)) == 0).all()
