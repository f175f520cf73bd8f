"""The discrete Dynamic Topic Model: topics are an HMM's observations, and chains its states."""

import logging

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from topictide.matrices import unit_rows, with_values
from topictide.text.corpus import SlotTerms
from topictide.topics.window import WindowFit
from topictide.tracking import SlotChains
from topictide.tracking.evidence import observe
from topictide.tracking.hindsight import baum_welch, emissions
from topictide.tracking.hindsight.baum_welch import Fit, Score
from topictide.tracking.hindsight.numbering import Numbering
from topictide.tracking.parameters import DEFAULTS
from topictide.tracking.state import TrackerState

EXTRA_CHAINS = 20
_WIDTH = 50  # every state, at the paper's 30 topics
_SEED_TOPICS = 3_000


class TopicLinker:
    """Sees every slot, solves, and is then asked for the chains of each slot, in order."""

    def __init__(self) -> None:
        self._stream = TrackerState()
        self._columns: dict[str, int] = {}
        self._topics: list[list[list[int]]] = []
        self._chains: list[np.ndarray] = []
        self._numbering = Numbering()

    def see(self, slot: SlotTerms, fit: WindowFit) -> np.ndarray:
        """Return what `chains_of` needs again."""
        columns = np.array(
            [self._columns.setdefault(t, len(self._columns)) for t in fit.terms], int
        )
        topics = np.split(columns[fit.top_terms.indices], fit.top_terms.indptr[1:])[:-1]
        self._topics.append([topic.tolist() for topic in topics])
        evidence = observe(self._stream, slot, DEFAULTS)
        self._stream = TrackerState(documents=evidence.total, features=evidence.features)
        return evidence.rarity

    def solve(self) -> list[Score]:
        sizes = [len(topics) for topics in self._topics]
        topics = [topic for slot in self._topics for topic in slot]
        path = np.empty(0, int)
        curve: list[Score] = []
        if topics:
            starts = np.cumsum([0, *map(len, topics)])
            observations = sparse.csr_array((np.ones(starts[-1]), np.concatenate(topics), starts))
            path, curve = link_topics(observations, np.repeat(np.arange(len(sizes)), sizes))
        self._chains = np.split(path, np.cumsum(sizes)[:-1])
        return curve

    def chains_of(
        self, index: int, slot: SlotTerms, fit: WindowFit, seen: np.ndarray
    ) -> SlotChains:
        states = np.append(self._chains[index], -1)[fit.topic_of_document]
        return self._numbering.name(states, states, slot.copies, seen)


def link_topics(topics: sparse.csr_array, slots: np.ndarray) -> tuple[np.ndarray, list[Score]]:
    """Return each topic's chain, and the BIC curve. A topic is a row of ones at its top terms."""
    fewest = int(np.bincount(slots).max())
    tried = np.arange(fewest, min(fewest + EXTRA_CHAINS, len(slots)) + 1)
    must_move = np.diff(slots, prepend=-1) == 0
    fits = [
        baum_welch.fit(topics, must_move, guess, n_chains, _WIDTH)
        for n_chains, guess in zip(tried.tolist(), _first_guesses(topics, tried), strict=True)
    ]
    best = min(fits, key=lambda fit: fit.score.bic)
    if best is fits[0] or best is fits[-1]:
        logging.getLogger(__name__).warning(
            "BIC is lowest at %d chains, an end of the range tried (%d to %d): try %s --topics",
            *(best.score.chains, tried[0], tried[-1], "fewer" if best is fits[0] else "more"),
        )
    return _one_topic_each(best, topics, slots), [fit.score for fit in fits]


def _first_guesses(topics: sparse.csr_array, counts: np.ndarray) -> np.ndarray:
    """Cut one Ward dendrogram of a sample of the topics into each of these numbers of groups."""
    guesses = np.full((len(counts), topics.shape[0]), -1)
    size = min(topics.shape[0], max(_SEED_TOPICS, counts[-1]))
    sample = np.linspace(0, topics.shape[0] - 1, size).round().astype(int)
    if size == 1:
        return guesses + 1
    rarity = np.log1p(topics.shape[0] / np.bincount(topics.indices)[topics.indices])
    vectors = unit_rows(with_values(topics, rarity)[sample])
    cosines = squareform((vectors @ vectors.T).toarray(), checks=False)
    linkage = hierarchy.linkage(np.sqrt(np.maximum(2 - 2 * cosines, 0)), "ward")
    # By the order of the joins, since equal heights would give fewer groups than asked for.
    linkage[:, 2] = np.arange(1, size)
    for guess, count in zip(guesses, counts, strict=True):
        guess[sample] = hierarchy.fcluster(linkage, size - count + 0.5, "distance") - 1
    return guesses


def _one_topic_each(fit: Fit, topics: sparse.csr_array, slots: np.ndarray) -> np.ndarray:
    """Transitions only part neighbours, so decode as an assignment the slots with a chain twice.

    A topic is left without a chain if the background explains it better than any that is free.
    """
    from scipy.optimize import linear_sum_assignment  # Slow to import, and few runs need it.

    path = fit.path.copy()
    for rows in np.split(np.arange(len(slots)), np.flatnonzero(np.diff(slots)) + 1):
        ratios = emissions.log_ratios(topics[rows], fit.profiles, fit.background)
        states = path[rows]
        if len(np.unique(states)) < len(rows):
            states = linear_sum_assignment(np.maximum(ratios, 0), maximize=True)[1]
        path[rows] = np.where(ratios[np.arange(len(rows)), states] < 0, -1, states)
    return path
