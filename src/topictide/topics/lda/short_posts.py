"""The Gibbs kernel for short posts: term by term, with no table of counts.

A token takes topic k in proportion to (n_dk + alpha[k]) (n_wk + beta) / (n_k + W beta). That
mass has two parts, and neither needs a pass over the topics:

- post: (n_wk + beta) / (n_k + W beta) for the topic of each other token of the post.
- prior: the same times alpha[k], drawn by rejection. Take the topic of a random other token of the
  term, or any topic for beta, and accept it by how near alpha[k] / (n_k + W beta) is to a ceiling.

Only n_k ties the tokens of a batch together (see `streams`). They are drawn with the whole batch
left out of n_k, in short loops whose branches are easy to guess. A last test, which hardly ever
fails, makes up for the tokens left out and keeps the draw exact.
"""

from typing import Any

import numpy as np

from topictide.topics.kernels import kernel
from topictide.topics.lda import simd
from topictide.topics.lda.counts import Counts
from topictide.topics.lda.draws import fill_uniforms, two_uniforms
from topictide.topics.lda.sampler import Conditions
from topictide.topics.lda.simd import LANES
from topictide.topics.lda.streams import STREAMS, schedule

_FIRST_STEP, _STEP = 8, 4  # Tokens of a post that are weighed without a test for its end.
_UNIFORMS = 1024
# A stream's term in hand, and where its pool of topics is.
_STREAM = np.dtype([(field, "u4") for field in ("term", "pool", "n_others")])
# A token of the batch. `source` and `point` locate the topic that it draws.
_TOKEN = np.dtype(
    [(field, "u4") for field in ("row", "pool", "n_others", "own", "old", "new", "start", "source")]
    + [(field, "f4") for field in ("post", "mass", "point", "test")]
)


class ShortPostSampler:
    """Time per token grows with the length of its post, and hardly with the number of topics."""

    def __init__(self, tokens: np.ndarray, offsets: np.ndarray, n_terms: int) -> None:
        self._schedule = schedule(tokens, offsets, n_terms)
        self._longest = simd.padded(int(np.diff(offsets).max()))

    def sweep(self, topics: np.ndarray, given: Conditions, seeds: np.ndarray) -> np.ndarray:
        places, batch_starts, by_term, term_starts = self._schedule
        n_tokens, width = len(topics), given.n_topics + 1
        # One array holds all that a topic can be drawn from, so that a draw is just an index:
        # the posts, then a pool for each term, then every topic once.
        pools = np.empty(n_tokens + given.others.amounts.sum(), np.uint16)
        pool_starts = np.empty_like(term_starts)
        _fill_pools(topics[by_term], term_starts, given.others, pools, pool_starts)
        every_topic = (np.arange(width + _FIRST_STEP) % given.n_topics).astype(np.uint16)
        topics = np.concatenate([topics, pools, every_topic])
        # Narrow counts keep more of the streams' rows in the first-level cache.
        count_type = np.int16 if np.diff(pool_starts).max() < 2**15 else np.int32
        streams = np.zeros(STREAMS, _STREAM)
        streams["term"] = len(term_starts)  # None yet.
        scratch = (
            streams,
            np.zeros(STREAMS, _TOKEN),
            np.zeros(STREAMS * width, count_type),
            simd.aligned_zeros(STREAMS * self._longest),
            given.sizes.copy(),
            np.zeros(width, np.float32),
            np.zeros(_UNIFORMS, np.float32),
            np.zeros(width),
        )
        _sweep(topics, places, batch_starts, n_tokens + pool_starts, given, seeds, scratch)
        return topics[:n_tokens].copy()


@kernel
def _fill_pools(
    own: np.ndarray, term_starts: np.ndarray, others: Counts, pools: np.ndarray, starts: np.ndarray
) -> None:
    """List the topics of each term's tokens: this partition's, then those of the others."""
    other_terms, other_topics, other_amounts = others
    end = cell = starts[0] = 0
    for term in range(len(starts) - 1):
        for rank in range(term_starts[term], term_starts[term + 1]):
            pools[end] = own[rank]
            end += 1
        while cell < len(other_terms) and other_terms[cell] == term:
            for entry in range(end, end + other_amounts[cell]):
                pools[entry] = other_topics[cell]
            end, cell = end + other_amounts[cell], cell + 1
        starts[term + 1] = end


