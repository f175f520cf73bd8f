"""The numerical side of subjects."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_mutual_info_score

from tests import invented
from topictide.text.standalone import standalone_terms
from topictide.topics.subjects import Passages, clusters, fit, space


def passages(texts):
    terms = standalone_terms(texts)
    return Passages.of(terms), terms.document_of_post


def mains(model, texts):
    own, places = passages(texts)
    found = model.shares(own)
    best = np.full(own.counts.shape[0], -1)
    best[found.passage[::-1]] = found.subject[::-1]
    return best[places]


def planted(n_subjects, size, seed):
    chance = random.Random(seed)
    words = [
        [
            "".join(chance.choices("bdfgklmnprtvz", k=3)) + "o" + "abcdefghijkl"[n] + "x"
            for n in range(12)
        ]
        for _ in range(n_subjects + 1)
    ]
    truth = [chance.randrange(n_subjects) for _ in range(size)]
    return [
        " ".join(chance.sample(words[k], 4) + chance.sample(words[-1], 3)) for k in truth
    ], truth


@pytest.mark.parametrize(
    ("n_subjects", "size"), [(2, 300), (3, 150), (5, 400), (12, 3_000), (25, 5_000)]
)
@pytest.mark.parametrize("seed", range(2))
def test_planted_subjects_and_their_number_are_found(n_subjects, size, seed):
    texts, truth = planted(n_subjects, size, seed)
    model = fit(passages(texts)[0], None, [], seed)
    assert model.profiles.shape[1] == n_subjects
    assert adjusted_mutual_info_score(truth, mains(model, texts)) > 0.98


@pytest.mark.parametrize("count", [1, 3, 9])
def test_a_given_number_is_kept(count):
    assert fit(passages(planted(5, 400, 0)[0])[0], count, [], 0).profiles.shape[1] == count


def test_a_short_post_on_two_subjects_has_both_and_one_on_nothing_has_none():
    model = fit(passages([post["text"] for post in invented.posts()])[0], None, [], 0)
    texts = [
        "flood river levee",
        "comet telescope orbit",
        "flood river levee comet telescope orbit",
    ]
    flood, comet, _, none = mains(model, [*texts, "quince marmalade"])
    both = model.shares(passages(texts[2:])[0])
    assert (set(both.subject), none) == ({flood, comet}, -1)
    assert both.share == pytest.approx([0.5, 0.5], abs=0.2)


def test_word_vectors_agree_with_a_dense_svd():
    sample = passages(planted(3, 200, 0)[0])[0]
    keys, weights, _ = space.vocabulary(sample, sample.keys[:0])
    words = sample.tf_idf(keys, weights)
    has = words.toarray() > 0
    pairs = (has.T * 1.0 @ has) * (1 - np.eye(len(keys)))
    totals = pairs.sum(axis=1)
    pmi = np.log((pairs + 1) / (np.outer(totals, totals**0.75) / (totals**0.75).sum() + 1)).clip(0)
    left, values, _ = np.linalg.svd(pmi)
    slow, quick = space.centred(words @ (left * values**0.5)), space.by_company(words, keys, 0)
    assert quick @ quick.T == pytest.approx(slow @ slow.T, abs=1e-3)


def test_joins_agree_with_trying_every_pair():
    points = space.unit(np.random.default_rng(0).normal(size=(60, 5)))
    groups = start = np.arange(60) % 8

    def merit(groups):
        return sum(np.linalg.norm(points[groups == one].sum(axis=0)) for one in set(groups))

    while len(ids := set(groups)) > 3:
        groups = max(
            (np.where(groups == a, b, groups) for a in ids for b in ids if a > b), key=merit
        )
    assert adjusted_mutual_info_score(groups, clusters.joined(points, start, 3, 2)) == 1


def test_embeddings_join_what_shares_no_word():
    texts, truth = planted(4, 400, 0)
    sample, places = passages(texts)
    meant = np.array(truth)[np.unique(places, return_index=True)[1]] // 2
    vectors = np.eye(8)[meant] + np.random.default_rng(0).normal(0, 0.05, (len(meant), 8))
    sample = sample._replace(embeddings=space.unit(vectors))
    found = fit(sample, 2, [], 0).shares(sample)
    firsts = np.unique(found.passage, return_index=True)[1]
    assert adjusted_mutual_info_score(meant, found.subject[firsts]) == 1


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(
        st.lists(st.sampled_from(["flood", "river", "comet", "the", "orbit"])).map(" ".join),
        min_size=1,
        max_size=30,
    ),
    st.none() | st.integers(1, 6),
)
def test_any_few_texts_get_shares_that_sum_to_one(texts, count):
    sample = passages(texts)[0]
    model = fit(sample, count, [], 0)
    found = model.shares(sample)
    assert np.isfinite(model.profiles).all() and model.profiles.shape[1] <= (count or 6)
    assert np.bincount(found.passage, found.share)[found.passage] == pytest.approx(1)
