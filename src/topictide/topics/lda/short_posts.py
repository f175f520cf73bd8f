"""The Gibbs kernel for short posts: term by term, with no table of counts.

A token takes topic k in proportion to (n_dk + alpha[k]) (n_wk + beta) / (n_k + W beta). That
mass has two parts, and neither needs a pass over the topics:

- post: (n_wk + beta) / (n_k + W beta) for the topic of each other token of the post.
- prior: the same times alpha[k], drawn by rejection. Take the topic of a random other token of the
  term, or any topic for beta, and accept it by how near alpha[k] / (n_k + W beta) is to a ceiling.

Only n_k ties the tokens of a batch together (see `streams`). They are drawn with the whole batch
left out of n_k, in short loops whose branches are easy to guess. A last test, which hardly ever
fails, makes up for the tokens left out and keeps the draw exact. A set of the batch's tokens is an
integer, with a bit for each one's stream.
"""

from typing import Any, NamedTuple

import numpy as np

from topictide.topics.kernels import kernel
from topictide.topics.lda import simd
from topictide.topics.lda.counts import group_order, group_starts
from topictide.topics.lda.draws import generators
from topictide.topics.lda.exchange import copy_runs, gathered
from topictide.topics.lda.sampler import Conditions
from topictide.topics.lda.simd import LANES
from topictide.topics.lda.streams import STREAMS, Schedule, schedule

_FIRST_STEP, _STEP = 8, 4  # Tokens of a post that are weighed without a test for its end.
# A stream: its term's pool, and its token's place there and in its post, and its topics.
_STREAM = np.dtype(
    [(field, "u4") for field in ("pool", "n_others", "own", "at", "start", "length", "old", "new")]
)
# The batch's vectors, with a lane for each stream, by where they start in one array.
_POST, _N_OTHERS, _POINT, _WITHIN, _TEST, _BOUND, _VECTORS = range(0, 7 * LANES, LANES)


class _Scratch(NamedTuple):
    streams: np.ndarray
    lanes: np.ndarray
    counts: np.ndarray  # a row of n_wk for each stream
    sums: np.ndarray  # a row of running sums for each token
    rest: np.ndarray  # n_k without the batch
    bounds: np.ndarray  # 1 / (rest + W beta)
    plain_sums: np.ndarray


class ShortPostSampler:
    """Time per token grows with the length of its post, and hardly with the number of topics."""

    def __init__(self, tokens: np.ndarray, offsets: np.ndarray, n_terms: int) -> None:
        self._schedule = schedule(tokens, offsets, n_terms)
        self._term_starts = group_starts(tokens, n_terms)
        self._by_term = group_order(tokens, self._term_starts)
        self._longest = simd.padded(int(np.diff(offsets).max()))

    def sweep(self, topics: np.ndarray, given: Conditions, seeds: np.ndarray) -> np.ndarray:
        n_tokens, width = len(topics), given.n_topics + 1
        topics, pool_starts = self._with_pools(topics, given)
        # Narrow counts keep more of the streams' rows in the first-level cache.
        count_type = np.int16 if np.diff(pool_starts).max() < 2**15 else np.int32
        scratch = _Scratch(
            np.zeros(STREAMS, _STREAM),
            simd.aligned_zeros(_VECTORS),
            np.zeros(STREAMS * width, count_type),
            simd.aligned_zeros(STREAMS * self._longest),
            given.sizes.copy(),
            np.zeros(width, np.float32),
            np.zeros(width),
        )
        _sweep(topics, self._schedule, pool_starts, given, generators(seeds), scratch)
        return topics[:n_tokens].copy()

    def _with_pools(self, topics: np.ndarray, given: Conditions) -> tuple[np.ndarray, np.ndarray]:
        """Return one array of all that a topic can be drawn from, and where its pools start.

        It has the posts, then a pool for each term with the own tokens first, then every topic.
        """
        own, others = self._term_starts, given.others
        starts = len(topics) + own + others.starts
        whole = np.empty(starts[-1] + given.n_topics + 1 + LANES, np.uint16)
        whole[: len(topics)] = topics
        copy_runs(gathered(topics, self._by_term), own[:-1], np.diff(own), whole, starts[:-1])
        later = starts[:-1] + np.diff(own)
        copy_runs(others.topics, others.starts[:-1], np.diff(others.starts), whole, later)
        whole[starts[-1] :] = np.arange(len(whole) - starts[-1]) % given.n_topics
        return whole, starts