@kernel
def _sweep(
    topics: np.ndarray,
    places: np.ndarray,
    batch_starts: np.ndarray,
    pool_starts: np.ndarray,
    given: Conditions,
    seeds: np.ndarray,
    scratch: tuple[np.ndarray, ...],
) -> None:
    n_topics, alpha, beta, beta_sum, _, sizes = given
    # `counts` has a row of n_wk for each stream, `sums` a row of running sums for each token.
    # `rest` is n_k without the batch, and `bounds` is 1 / (rest + W beta).
    streams, batch, counts, sums, rest, bounds, uniforms, plain_sums = scratch
    # Unsigned indices spare Numba's test for negative ones.
    index, real = np.uint64, np.float32
    width, longest = len(bounds), len(sums) // STREAMS
    every_topic, smoothing, per_beta = pool_starts[-1], real(n_topics) * beta, real(1) / beta
    max_rounds = 4 + n_topics // 8  # By then a plain draw is the cheaper.

    def resize(topic: int, amount: int) -> np.float32:
        """Change a topic's size, and return what the ceiling must now cover."""
        rest[topic] += amount
        bounds[topic] = bound = real(1) / (real(rest[topic]) + beta_sum)
        return alpha[topic] * bound

    def take_term(stream: Any, row: int, term: int) -> None:
        """Clear the stream's row of counts, whole if that is quicker, and count a new term."""
        if stream["n_others"] > n_topics // 16:
            for k in range(n_topics):
                counts[index(row + k)] = 0
        else:
            for entry in range(stream["n_others"] + 1):
                counts[index(row + topics[index(stream["pool"] + entry)])] = 0
        first, last = pool_starts[term], pool_starts[term + 1]
        for entry in range(first, last):
            counts[index(row + topics[index(entry)])] += 1
        stream["term"], stream["pool"], stream["n_others"] = term, first, last - first - 1

    def look_up(token: Any, place: Any) -> None:
        stream, row = streams[place["stream"]], place["stream"] * width
        if stream["term"] != place["term"]:
            take_term(stream, row, place["term"])
        pool, own = stream["pool"], index(stream["pool"] + place["rank"])
        token["row"], token["pool"], token["n_others"] = row, pool, stream["n_others"]
        token["own"], token["old"] = own, topics[own]

    def lift(token: Any, place: Any) -> np.float32:
        """Take a token out of the counts, and give it the spare topic, which weighs nothing."""
        at, row, old = place["at"], token["row"], token["old"]
        topics[at] = n_topics
        counts[index(row + old)] -= 1
        return resize(old, -1)

    def add_up(row: int, start: int, out: int, total: np.float32, n_tokens: int) -> np.float32:
        for j in range(n_tokens):
            k = topics[index(start + j)]
            total += (real(counts[index(row + k)]) + beta) * bounds[k]
            sums[index(out + j)] = total
        return total

    def weigh(token: Any, place: Any, out: int) -> None:
        row, start, length = token["row"], place["start"], place["length"]
        total, done = add_up(row, start, out, real(0), _FIRST_STEP), _FIRST_STEP
        while done < length:
            total, done = add_up(row, start + done, out + done, total, _STEP), done + _STEP
        token["start"] = token["source"] = start

    def aim(token: Any, post: np.float32, ceiling: np.float32, uniform: np.float32) -> Any:
        """Draw a point in the token's mass, and return whether it is in the prior part."""
        token["post"] = post
        token["mass"] = mass = post + (real(token["n_others"]) + smoothing) * ceiling
        token["point"] = point = uniform * mass
        return point >= post

    def try_prior(token: Any, per_ceiling: np.float32, test: np.float32, again: np.float32) -> bool:
        """Accept the topic at the point, or else aim again."""
        n_others, post = token["n_others"], token["post"]
        within = (token["point"] - post) * per_ceiling
        entry = token["pool"] + np.int64(within)
        of_beta = every_topic + min(np.int64((within - real(n_others)) * per_beta), n_topics - 1)
        source = simd.choose(np.int64(within) < n_others, entry + (entry >= token["own"]), of_beta)
        k = topics[index(source)]
        accepted = test < alpha[k] * bounds[k] * per_ceiling
        token["source"] = simd.choose(accepted, source, token["start"])
        # A negative point picks the first entry of its source.
        token["point"] = point = (again * token["mass"]) * real(not accepted) - real(accepted)
        return point >= post

    def pick(token: Any, out: int, uniform: np.float32) -> None:
        """Find the topic at the token's point, and prepare its last test."""
        point, done = token["point"], 0
        above = simd.lanes_above(simd.load(sums, out), point)
        while above == 0:
            done += LANES
            above = simd.lanes_above(simd.load(sums, out + done), point)
        token["new"] = new = topics[index(token["source"] + done + simd.first_lane(above))]
        token["test"] = uniform * bounds[new]

    def draw_plainly(place: Any, row: int, uniform: np.float32) -> np.uint32:
        """Weigh every topic, for a token that was rejected too often or by the last test."""
        for k in range(n_topics):
            plain_sums[k] = alpha[k]
        for j in range(place["length"]):
            plain_sums[topics[index(place["start"] + j)]] += 1
        total = 0.0
        for k in range(n_topics):
            total += plain_sums[k] * (counts[index(row + k)] + beta) / (sizes[k] + beta_sum)
            plain_sums[k] = total
        topic = 0
        while plain_sums[topic] <= uniform * total:
            topic += 1
        return np.uint32(topic)

    for state in seeds:
        ceiling, used = real(0), _UNIFORMS
        for k in range(n_topics):
            ceiling = max(ceiling, resize(k, 0))
        for number in range(len(batch_starts) - 1):
            first, n_slots = batch_starts[number], batch_starts[number + 1] - batch_starts[number]
            for slot in range(n_slots):
                simd.prefetch(topics, places[index(first + slot + STREAMS)]["start"])
                look_up(batch[index(slot)], places[index(first + slot)])
            for slot in range(n_slots):
                ceiling = max(ceiling, lift(batch[index(slot)], places[index(first + slot)]))
            for slot in range(n_slots):
                weigh(batch[index(slot)], places[index(first + slot)], slot * longest)

            if used > _UNIFORMS - 2 * STREAMS:
                state, used = fill_uniforms(state, uniforms), 0
            waiting = 0  # One bit for each token whose point is in the prior part.
            for slot in range(n_slots):
                post = sums[index(slot * longest + places[index(first + slot)]["length"] - 1)]
                waiting |= aim(batch[index(slot)], post, ceiling, uniforms[index(used)]) << slot
                used += 1
            rounds, per_ceiling = 0, real(1) / ceiling
            while waiting != 0 and rounds < max_rounds:
                if used > _UNIFORMS - 3 * STREAMS:
                    state, used = fill_uniforms(state, uniforms), 0
                untried, waiting, rounds = waiting, 0, rounds + 1
                while untried != 0:
                    slot = simd.first_lane(untried)
                    test, again = uniforms[index(used)], uniforms[index(used + 1)]
                    waiting |= try_prior(batch[index(slot)], per_ceiling, test, again) << slot
                    untried, used = untried & (untried - 1), used + 2
            for slot in range(n_slots):
                token = batch[index(slot)]
                if waiting >> slot & 1:
                    token["new"], token["test"] = 0, np.inf
                else:
                    pick(token, slot * longest, uniforms[index(used + slot)])
            used += n_slots

            # Only this loop depends on the order of the tokens. It sees the true n_k.
            for slot in range(n_slots):
                token, place = batch[index(slot)], places[index(first + slot)]
                at, row, own = place["at"], token["row"], token["own"]
                old, new = token["old"], token["new"]
                sizes[old] -= 1
                if token["test"] * (real(sizes[new]) + beta_sum) >= real(1):
                    state, uniform, _ = two_uniforms(state)
                    new = draw_plainly(place, row, uniform)
                topics[at] = topics[own] = new
                counts[index(row + new)] += 1
                sizes[new] += 1
                resize(new, 1)
