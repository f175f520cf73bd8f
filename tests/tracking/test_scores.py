"""The tracker's kernels against slow, dense references."""

import copy
import dataclasses
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from tests import invented
from topictide import text, tracking
from topictide.tracking import rows
from topictide.tracking.candidates import recall
from topictide.tracking.chains import best_groups
from topictide.tracking.decide import _with_origins, decide
from topictide.tracking.evidence import observe, places_of
from topictide.tracking.identity import plurality
from topictide.tracking.neighbours import inverted, nearest
from topictide.tracking.parameters import DEFAULTS
from topictide.tracking.profiles import Space, language_rarity, profiles
from topictide.tracking.state import GROUP, Memory, TrackerState

seeded = settings(max_examples=25, deadline=None, derandomize=True)
seeds = st.integers(0, 10**6)


def as_rows(dense):
    return rows.from_matrix(sparse.csr_array(dense))


def random_counts(rng, n_rows, width=30):
    return rng.integers(1, 9, (n_rows, width)) * (rng.random((n_rows, width)) < 0.2)


def random_texts(seed, count=60):
    chance = random.Random(seed)
    subjects = [words.split() for words in invented.WORDS.values()]
    everything = [word for words in subjects for word in words]
    return [
        " ".join(chance.sample(chance.choice(subjects), 4) + chance.sample(everything, 1))
        for _ in range(count)
    ]


def state_after(seed, n_slots=2):
    state = tracking.TrackerState()
    for slot in range(n_slots):
        terms = text.count_terms(random_texts(seed + slot))
        state = tracking.track_slot(state, terms, DEFAULTS)[1]
    return state


def same_state(one, other):
    return all(np.array_equal(a, other.to_arrays()[name]) for name, a in one.to_arrays().items())


@seeded
@given(seeds)
def test_rows_are_added_up_by_group(seed):
    rng = np.random.default_rng(seed)
    dense, groups = random_counts(rng, 20), rng.integers(-1, 5, 20)
    found = rows.summed(as_rows(dense), groups, 5, 30).to_matrix(30).toarray()
    assert found.tolist() == [dense[groups == group].sum(axis=0).tolist() for group in range(5)]


@seeded
@given(seeds)
def test_the_nearest_rows_have_the_largest_products(seed):
    dense = np.random.default_rng(seed).random((15, 30)) ** 8
    dense[dense < 0.1] = 0
    found, products = nearest(as_rows(dense), as_rows(dense), 30, 3, 100, np.arange(15))
    expected = dense @ dense.T * (1 - np.eye(15))
    np.testing.assert_allclose(products, -np.sort(-expected)[:, :3], rtol=1e-5)
    at_found = np.take_along_axis(expected, found, 1)
    np.testing.assert_allclose(at_found[products > 0], products[products > 0], rtol=1e-5)


@seeded
@given(seeds)
def test_a_search_sees_only_each_columns_largest_values(seed):
    dense = np.random.default_rng(seed).random((40, 12)) ** 4
    dense[dense < 0.05] = 0
    seen = np.where(dense >= np.sort(dense, axis=0)[-8], dense, 0)
    index = inverted(as_rows(dense), np.ones(12, bool), 8)
    for column, (first, length) in enumerate(zip(index.firsts, index.lengths, strict=True)):
        stretch = slice(first, first + length)
        assert index.rows[stretch].tolist() == np.flatnonzero(seen[:, column]).tolist()
        assert (as_rows(dense).values[index.places[stretch]] == index.values[stretch]).all()
    products = nearest(as_rows(dense), as_rows(dense), 12, 3, 8, np.full(40, -1))[1]
    np.testing.assert_allclose(products, -np.sort(-dense @ seen.T)[:, :3], rtol=1e-5)


@seeded
@given(seeds)
def test_a_profile_is_its_formula(seed):
    rng = np.random.default_rng(seed)
    counts, sizes = random_counts(rng, 8), rng.integers(8, 20, 8).astype(float)
    weights, usual = rng.random((2, 30)).astype(np.float32)
    found = profiles(as_rows(counts), sizes, Space(weights, usual / 10, 0.4, 0.5))[0]
    for row, size, vector in zip(counts, sizes, found.to_matrix(30).toarray(), strict=True):
        values = np.maximum(row - size * usual / 10, 0) * weights
        apart = (values**2 / np.maximum(row, 1)).sum()
        square = values @ values + 0.4 * size
        tight = square / (size * (apart + 0.4 * size))
        np.testing.assert_allclose(vector, values * tight**0.25 / square**0.5, atol=1e-5)


def anchor_sum(field, document, counts, size, p=DEFAULTS):
    """One document's fit with one group, feature by feature."""
    total = 0.0
    for column in np.flatnonzero(document):
        feature, own = field.features[column : column + 1], counts[column]
        everywhere = max(feature["chosen"][0], own)
        others = (everywhere - own) / (max(field.evidence.total - size, 0) + 1)
        excess = max(own - 1 - size * others, 0)
        both_ways = excess / (size + p.unseen) * excess / (everywhere + p.unseen)
        weight = (both_ways * language_rarity(feature, p)[0]) ** 0.5
        total += weight
    return total


