"""What embeddings add to settling: which story a document means, and which stories are one."""

from typing import NamedTuple

import numpy as np

from topictide.tracking import meaning
from topictide.tracking.documents import Documents
from topictide.tracking.linkage import stars
from topictide.tracking.parameters import Parameters
from topictide.vectors import widened

_AT_ONCE = 1_000  # groups that are compared with all others


class Centroids(NamedTuple):
    """Those of a run without embeddings are empty."""

    mean: np.ndarray  # of all documents
    directions: np.ndarray  # groups x dimensions
    usual: np.ndarray  # the product with each that says nothing either way

    def leanings(self, vectors: np.ndarray) -> np.ndarray:
        """Return documents x groups: how much nearer than usual each is. Empty without vectors."""
        if not (len(self.mean) and vectors.shape[1]):
            return np.empty((len(vectors), 0), np.float32)
        products = _centred(vectors, self.mean) @ self.directions.T - self.usual
        return products.round(4) * vectors.any(axis=1, keepdims=True)


NO_CENTROIDS = Centroids(*(np.empty(shape, np.float32) for shape in (0, (0, 0), 0)))


def _centred(vectors: np.ndarray, mean: np.ndarray) -> np.ndarray:
    return meaning.directions(meaning.counted(widened(vectors), len(vectors)), mean)


class Vectors:
    """The embeddings of the documents that settling is fitted on."""

    def __init__(self, slots: list[Documents], p: Parameters) -> None:
        self._p, self._places = p, np.repeat(np.arange(len(slots)), [len(s.copies) for s in slots])
        ends = np.cumsum([len(slot.copies) for slot in slots])
        self._slots = [
            (slice(end - len(slot.copies), end), slot.vectors)
            for end, slot in zip(ends, slots, strict=True)
            if slot.vectors.size
        ]
        totals = [
            meaning.counted(widened(own), 0).sum(axis=0, dtype=float) for _, own in self._slots
        ]
        self._mean = meaning.mean_of(np.sum(totals, axis=0)) if totals else NO_CENTROIDS.mean

    def _sums(self, groups: np.ndarray, n_groups: int) -> np.ndarray:
        """Return the sums of the centred vectors, and their number."""
        sums = np.zeros((n_groups + 1, len(self._mean) + 1), np.float32)
        for documents, vectors in self._slots:
            present, own = np.unique(groups[documents], return_inverse=True)
            centred = meaning.counted(_centred(vectors, self._mean), len(own))
            sums[present] += meaning.summed(centred, own, len(present))
        return sums[:-1]

    def centroids(self, groups: np.ndarray, n_groups: int) -> Centroids:
        if not self._slots:
            return NO_CENTROIDS
        p, found = self._p, self._sums(groups, n_groups)
        sums, sizes = found[:, :-1], found[:, -1].clip(1)
        squares = np.square(sums).sum(axis=1)
        # The vectors of a story that fills the run cancel out, and then say nothing of it.
        trust = np.minimum(np.sqrt(squares) / sizes / p.near_meaning, 1)
        # A small group's own documents must not vouch for themselves.
        scales = trust / np.sqrt(squares + p.unseen * sizes)
        return Centroids(self._mean, sums * scales[:, None], trust * p.near_meaning)

    def joins(self, groups: np.ndarray, burstiness: np.ndarray) -> np.ndarray:
        """Return where each group goes. Those of one event in several languages share no word."""
        n_groups, homes = len(burstiness), np.arange(len(burstiness))
        if not self._slots or not n_groups:
            return homes
        sums, ones = self._sums(groups, n_groups)[:, :-1], np.ones(len(groups))
        moments = [ones, self._places, self._places**2.0, np.append(burstiness, 0)[groups]]
        totals = meaning.summed(np.column_stack(moments), groups, n_groups)
        while True:
            hosts, fits = _likest(meaning.unit(sums), totals[:, 1:] / totals[:, :1].clip(1))
            if not len(asking := np.flatnonzero(fits > self._p.same_meaning)):
                return homes
            asking = asking[np.argsort(-fits[asking], kind="stable")]
            moves = stars(asking, hosts[asking], np.zeros(len(sums), bool))
            sums, totals = (meaning.summed(each, moves, moves.max() + 1) for each in (sums, totals))
            homes = moves[homes]


def _likest(directions: np.ndarray, means: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Events at different times must be far more alike: two earthquakes mean much the same."""
    times, squares, burstiness = means.T
    reach = 2 * np.sqrt((squares - times**2).clip(0))
    hosts, fits = np.empty(len(times), int), np.empty(len(times))
    for first in range(0, len(times), _AT_ONCE):
        own = slice(first, first + _AT_ONCE)
        cosines = (directions[own] @ directions.T).clip(0).round(4)
        np.fill_diagonal(cosines[:, own], 0)
        are_apart = np.abs(times[own, None] - times) > reach[own, None] + reach
        are_apart &= 2 * np.maximum(burstiness[own, None], burstiness) >= 1
        cosines[are_apart] **= 2
        hosts[own], fits[own] = cosines.argmax(axis=1), cosines.max(axis=1)
    return hosts, fits
