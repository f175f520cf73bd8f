"""The Gibbs kernel for long documents or few topics: every topic is weighed, 16 at a time.

A plain sampler waits for each draw before it can weigh the next token. Here tokens come in
batches that share no document and no term, so that only the topic sizes n_k tie them together.
A whole batch is weighed at once with an upper bound on 1 / (n_k + W beta). Each token then
proposes a topic and accepts it with probability true value / bound, which is exact rejection
sampling and seldom rejects.
"""

import numpy as np

from topictide.topics.kernels import kernel
from topictide.topics.lda import simd
from topictide.topics.lda.counts import group_order, group_starts
from topictide.topics.lda.draws import generators
from topictide.topics.lda.exchange import gathered
from topictide.topics.lda.sampler import Conditions
from topictide.topics.lda.simd import LANES

_GROUP = 16  # Documents sampled side by side, and so the most tokens in a batch.
# A bound allows for every topic losing this share of the smallest one, up to so many tokens.
_SLACK_SHARE = 1 / 16
_MAX_SLACK = 63
# Compiling for one number of vectors takes a second, once, and saves a fifth of each sweep.
_UNROLL_FROM_TOKENS = 200_000
_UNROLL_UP_TO_VECTORS = 8


class LongDocumentSampler:
    """Time per token grows with the number of topics, and not with the length of documents."""

    def __init__(self, tokens: np.ndarray, offsets: np.ndarray, n_terms: int) -> None:
        # Documents of like length form a group: all their first tokens, then their second...
        lengths = np.diff(offsets)
        ranks = np.argsort(np.argsort(lengths, kind="stable"))
        groups, rows = np.divmod(np.repeat(ranks, lengths), _GROUP)
        steps = np.arange(len(tokens)) - np.repeat(offsets[:-1], lengths)
        self._group_starts = group_starts(groups, 0)
        turns = (self._group_starts[groups] + steps).astype(np.int32)
        self._order = group_order(turns, group_starts(turns, 0))
        self._turn_of_token = np.empty_like(self._order)
        self._turn_of_token[self._order] = np.arange(len(tokens), dtype=np.uint32)
        self._n_terms = n_terms
        self._terms = np.concatenate([tokens[self._order], np.zeros(_GROUP, np.int32)])
        self._rows = rows[self._order].astype(np.uint8)
        self._room = np.empty(len(tokens), np.uint8)
        _measure_batches(self._terms, turns[self._order], np.full(n_terms, len(tokens)), self._room)

    def sweep(self, topics: np.ndarray, given: Conditions, seeds: np.ndarray) -> np.ndarray:
        width = len(given.alpha)
        term_topic = simd.aligned_zeros(self._n_terms * width)
        scratch = tuple(simd.aligned_zeros(rows * width) for rows in (_GROUP, _GROUP, _GROUP, 1, 2))
        scratch += (np.zeros(_GROUP, np.uint32),)
        schedule = (self._terms.view(np.uint32), self._rows, self._room, self._group_starts)
        in_turn = gathered(topics, self._order)
        unroll = len(topics) >= _UNROLL_FROM_TOKENS and width <= _UNROLL_UP_TO_VECTORS * LANES
        vectors = (0,) * (width // LANES if unroll else 0)
        _sweep(
            in_turn, schedule, term_topic, given, _SLACK_SHARE, generators(seeds), scratch, vectors
        )
        return gathered(in_turn, self._turn_of_token)


@kernel
def _measure_batches(
    terms: np.ndarray, turns: np.ndarray, next_use: np.ndarray, room: np.ndarray
) -> None:
    """Set `room[i]` to the length of the longest batch that can start at token `i`."""
    end = len(room)
    for i in range(len(room) - 1, -1, -1):
        if i + 1 < end and turns[i] != turns[i + 1]:
            end = i + 1
        end = min(end, next_use[terms[i]])
        next_use[terms[i]] = i
        room[i] = end - i


@kernel
def _sweep(
    topics: np.ndarray,
    schedule: tuple[np.ndarray, ...],
    term_topic: np.ndarray,
    given: Conditions,
    slack_share: float,
    states: np.ndarray,
    scratch: tuple[np.ndarray, ...],
    vectors: tuple[int, ...],
) -> None:
    terms, rows, room, starts = schedule
    n_topics, alpha, beta, beta_sum, others, sizes = given
    # For each token of a batch, `running` sums its weights down 16 columns of topics and
    # `ends` sums those columns from left to right.
    doc_topic, running, ends, bounds, uniforms, proposed = scratch
    # Unsigned indices spare Numba's test for negative ones.
    index, real, one = np.uint64, np.float32, np.float32(1)
    # The length of a tuple is part of its type, and so a constant to the compiler.
    width = len(vectors) * LANES if len(vectors) > 0 else len(alpha)

    def count(i: int, amount: np.float32) -> None:
        term, row, topic = terms[index(i)], rows[index(i)], topics[index(i)]
        term_topic[index(term * width + topic)] += amount
        doc_topic[index(row * width + topic)] += amount

    def renew_bounds(own: int) -> int:
        """Return for how many tokens, the first of which has topic `own`, the bounds hold."""
        sizes[own] -= 1
        smallest = sizes[0]
        for k in range(n_topics):
            smallest = np.int32(min(smallest, sizes[k]))
        slack = min(int((smallest + beta_sum) * slack_share), _MAX_SLACK)
        for k in range(n_topics):
            bounds[k] = one / (np.float32(np.int32(sizes[k] - slack)) + beta_sum)
        sizes[own] += 1
        return slack + 1

    def weigh(i: int, slot: int) -> None:
        term, doc = terms[index(i)] * width, rows[index(i)] * width
        term_ahead = terms[index(i + _GROUP)] * width
        columns = simd.repeat(0)
        for k in range(0, width, LANES):
            simd.prefetch(term_topic, term_ahead + k)
            in_term = simd.load(term_topic, term + k) + beta
            in_doc = simd.load(doc_topic, doc + k) + simd.load(alpha, k)
            columns = columns + in_term * in_doc * simd.load(bounds, k)
            simd.store(running, slot * width + k, columns)
        simd.store(ends, slot * LANES, simd.running_total(columns))

    def propose(slot: int, uniform: np.float32) -> int:
        point = uniform * ends[index(slot * LANES + LANES - 1)]
        above = simd.lanes_above(simd.load(ends, slot * LANES), point)
        lane = simd.first_lane(above | 1 << (LANES - 1))
        # Measured from the column's end, so that the first column is no special case.
        column = slot * width + lane
        point += running[index(column + width - LANES)] - ends[index(slot * LANES + lane)]
        topic = lane
        for k in range(0, width - LANES, LANES):
            topic += LANES * (running[index(column + k)] <= point)
        return topic

    for i in range(len(topics)):
        term_topic[terms[i] * width + topics[i]] += one
    for term in range(len(others.starts) - 1):
        for i in range(others.starts[term], others.starts[term + 1]):
            term_topic[index(term * width + others.topics[index(i)])] += one
    for sweep in range(len(states)):
        state, bounded = states[sweep], 0
        for group in range(len(starts) - 1):
            first, last = starts[group], starts[group + 1]
            for k in range(len(doc_topic)):
                doc_topic[k] = 0
            for i in range(first, last):
                doc_topic[index(rows[index(i)] * width + topics[index(i)])] += one
            while first < last:
                if bounded < room[first]:
                    bounded = renew_bounds(topics[first])
                batch = min(room[first], bounded)
                for slot in range(batch):
                    count(first + slot, -one)
                for slot in range(batch):
                    weigh(first + slot, slot)
                simd.store(uniforms, 0, simd.uniforms(state))
                simd.store(uniforms, LANES, simd.uniforms(state))
                for slot in range(batch):
                    proposed[index(slot)] = propose(slot, uniforms[index(slot)])
                for slot in range(batch):
                    new, test = proposed[index(slot)], uniforms[index(LANES + slot)]
                    sizes[topics[index(first + slot)]] -= 1
                    # Only rounding can propose a topic of the padding. The batch's first uniforms
                    # are spent, so a second try may write over them.
                    while (
                        new >= n_topics or test * (real(sizes[new]) + beta_sum) * bounds[new] >= one
                    ):
                        simd.store(uniforms, 0, simd.uniforms(state))
                        new, test = np.uint32(propose(slot, uniforms[0])), uniforms[1]
                    topics[index(first + slot)] = new
                    sizes[new] += 1
                for slot in range(batch):
                    count(first + slot, one)
                first += batch
                bounded -= batch
