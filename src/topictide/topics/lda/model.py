"""A fitted model, and the topic that best explains a document."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from topictide.topics.kernels import kernel


@dataclass(frozen=True, eq=False)
class TopicModel:
    """The last state of a Gibbs sampler."""

    assignments: np.ndarray  # The topic of each token, in input order.
    topic_term: csr_array  # Counts, topics x terms.
    alpha: float | np.ndarray  # One value per topic if the priors were learned.
    beta: float


def checked_documents(
    tokens: np.ndarray, offsets: np.ndarray, n_terms: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the arrays as the kernels need them, since those check no bounds."""
    if len(tokens) and not 0 <= tokens.min() <= tokens.max() < n_terms:
        raise ValueError(f"tokens must be term numbers below {n_terms}")
    offsets = np.array(offsets, np.int64)
    if offsets[:1].tolist() != [0] or offsets[-1] != len(tokens) or (np.diff(offsets) < 0).any():
        raise ValueError(f"offsets must rise from 0 to the number of tokens, {len(tokens)}")
    return np.require(tokens, np.int32, ["C", "W"]), offsets


def main_topics(model: TopicModel, tokens: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Return each document's likeliest topic, or -1 if the model has seen none of its terms.

    A document is scored as drawn from one topic, chosen in proportion to its size and mixed
    half and half with the corpus's term frequencies. The mixture keeps a long document's
    side subjects from deciding, and leaves only the topics that hold one of its terms to score.
    """
    by_term = model.topic_term.tocsc()
    topic_sizes = np.maximum(by_term.sum(axis=1), 1).astype(np.float64)
    term_shares = np.repeat(by_term.sum(axis=0), np.diff(by_term.indptr)) / topic_sizes.sum()
    gains = np.log1p(by_term.data / topic_sizes[by_term.indices] / term_shares)
    best = np.full(len(offsets) - 1, -1, np.int32)
    _find_best(
        *checked_documents(tokens, offsets, by_term.shape[1]),
        by_term.indptr.astype(np.uint32),
        by_term.indices.astype(np.uint16),
        gains.astype(np.float32),
        np.log(topic_sizes).astype(np.float32),
        np.zeros(len(topic_sizes), np.float32),
        best,
    )
    return best


@kernel
def _find_best(
    tokens: np.ndarray,
    offsets: np.ndarray,
    term_starts: np.ndarray,
    topics: np.ndarray,
    gains: np.ndarray,
    log_sizes: np.ndarray,
    scores: np.ndarray,
    best: np.ndarray,
) -> None:
    for doc in range(len(best)):
        for token in range(offsets[doc], offsets[doc + 1]):
            for entry in range(term_starts[tokens[token]], term_starts[tokens[token] + 1]):
                scores[topics[entry]] += gains[entry]
        best_score = 0.0
        for token in range(offsets[doc], offsets[doc + 1]):
            for entry in range(term_starts[tokens[token]], term_starts[tokens[token] + 1]):
                topic = topics[entry]
                score = scores[topic] + log_sizes[topic]
                if score > best_score:
                    best_score = score
                    best[doc] = topic
                scores[topic] = 0