@seeded
@given(seeds)
def test_a_document_takes_the_chain_whose_anchors_it_has_most(seed):
    state = state_after(seed)
    evidence = observe(state, text.count_terms(random_texts(seed + 9, 20)), DEFAULTS)
    field = recall(state.chains, evidence, state.clock, DEFAULTS.chains, DEFAULTS)
    n_old = len(field.recalled)
    own = np.random.default_rng(seed).integers(-1, n_old + 2, len(evidence))
    members = np.append(np.arange(n_old), own)
    pooled, width = field.pooled(members), len(field.features)
    groups = list(zip(pooled.counts.to_matrix(width).toarray(), pooled.sizes, strict=True))
    choices = best_groups(field, members, DEFAULTS)
    assert (choices.group >= 0).any()
    for at, document in enumerate(field.rows.counts.to_matrix(width).toarray()[n_old:]):
        fits = [anchor_sum(field, document, *group) for group in groups]
        merits = [fit * (1 + DEFAULTS.sticky * (n == own[at])) for n, fit in enumerate(fits)]
        merits.append(DEFAULTS.floor)
        assert merits[choices.group[at]] == pytest.approx(max(merits), abs=1e-4)
        assert [*fits, 0][choices.group[at]] == pytest.approx(choices.fit[at], abs=1e-4)


def test_deciding_and_predicting_change_nothing():
    state, terms = state_after(0), text.count_terms(random_texts(7))
    before = copy.deepcopy(state)
    decide(state, observe(state, terms, DEFAULTS), DEFAULTS)
    tracking.predict(state, terms, DEFAULTS)
    assert same_state(state, before)


@seeded
@given(seeds)
def test_the_stored_groups_give_the_same_state_again(seed):
    state, terms = state_after(seed), text.count_terms(random_texts(seed + 9))
    tracked, after = tracking.track_slot(state, terms, DEFAULTS)
    chains = tracked.chain_of_document[terms.document_of_post]
    strands = tracked.strand_of_document[terms.document_of_post]
    replayed = tracking.replay_slot(state, terms, chains, strands, tracked.merges, DEFAULTS)
    assert same_state(replayed, after)
    assert same_state(tracking.TrackerState.from_arrays(after.to_arrays()), after)
    homes = {(strand, chain) for strand, chain in zip(strands, chains, strict=True) if strand > 0}
    assert len(homes) == len({strand for strand, _ in homes})
    assert all(chain > 0 for _, chain in homes)


@seeded
@given(seeds)
def test_a_text_is_predicted_alone_as_in_a_batch(seed):
    state, texts = state_after(seed), [*random_texts(seed + 9, 5), "quince marmalade", "the"]

    def predicted(some):
        terms = text.count_terms(some)
        return np.array(tracking.predict(state, terms, DEFAULTS)).T[terms.document_of_post]

    together = predicted(texts)
    np.testing.assert_allclose(together, np.vstack([predicted([t]) for t in texts]), atol=2e-4)
    assert (together[:5, 0] > 0).any()
    assert together[5:].tolist() == [[-1, -1, 0]] * 2


@seeded
@given(st.lists(st.integers(-(2**63), 2**63 - 1), unique=True, max_size=60), seeds)
def test_keys_are_found_where_they_are(keys, seed):
    known = random.Random(seed).sample(keys, len(keys) // 2)
    places = places_of(np.array(known, np.int64), np.array(keys, np.int64))
    assert places.tolist() == [known.index(key) if key in known else -1 for key in keys]


@seeded
@given(seeds)
def test_a_plurality_is_the_commonest_value_of_the_group(seed):
    groups, values = np.random.default_rng(seed).integers(-1, 4, (2, 40))
    for group, winner, share in zip(groups, *plurality(groups, values), strict=True):
        votes = np.bincount(values[groups == group] + 1)
        assert (votes[winner + 1], share) == (votes.max(), votes.max() / votes.sum())


@pytest.mark.parametrize(("of_the_chain", "chain", "splits"), [(50, 2, {2: 1}), (6, 1, {})])
def test_a_strand_that_has_grown_apart_is_split_unless_it_was_its_chain(
    of_the_chain, chain, splits
):
    def memory(documents):
        groups = np.zeros(1, GROUP)
        groups["id"], groups["chain"], groups["documents"] = 1, 1, documents
        return Memory(groups, next_id=2)

    state = TrackerState(strands=memory(5), chains=memory(of_the_chain))
    found = _with_origins(state, np.full(4, 2), np.full(4, 1), {}, DEFAULTS)
    assert (found[0].tolist(), found[1]) == ([chain] * 4, splits)


def test_the_numbers_are_few_and_frozen():
    assert len(dataclasses.fields(DEFAULTS)) <= 35
    with pytest.raises(dataclasses.FrozenInstanceError):
        DEFAULTS.chain_join = 0


@pytest.mark.parametrize("most", [1, 3, 10, 30])
@pytest.mark.parametrize("seed", range(3))
def test_a_cut_keeps_each_rows_largest_values_and_of_equal_ones_the_later(seed, most):
    whole = as_rows(np.random.default_rng(seed).integers(0, 5, (8, 30)) / 3)
    kept = []
    for first, last in zip(whole.starts[:-1], whole.starts[1:], strict=True):
        kept += sorted(sorted(range(first, last), key=whole.values.__getitem__)[-most:])
    found = rows.cut(rows.Rows(*(part.copy() for part in whole)), most)
    assert found.lengths.tolist() == np.minimum(whole.lengths, most).tolist()
    assert found.columns.tolist() == whole.columns[kept].tolist()
    assert found.values.tolist() == whole.values[kept].tolist()
