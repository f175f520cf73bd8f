import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, is_valid_linkage

import topictide
from tests import invented
from topictide.topics import themes


@pytest.mark.parametrize("space", ["terms", "latent"])
def test_topics_with_the_same_terms_become_one_theme(space):
    rng = np.random.default_rng(0)
    subjects = np.tile([2, 0, 1], 30)
    counts = np.kron(np.eye(3), np.ones(12))[subjects] * rng.poisson(2, (90, 36))
    linkage = themes.link(themes.similarities(sparse.csr_array(counts), space, rng))
    assert themes.cut(linkage, 90, 0.99).tolist() == [0, 1, 2] * 30


def test_the_latent_space_sees_only_which_terms_a_topic_has():
    counts = sparse.csr_array([[9, 1, 0], [1, 9, 0], [0, 0, 4]])
    latent, terms = (
        themes.similarities(counts, space, np.random.default_rng(0))[0]
        for space in ("latent", "terms")
    )
    assert_allclose(latent, [1, 1, 0], atol=1e-6)
    assert_allclose(terms, [1, 18 / 82, 0], atol=1e-9)


def test_linkage_is_by_the_average_distance():
    similarity = np.array([[1, 0.9, 0.2], [0.9, 1, 0.4], [0.2, 0.4, 1]])
    assert_allclose(themes.link(similarity), [[0, 1, 0.1, 2], [2, 3, 0.7, 3]], atol=1e-12)


@pytest.mark.parametrize("n_topics", [0, 1])
def test_too_few_topics_to_link(n_topics):
    linkage = themes.link(np.eye(n_topics))
    assert (linkage.shape, themes.cut(linkage, n_topics, 0.5).tolist()) == ((0, 4), [0] * n_topics)


def test_topics_of_several_windows_group_by_story(planted):
    leaves, linkage = planted.hierarchy(planted.slots()["slot"][:3], top=4)
    assert is_valid_linkage(linkage)
    assert leaves["leaf"].to_list() == list(range(len(linkage) + 1))
    assert leaves["rank"].to_list() == [1, 2, 3, 4] * 3
    is_flood = [row[0] in invented.WORDS["flood"].split() for row in leaves["keywords"]]
    groups = pl.DataFrame({"group": fcluster(linkage, 0.7, "distance"), "flood": is_flood})
    assert groups["flood"].n_unique() == 2
    assert groups["group"].n_unique() == groups.n_unique() < len(leaves)


def test_all_topics_of_one_slot_give_its_themes(planted):
    leaves, linkage = planted.hierarchy("2021-03-05 13:00", top=None)
    assert leaves["slot"].dt.day().unique().to_list() == [5]
    assert_array_equal(themes.cut(linkage, len(leaves), 0.7), leaves["theme"])


def test_one_leaf_has_an_empty_linkage(planted):
    leaves, linkage = planted.hierarchy(invented.START, top=1)
    assert (len(leaves), linkage.shape) == (1, (0, 4))


@pytest.mark.parametrize(
    ("slots", "top", "message"),
    [
        ("2020", 10, "no slot"),
        ("soon", 10, "give a time"),
        ([], 10, "at least one"),
        ("2021-03", 0, "top"),
    ],
)
def test_bad_slots_and_sizes(planted, slots, top, message):
    with pytest.raises(topictide.TopictideError, match=message):
        planted.hierarchy(slots, top)
