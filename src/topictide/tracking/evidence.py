"""A slot's documents as sets of features, weighed against the stream so far."""

import dataclasses

import numpy as np
from scipy import sparse

from topictide.matrices import top_columns, with_values
from topictide.text.corpus import SlotTerms
from topictide.tracking.state import TrackerState

FEATURES_PER_DOCUMENT = 60
# The background starts as an even spread over a language's vocabulary. Without that, the story
# that a stream opens with would be the background, and could never stand out from it.
PRIOR_FEATURES = 15_000
VOCABULARY = 20_000
NAME_BONUS = 0.6
STORY_SHARE = 0.03  # of a slot is the most that one story adds to the background
_SMALL_STORY = 10  # documents
_SEEN_ENOUGH = 5  # a feature in fewer documents can link few of them, however rare it is


@dataclasses.dataclass(frozen=True)
class Evidence:
    documents: sparse.csr_array  # documents x features, all ones
    keys: np.ndarray  # per feature
    background: np.ndarray  # per feature: its probability in the stream
    named: np.ndarray  # per feature: a name or a hashtag, which say more about a story

    @property
    def weights(self) -> np.ndarray:
        return 1 + NAME_BONUS * self.named


def observe(state: TrackerState, slot: SlotTerms) -> tuple[sparse.csr_array, np.ndarray]:
    """Add the slot to the background. Return its documents' features, and each term's rarity."""
    features = slot.features
    found = slot.corpus.counts() @ features.of_terms
    counts = state.background.look_up(features.keys)
    counts[:, 0] += np.bincount(found.indices, minlength=len(counts))
    state.tally.documents += int(np.count_nonzero(slot.corpus.lengths))
    chosen = _chosen(found, counts[:, 0], state.tally.documents)
    counts[:, 1] += np.bincount(chosen.indices, minlength=len(counts))
    counts[:, 2] += features.name_votes
    state.tally.chosen += chosen.nnz
    state.background.put(features.keys, counts)
    return chosen, _rarity(counts[features.stem_of_term, 0], state.tally.documents)


def counted_documents(documents: sparse.csr_array) -> np.ndarray:
    """Return those with features, so that an empty post shifts nothing. Or all, if none has any."""
    lengths = np.diff(documents.indptr)
    return np.flatnonzero(lengths >= min(lengths.max(), 1))


def discount_large_stories(
    state: TrackerState, documents: sparse.csr_array, keys: np.ndarray, stories: np.ndarray
) -> None:
    """Take most of them out of the background again: one that became it would lose its posts."""
    sizes = np.bincount(stories + 1)[stories + 1]
    excess = np.maximum(1 - max(STORY_SHARE * len(stories), _SMALL_STORY) / sizes, 0)
    removed = ((excess * (stories >= 0)) @ documents).astype(np.int64)
    counts = state.background.look_up(keys)
    counts[:, 1] -= removed
    state.tally.chosen -= int(removed.sum())
    state.background.put(keys, counts)


def features_of(state: TrackerState, slot: SlotTerms) -> sparse.csr_array:
    """Return the documents' features again, for a slot that has been observed."""
    found = slot.corpus.counts() @ slot.features.of_terms
    return _chosen(found, state.background.look_up(slot.features.keys)[:, 0], state.tally.documents)


def _rarity(seen_in: np.ndarray, documents: int) -> np.ndarray:
    return np.log1p(documents / (seen_in + 3))


def _chosen(found: sparse.csr_array, seen_in: np.ndarray, documents: int) -> sparse.csr_array:
    merit = _rarity(seen_in, documents) * np.minimum(seen_in / _SEEN_ENOUGH, 1)
    chosen = with_values(found, found.data * merit[found.indices])
    if np.diff(chosen.indptr).max(initial=0) > FEATURES_PER_DOCUMENT:
        chosen = top_columns(chosen, FEATURES_PER_DOCUMENT)
    chosen.sort_indices()
    return with_values(chosen, np.ones(chosen.nnz))


def weigh(state: TrackerState, documents: sparse.csr_array, keys: np.ndarray) -> Evidence:
    counts = state.background.look_up(keys)
    background = (counts[:, 1] + PRIOR_FEATURES / VOCABULARY) / (
        state.tally.chosen + PRIOR_FEATURES
    )
    return Evidence(documents, keys, background, counts[:, 2] >= 0)
