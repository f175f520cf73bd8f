import numpy as np
import pytest

from tests import invented
from topictide import text
from topictide.text.corpus import Corpus
from topictide.topics import hashtags, neighbours


def corpus(*documents):
    vocabulary = sorted({word for document in documents for word in document.split()})
    tokens = [vocabulary.index(word) for document in documents for word in document.split()]
    offsets = np.cumsum([0, *(len(document.split()) for document in documents)])
    return Corpus(vocabulary, np.array(tokens, np.int32), offsets)


def words(corpus):
    parts = np.split(corpus.tokens, corpus.offsets[1:-1])
    return [" ".join(corpus.vocabulary[token] for token in part) for part in parts]


@pytest.mark.parametrize("one_in", [1, 2])
@pytest.mark.parametrize(("n_points", "least_recall"), [(400, 0.999), (3000, 0.9)])
def test_neighbours_agree_with_comparing_all_pairs(n_points, least_recall, one_in):
    rng = np.random.default_rng(0)
    points = rng.random((n_points, 8)) ** 3
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    is_candidate = np.arange(n_points) % one_in == 0
    cosines = points @ points.T * is_candidate - 2 * np.eye(n_points)
    found = neighbours.nearest(points, is_candidate, 5, rng)
    assert np.mean(found == np.argsort(-cosines, axis=1)[:, :5]) > least_recall


def test_a_large_window_is_compared_only_in_small_blocks(monkeypatch):
    sizes = []
    monkeypatch.setattr(neighbours, "_keep_nearest", lambda block, *_: sizes.append(block.size))
    neighbours.nearest(np.ones((100_000, 2)), np.ones(100_000, bool), 5, np.random.default_rng(0))
    assert sum(sizes) < 100_000 * 1_200


def test_unrelated_points_are_no_neighbours():
    points = np.array([[1, 0], [1, 0], [0, 1], [0, 0]])
    found = neighbours.nearest(points, np.ones(4, bool), 2, np.random.default_rng(0))
    assert found[:, 0].tolist() == [1, 0, -1, -1]


@pytest.mark.parametrize(
    ("own_words", "tags", "added"),
    [
        ("x", ["", "a b", "a b", "a", "c", ""], "a"),
        ("x", ["", "b", "a", "b a", "a b", ""], "b a"),
        ("x", ["", "a", "b", "c", "a", ""], ""),
        ("x", ["a", "a", "a", "a", "b", "b"], ""),
        ("x a", ["", "a", "a", "a", "", ""], ""),
    ],
)
def test_the_commonest_tags_are_added_unless_the_post_has_them(monkeypatch, own_words, tags, added):
    monkeypatch.setattr(hashtags, "nearest", lambda *_: np.array([range(1, 6), *[[-1] * 5] * 5]))
    documents = corpus(own_words, *"xxxxx")
    predicted = hashtags.predict_tags(documents, corpus(*tags), np.random.default_rng(0))
    assert words(predicted) == [added, *[""] * 5]
    assert words(hashtags.with_tags(documents, predicted))[0] == f"{own_words} {added}".strip()


def test_hidden_tags_are_found_again():
    posts = invented.posts({story: [0] for story in invented.WORDS}, per_day=40)
    truth = [f"{post['label']}watch" for post in posts]
    tags = corpus(*(tag if number % 4 else "" for number, tag in enumerate(truth)))
    documents = text.count_terms([post["text"] for post in posts]).corpus
    predicted = words(hashtags.predict_tags(documents, tags, np.random.default_rng(0)))
    assert np.mean(np.array(predicted[::4]) == truth[::4]) > 0.85


def test_as_published_untagged_posts_are_neighbours_and_two_votes_are_enough():
    def first(documents, tags, **method):
        others = ["comet orbit"] * 30
        documents, tags = corpus(*documents, *others), corpus(*tags, *[""] * len(others))
        return words(hashtags.predict_tags(documents, tags, np.random.default_rng(0), **method))[0]

    crowded = ["river dam"] * 6 + ["river dam flood"] * 3, [""] * 6 + ["flood"] * 3
    assert (first(*crowded), first(*crowded, as_published=True)) == ("flood", "")
    few = ["river dam"] * 3, ["", "flood", "flood"]
    assert (first(*few), first(*few, as_published=True)) == ("", "flood")


def test_posts_of_nothing_but_tags_gain_none():
    tags = corpus("a", "a", "a", "b")
    assert words(hashtags.predict_tags(tags, tags, np.random.default_rng(0))) == [""] * 4
