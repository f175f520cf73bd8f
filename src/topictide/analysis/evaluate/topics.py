"""Coherence, diversity and agreement of topics, each given as topics x terms counts."""

from itertools import combinations

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from topictide.analysis.evaluate.figures import Figure, missing
from topictide.matrices import top_columns, unit_rows

TOP_TERMS = 10


def npmi(topic_term: sparse.csr_array, doc_term: sparse.csr_array) -> Figure:
    """Average over each topic's pairs of top terms, then over the topics."""
    top = top_columns(topic_term, TOP_TERMS)
    sizes = np.diff(top.indptr)
    if sizes.max(initial=0) < 2:
        return missing("no topic has two terms")
    present = sparse.csr_array((doc_term > 0).T)
    n_documents = np.count_nonzero(np.diff(doc_term.indptr))
    shares = np.diff(present.indptr) / n_documents
    sums = np.zeros(len(sizes))
    for first, second in combinations(range(sizes.max()), 2):
        topics = np.flatnonzero(sizes > second)
        one, other = (top.indices[top.indptr[topics] + place] for place in (first, second))
        together = present[one].multiply(present[other]).sum(axis=1) / n_documents
        sums[topics] += _normalised_pmi(together, shares[one] * shares[other])
    pairs = sizes * (sizes - 1) / 2
    return Figure(float(np.mean(sums[sizes > 1] / pairs[sizes > 1])))


def _normalised_pmi(together: np.ndarray, by_chance: np.ndarray) -> np.ndarray:
    # The formula is undefined for terms that are never, or always, together: take its limits.
    values = np.where(together > 0, 1.0, -1.0)
    defined = (together > 0) & (together < 1)
    values[defined] = np.log(by_chance[defined]) / np.log(together[defined]) - 1
    return values


def diversity(topic_term: sparse.csr_array) -> Figure:
    top = top_columns(topic_term, TOP_TERMS).indices
    return Figure(len(np.unique(top)) / len(top))


def agreement(one: sparse.csr_array, other: sparse.csr_array) -> Figure:
    """Pair the topics of two fits one to one, and average their cosines over the tokens."""
    cosines = (unit_rows(one) @ unit_rows(other).T).toarray()
    sizes = one.sum(axis=1)[:, None] + other.sum(axis=1)
    weighted = cosines * sizes / (one.sum() + other.sum())
    return Figure(float(weighted[linear_sum_assignment(weighted, maximize=True)].sum()))
