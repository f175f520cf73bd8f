"""Apply fixed topics to new documents: their topic shares, and held-out perplexity."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array, sparray

from topictide.errors import TopictideError
from topictide.topics.kernels import allocating_kernel

_MAX_PASSES = 50
_SETTLED = 1e-3  # The share of a document's tokens that may still move in its last pass.


class HeldOut(NamedTuple):
    """The log-likelihood of the scored tokens and their number. Both add up over test sets."""

    log_likelihood: float
    n_tokens: int

    @property
    def perplexity(self) -> float:
        if self.n_tokens == 0:
            raise TopictideError("Perplexity needs a held-out document with at least two tokens.")
        return float(np.exp(-self.log_likelihood / self.n_tokens))


class FixedTopics:
    """Topics given as counts (topics x terms; sparse or dense, whole or not) and their priors."""

    def __init__(
        self, topic_term: sparray | np.ndarray, alpha: float | np.ndarray, beta: float
    ) -> None:
        self._by_term = csc_array(topic_term, dtype=np.float64)
        n_topics, self._n_terms = self._by_term.shape
        self._alpha = np.full(n_topics, alpha, np.float64)
        self._beta = float(beta)
        self._scales = 1 / (self._by_term.sum(axis=1) + self._n_terms * beta)

    def topic_shares(self, doc_term: csr_array) -> np.ndarray:
        """Return documents x topics, each row summing to 1 and depending on no other row."""
        shares = np.empty((doc_term.shape[0], len(self._alpha)))
        for doc, row in enumerate(shares):
            entries = slice(doc_term.indptr[doc], doc_term.indptr[doc + 1])
            row[:] = self._shares(doc_term.indices[entries], doc_term.data[entries])
        return shares

    def complete_documents(self, tokens: np.ndarray, offsets: np.ndarray) -> HeldOut:
        """Infer each document's topics from half of its tokens, and score the other half.

        The halves are random but depend only on the lengths of the documents, so every model
        is scored on the same tokens.
        """
        rng = np.random.default_rng(0)
        log_likelihood, n_scored = 0.0, 0
        for doc in np.flatnonzero(np.diff(offsets) > 1):
            shuffled = rng.permutation(tokens[offsets[doc] : offsets[doc + 1]])
            shares = self._shares(*np.unique(shuffled[::2], return_counts=True))
            terms, repeats = np.unique(shuffled[1::2], return_counts=True)
            log_likelihood += float(repeats @ np.log(self._probabilities(terms) @ shares))
            n_scored += len(shuffled) // 2
        return HeldOut(log_likelihood, n_scored)

    def _shares(self, terms: np.ndarray, repeats: np.ndarray) -> np.ndarray:
        return _infer_shares(self._probabilities(terms), repeats.astype(np.float64), self._alpha)

    def _probabilities(self, terms: np.ndarray) -> np.ndarray:
        """Return p(term | topic) as terms x topics. The whole table could take gigabytes."""
        by_term = self._by_term
        counts = _dense_columns(
            by_term.indptr, by_term.indices, by_term.data, len(self._alpha), terms.astype(np.int64)
        )
        return (counts + self._beta) * self._scales


@allocating_kernel()
def _dense_columns(
    starts: np.ndarray, topics: np.ndarray, counts: np.ndarray, n_topics: int, terms: np.ndarray
) -> np.ndarray:
    dense = np.zeros((len(terms), n_topics))
    for row, term in enumerate(terms):
        for entry in range(starts[term], starts[term + 1]):
            dense[row, topics[entry]] += counts[entry]
    return dense


@allocating_kernel(fastmath={"reassoc"})
def _infer_shares(probabilities: np.ndarray, repeats: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    """Iterate the Gibbs update on expected counts (CVB0), which needs no random numbers."""
    n_terms, n_topics = probabilities.shape
    beliefs = np.zeros((n_terms, n_topics))
    in_doc = np.zeros(n_topics)
    weights = np.zeros(n_topics)
    length = repeats.sum()
    for _ in range(_MAX_PASSES):
        moved = 0.0
        for term in range(n_terms):
            own = min(repeats[term], 1.0)
            total = 0.0
            for k in range(n_topics):
                others = max(in_doc[k] - own * beliefs[term, k], 0.0)
                weights[k] = probabilities[term, k] * (others + alpha[k])
                total += weights[k]
            scale = 1 / total
            for k in range(n_topics):
                change = (weights[k] * scale - beliefs[term, k]) * repeats[term]
                beliefs[term, k] = weights[k] * scale
                in_doc[k] += change
                moved += abs(change)
        if moved <= _SETTLED * length:
            break
    total = length + alpha.sum()
    for k in range(n_topics):
        weights[k] = (max(in_doc[k], 0.0) + alpha[k]) / total
    return weights
