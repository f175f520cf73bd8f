"""The Dirichlet priors, and learning them from a sample by Minka's fixed-point iteration."""

from typing import NamedTuple

import numpy as np

from topictide.topics.lda.counts import Counts, add_counts

# The kernels work in single precision, which products of priors in this range stay inside.
MIN_PRIOR = 1e-6
MAX_PRIOR = 1e6
_ITERATIONS = 20


class Priors(NamedTuple):
    alpha: np.ndarray  # One value per topic.
    beta: float


def learn_priors(
    priors: Priors, tokens: np.ndarray, offsets: np.ndarray, n_terms: int, topics: np.ndarray
) -> Priors:
    """Move the priors towards those under which the tokens' `topics` are likeliest."""
    from scipy.special import digamma  # Slow to import, and most fits do without.

    def gains(counts: np.ndarray, prior: np.ndarray | float) -> np.ndarray:
        return digamma(counts + prior) - digamma(prior)

    alpha, beta = priors
    n_topics = len(alpha)
    doc_lengths = np.diff(offsets)
    docs = np.repeat(np.arange(len(doc_lengths), dtype=np.int32), doc_lengths)
    in_docs = add_counts(Counts.of_tokens(docs, topics))
    # The iteration needs only histograms: in how many documents a topic has each count, etc.
    doc_counts, of_topic, n_docs = add_counts(Counts.of_tokens(in_docs.amounts, in_docs.topics))
    lengths, n_of_length = np.unique(doc_lengths, return_counts=True)
    in_terms = add_counts(Counts.of_tokens(tokens, topics))
    term_counts, n_cells = np.unique(in_terms.amounts, return_counts=True)
    sizes = in_terms.topic_sizes(n_topics)
    for _ in range(_ITERATIONS):
        by_topic = np.bincount(of_topic, n_docs * gains(doc_counts, alpha[of_topic]), n_topics)
        alpha = alpha * by_topic / (n_of_length @ gains(lengths, alpha.sum()))
        alpha = alpha.clip(MIN_PRIOR, MAX_PRIOR)
        beta *= n_cells @ gains(term_counts, beta) / (n_terms * gains(sizes, n_terms * beta).sum())
        beta = float(np.clip(beta, MIN_PRIOR, MAX_PRIOR))
    return Priors(alpha, beta)
