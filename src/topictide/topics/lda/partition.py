"""A share of the documents, with everything that is needed to sample it somewhere else."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from topictide.topics.lda import simd
from topictide.topics.lda.counts import group_order, group_starts
from topictide.topics.lda.exchange import Place, Pools, Report, gathered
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
    """Documents, their tokens' topics, and a generator.

    Its state follows from its arguments and the calls made on it. So it can be pickled between
    calls, and a lost one is rebuilt by repeating the later calls on any earlier copy.
    """

    def __init__(
        self,
        tokens: np.ndarray,
        offsets: np.ndarray,
        term_starts: np.ndarray,
        taken: np.ndarray,
        n_topics: int,
        seed: Sequence[int],
    ) -> None:
        """`term_starts` are of all partitions' tokens, of which earlier ones have `taken` some."""
        self._n_terms, self._n_topics = len(taken), n_topics
        # Terms are numbered afresh, so that time and memory follow those used here.
        counts = np.bincount(tokens, minlength=len(taken))
        terms = np.flatnonzero(counts)
        self._tokens, self._offsets = ((counts > 0).cumsum(dtype=np.int32) - 1)[tokens], offsets
        starts, ends = term_starts[terms], term_starts[terms + 1]
        self.place = Place(starts, starts + taken[terms], starts + (taken + counts)[terms], ends)
        self._kernel, self._token_cost = _choose_kernel(offsets, ends - starts, n_topics)
        self._rng = np.random.default_rng(seed)
        self._topics = self._rng.integers(n_topics, size=len(tokens), dtype=np.uint16)
        self._sizes = np.bincount(self._topics, minlength=simd.padded(n_topics)).astype(np.int32)

    def assignments(self) -> np.ndarray:
        return self._topics

    def report(self) -> Report:
        return Report(gathered(self._topics, self._by_term), self._sizes)

    def sweep(self, whole: Report, priors: Priors) -> Report:
        """Sweep once, against the other partitions as they were when all last reported."""
        self._sweep(1, priors, self.place.others(whole.topics), whole.sizes - self._sizes)
        return self.report()

    def sweep_alone(self, sweeps: int, priors: Priors) -> None:
        """Sweep with no exchange: all that the only partition of a corpus has to do."""
        self._sweep(sweeps, priors, Pools.empty(len(self.place.starts)), np.zeros_like(self._sizes))

    def _sweep(self, sweeps: int, priors: Priors, others: Pools, other_sizes: np.ndarray) -> None:
        if len(self._tokens) == 0:
            return
        alpha = simd.aligned_zeros(len(self._sizes))
        alpha[: self._n_topics] = priors.alpha
        beta, beta_sum = np.float32(priors.beta), np.float32(priors.beta * self._n_terms)
        seeds = self._rng.integers(2**64, size=sweeps, dtype=np.uint64)
        per_call = max(1, int(_NANOSECONDS_PER_CALL / (self._token_cost * len(self._tokens))))
        given = Conditions(self._n_topics, alpha, beta, beta_sum, others, self._sizes + other_sizes)
        for done in range(0, sweeps, per_call):
            self._topics = self._sampler.sweep(self._topics, given, seeds[done : done + per_call])
        self._sizes = given.sizes - other_sizes

    @cached_property
    def _sampler(self) -> Sampler:
        """Built on first use, which is after the partition has been sent to its worker."""
        return self._kernel(self._tokens, self._offsets, len(self.place.starts))

    @cached_property
    def _by_term(self) -> np.ndarray:
        return group_order(self._tokens, group_starts(self._tokens, 0))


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
