"""Fit a topic model: split the documents, sweep, and learn the priors if asked."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from topictide.errors import TopictideError
from topictide.topics.lda.counts import Counts, add_counts, group_starts
from topictide.topics.lda.exchange import pooled
from topictide.topics.lda.model import TopicModel, checked_documents
from topictide.topics.lda.partition import Partition
from topictide.topics.lda.priors import MAX_PRIOR, MIN_PRIOR, Priors, learn_priors
from topictide.topics.lda.runners import Runner, on_threads

MAX_TOPICS = 2**16 - 1
MAX_TOKENS = 2**31 - 1
_BURN_IN = 50  # Priors learned from a state that is still random come out far too flat.
_LEARN_EVERY = 10


def fit_topics(
    tokens: np.ndarray,
    offsets: np.ndarray,
    n_terms: int,
    *,
    n_topics: int,
    alpha: float,
    beta: float,
    sweeps: int,
    seed: Sequence[int],
    partitions: int = 1,
    optimize_priors: bool = False,
    runner: Runner | None = None,
) -> TopicModel:
    """Sample a topic for every token, `sweeps` times over, from a random start.

    One partition gives exact collapsed Gibbs sampling, and more give AD-LDA. These run on the
    calling thread unless a `runner` places them elsewhere, which never changes the result.
    """
    tokens, offsets = checked_documents(tokens, offsets, n_terms)
    _check_range("number of tokens", len(tokens), 0, MAX_TOKENS)
    _check_range("number of topics", n_topics, 1, MAX_TOPICS)
    _check_range("number of partitions", partitions, 1, np.inf)
    _check_range("number of sweeps", sweeps, 0, np.inf)
    _check_range("prior alpha", alpha, MIN_PRIOR, MAX_PRIOR)
    _check_range("prior beta", beta, MIN_PRIOR, MAX_PRIOR)

    priors = Priors(np.full(n_topics, float(alpha)), beta)
    pauses = range(_BURN_IN, sweeps, _LEARN_EVERY) if optimize_priors and len(tokens) else ()
    parts = _split(tokens, offsets, n_terms, int(n_topics), partitions, seed)
    alone = len(parts) == 1
    with (runner if runner and not alone else on_threads(1))(parts) as call_all:
        reports, places = [] if alone else call_all(Partition.report), [p.place for p in parts]
        for done, pause in pairwise([0, *pauses, sweeps]):
            if alone:
                call_all(Partition.sweep_alone, pause - done, priors)
            else:
                for _ in range(done, pause):
                    reports = call_all(Partition.sweep, pooled(reports, places), priors)
            topics = np.concatenate(call_all(Partition.assignments))
            if pause < sweeps:
                priors = learn_priors(priors, tokens, offsets, n_terms, topics)
    topic_term = add_counts(Counts.of_tokens(tokens, topics)).as_topic_term(n_topics, n_terms)
    return TopicModel(
        topics.astype(np.int32), topic_term, priors.alpha if optimize_priors else alpha, priors.beta
    )


def _check_range(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        allowed = f"at least {low:,}" if high == np.inf else f"from {low:,} to {high:,}"
        raise TopictideError(f"The {name} must be {allowed}, not {value:,}.")


def _split(
    tokens: np.ndarray,
    offsets: np.ndarray,
    n_terms: int,
    n_topics: int,
    partitions: int,
    seed: Sequence[int],
) -> list[Partition]:
    """Cut the documents into at most so many runs, of about equal numbers of tokens."""
    n_docs = len(offsets) - 1
    shares = np.linspace(0, len(tokens), min(partitions, n_docs) + 1)[1:-1]
    cuts = np.unique(np.searchsorted(offsets, shares))
    cuts = cuts[(offsets[cuts] > 0) & (offsets[cuts] < len(tokens))]
    starts, taken, parts = group_starts(tokens, n_terms), np.zeros(n_terms, np.int64), []
    for number, (first, last) in enumerate(pairwise([0, *cuts, n_docs])):
        own = tokens[offsets[first] : offsets[last]], offsets[first : last + 1] - offsets[first]
        parts.append(Partition(*own, starts, taken, n_topics, [*seed, number]))
        taken = taken + np.bincount(own[0], minlength=n_terms)
    return parts