@kernel
def _sweep(
    topics: np.ndarray,
    order: Schedule,
    pool_starts: np.ndarray,
    given: Conditions,
    states: np.ndarray,
    scratch: _Scratch,
) -> None:
    places, batch_starts, turns, turn_starts = order
    n_topics, alpha, beta, beta_sum, _, sizes = given
    streams, lanes, counts, sums, rest, bounds, plain_sums = scratch
    # Unsigned indices spare Numba's test for negative ones.
    index, real = np.uint64, np.float32
    width, longest = len(bounds), len(sums) // STREAMS
    every_topic, smoothing, per_beta = pool_starts[-1], real(n_topics) * beta, real(1) / beta
    max_rounds = 4 + n_topics // 8  # By then a plain draw is the cheaper.

    def resize(topic: int, amount: int) -> np.float32:
        """Change a topic's size, and return what the ceiling must now cover."""
        rest[topic] = size = np.int32(rest[topic] + amount)
        bounds[topic] = bound = real(1) / (real(size) + beta_sum)
        return alpha[topic] * bound

    def four_cells(row: int, entry: int) -> tuple[Any, ...]:
        """All are read before any is written to, as a read may have to wait for any write."""
        return (
            index(row + topics[index(entry)]),
            index(row + topics[index(entry + 1)]),
            index(row + topics[index(entry + 2)]),
            index(row + topics[index(entry + 3)]),
        )

    def take_term(lane: int, left: int, term: int) -> None:
        """Clear the stream's row of counts, whole if that is quicker, and count a new term."""
        row, entry, last = lane * width, pool_starts[left], pool_starts[index(left + 1)]
        if last - entry > n_topics // 8:
            for k in range(n_topics):
                counts[index(row + k)] = 0
            entry = last
        while entry < last:
            a, b, c, d = four_cells(row, entry)
            counts[a], counts[b], counts[c], counts[d], entry = 0, 0, 0, 0, entry + 4
        stream, entry, last = streams[lane], pool_starts[term], pool_starts[index(term + 1)]
        stream["pool"] = stream["own"] = entry
        stream["n_others"] = lanes[index(_N_OTHERS + lane)] = last - entry - 1
        while entry < last:
            a, b, c, d = four_cells(row, entry)
            counts[a] += 1
            counts[b] += entry + 1 < last
            counts[c] += entry + 2 < last
            counts[d] += entry + 3 < last
            entry += 4

    def lift(place: Any) -> np.float32:
        """Take a token out of the counts, and give it the spare topic, which weighs nothing."""
        at, start, length, lane = place["at"], place["start"], place["length"], place["stream"]
        stream, old = streams[lane], topics[at]
        stream["at"], stream["start"], stream["length"], stream["old"] = at, start, length, old
        topics[at] = n_topics
        counts[index(lane * width + old)] -= 1
        return resize(old, -1)

    def add_up(row: int, start: int, out: int, total: np.float32, n_tokens: int) -> np.float32:
        for j in range(n_tokens):
            k = topics[index(start + j)]
            total += (real(counts[index(row + k)]) + beta) * bounds[k]
            sums[index(out + j)] = total
        return total

    def weigh(lane: int, start: int, length: int) -> None:
        row, out = lane * width, lane * longest
        total, done = add_up(row, start, out, real(0), _FIRST_STEP), _FIRST_STEP
        while done < length:
            total, done = add_up(row, start + done, out + done, total, _STEP), done + _STEP
        lanes[index(_POST + lane)] = sums[index(out + length - 1)]

    def propose(lane: int, topic: int) -> None:
        streams[index(lane)]["new"], lanes[index(_BOUND + lane)] = topic, bounds[topic]

    def try_prior(lane: int) -> bool:
        """Propose the topic at the token's point, and say if it is accepted."""
        stream, within = streams[index(lane)], lanes[index(_WITHIN + lane)]
        rank, beyond = np.int64(within), within - lanes[index(_N_OTHERS + lane)]
        entry = stream["pool"] + rank
        entry += entry >= stream["own"]
        of_beta = every_topic + min(np.int64(beyond * per_beta), n_topics - 1)
        k = topics[index(simd.choose(rank < stream["n_others"], entry, of_beta))]
        propose(lane, k)
        return lanes[index(_TEST + lane)] < alpha[k] * bounds[k]

    def pick(lane: int) -> None:
        """Propose the topic at the token's point among those of its post."""
        point, out, done = lanes[index(_POINT + lane)], lane * longest, 0
        above = simd.lanes_above(simd.load(sums, out), point)
        while above == 0:
            done += LANES
            above = simd.lanes_above(simd.load(sums, out + done), point)
        propose(lane, topics[index(streams[index(lane)]["start"] + done + simd.first_lane(above))])

    def draw_plainly(stream: Any, row: int, uniform: np.float32) -> np.uint32:
        """Weigh every topic, for a token that was rejected too often or by the last test."""
        for k in range(n_topics):
            plain_sums[k] = alpha[k]
        for j in range(stream["length"]):
            plain_sums[topics[index(stream["start"] + j)]] += 1
        total = 0.0
        for k in range(n_topics):
            total += plain_sums[k] * (counts[index(row + k)] + beta) / (sizes[k] + beta_sum)
            plain_sums[k] = total
        topic = 0
        while plain_sums[topic] <= uniform * total:
            topic += 1
        return np.uint32(topic)

    def settle(lane: int, state: np.ndarray) -> None:
        """Only this depends on the order of the batch's tokens. It sees the true n_k."""
        stream, row = streams[index(lane)], lane * width
        at, own, new = stream["at"], stream["own"], stream["new"]
        sizes[stream["old"]] -= 1
        if lanes[index(_TEST + lane)] * (real(sizes[new]) + beta_sum) >= real(1):
            simd.store(lanes, _POINT, simd.uniforms(state))
            new = draw_plainly(stream, row, lanes[_POINT])
        topics[at], topics[own], stream["own"] = new, new, own + 1
        counts[index(row + new)] += 1
        sizes[new] += 1
        resize(new, 1)

    for sweep in range(len(states)):
        state, ceiling = states[sweep], real(0)
        for k in range(n_topics):
            ceiling = max(ceiling, resize(k, 0))
        for number in range(len(batch_starts) - 1):
            for turn in turns[turn_starts[number] : turn_starts[number + 1]]:
                take_term(turn["stream"], turn["left"], turn["term"])
            first, last, batch = index(batch_starts[number]), index(batch_starts[number + 1]), 0
            for slot in range(first, last):
                simd.prefetch(topics, places[slot + index(STREAMS)]["start"])
                ceiling = max(ceiling, lift(places[slot]))
                batch |= 1 << places[slot]["stream"]
            for slot in range(first, last):
                weigh(places[slot]["stream"], places[slot]["start"], places[slot]["length"])

            # Each token aims at a point in its mass, and waits until one is not rejected.
            post, per_ceiling = simd.load(lanes, _POST), real(1) / ceiling
            mass = post + (simd.load(lanes, _N_OTHERS) + smoothing) * ceiling
            point, waiting, in_post, rounds = post, batch, 0, 0
            while waiting != 0 and rounds < max_rounds:
                point = simd.blend(waiting, simd.uniforms(state) * mass, point)
                simd.store(lanes, _WITHIN, (point - post) * per_ceiling)
                simd.store(lanes, _TEST, simd.uniforms(state) * ceiling)
                in_post |= waiting & simd.lanes_above(post, point)
                untried = waiting = waiting & ~in_post
                while untried != 0:
                    lane, untried = simd.first_lane(untried), untried & (untried - 1)
                    waiting ^= try_prior(lane) << lane
                rounds += 1
            simd.store(lanes, _POINT, point)
            while in_post != 0:
                lane, in_post = simd.first_lane(in_post), in_post & (in_post - 1)
                pick(lane)
            tests = simd.uniforms(state) * simd.load(lanes, _BOUND)
            simd.store(lanes, _TEST, simd.blend(waiting, np.inf, tests))
            while batch != 0:
                lane, batch = simd.first_lane(batch), batch & (batch - 1)
                settle(lane, state)
