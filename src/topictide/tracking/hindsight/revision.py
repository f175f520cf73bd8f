"""The default hindsight fit: revise the live tracker's answer, knowing the whole run.

The live stories of each slot are an HMM's observations. Its chains then compete for the posts.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from topictide.matrices import group_sums, top_columns
from topictide.text.corpus import SlotTerms
from topictide.topics.window import WindowFit
from topictide.tracking import SlotChains, evidence, likelihood, track_slot
from topictide.tracking.assignment import FEWEST_DOCUMENTS, log_priors
from topictide.tracking.hindsight import baum_welch, emissions
from topictide.tracking.hindsight.baum_welch import Score
from topictide.tracking.hindsight.numbering import Numbering
from topictide.tracking.state import TrackerState
from topictide.tracking.tracker import is_viral

MAX_STATES = 2_000
_FEATURES_PER_STORY = 1_000
_WIDTH = 8
_STEP = 0.9  # of the chains are kept for the next point of the BIC curve
_PATIENCE = 2  # points past the best one
_NEIGHBOUR_WEIGHT = 0.5
_ROUNDS = 2


class Seen(NamedTuple):
    documents: sparse.csr_array  # x the slot's features
    story_of_document: np.ndarray  # numbered within the slot; -1 for none
    rarity: np.ndarray


class _Stories(NamedTuple):
    """One slot's live stories."""

    chains: np.ndarray
    sizes: np.ndarray  # documents
    totals: np.ndarray  # features, with those that `counts` leaves out
    counts: sparse.csr_array  # x `keys`
    keys: np.ndarray


class Reviser:
    """Sees every slot, solves, and is then asked for the chains of each slot, in order."""

    def __init__(self, granularity: float) -> None:
        self._granularity = granularity
        self._live = TrackerState()
        self._merges: dict[int, int] = {}
        self._slots: list[_Stories] = []
        self._numbering = Numbering()

    def see(self, slot: SlotTerms, fit: WindowFit) -> Seen:
        """Return what `chains_of` needs again."""
        live, _ = track_slot(self._live, slot, fit.theme_of_document, self._granularity)
        self._merges |= live.merges
        documents = evidence.features_of(self._live, slot)
        ids, stories = np.unique(np.append(live.chain_of_document, -1), return_inverse=True)
        ids, stories = ids[1:], stories[:-1] - 1
        counts = group_sums(documents, stories, len(ids))
        top = top_columns(counts, _FEATURES_PER_STORY)
        used = np.unique(top.indices)
        sizes = np.bincount(stories + 1, minlength=len(ids) + 1)[1:]
        keys = slot.features.keys[used]
        self._slots.append(_Stories(ids, sizes, counts.sum(axis=1), top[:, used], keys))
        return Seen(documents, stories, live.rarity)

    def solve(self) -> list[Score]:
        self._keys = np.unique(np.concatenate([slot.keys for slot in self._slots]))
        stories = sparse.vstack([_over(self._keys, s.counts, s.keys) for s in self._slots], "csr")
        survivors = np.arange(self._live.tally.next_chain)
        for chain in sorted(self._merges):
            survivors[chain] = survivors[self._merges[chain]]
        live = survivors[np.concatenate([slot.chains for slot in self._slots])]
        revised, curve = revise(stories, live)
        edges = np.cumsum([len(slot.chains) for slot in self._slots])[:-1]
        self._live_chains, self._chains = np.split(live, edges), np.split(revised, edges)
        self._counts = group_sums(stories, revised, len(survivors))
        totals = np.concatenate([slot.totals for slot in self._slots])
        self._totals = np.bincount(revised + 1, totals, len(survivors) + 1)[1:]
        return curve

    def chains_of(self, index: int, slot: SlotTerms, fit: WindowFit, seen: Seen) -> SlotChains:
        before = np.append(self._chains[index], -1)[seen.story_of_document]
        states = self._assign(index, slot, seen, before)
        lonely = is_viral(slot) & (states < 0)
        live = np.append(self._live_chains[index], -1)[seen.story_of_document]
        return self._numbering.name(np.where(lonely, live, states), slot.copies, seen.rarity)

    def _assign(self, index: int, slot: SlotTerms, seen: Seen, before: np.ndarray) -> np.ndarray:
        """Give each document the likeliest of the chains of this slot and the two beside it."""
        near = range(max(index - 1, 0), min(index + 2, len(self._slots)))
        states = np.concatenate([self._chains[other] for other in near])
        sizes = np.concatenate([self._slots[other].sizes * (other != index) for other in near])
        candidates = np.unique(states[states >= 0])
        if not len(candidates):
            return before
        nearby = np.bincount(states + 1, sizes)[candidates + 1] * _NEIGHBOUR_WEIGHT
        counts = _over(slot.features.keys, self._counts[candidates], self._keys)
        weighed = evidence.weigh(self._live, seen.documents, slot.features.keys)
        counted = members = np.where(before < 0, -1, np.searchsorted(candidates, before))
        worded = evidence.counted_documents(seen.documents)
        for _ in range(_ROUNDS):
            here = np.bincount(members + 1, minlength=len(candidates) + 1)[1:]
            priors = [log_priors(here + nearby - own, members[worded]) for own in (0, 1)]
            totals = self._totals[candidates]
            members = likelihood.choose(weighed, counts, totals, priors[0], counted, priors[1]).best
        # Only towards a larger story: the facets that live tracking dissolved must not grow back.
        own = np.append(np.bincount(counted + 1, minlength=len(candidates) + 1)[1:], 0)
        members = np.where((counted < 0) | (own[members] > own[counted]), members, counted)
        # A stray post or two must not make a story start early or linger.
        here = np.bincount(members + 1, minlength=len(candidates) + 1)[1:]
        stays = (here >= FEWEST_DOCUMENTS) | np.isin(candidates, before)
        return np.append(np.where(stays, candidates, -1), -1)[members]


