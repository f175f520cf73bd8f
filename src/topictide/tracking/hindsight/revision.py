"""The default hindsight fit: revise the live tracker's answer, knowing the whole run.

The live chains of each slot are an HMM's observations. Its states then compete for the posts.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from topictide.matrices import group_sums, top_columns
from topictide.text.corpus import SlotTerms
from topictide.topics.window import WindowFit
from topictide.tracking import SlotChains, TrackerState, parameters_for
from topictide.tracking.candidates import candidates_of
from topictide.tracking.decide import Decision, decide
from topictide.tracking.evidence import observe, places_of
from topictide.tracking.hindsight import baum_welch, emissions
from topictide.tracking.hindsight.baum_welch import Score
from topictide.tracking.hindsight.numbering import Numbering
from topictide.tracking.identity import plurality
from topictide.tracking.rows import from_matrix
from topictide.tracking.scoring import score_against_remembered
from topictide.tracking.state import GROUP
from topictide.tracking.update import update

MAX_STATES = 500
_FEWEST_DOCUMENTS = 20  # BIC would pay for no smaller chain, so those stay as they are
_WIDTH = 8
_STEP = 0.9  # of the chains are kept for the next point of the BIC curve
_PATIENCE = 2  # points past the best one
_NEIGHBOUR_WEIGHT = 0.5


class _Observations(NamedTuple):
    """One slot's live chains."""

    chains: np.ndarray
    sizes: np.ndarray  # documents
    counts: sparse.csr_array  # x `keys`
    keys: np.ndarray


class Reviser:
    """Sees every slot, solves, and is then asked for the chains of each slot, in order."""

    def __init__(self, granularity: float) -> None:
        self._p = parameters_for(granularity)
        self._live = TrackerState()
        self._merges: dict[int, int] = {}
        self._slots: list[_Observations] = []
        self._numbering = Numbering()

    def see(self, slot: SlotTerms, fit: WindowFit) -> tuple[Decision, np.ndarray]:
        """Return what `chains_of` needs again."""
        evidence = observe(self._live, slot, self._p)
        decision = decide(self._live, evidence, self._p)
        self._live = update(self._live, evidence, decision, self._p)
        self._merges |= decision.merges
        ids, own = np.unique(
            np.append(decision.chains[evidence.is_worded], -1), return_inverse=True
        )
        ids, own = ids[1:], own[:-1] - 1
        counts = group_sums(evidence.documents.to_matrix(len(evidence.features)), own, len(ids))
        top = top_columns(counts, self._p.chains.features)
        used = np.unique(top.indices)
        sizes = np.bincount(own + 1, minlength=len(ids) + 1)[1:]
        self._slots.append(_Observations(ids, sizes, top[:, used], evidence.features["key"][used]))
        return decision, evidence.rarity

    def solve(self) -> list[Score]:
        self._keys = np.unique(np.concatenate([slot.keys for slot in self._slots]))
        counts = sparse.vstack([_over(self._keys, s.counts, s.keys) for s in self._slots], "csr")
        survivors = np.arange(self._live.chains.next_id)
        for chain in sorted(self._merges):
            survivors[chain] = survivors[self._merges[chain]]
        live = survivors[np.concatenate([slot.chains for slot in self._slots])]
        sizes = np.concatenate([slot.sizes for slot in self._slots])
        revised, curve = revise(counts, live, sizes)
        self._chains = np.split(revised, np.cumsum([len(s.chains) for s in self._slots])[:-1])
        self._counts = group_sums(counts, revised, len(survivors))
        self._sizes = np.bincount(revised, sizes, len(survivors))
        return curve

    def chains_of(
        self, index: int, slot: SlotTerms, fit: WindowFit, seen: tuple[Decision, np.ndarray]
    ) -> SlotChains:
        live, rarity = seen
        places = np.searchsorted(self._slots[index].chains, live.chains)
        before = np.append(self._chains[index], -1)[np.where(live.chains < 0, -1, places)]
        scored = self._scored(index, slot, before)
        # Only towards a larger chain, which the live tracker may not have known yet.
        sizes = np.append(self._sizes, 0)
        chains = np.where(sizes[scored] > sizes[before], scored, before)
        chains = np.where(live.strands < 0, chains, plurality(live.strands, chains)[0])
        return self._numbering.name(chains, live.strands, slot.copies, rarity)

    def _scored(self, index: int, slot: SlotTerms, before: np.ndarray) -> np.ndarray:
        """Give each document the best of the chains of this slot and the two beside it, or -1."""
        near = range(max(index - 1, 0), min(index + 2, len(self._slots)))
        states = np.concatenate([self._chains[other] for other in near])
        weights = [self._slots[o].sizes * (1 if o == index else _NEIGHBOUR_WEIGHT) for o in near]
        candidates, places = np.unique(states, return_inverse=True)
        evidence = observe(self._live, slot, self._p, count=False)
        if not len(candidates) or not len(evidence):
            return before
        groups = np.zeros(len(candidates), GROUP)
        groups["documents"] = self._sizes[candidates]
        counts = _over(evidence.features["key"], self._counts[candidates], self._keys)
        activity = np.bincount(places, np.concatenate(weights)) / len(evidence)
        field = candidates_of(
            groups, from_matrix(counts), activity, evidence, self._p.chains, self._p
        )
        chosen = np.append(candidates, -1)[score_against_remembered(field, self._p).group]
        # A stray post or two must not make a story start early or linger.
        ids, sizes = np.unique(chosen, return_counts=True)
        strays = np.setdiff1d(ids[sizes <= self._p.fewest], before)
        return evidence.spread(np.where(np.isin(chosen, strays), -1, chosen))


