"""The emission model: how much likelier a document is under a chain than under the background."""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from topictide.tracking.evidence import Evidence

OWN_SHARE = 0.35  # of a document's features come from its chain, and the rest from the background
SMOOTHING = 40.0  # features of the background that every chain starts with
DISCOUNT = 2.5  # a feature that a chain has seen only once or twice may be there by chance


class Choices(NamedTuple):
    """Per document. The scores are log ratios against the background state."""

    best: np.ndarray  # -1 for the background
    score: np.ndarray
    second: np.ndarray
    second_score: np.ndarray


def choose(
    evidence: Evidence,
    counts: sparse.csr_array,
    totals: np.ndarray,
    log_priors: np.ndarray,
    members: np.ndarray,
    members_log_priors: np.ndarray,
) -> Choices:
    """Find each document's likeliest row of `counts` (chains x features).

    A document that `members` places in a row is scored there without its own counts.
    """
    documents = evidence.documents
    # Features that only the chains' pasts have come last, and play no part here.
    by_feature = counts[:, : documents.indices.max(initial=-1) + 1].tocsc()
    return Choices(
        *_choose(
            documents.indptr.astype(np.int64),
            # Unsigned indices spare Numba's test for negative ones.
            documents.indices.astype(np.uint32),
            by_feature.indptr.astype(np.uint32),
            by_feature.indices.astype(np.uint32),
            by_feature.data.astype(np.float64),
            evidence.background,
            evidence.weights,
            totals.astype(np.float64),
            log_priors,
            members.astype(np.int64),
            members_log_priors,
            (OWN_SHARE, SMOOTHING, DISCOUNT),
        )
    )


@njit(inline="always")
def _miss(total: float, model: tuple[float, float, float]) -> float:
    """The likelihood ratio of a feature that the chain has never seen."""
    own_share, smoothing, _ = model
    return 1 - own_share + own_share * smoothing / (total + smoothing)


@njit(inline="always")
def _hit(count: float, total: float, background: float, model: tuple[float, float, float]) -> float:
    """What having seen a feature adds to its log ratio."""
    own_share, smoothing, discount = model
    trusted = count * count / (count + discount)
    return np.log1p(own_share * trusted / ((total + smoothing) * background * _miss(total, model)))


@njit(cache=True, nogil=True, error_model="numpy")
def _choose(
    starts: np.ndarray,
    features: np.ndarray,
    feature_starts: np.ndarray,
    chains: np.ndarray,
    counts: np.ndarray,
    background: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    log_priors: np.ndarray,
    members: np.ndarray,
    members_log_priors: np.ndarray,
    model: tuple[float, float, float],
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    hits = np.empty(len(chains))
    for feature in range(len(feature_starts) - 1):
        for entry in range(feature_starts[feature], feature_starts[feature + 1]):
            hit = _hit(counts[entry], totals[chains[entry]], background[feature], model)
            hits[entry] = weights[feature] * hit
    misses = np.empty(len(totals))
    for chain in range(len(totals)):
        misses[chain] = np.log(_miss(totals[chain], model))

    winners, runners_up = np.empty(len(members), np.int64), np.empty(len(members), np.int64)
    scores, seconds = np.zeros(len(members)), np.zeros(len(members))
    sums, fits = np.zeros(len(totals)), np.empty(len(totals))
    for document in range(len(members)):
        own = members[document]
        own_total = max(totals[own] - starts[document + 1] + starts[document], 0) if own >= 0 else 0
        weight = own_sum = 0.0
        for feature in features[starts[document] : starts[document + 1]]:
            weight += weights[feature]
            begin, end = feature_starts[feature], feature_starts[feature + 1]
            before = sums[own] if own >= 0 else 0.0
            for entry in range(begin, end):
                sums[chains[entry]] += hits[entry]
            if own >= 0 and sums[own] != before:  # Its own chain has this feature.
                count = max(counts[begin + np.searchsorted(chains[begin:end], own)] - 1, 0)
                own_sum += weights[feature] * _hit(count, own_total, background[feature], model)
        # However likely a chain is beforehand, a document needs a feature in common with it.
        for chain in range(len(totals)):
            score = sums[chain] + weight * misses[chain] + log_priors[chain]
            fits[chain] = score if sums[chain] > 0 else 0.0
            sums[chain] = 0
        if own >= 0:
            score = own_sum + weight * np.log(_miss(own_total, model)) + members_log_priors[own]
            fits[own] = score if own_sum > 0 else 0.0
        winner, runner_up, first, second = -1, -1, 0.0, 0.0
        for chain in range(len(totals)):
            if fits[chain] > second:
                if fits[chain] > first:
                    winner, runner_up, first, second = chain, winner, fits[chain], first
                else:
                    runner_up, second = chain, fits[chain]
        winners[document], runners_up[document] = winner, runner_up
        scores[document], seconds[document] = first, second
    return winners, scores, runners_up, seconds