def revise(stories: sparse.csr_array, live: np.ndarray) -> tuple[np.ndarray, list[Score]]:
    """Return each story's chain (-1 for none) and the BIC curve, from the live chains down."""
    ids, guess = np.unique(live, return_inverse=True)
    largest = np.argsort(-np.bincount(guess, stories.sum(axis=1)), kind="stable")[:MAX_STATES]
    rows = np.flatnonzero(np.isin(guess, largest))
    ids, guess = np.unique(live[rows], return_inverse=True)
    stories, revised = stories[rows], live.copy()
    curve: list[Score] = []
    best = 0
    # A big story may own several observations of a slot, so no step is made to move.
    free = np.zeros(len(rows), bool)
    while len(ids) and len(curve) <= best + _PATIENCE:
        fit = baum_welch.fit(stories, free, guess, len(ids), _WIDTH, with_background_state=True)
        if not curve or fit.score.bic < curve[best].bic:
            best, revised[rows] = len(curve), np.append(ids, -1)[fit.path]
        curve.append(fit.score)
        kept = np.sort(np.argsort(-_worth(stories, fit), kind="stable")[: int(len(ids) * _STEP)])
        places = np.full(len(ids) + 1, -1)
        places[kept] = np.arange(len(kept))
        ids, guess = ids[kept], places[fit.path]
    return revised, curve[::-1]


def _worth(stories: sparse.csr_array, fit: baum_welch.Fit) -> np.ndarray:
    """Return the log-likelihood that would be lost without each chain, less its penalty."""
    states, ratios = emissions.likeliest_states(stories, fit.profiles, fit.background, 2)
    lost = np.bincount(states[:, 0], ratios[:, 0] - ratios[:, 1], fit.profiles.shape[0])
    return (lost - np.diff(fit.profiles.indptr) * np.log(stories.sum()) / 2)[:-1]


def _over(wanted: np.ndarray, counts: sparse.csr_array, keys: np.ndarray) -> sparse.csr_array:
    """Move the columns from `keys` to the sorted `wanted`, dropping those that it lacks."""
    found = keys[counts.indices]
    places = np.searchsorted(wanted, found)
    known = np.flatnonzero(places < len(wanted))
    known = known[wanted[places[known]] == found[known]]
    entries = counts.data[known], places[known], np.searchsorted(known, counts.indptr)
    return sparse.csr_array(entries, (counts.shape[0], len(wanted)))
