"""A slot's documents as sets of features, beside what the stream so far says of those."""

import dataclasses

import numpy as np

from topictide.matrices import top_columns, with_values
from topictide.text.corpus import SlotTerms
from topictide.topics.kernels import kernel
from topictide.tracking import meaning
from topictide.tracking.parameters import Level, Parameters
from topictide.tracking.rows import Rows
from topictide.tracking.state import FEATURE, TrackerState, joined


@dataclasses.dataclass(frozen=True)
class Evidence:
    is_worded: np.ndarray  # per document of the slot. Only those with features take part
    documents: Rows  # x `features`, all ones
    copies: np.ndarray  # the posts behind each
    features: np.ndarray  # the state's, and then the new ones
    total: int  # documents in the stream
    rarity: np.ndarray  # per term of the slot: how unusual it is in the stream
    length: float  # how many short posts a typical document is worth
    size: int  # documents in the slot
    vectors: np.ndarray  # of the documents, as groups of one
    vector_sums: np.ndarray  # as in the state, with this slot's

    def __len__(self) -> int:
        return len(self.copies)

    def vectors_for(self, level: Level) -> np.ndarray:
        """Chains do without: they only seed the stories, which settling compares by meaning."""
        return self.vectors if level.reads_meaning else self.vectors[:, :0]

    def spread(self, groups: np.ndarray) -> np.ndarray:
        """Return the groups of all the slot's documents, with -1 for those without features."""
        spread = np.full(len(self.is_worded), -1)
        spread[self.is_worded] = groups
        return spread


def observe(state: TrackerState, slot: SlotTerms, p: Parameters, count: bool = True) -> Evidence:
    """Unless told not to `count` them, the slot's documents are part of the stream's figures."""
    own = np.zeros(len(slot.features.keys), FEATURE)
    own["key"], own["zipf"] = slot.features.keys, slot.features.zipf
    columns = places_of(np.ascontiguousarray(state.features["key"]), own["key"].copy())
    is_new = columns < 0
    columns[is_new] = len(state.features) + np.arange(is_new.sum())
    features = joined(state.features, own.compress(is_new))

    found = slot.corpus.counts() @ slot.features.of_terms
    is_worded = np.diff(found.indptr) > 0
    total = state.documents + count * int(is_worded.sum())
    if count:
        features["found"][columns] += np.bincount(found.indices, minlength=len(columns))
    seen_in = features["found"][columns]
    rarity = np.log1p(max(total, 1) / (seen_in + p.unseen))
    chosen = found[is_worded]
    if np.diff(chosen.indptr).max(initial=0) > p.features_per_document:
        # A feature in few documents can link few of them, however rare it is.
        merit = rarity * np.clip(seen_in, 1, p.unseen + 1)
        chosen = with_values(chosen, chosen.data * merit[chosen.indices])
        chosen = top_columns(chosen, p.features_per_document)
    length = max(chosen.nnz / max(chosen.shape[0], 1) / p.short_post, 1)
    vectors, sums = meaning.counted(slot.embeddings, len(is_worded))[is_worded], state.vector_sums
    if count and vectors.shape[1]:
        sums = vectors.sum(axis=0, dtype=float) + (sums if len(sums) else 0)
    if count:
        features["chosen"][columns] += np.bincount(chosen.indices, minlength=len(columns))
    documents = Rows(
        chosen.indptr.astype(np.int64),
        columns[chosen.indices].astype(np.uint32),
        np.ones(chosen.nnz, np.float32),
    )
    rarity = rarity[slot.features.stem_of_term]
    copies = slot.copies[is_worded]
    size = len(copies)
    return Evidence(
        is_worded, documents, copies, features, total, rarity, length, size, vectors, sums
    )


def places_of(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Return where each of the distinct wanted keys is in `keys`, or -1. They are hashes."""
    table, places = np.zeros(8 << len(wanted).bit_length(), np.int32), np.full(len(wanted), -1)
    _look_up(keys, wanted, table, places)
    return places


@kernel
def _look_up(keys: np.ndarray, wanted: np.ndarray, table: np.ndarray, places: np.ndarray) -> None:
    mask = len(table) - 1
    for index in range(len(wanted)):
        cell = wanted[index] & mask
        while table[cell]:
            cell = (cell + 1) & mask
        table[cell] = index + 1
    for place in range(len(keys)):
        cell = keys[place] & mask
        while table[cell] and wanted[table[cell] - 1] != keys[place]:
            cell = (cell + 1) & mask
        if table[cell]:
            places[table[cell] - 1] = place
