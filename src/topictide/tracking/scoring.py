"""How well each document fits each chain, by that chain's own terms. Scoring changes nothing."""

from typing import NamedTuple

import numpy as np
from numba import njit

from topictide.tracking import rows
from topictide.tracking.evidence import language_rarity
from topictide.tracking.field import Field
from topictide.tracking.parameters import Parameters
from topictide.tracking.rows import Rows


class Choices(NamedTuple):
    chain: np.ndarray  # per document; -1 for none
    score: np.ndarray


def score(field: Field, members: np.ndarray, p: Parameters) -> Choices:
    """Give each document the best of the groups that `members` makes of the field's rows."""
    n_groups, width, first = int(members.max(initial=-1)) + 1, len(field.features), len(field.groups)
    counts = rows.summed(field.counts, members, n_groups, width)
    now, past, expected = (
        np.bincount(members + 1, values, n_groups + 1)[1:] for values in (field.now, field.past, field.expected)
    )
    length = field.evidence.length
    sizes = np.repeat(now + past, np.diff(counts.starts))
    shares = np.maximum(counts.values - p.discount, 0) / (sizes + p.smoothing * length**p.smoothing_power)
    zipf = np.maximum(field.features["zipf"], p.rarest_zipf)
    in_language = p.prior_documents * 10.0 ** (zipf - 9) * 20 * length
    elsewhere = (field.features["chosen"] + in_language + p.unseen_documents)[counts.columns] - (1 - p.own_rest) * counts.values
    lifts = shares * (field.evidence.total - sizes + p.prior_documents) / np.maximum(elsewhere, p.unseen_documents)
    weights = language_rarity(field.features, p) ** p.score_power
    hits = (np.log1p(p.own_share * lifts) * weights[counts.columns] * (lifts > 1)).astype(np.float32)
    anchors = shares * (lifts / (lifts + p.anchor_lift)) ** 2
    documents = Rows(field.counts.starts[first:], field.counts.columns, field.counts.values)
    wanted = np.zeros(width, bool)
    wanted[documents.columns[documents.starts[0] :]] = True
    index, places = rows.inverted(counts._replace(values=hits), wanted, hits, p.postings)
    priors = p.prior_weight * np.log((now + expected + 0.5) / (len(members) - first))
    return Choices(
        *_choose(documents, index, anchors[places], priors, members[first:], weights * p.miss,
                 p.anchor_share * np.maximum(np.diff(documents.starts) / 10, 1) ** p.anchor_power, float(p.sticky), float(p.floor))
    )


@njit(cache=True, nogil=True)
def _choose(
    documents: Rows, index: Rows, anchors: np.ndarray, priors: np.ndarray, members: np.ndarray,
    misses: np.ndarray, least_anchor: np.ndarray, sticky: float, floor: float,
) -> tuple[np.ndarray, np.ndarray]:
    winners, scores = np.full(len(members), -1), np.zeros(len(members))
    sums, anchored = np.zeros(len(priors)), np.zeros(len(priors))
    touched = np.empty(len(priors) + 1, np.uint32)
    for document in range(len(members)):
        n_touched, needed = 0, floor
        for entry in range(documents.starts[document], documents.starts[document + 1]):
            column = documents.columns[entry]
            needed += misses[column]
            for posting in range(index.starts[column], index.starts[column + 1]):
                chain = index.columns[posting]
                touched[n_touched] = chain
                n_touched += sums[chain] == 0
                sums[chain] += index.values[posting]
                anchored[chain] += anchors[posting]
        for chain in touched[:n_touched]:
            fit = sums[chain] + priors[chain] - needed + sticky * (chain == members[document])
            if fit > scores[document] and anchored[chain] >= least_anchor[document]:
                winners[document], scores[document] = chain, fit
            sums[chain] = anchored[chain] = 0
    return winners, scores
