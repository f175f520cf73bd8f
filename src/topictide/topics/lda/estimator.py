"""The sampler as a scikit-learn estimator."""

from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from joblib import effective_n_jobs
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from topictide.errors import TopictideError
from topictide.topics.lda.fit import MAX_TOKENS, MAX_TOPICS, fit_topics
from topictide.topics.lda.heldout import FixedTopics, HeldOut
from topictide.topics.lda.priors import MAX_PRIOR, MIN_PRIOR
from topictide.topics.lda.runners import on_threads

__all__ = ["LDA"]


class _BadCounts(TopictideError, ValueError):
    """Also a ValueError, which is what users of scikit-learn catch."""


class LDA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Latent Dirichlet allocation by collapsed Gibbs sampling.

    `X` is always a documents x terms matrix of whole counts, sparse or dense.

    Parameters
    ----------
    n_components : int, default=10
        Topics, up to 65,535.
    doc_topic_prior : float, default=None
        Alpha, per topic. None means `min(0.1, 5 / n_components)`.
    topic_word_prior : float, default=0.01
        Beta, per term.
    max_iter : int, default=200
        Sweeps over the tokens. All of them are run.
    optimize_priors : bool, default=False
        Learn one alpha per topic and one beta, every 10 sweeps from the 50th.
    n_partitions : int, default=1
        Above 1, split the documents and sample by AD-LDA, which is approximate.
    n_jobs : int, default=None
        Threads for the partitions; -1 means one per core. It never changes the result.
    random_state : int, RandomState or None, default=None

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features_in_)
        Counts of the last sample plus beta. A row divided by its sum is a topic.
    doc_topic_prior_ : ndarray of shape (n_components,)
    topic_word_prior_ : float
    n_iter_ : int

    Examples
    --------
    >>> counts = [[9, 9, 0, 0], [8, 7, 0, 0], [0, 0, 9, 8]]
    >>> first, second, third = LDA(2, random_state=0).fit_transform(counts).argmax(axis=1)
    >>> bool(first == second != third)
    True
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "n_components": [Interval(Integral, 1, MAX_TOPICS, closed="both")],
        "doc_topic_prior": [None, Interval(Real, MIN_PRIOR, MAX_PRIOR, closed="both")],
        "topic_word_prior": [Interval(Real, MIN_PRIOR, MAX_PRIOR, closed="both")],
        "max_iter": [Interval(Integral, 1, None, closed="left")],
        "optimize_priors": ["boolean"],
        "n_partitions": [Interval(Integral, 1, None, closed="left")],
        "n_jobs": [None, Integral],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        n_components: int = 10,
        *,
        doc_topic_prior: float | None = None,
        topic_word_prior: float = 0.01,
        max_iter: int = 200,
        optimize_priors: bool = False,
        n_partitions: int = 1,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_components = n_components
        self.doc_topic_prior = doc_topic_prior
        self.topic_word_prior = topic_word_prior
        self.max_iter = max_iter
        self.optimize_priors = optimize_priors
        self.n_partitions = n_partitions
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Sample topics for the documents. `y` is ignored."""
        self._validate_params()
        counts = self._checked_counts(X, reset=True)
        model = fit_topics(
            *_as_tokens(counts),
            counts.shape[1],
            n_topics=self.n_components,
            alpha=self.doc_topic_prior or min(0.1, 5 / self.n_components),
            beta=self.topic_word_prior,
            sweeps=self.max_iter,
            seed=[check_random_state(self.random_state).randint(2**31 - 1)],
            partitions=self.n_partitions,
            optimize_priors=self.optimize_priors,
            runner=on_threads(effective_n_jobs(self.n_jobs)),
        )
        self.components_ = model.topic_term.toarray() + float(model.beta)
        self.doc_topic_prior_ = np.full(self.n_components, model.alpha, np.float64)
        self.topic_word_prior_ = float(model.beta)
        self.n_iter_ = self.max_iter
        self._topics = FixedTopics(model.topic_term, model.alpha, model.beta)
        self._n_features_out = self.n_components
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Return documents x topics shares. A row sums to 1 and depends on no other row."""
        check_is_fitted(self)
        return self._topics.topic_shares(self._checked_counts(X, reset=False))

    def perplexity(self, X: Any) -> float:
        """Infer each document's topics from half of its tokens, and score the other half."""
        return self._complete(X).perplexity

    def score(self, X: Any, y: Any = None) -> float:
        """Return the log-likelihood of the tokens that `perplexity` scores. Higher is better."""
        return self._complete(X).log_likelihood

    def _complete(self, X: Any) -> HeldOut:
        check_is_fitted(self)
        return self._topics.complete_documents(*_as_tokens(self._checked_counts(X, reset=False)))

    def _checked_counts(self, X: Any, *, reset: bool) -> csr_array:
        X = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=np.float64)
        check_non_negative(X, "LDA")
        counts = csr_array(X, copy=True)
        counts.sum_duplicates()
        if (fractions := counts.data[counts.data % 1 != 0]).size:
            raise _BadCounts(
                f"LDA needs whole counts but got {fractions[0]:g}: "
                "use CountVectorizer rather than tf-idf, or round the values."
            )
        return counts

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = True
        tags.input_tags.categorical = True  # The tag by which an estimator asks for whole numbers.
        return tags


def _as_tokens(counts: csr_array) -> tuple[np.ndarray, np.ndarray]:
    if (n_tokens := counts.data.sum()) > MAX_TOKENS:
        raise _BadCounts(
            f"The counts add up to {n_tokens:,.0f} tokens, over the limit of {MAX_TOKENS:,}: "
            "use a sample of the documents."
        )
    repeats = counts.data.astype(np.int64)
    ends = np.concatenate([[0], repeats.cumsum()])
    return np.repeat(counts.indices.astype(np.int32), repeats), ends[counts.indptr]
