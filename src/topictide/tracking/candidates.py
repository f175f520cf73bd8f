"""Bring the remembered chains that a slot's documents point to into that slot's terms."""

import dataclasses

import numpy as np
from numba import njit
from scipy import sparse

from topictide.tracking import evidence, likelihood, transitions
from topictide.tracking.evidence import Evidence
from topictide.tracking.state import ChainMemory, TrackerState

FADE = 0.5  # of a chain's activity is left after each slot
COURSE = 64  # slots of a chain's course that are remembered


@dataclasses.dataclass(frozen=True)
class Past:
    """A row for each candidate for a chain in this slot. A new one has id 0, and no past."""

    ids: np.ndarray
    counts: sparse.csr_array  # x features
    documents: np.ndarray
    activity: np.ndarray
    absence: np.ndarray  # slots missed since it was last seen
    log_odds: np.ndarray  # of being in this slot
    courses: np.ndarray  # x the latest slots, oldest first: documents

    def without(self, rows: np.ndarray) -> "Past":
        """Return the candidates with these turned into new ones."""
        kept = ~np.isin(np.arange(len(self.ids)), rows)
        return dataclasses.replace(
            self,
            ids=self.ids * kept,
            counts=self.counts.multiply(kept[:, None]).tocsr(),
            documents=self.documents * kept,
            activity=self.activity * kept,
            courses=self.courses * kept[:, None],
        )


def recall(
    state: TrackerState, documents: sparse.csr_array, keys: np.ndarray, n_new: int
) -> tuple[Evidence, Past]:
    """Return the slot and the candidates over one list of features: the slot's come first."""
    ids = _suspects(state, evidence.weigh(state, documents, keys))
    memories = [state.chains[chain] for chain in ids]
    features, counts, starts = _stacked(memories)
    columns = _places(keys, features)
    extra, extra_columns = np.unique(features[columns < 0], return_inverse=True)
    columns[columns < 0] = len(keys) + extra_columns
    keys = np.concatenate([keys, extra])
    documents = sparse.csr_array(
        (documents.data, documents.indices, documents.indptr), (documents.shape[0], len(keys))
    )

    def padded(values: object) -> np.ndarray:
        return np.pad(np.asarray(values), (0, n_new))

    absence = np.array([state.tally.clock - 1 - memory.last_seen for memory in memories], int)
    courses = np.zeros((len(ids) + n_new, COURSE))
    for course, memory in zip(courses, memories, strict=False):
        places = memory.course[:, 0] - state.tally.clock + COURSE
        course[places[places >= 0]] = memory.course[places >= 0, 1]
    starts = np.pad(starts, (0, n_new), "edge")
    return evidence.weigh(state, documents, keys), Past(
        ids=padded(np.array(ids, int)),
        counts=sparse.csr_array((counts, columns, starts), (len(courses), len(keys))),
        documents=padded([memory.documents for memory in memories]),
        activity=padded([memory.activity for memory in memories] * FADE**absence),
        absence=padded(absence),
        log_odds=padded(transitions.log_odds(state.tally, absence)),
        courses=courses,
    )


def _suspects(state: TrackerState, slot: Evidence) -> list[int]:
    """Return the chains of the last slot, and those that are some document's best explanation."""
    ids = sorted(state.chains)
    if not ids:
        return []
    features, counts, starts = _stacked([state.chains[chain] for chain in ids])
    columns = _places(slot.keys, features)
    seen = np.flatnonzero(columns >= 0)
    here = sparse.csr_array(
        (counts[seen], columns[seen], np.searchsorted(seen, starts)), (len(ids), len(slot.keys))
    )
    priors = np.zeros(len(ids))
    nowhere = np.full(slot.documents.shape[0], -1)
    totals = np.add.reduceat(counts, starts[:-1])
    chosen = set(likelihood.choose(slot, here, totals, priors, nowhere, priors).best.tolist())
    return [
        chain
        for row, chain in enumerate(ids)
        if row in chosen or state.chains[chain].last_seen == state.tally.clock - 1
    ]


def _stacked(memories: list[ChainMemory]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return (
        np.concatenate([np.empty(0, np.int64), *(memory.features for memory in memories)]),
        np.concatenate([np.empty(0), *(memory.counts for memory in memories)]),
        np.cumsum([0, *(len(memory.features) for memory in memories)]),
    )


@njit(cache=True, nogil=True)
def _places(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Return where each wanted key is in `keys`, or -1. The keys are hashes already."""
    mask = 1
    while mask < 8 * len(keys):
        mask = 2 * mask + 1
    table = np.zeros(mask + 1, np.int32)
    for place in range(len(keys)):
        cell = keys[place] & mask
        while table[cell]:
            cell = (cell + 1) & mask
        table[cell] = place + 1
    places = np.empty(len(wanted), np.int64)
    for index in range(len(wanted)):
        cell = wanted[index] & mask
        while table[cell] and keys[table[cell] - 1] != wanted[index]:
            cell = (cell + 1) & mask
        places[index] = table[cell] - 1
    return places
