"""A share of the documents, with everything that is needed to sample it somewhere else."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from topictide.topics.lda import simd
from topictide.topics.lda.counts import Counts, add_counts
from topictide.topics.lda.long_documents import LongDocumentSampler
from topictide.topics.lda.priors import Priors
from topictide.topics.lda.sampler import Conditions, Sampler
from topictide.topics.lda.short_posts import ShortPostSampler

_MAX_TABLE_CELLS = 2**26  # 256 MB.
_MAX_EXACT_FLOAT = 2**24
# Nanoseconds saved in a sweep. With less, a stream of short posts has only one kernel to compile.
_WORTH_COMPILING = 3e5
_NANOSECONDS_PER_CALL = 3e8  # Python sees Ctrl-C only between calls to a kernel.


class Partition:
    """Documents, their tokens' topics, a generator, and a copy of the other partitions' counts.

    Its state follows from its arguments and the calls made on it. So it can be pickled between
    calls, and a lost one is rebuilt by repeating the later calls on any earlier copy.
    """

    def __init__(
        self,
        tokens: np.ndarray,
        offsets: np.ndarray,
        term_counts: np.ndarray,
        n_topics: int,
        seed: Sequence[int],
    ) -> None:
        """`term_counts` gives each term's frequency in all the partitions together."""
        self._n_terms, self._n_topics = len(term_counts), n_topics
        # Terms are numbered afresh, so that time and memory follow those used here.
        self._terms = np.flatnonzero(np.bincount(tokens)).astype(np.int32)
        self._tokens, self._offsets = self._own_numbers()[tokens], offsets
        self._kernel, self._token_cost = _choose_kernel(offsets, term_counts[self._terms], n_topics)
        self._rng = np.random.default_rng(seed)
        self._topics = self._rng.integers(n_topics, size=len(tokens), dtype=np.uint16)
        self._others = Counts.empty()
        self._other_sizes = np.zeros(simd.padded(n_topics), np.int32)
        self._reported = Counts.empty()

    def assignments(self) -> np.ndarray:
        return self._topics

    def start(self) -> Counts:
        """Return the counts of the random start, as the first of this partition's changes."""
        self._reported = add_counts(Counts.of_tokens(self._terms[self._tokens], self._topics))
        return self._reported

    def sweep(self, changes: Counts, priors: Priors) -> Counts:
        """Take in the sum of all partitions' last changes, sweep once, and return its own."""
        width = len(self._other_sizes)
        self._other_sizes += changes.topic_sizes(width) - self._reported.topic_sizes(width)
        self._others = add_counts(
            self._others, self._on_own_terms(changes), self._on_own_terms(self._reported).negated()
        )
        before = self._topics
        self.sweep_alone(1, priors)
        moved = np.flatnonzero(before != self._topics)
        terms = self._terms[self._tokens[moved]]
        self._reported = add_counts(
            Counts.of_tokens(terms, self._topics[moved]),
            Counts.of_tokens(terms, before[moved]).negated(),
        )
        return self._reported

    def sweep_alone(self, sweeps: int, priors: Priors) -> None:
        """Sweep with no exchange: all that the only partition of a corpus has to do."""
        if len(self._tokens) == 0:
            return
        width = len(self._other_sizes)
        alpha = simd.aligned_zeros(width)
        alpha[: self._n_topics] = priors.alpha
        beta, beta_sum = np.float32(priors.beta), np.float32(priors.beta * self._n_terms)
        seeds = self._rng.integers(2**64, size=sweeps, dtype=np.uint64)
        per_call = max(1, int(_NANOSECONDS_PER_CALL / (self._token_cost * len(self._tokens))))
        for done in range(0, sweeps, per_call):
            sizes = self._other_sizes + np.bincount(self._topics, minlength=width).astype(np.int32)
            given = Conditions(self._n_topics, alpha, beta, beta_sum, self._others, sizes)
            self._topics = self._sampler.sweep(self._topics, given, seeds[done : done + per_call])

    @cached_property
    def _sampler(self) -> Sampler:
        """Built on first use, which is after the partition has been sent to its worker."""
        return self._kernel(self._tokens, self._offsets, len(self._terms))

    def _own_numbers(self) -> np.ndarray:
        numbers = np.full(self._n_terms, -1, np.int32)
        numbers[self._terms] = np.arange(len(self._terms))
        return numbers

    def _on_own_terms(self, counts: Counts) -> Counts:
        terms = self._own_numbers()[counts.terms]
        used = np.flatnonzero(terms >= 0)
        return Counts(terms[used], counts.topics[used], counts.amounts[used])


def _choose_kernel(
    offsets: np.ndarray, term_counts: np.ndarray, n_topics: int
) -> tuple[type[ShortPostSampler | LongDocumentSampler], float]:
    """Return the faster kernel, and a rough figure for its nanoseconds per token."""
    lengths = np.diff(offsets)
    typical_length = (lengths * lengths).sum() / max(offsets[-1], 1)
    short_cost = 35 + 1.7 * typical_length + 0.005 * n_topics
    long_cost = 24 + 0.55 * n_topics
    table_fits = (
        len(term_counts) * simd.padded(n_topics) <= _MAX_TABLE_CELLS
        and max(term_counts.max(initial=0), lengths.max(initial=0)) <= _MAX_EXACT_FLOAT
    )
    if table_fits and (short_cost - long_cost) * offsets[-1] > _WORTH_COMPILING:
        return LongDocumentSampler, long_cost
    return ShortPostSampler, short_cost