def revise(
    counts: sparse.csr_array, live: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, list[Score]]:
    """Return each observation's chain and the BIC curve, from the live chains down.

    An observation that the HMM gives to no chain keeps its own.
    """
    documents = np.bincount(live, sizes)
    largest = np.argsort(-documents, kind="stable")[:MAX_STATES]
    largest = largest[documents[largest] >= min(_FEWEST_DOCUMENTS, documents.max(initial=0))]
    rows = np.flatnonzero(np.isin(live, largest))
    ids, guess = np.unique(live[rows], return_inverse=True)
    counts, revised = counts[rows], live.copy()
    curve: list[Score] = []
    best = 0
    # A big story may own several observations of a slot, so no step is made to move.
    free = np.zeros(len(rows), bool)
    while len(ids) and len(curve) <= best + _PATIENCE:
        fit = baum_welch.fit(counts, free, guess, len(ids), _WIDTH, with_background_state=True)
        if not curve or fit.score.bic < curve[best].bic:
            chains = np.append(ids, -1)[fit.path]
            best, revised[rows] = len(curve), np.where(chains < 0, live[rows], chains)
        curve.append(fit.score)
        kept = np.sort(np.argsort(-_worth(counts, fit), kind="stable")[: int(len(ids) * _STEP)])
        places = np.full(len(ids) + 1, -1)
        places[kept] = np.arange(len(kept))
        ids, guess = ids[kept], places[fit.path]
    return revised, curve[::-1]


def _worth(counts: sparse.csr_array, fit: baum_welch.Fit) -> np.ndarray:
    """Return the log-likelihood that would be lost without each chain, less its penalty."""
    states, ratios = emissions.likeliest_states(counts, fit.profiles, fit.background, 2)
    lost = np.bincount(states[:, 0], ratios[:, 0] - ratios[:, 1], fit.profiles.shape[0])
    return (lost - np.diff(fit.profiles.indptr) * np.log(counts.sum()) / 2)[:-1]


def _over(wanted: np.ndarray, counts: sparse.csr_array, keys: np.ndarray) -> sparse.csr_array:
    """Move the columns from `keys` to `wanted`, dropping those that it lacks."""
    used, columns = np.unique(counts.indices, return_inverse=True)
    places = places_of(np.ascontiguousarray(wanted), keys[used])[columns]
    known = np.flatnonzero(places >= 0)
    entries = counts.data[known], places[known], np.searchsorted(known, counts.indptr)
    return sparse.csr_array(entries, (counts.shape[0], len(wanted)))
