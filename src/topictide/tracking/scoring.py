"""How well each document fits each chain, by that chain's own terms. Scoring changes nothing."""

from typing import NamedTuple

import numpy as np

from topictide.topics.kernels import kernel
from topictide.tracking.candidates import Candidates, Groups
from topictide.tracking.neighbours import Index, inverted
from topictide.tracking.parameters import SHORT_POST, WORDS_PER_POST, Parameters
from topictide.tracking.profiles import language_rarity, zipf_of
from topictide.tracking.rows import Rows


class Choices(NamedTuple):
    """Per document."""

    group: np.ndarray  # -1 for none
    score: np.ndarray  # the log odds of that group against none


def score(candidates: Candidates, members: np.ndarray, p: Parameters) -> Choices:
    """Give each document the best of the groups that `members` makes of the candidates."""
    groups, n_old = candidates.pooled(members), len(candidates.recalled)
    documents = candidates.rows.counts.select(np.arange(n_old, len(members)))
    wanted = documents.used(len(candidates.features))
    groups = groups._replace(
        counts=groups.counts.masked(wanted[groups.counts.columns] & (groups.counts.values > 1))
    )
    shares, lifts = _shares_and_lifts(candidates, groups, p)
    worth = np.where(candidates.features["is_meaning"], p.meaning_score, 1)
    weights = language_rarity(candidates.features, p) ** p.score_power
    weights *= worth
    own_to_it = lifts / (lifts + p.anchor_lift)
    anchors = shares * own_to_it**2 * worth[groups.counts.columns]
    hits = np.log1p(p.own_share * lifts) + p.defining * shares**2 * own_to_it
    hits *= weights[groups.counts.columns] * (lifts > 1)
    hits = groups.counts._replace(values=hits.astype(np.float32))
    index = inverted(hits, wanted, p.postings)
    priors = p.prior_weight * np.log(
        (groups.now + groups.expected + 0.5) / candidates.evidence.size
    )
    priors -= p.doubt / (groups.sizes + 2)
    least_anchors = p.anchor_share * np.maximum(documents.lengths / SHORT_POST, 1) ** p.anchor_power
    misses = (weights * p.miss).astype(float)
    own, n_groups = members[n_old:], len(priors)
    choices = Choices(np.full(len(own), -1), np.zeros(len(own)))
    terms = priors + p.prior_bonus, misses, least_anchors, own, float(p.sticky)
    scratch = np.zeros(n_groups), np.zeros(n_groups), np.empty(n_groups + 1, np.uint32)
    _choose(documents, index, anchors, *terms, *scratch, choices)
    return choices


def score_against_remembered(candidates: Candidates, p: Parameters) -> Choices:
    """Give each document the best of the recalled groups, whatever the other documents are."""
    members = np.append(np.arange(len(candidates.recalled)), np.full(len(candidates.evidence), -1))
    return score(candidates, members, p)


def _shares_and_lifts(
    candidates: Candidates, groups: Groups, p: Parameters
) -> tuple[np.ndarray, np.ndarray]:
    """Per entry: the share of the group with the feature, and that over its share elsewhere."""
    counts, length = groups.counts, candidates.evidence.length
    sizes = np.repeat(groups.sizes, counts.lengths)
    # Less one, so that a document does not vouch for itself.
    shares = (counts.values - 1) / (sizes + p.smoothing * length**p.smoothing_power)
    # The stream starts with some documents of the language, or its first story could not stand out.
    zipf = zipf_of(candidates.features, p)
    in_language = p.prior_documents * WORDS_PER_POST * length * 10.0 ** (zipf - 9)
    everywhere = candidates.features["chosen"] + in_language + 1
    elsewhere = np.maximum(everywhere[counts.columns] - counts.values, 1)
    return shares, shares * (candidates.evidence.total - sizes + p.prior_documents) / elsewhere


@kernel
def _choose(
    documents: Rows,
    hits: Index,
    anchors: np.ndarray,
    priors: np.ndarray,
    misses: np.ndarray,
    least_anchors: np.ndarray,
    own: np.ndarray,
    sticky: float,
    sums: np.ndarray,
    anchored: np.ndarray,
    touched: np.ndarray,
    choices: Choices,
) -> None:
    winners, scores = choices
    for document in range(len(own)):
        n_touched, missed = 0, 0.0
        for entry in range(documents.starts[document], documents.starts[document + 1]):
            column = documents.columns[np.uint64(entry)]
            missed += misses[column]
            first = hits.firsts[column]
            for posting in range(np.uint64(first), np.uint64(first + hits.lengths[column])):
                group, anchor = hits.rows[posting], anchors[hits.places[posting]]
                before, held, value = sums[group], anchored[group], hits.values[posting]
                sums[group], anchored[group] = before + value, held + anchor
                touched[np.uint64(n_touched)] = group
                n_touched += before == 0
        for place in range(n_touched):
            group = touched[place]
            fit = sums[group] + priors[group] - missed + sticky * (group == own[document])
            if fit > scores[document] and anchored[group] >= least_anchors[document]:
                winners[document], scores[document] = group, fit
            sums[group] = anchored[group] = 0
