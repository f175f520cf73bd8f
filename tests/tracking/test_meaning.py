"""The centring of embeddings."""

import dataclasses

import numpy as np
import pytest

from tests import invented
from topictide import text, tracking
from topictide.tracking import meaning


@pytest.mark.parametrize("offset", [0, 30])
def test_a_direction_that_all_vectors_share_joins_nothing(offset):
    """Some models give any two texts a cosine of 0.7 or more."""
    chance, state = np.random.default_rng(0), tracking.TrackerState()
    shared, *own = chance.normal(size=(5, 64))
    centres, pairs = dict(zip(invented.WORDS, own, strict=True)), set()
    for day in range(3):
        posts = invented.posts(dict.fromkeys(invented.WORDS, (day,)), per_day=30, seed=day)
        slot = text.count_terms([post["text"] for post in posts])
        firsts = np.unique(slot.document_of_post, return_index=True)[1]
        labels = [posts[first]["label"] for first in firsts]
        vectors = np.array([centres[label] for label in labels]) + offset * shared
        vectors += chance.normal(size=vectors.shape)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        slot = dataclasses.replace(slot, embeddings=vectors.astype(np.float32))
        found, state = tracking.track_slot(state, slot, tracking.parameters_for(1))
        pairs.update(zip(labels, found.chain_of_document.tolist(), strict=True))
    assert len(pairs) == len({chain for _, chain in pairs}) == 4


def test_vectors_that_are_far_apart_keep_most_of_their_mean():
    vectors = np.vstack([np.eye(4), np.zeros(4)]).astype(np.float32)
    sums = meaning.added(meaning.added(np.empty(0), vectors[:1]), vectors[1:])
    centred = meaning.centred(vectors, sums)
    # The mean is a quarter in each place, and so is the mean cosine.
    assert np.array_equal(centred[:4], np.eye(4) - 1 / 16)
    assert not centred[4].any()
