"""Where new texts would belong. Each is judged alone, as if it came with the latest slot."""

import dataclasses
from typing import NamedTuple

import numpy as np

from topictide.text.corpus import SlotTerms
from topictide.tracking.evidence import Evidence, observe
from topictide.tracking.field import activity_of, field_of, nearest_remembered
from topictide.tracking.parameters import Parameters
from topictide.tracking.scoring import score_against_remembered
from topictide.tracking.state import TrackerState


class Prediction(NamedTuple):
    """Per document."""

    chain: np.ndarray  # -1 for none
    strand: np.ndarray
    score: np.ndarray  # from 0 to 1; 0 for no chain


def predict(state: TrackerState, texts: SlotTerms, p: Parameters) -> Prediction:
    evidence = observe(state, texts, p, count=False)
    evidence = dataclasses.replace(evidence, length=state.length, size=state.size)
    scores = np.zeros(len(evidence.is_worded))
    if not len(evidence) or not len(state.chains.groups):
        return Prediction(np.full(len(scores), -1), np.full(len(scores), -1), scores)
    groups = state.chains.groups
    activity = activity_of(groups, state.clock, p.chains)
    field = field_of(groups, state.chains.counts, activity, evidence, p.chains, p)
    choices = score_against_remembered(field, p)
    chains = np.append(groups["id"], -1)[choices.group]
    strands, homes, fits = _strands(state, evidence, chains, p)
    # The odds of a long document are overconfident, since its words are far from independent.
    by_chain = -np.expm1(-choices.score / (p.sure_score * state.length))
    is_claimed = (strands > 0) & (homes != chains)
    scores[evidence.is_worded] = np.where(is_claimed, np.minimum(fits, 1), by_chain)
    chains = np.where(is_claimed, homes, chains)
    return Prediction(evidence.spread(chains), evidence.spread(strands), scores.round(4))


def _strands(
    state: TrackerState, evidence: Evidence, chains: np.ndarray, p: Parameters
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each document's strand or -1, that strand's chain, and their likeness."""
    if not len(state.strands.groups):
        return np.full(len(chains), -1), chains, np.zeros(len(chains))
    found, fits = nearest_remembered(state.strands, evidence, p.strands, p)
    near = state.strands.groups[found]
    fits = fits * (near["id"] > 0) * evidence.length**p.strands.length_power
    least = np.where(near["chain"] == chains[:, None], p.strands.join, p.sure_strand)
    best = np.arange(len(chains)), (fits * (fits > least)).argmax(axis=1)
    return np.where((fits > least)[best], near["id"][best], -1), near["chain"][best], fits[best]
