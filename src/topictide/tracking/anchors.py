"""Give each document the group whose anchors it bears most.

An anchor is a feature that is common in a group and rare outside it.
"""

from typing import NamedTuple

import numpy as np

from topictide.topics.kernels import kernel
from topictide.tracking.neighbours import Index, inverted
from topictide.tracking.parameters import Parameters
from topictide.tracking.profiles import language_rarity
from topictide.tracking.rows import Rows, cut

_NO_LEANINGS = np.empty((0, 0), np.float32)


class Choices(NamedTuple):
    """Per document."""

    group: np.ndarray  # -1 for none
    fit: np.ndarray  # the sum of that group's anchors in it


def anchors(
    counts: Rows, sizes: np.ndarray, features: np.ndarray, total: float, p: Parameters
) -> Rows:
    """Weigh each group's features by sqrt(P(feature | group) P(group | feature) rarity).

    The groups are among `total` documents. Only what they have beyond the others' rate counts.
    """
    counts = counts.masked(counts.values > 1)
    size, own = np.repeat(sizes, counts.lengths), counts.values.astype(float)
    everywhere = np.maximum(features["chosen"][counts.columns], own)
    by_chance = size * (everywhere - own) / (np.maximum(total - size, 0) + 1)
    # Less one, so that a document does not vouch for itself.
    excess = np.maximum(own - 1 - by_chance, 0)
    worth = language_rarity(features, p)
    weights = excess * np.sqrt(worth[counts.columns] / (size + p.unseen) / (everywhere + p.unseen))
    # Among long documents, a large group's many weak anchors would add up to claim them all.
    found = counts._replace(values=weights.astype(np.float32)).masked(weights > 0)
    return cut(found, p.features_per_document)


class Scorer:
    def __init__(self, weights: Rows, wanted: np.ndarray, p: Parameters) -> None:
        """`wanted` marks the features that the documents may have."""
        self._index, self._p = inverted(weights, wanted, p.postings), p
        self._size = len(weights.lengths)

    def best(
        self,
        documents: Rows,
        own: np.ndarray,
        bonuses: np.ndarray | float,
        factors: np.ndarray | float = 1.0,
        leanings: np.ndarray = _NO_LEANINGS,
    ) -> Choices:
        """A group's fit is multiplied by its factor, and by one more than its bonus if `own`.

        A document's leaning to a group, by their embeddings, scales the fit, and can add to it.
        """
        # A long document has some of any group's anchors by chance.
        lengths = np.sqrt(np.maximum(documents.lengths / self._p.short_post, 1))
        choices = Choices(np.full(len(own), -1), np.zeros(len(own)))
        by_group = np.zeros(self._size) + bonuses, np.zeros(self._size) + factors
        scratch = np.zeros(self._size), np.empty(self._size + 1, np.uint32)
        by_document = own, lengths, leanings
        _choose(documents, self._index, *by_document, *by_group, self._p.floor, *scratch, choices)
        return choices


@kernel
def _choose(
    documents: Rows,
    index: Index,
    own: np.ndarray,
    lengths: np.ndarray,
    leanings: np.ndarray,
    bonuses: np.ndarray,
    factors: np.ndarray,
    floor: float,
    sums: np.ndarray,
    touched: np.ndarray,
    choices: Choices,
) -> None:
    winners, fits = choices
    for document in range(len(own)):
        n_touched, best = 0, floor * lengths[document]
        for entry in range(documents.starts[document], documents.starts[document + 1]):
            column = documents.columns[np.uint64(entry)]
            first = index.firsts[column]
            for posting in range(np.uint64(first), np.uint64(first + index.lengths[column])):
                group, value = index.rows[posting], index.values[posting]
                before = sums[group]
                sums[group] = before + value
                touched[np.uint64(n_touched)] = group
                n_touched += before == 0
        for group in range(leanings.shape[1]):
            leaning, before = leanings[document, group], sums[group]
            sums[group] = before * max(1 + leaning, 0) + max(leaning, 0) * lengths[document]
            touched[np.uint64(n_touched)] = group
            n_touched += before == 0 and leaning > 0
        for place in range(n_touched):
            group = touched[place]
            merit = sums[group] * factors[group] * (1 + bonuses[group] * (group == own[document]))
            if merit > best:
                winners[document], fits[document], best = group, sums[group], merit
            sums[group] = 0
