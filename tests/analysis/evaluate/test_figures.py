"""Each figure against a slow, obvious reference or an answer worked by hand."""

import math
from itertools import combinations, permutations
from statistics import mean

import numpy as np
import polars as pl
import pytest
from scipy import sparse

from topictide.analysis.evaluate import groupings, labels, likelihood, topics
from topictide.text.corpus import Corpus
from topictide.topics.lda import TopicModel


def corpus_of(*texts):
    vocabulary = sorted({word for text in texts for word in text.split()})
    tokens = [vocabulary.index(word) for text in texts for word in text.split()]
    offsets = np.cumsum([0, *(len(text.split()) for text in texts)])
    return Corpus(vocabulary, np.array(tokens, np.int32), offsets)


def bags(corpus):
    documents = np.split(corpus.tokens, corpus.offsets[1:-1]) if len(corpus) else []
    return [" ".join(sorted(corpus.vocabulary[term] for term in doc)) for doc in documents]


def counts_of(*cells):
    return pl.DataFrame(cells, ["slot", "chain", "label", "posts"], orient="row")


def test_copies_of_a_text_stay_on_one_side_of_the_split():
    words = "abcdefghij"
    texts = [" ".join(order) for pair in combinations(words, 2) for order in permutations(pair)]
    training, held_out = likelihood.split(corpus_of(*texts, *texts))
    assert len(held_out) == 45 // 10
    assert len(training) == 4 * (45 - len(held_out))
    assert not set(bags(training)) & set(bags(held_out))
    assert held_out.vocabulary == training.vocabulary


def test_terms_only_in_held_out_texts_are_not_scored():
    training, held_out = likelihood.split(corpus_of(*(f"a b own{n}" for n in range(20))))
    assert bags(held_out) == ["a b", "a b"]
    assert len(training.vocabulary) == 2 + 18


def test_the_next_slot_is_scored_without_repeats_and_unknown_terms():
    later = corpus_of("b a", "a new c", "c a", "d new", "a b other")
    assert bags(likelihood.unseen(later, corpus_of("a b", "c d"))) == ["a c"]


def test_one_topic_scores_the_smoothed_term_frequencies():
    model = TopicModel(np.empty(0), sparse.csr_array([[6, 2]]), alpha=0.1, beta=1.0)
    total, n_tokens = likelihood.complete(model, corpus_of("a a a a", "b b"))
    assert n_tokens == 3
    assert total == pytest.approx(2 * math.log(0.7) + math.log(0.3))


@pytest.mark.parametrize("seed", range(3))
def test_npmi_matches_a_count_over_sets(seed):
    rng = np.random.default_rng(seed)
    doc_term = rng.poisson(0.25, (40, 30))
    doc_term[:, :2] = 1  # always together
    doc_term[0] = 0  # no terms, so not a document
    weights = rng.permuted(np.tile(np.arange(1, 31), (6, 1)), axis=1)
    topic_term = weights * (rng.random((6, 30)) < [[1], [0.6], [0.2], [0.1], [0], [0]])
    topic_term[4, :2] = 1, 2
    documents = [set(np.flatnonzero(row)) for row in doc_term if row.any()]

    def share(*terms):
        return mean(set(terms) <= document for document in documents)

    def pair(a, b):
        if share(a, b) in (0, 1):
            return 2 * share(a, b) - 1
        return math.log(share(a, b) / share(a) / share(b)) / -math.log(share(a, b))

    tops = [[term for term in np.argsort(-row)[:10] if row[term]] for row in topic_term]
    expected = mean(mean(pair(*two) for two in combinations(top, 2)) for top in tops if top[1:])
    found = topics.npmi(sparse.csr_array(topic_term), sparse.csr_array(doc_term))
    assert found.value == pytest.approx(expected)


def test_diversity_is_the_share_of_top_terms_that_differ():
    assert topics.diversity(sparse.csr_array([[3, 1, 0], [0, 2, 5], [0, 0, 0]])).value == 3 / 4


def test_agreement_is_that_of_the_best_pairing():
    one, other = np.random.default_rng(0).poisson(1.0, (2, 4, 12))

    def paired(order):
        pairs = list(zip(one, other[list(order)], strict=True))
        cosines = [a @ b / np.linalg.norm(a) / np.linalg.norm(b) for a, b in pairs]
        return np.average(cosines, weights=[a.sum() + b.sum() for a, b in pairs])

    def found(a, b):
        return topics.agreement(sparse.csr_array(a), sparse.csr_array(b)).value

    assert found(one, other) == pytest.approx(max(map(paired, permutations(range(4)))))
    assert found(one, one[::-1]) == pytest.approx(1)


def test_bcubed_matches_its_definition():
    rng = np.random.default_rng(0)
    truth, groups = rng.integers(0, 4, 60), rng.integers(-1, 5, 60)
    posts = range(60)

    def together(a, b):
        return a == b or groups[a] == groups[b] != -1

    precision = mean(
        mean(int(truth[a] == truth[b]) for b in posts if together(a, b)) for a in posts
    )
    recall = mean(mean(int(together(a, b)) for b in posts if truth[a] == truth[b]) for a in posts)
    assert groupings.bcubed(truth, groups) == pytest.approx((precision, recall))


def test_onset_lag_counts_slots_with_posts():
    counts = counts_of(
        (10, 0, "prompt", 30),
        (10, None, "slow", 3),  # too few for an onset
        (20, 0, "slow", 10),  # in a chain that another label leads
        (20, None, "lost", 12),
        (20, 2, "tiny", 9),
        (70, 1, "slow", 4),
        (70, None, "slow", 4),
    )
    slots = pl.Series([10, 20, 50, 70])
    assert labels.onset_lags(counts, slots) == {"prompt": 0, "slow": 2, "lost": None}
    caught, lag = labels.onset_figures(counts, slots)
    assert (caught.value, lag.value) == (1 / 3, 1)


def test_chain_precision_and_recall_count_topics():
    # Chain 0 is about floods. It takes one comet topic, and in slot 2 misses a flood topic.
    cells = [
        (1, 0, 0, "flood", 9),
        (1, 0, 0, "comet", 2),
        (1, 1, 1, "comet", 5),
        (2, 0, 0, "flood", 8),
        (2, 1, 0, "comet", 3),
        (2, 2, 1, "flood", 4),
        (2, None, None, "flood", 50),
    ]
    counts = pl.DataFrame(cells, ["slot", "topic", "theme", "label", "posts"], orient="row")
    chains = [0, 1, 0, 0, None]
    topics = pl.DataFrame({"slot": [1, 1, 2, 2, 2], "topic": [0, 1, 0, 1, 2], "chain": chains})
    precision, recall = labels.topic_figures(counts.with_columns(chain=7), topics)
    assert precision[:2] == (3 / 4, "3 of 4 topics")
    assert recall[:2] == (3 / 4, "3 taken, 1 missed")
