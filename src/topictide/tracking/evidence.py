"""A slot's documents as sets of features, and what those weigh against the stream so far."""

import dataclasses

import numpy as np
from numba import njit
from scipy import sparse

from topictide.matrices import top_columns, with_values
from topictide.text.corpus import SlotTerms
from topictide.tracking.parameters import Level, Parameters
from topictide.tracking.state import FEATURE, TrackerState

_SHORT_POST = 10  # features


@dataclasses.dataclass(frozen=True)
class Evidence:
    worded: np.ndarray  # the slot's documents that have features, so an empty post shifts nothing
    documents: sparse.csr_array  # those x `features`, all ones
    features: np.ndarray  # the state's and then the new ones, with this slot counted in
    total: int  # documents so far, likewise
    rarity: np.ndarray  # per term of the slot: how unusual it is in the stream so far

    @property
    def length(self) -> float:
        """How many short posts a typical document is worth."""
        return max(self.documents.nnz / max(len(self.worded), 1) / _SHORT_POST, 1)


def observe(state: TrackerState, slot: SlotTerms, p: Parameters) -> Evidence:
    columns = _places(np.ascontiguousarray(state.features["key"]), slot.features.keys)
    is_new = columns < 0
    new = np.zeros(is_new.sum(), FEATURE)
    new["key"], new["zipf"] = slot.features.keys[is_new], slot.features.zipf[is_new]
    columns[is_new] = len(state.features) + np.arange(len(new))
    features = np.concatenate([state.features, new])

    found = slot.corpus.counts() @ slot.features.of_terms
    worded = np.flatnonzero(np.diff(found.indptr))
    total = state.documents + len(worded)
    features["found"][columns] += np.bincount(found.indices, minlength=len(columns))
    features["name_votes"][columns] += slot.features.name_votes
    seen_in = features["found"][columns]
    rarity = np.log1p(total / (seen_in + 3))
    # A feature in few documents can link few of them, however rare it is.
    merit = rarity * np.minimum(seen_in / p.seen_enough, 1)
    chosen = with_values(found, found.data * merit[found.indices])[worded]
    if np.diff(chosen.indptr).max(initial=0) > p.features_per_document:
        chosen = top_columns(chosen, p.features_per_document)
    features["chosen"][columns] += np.bincount(chosen.indices, minlength=len(columns))
    documents = sparse.csr_array(
        (np.ones(chosen.nnz, np.float32), columns[chosen.indices], chosen.indptr),
        (len(worded), len(features)),
    )
    return Evidence(worded, documents, features, total, rarity[slot.features.stem_of_term])


def language_rarity(features: np.ndarray, p: Parameters) -> np.ndarray:
    """From near 0 for the commonest words to 1 for rare and unknown ones."""
    gap = p.commonest_zipf - np.maximum(features["zipf"], p.rarest_zipf)
    return np.maximum(gap, 0.1) / (p.commonest_zipf - p.rarest_zipf)


def weights_of(features: np.ndarray, total: int, level: Level, p: Parameters) -> np.ndarray:
    found = features["found"]
    in_stream = np.log((total + level.prior) / found) / np.log(total + level.prior)
    weights = in_stream**level.stream_power * language_rarity(features, p) ** level.language_power
    weights *= 1 + level.name_bonus * (features["name_votes"] >= 0)
    return (weights * found / (found + level.unseen)).astype(np.float32)


@njit(cache=True, nogil=True)
def _places(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Return where each of the distinct wanted keys is in `keys`, or -1. They are hashes."""
    mask = 1
    while mask < 8 * len(wanted):
        mask = 2 * mask + 1
    table = np.zeros(mask + 1, np.int32)
    for index in range(len(wanted)):
        cell = wanted[index] & mask
        while table[cell]:
            cell = (cell + 1) & mask
        table[cell] = index + 1
    places = np.full(len(wanted), -1)
    for place in range(len(keys)):
        cell = keys[place] & mask
        while table[cell] and wanted[table[cell] - 1] != keys[place]:
            cell = (cell + 1) & mask
        if table[cell]:
            places[table[cell] - 1] = place
    return places
