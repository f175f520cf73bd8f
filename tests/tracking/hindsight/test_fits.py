import numpy as np
import polars as pl
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import topictide
from tests import invented
from topictide.tracking.hindsight import emissions
from topictide.tracking.hindsight.ddtm import link_topics


def planted_topics(n_chains, per_slot, n_slots=40, seed=0):
    """Each slot has some of the chains. A topic is 14 of its chain's 25 terms, and 6 strays."""
    rng = np.random.default_rng(seed)
    chains = np.concatenate([rng.permutation(n_chains)[:per_slot] for _ in range(n_slots)])
    topics = np.zeros((len(chains), 2_000))
    for topic, chain in zip(topics, chains, strict=True):
        topic[25 * chain + rng.permutation(25)[:14]] = 1
        topic[rng.integers(2_000, size=6)] = 1
    return sparse.csr_array(topics), np.repeat(np.arange(n_slots), per_slot), chains


@pytest.mark.parametrize(("n_chains", "per_slot"), [(8, 5), (14, 5), (22, 10)])
def test_bic_finds_the_number_of_planted_chains_with_gaps(n_chains, per_slot, caplog):
    topics, slots, chains = planted_topics(n_chains, per_slot, seed=n_chains)
    path, curve = link_topics(topics, slots)
    assert [score.chains for score in curve] == list(range(per_slot, per_slot + 21))
    assert min(curve, key=lambda score: score.bic).chains == n_chains
    assert adjusted_rand_score(chains, path) == 1
    assert not caplog.records


@pytest.mark.parametrize(("n_chains", "advice"), [(3, "fewer --topics"), (30, "more --topics")])
def test_a_best_number_at_an_end_of_the_range_gets_a_warning(n_chains, advice, caplog):
    link_topics(*planted_topics(n_chains, 3, n_slots=100)[:2])
    assert advice in caplog.text


def test_each_state_emits_a_distribution():
    topics, _, _ = planted_topics(4, 2, n_slots=3)
    background = np.random.default_rng(0).dirichlet(np.full(2_000, 5))
    profiles = emissions.fit_profiles(topics * 3, background)
    ratios = emissions.log_ratios(sparse.eye_array(2_000, format="csr"), profiles, background)
    np.testing.assert_allclose(background @ np.exp(ratios), 1)


def test_the_preset_gives_a_chain_one_topic_in_a_slot():
    run = topictide.track(invented.posts(), slot="1d", preset="ddtm", topics=3)
    assert (run.settings.window, run.settings.min_count, run.settings.hindsight) == (1, 5, True)
    assert run.topics()["theme"].to_list() == run.topics()["topic"].to_list()
    topics = run.posts().drop_nulls("chain").group_by("slot", "chain").agg(pl.n_unique("topic"))
    assert topics["topic"].max() == 1
    curve = run.bic()
    assert curve["chains"].to_list() == list(range(3, 24))
    assert curve.filter("chosen")["bic"].to_list() == [curve["bic"].min()]
