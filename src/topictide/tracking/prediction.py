"""Where new texts would belong. Each is judged alone, as if it came with the latest slot."""

import dataclasses
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topictide.matrices import unit_rows, with_values
from topictide.text.corpus import SlotTerms
from topictide.tracking.candidates import activity_of, candidates_of, nearest_remembered
from topictide.tracking.chains import best_groups
from topictide.tracking.evidence import Evidence, observe, places_of
from topictide.tracking.neighbours import nearest
from topictide.tracking.parameters import Parameters
from topictide.tracking.profiles import language_rarity, zipf_of
from topictide.tracking.rows import from_matrix
from topictide.tracking.state import TrackerState

_COPY = 0.8  # the cosine at which a text follows a precedent
_POSTINGS = 2_000  # precedents looked at for each feature
# In log odds of the stream against the language: the most that a feature counts, what each is
# forgiven, and what a document must have in all.
_SURPRISE, _LEEWAY, _LEAST_CREDIT = 3.0, 1.0, 2.0


class Prediction(NamedTuple):
    """Per document."""

    chain: np.ndarray  # -1 for none
    strand: np.ndarray
    score: np.ndarray  # from 0 to 1; 0 for no chain


class Precedents:
    """Texts that the run has decided. Much of a stream repeats them, whole or cut short."""

    def __init__(self, texts: SlotTerms, groups: np.ndarray, p: Parameters) -> None:
        """`groups` has the chain and the strand of each post. Of equal posts the first counts."""
        self._keys, self._vectors = texts.features.keys, from_matrix(_unit_vectors(texts, p))
        self._groups = groups[np.unique(texts.document_of_post, return_index=True)[1]]

    def nearest(self, texts: SlotTerms, p: Parameters) -> Prediction:
        """Return the groups of each document's likest precedent, and the cosine of the two."""
        vectors = from_matrix(_unit_vectors(texts, p))
        places = places_of(self._keys, texts.features.keys)
        shared = vectors.masked(places[vectors.columns] >= 0)
        queries = shared._replace(columns=places[shared.columns].astype(np.uint32))
        nobody = np.full(len(texts.corpus), -1)
        found, fits = nearest(queries, self._vectors, len(self._keys), 1, _POSTINGS, nobody)
        chains, strands = self._groups[found[:, 0]].T
        return Prediction(chains, strands, fits[:, 0].astype(float).round(4))


def _unit_vectors(texts: SlotTerms, p: Parameters) -> sparse.csr_array:
    found = texts.corpus.counts() @ texts.features.of_terms
    found.sort_indices()  # so that no sum depends on the other texts
    rarity = language_rarity(texts.features.zipf.astype([("zipf", "f4")]), p)
    return unit_rows(with_values(found, rarity[found.indices]))


def predict(
    state: TrackerState, texts: SlotTerms, p: Parameters, precedents: Precedents | None = None
) -> Prediction:
    found = _by_the_state(state, texts, p)
    if precedents is None:
        return found
    copied = precedents.nearest(texts, p)
    is_copy = copied.score >= _COPY
    return Prediction(*(np.where(is_copy, a, b) for a, b in zip(copied, found, strict=True)))


def file(state: TrackerState, texts: SlotTerms, p: Parameters) -> Prediction:
    """Judge some of the stream's own posts."""
    return _by_the_state(state, texts, p, are_own=True)


def _by_the_state(
    state: TrackerState, texts: SlotTerms, p: Parameters, *, are_own: bool = False
) -> Prediction:
    evidence = observe(state, texts, p, count=False)
    evidence = dataclasses.replace(evidence, length=state.length, size=state.size)
    scores = np.zeros(len(evidence.is_worded))
    if not len(evidence) or not len(state.chains.groups):
        return Prediction(np.full(len(scores), -1), np.full(len(scores), -1), scores)
    groups = state.chains.groups
    is_native = np.ones(len(evidence), bool) if are_own else _is_native(evidence, p)
    activity = activity_of(groups, state.clock, p)
    candidates = candidates_of(
        state.chains, np.arange(len(groups)), activity, evidence, p.chains, p
    )
    # Each document is judged alone, so none counts in a group.
    members = np.append(np.arange(len(groups)), np.full(len(evidence), -1))
    choices = best_groups(candidates, members, p)
    chains = np.append(groups["id"], -1)[choices.group]
    strands, homes, fits = _strands(state, evidence, chains, p)
    by_chain = -np.expm1(-choices.fit / state.length)
    is_claimed = (strands > 0) & (homes != chains)
    scores[evidence.is_worded] = np.where(is_claimed, np.minimum(fits, 1), by_chain) * is_native
    chains, strands = np.where(is_native, [np.where(is_claimed, homes, chains), strands], -1)
    return Prediction(evidence.spread(chains), evidence.spread(strands), scores.round(4))


def is_native(state: TrackerState, texts: SlotTerms, p: Parameters) -> np.ndarray:
    evidence = dataclasses.replace(observe(state, texts, p, count=False), length=state.length)
    return evidence.spread(_is_native(evidence, p)) > 0


def _is_native(evidence: Evidence, p: Parameters) -> np.ndarray:
    """Say if each document's words are not far likelier in the language than in this stream.

    The tracker takes for granted that a post is from its stream, so one telling word will do there.
    """
    documents, features = evidence.documents, evidence.features
    zipf = zipf_of(features, p)
    # About half of a text's words are stop words.
    in_language = 2 * p.short_post * evidence.length * 10.0 ** (zipf - 9)
    as_if = features["found"] / in_language + p.prior_documents
    log_ratios = np.log(as_if / (evidence.total + p.prior_documents)).clip(-_SURPRISE, _SURPRISE)
    credit = documents.to_matrix(len(features)) @ (log_ratios + _LEEWAY)
    return credit.round(6) > _LEAST_CREDIT


def _strands(
    state: TrackerState, evidence: Evidence, chains: np.ndarray, p: Parameters
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each document's strand or -1, that strand's chain, and their likeness."""
    if not len(state.strands.groups):
        return np.full(len(chains), -1), chains, np.zeros(len(chains))
    found, fits = nearest_remembered(state.strands, evidence, p.strands, p)
    near = state.strands.groups[found]
    fits = fits * (near["id"] > 0)
    least = np.where(near["chain"] == chains[:, None], p.strand_join, p.chain_join)
    best = np.arange(len(chains)), (fits * (fits > least)).argmax(axis=1)
    return np.where((fits > least)[best], near["id"][best], -1), near["chain"][best], fits[best]
