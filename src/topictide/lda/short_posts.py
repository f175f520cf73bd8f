"""The Gibbs kernel for short posts: term by term, with no table of counts.

With weight[k] = (n_wk + beta) / (n_k + W beta) for the term in hand, a token takes topic k in
proportion to (n_dk + alpha[k]) weight[k]. That mass is split in three:

- stay: the token's own topic. Most tokens end here, and nothing is written.
- post: weight[k] once for every token of the post that has another topic.
- prior: alpha[k] weight[k] over the other topics, also summed by blocks of 16.
"""

from typing import Any

import numpy as np
from numba import njit

from topictide.lda import simd
from topictide.lda.counts import group_order, group_starts
from topictide.lda.draws import two_uniforms
from topictide.lda.sampler import Conditions
from topictide.lda.simd import LANES

_Index = int | np.int64

_LOOK_AHEAD = 8  # Tokens between asking for a post's topics and reading them.
_PLACE = np.dtype([("position", np.uint32), ("start", np.uint32), ("end", np.uint32)])


class ShortPostSampler:
    """Time per token grows with the length of its post, and hardly with the number of topics."""

    def __init__(self, tokens: np.ndarray, offsets: np.ndarray, n_terms: int) -> None:
        self._term_starts = group_starts(tokens, n_terms)
        order = group_order(tokens, self._term_starts)
        lengths = np.diff(offsets)
        self._places = np.zeros(len(tokens) + _LOOK_AHEAD, _PLACE)
        places = self._places[: len(tokens)]
        places["position"] = order
        places["start"] = np.repeat(offsets[:-1], lengths)[order]
        places["end"] = np.repeat(offsets[1:], lengths)[order]

    def sweep(self, topics: np.ndarray, given: Conditions, seeds: np.ndarray) -> np.ndarray:
        width = len(given.alpha)
        other_starts = group_starts(given.others.terms, len(self._term_starts) - 1)
        # A token can put a topic on its term's list twice: when loaded, and when it moves.
        most_listed = (2 * np.diff(self._term_starts) + np.diff(other_starts)).max(initial=0)
        scratch = (
            np.zeros(width, np.int32),
            np.zeros(most_listed + 1, np.uint16),
            simd.aligned_zeros(width),
            simd.aligned_zeros(width),
            np.zeros(simd.padded(width // LANES)),
        )
        topics = np.concatenate([topics, np.zeros(LANES, np.uint16)])
        _sweep(topics, self._places, self._term_starts, other_starts, given, seeds, scratch)
        return topics[:-LANES]


@njit(cache=True, nogil=True, error_model="numpy")
def _sweep(
    topics: np.ndarray,
    places: np.ndarray,
    term_starts: np.ndarray,
    other_starts: np.ndarray,
    given: Conditions,
    seeds: np.ndarray,
    scratch: tuple[np.ndarray, ...],
) -> None:
    _, alpha, beta, beta_sum, (_, other_topics, other_amounts), sizes = given
    # All for the term in hand. `listed` holds the topics whose count may not be zero.
    counts, listed, weights, priors, blocks = scratch
    # Unsigned indices spare Numba's test for negative ones.
    index = np.uint64

    def weight_of(count: int, size: int) -> np.float32:
        return (np.float32(count) + beta) / (np.float32(size) + beta_sum)

    def set_weight(topic: int, weight: np.float32) -> np.float64:
        """Return the change in prior mass. Running sums are doubles, so that they do not drift."""
        prior = alpha[topic] * weight
        change = np.float64(prior) - np.float64(priors[topic])
        weights[topic], priors[topic] = weight, prior
        blocks[index(topic // LANES)] += change
        return change

    def reweigh(topic: int) -> np.float64:
        return set_weight(topic, weight_of(counts[topic], sizes[topic]))

    def add_tokens(topic: int, amount: int, n_listed: int) -> int:
        listed[index(n_listed)] = topic
        n_listed += counts[topic] == 0
        counts[topic] += amount
        return n_listed

    prior_mass = 0.0
    for k in range(len(alpha)):
        prior_mass += reweigh(k)
    for state in seeds:
        for term in range(len(term_starts) - 1):
            first, last = term_starts[term], term_starts[term + 1]
            n_listed = 0
            for cell in range(other_starts[term], other_starts[term + 1]):
                n_listed = add_tokens(other_topics[cell], other_amounts[cell], n_listed)
            for i in range(first, last):
                simd.prefetch(topics, places[index(i + _LOOK_AHEAD)]["position"])
                n_listed = add_tokens(topics[places[index(i)]["position"]], 1, n_listed)
            for entry in range(n_listed):
                prior_mass += reweigh(listed[entry])

            for i in range(first, last):
                simd.prefetch(topics, places[index(i + _LOOK_AHEAD)]["start"])
                place = places[index(i)]
                start, end = np.int64(place["start"]), np.int64(place["end"])
                old = topics[place["position"]]
                in_post, n_same = _weigh_post(topics, weights, start, end, old)
                for chunk in range(start + LANES, end, LANES):
                    more, more_same = _weigh_post(topics, weights, chunk, end, old)
                    in_post, n_same = in_post + more, n_same + more_same
                old_weight = weight_of(counts[old] - 1, sizes[old] - 1)
                stay = (np.float32(n_same - 1) + alpha[old]) * old_weight
                prior = np.float32(prior_mass - priors[old])
                post = simd.total(in_post)
                state, which_part, within = two_uniforms(state)
                point = which_part * (stay + prior + post)
                if point >= prior + post:
                    continue

                if point < post:
                    lane = _pick(in_post, within * post)
                    new = topics[index(start + lane)] if lane < LANES else old
                    if end - start > LANES and lane < LANES:
                        state, which_chunk, _ = two_uniforms(state)
                        point = which_chunk * simd.lane_value(in_post, lane)
                        new = _pick_in_lane(topics, weights, start + lane, end, old, point)
                else:
                    prior_mass += set_weight(old, np.float32(0))
                    state, in_block, _ = two_uniforms(state)
                    new = _pick_from_prior(priors, blocks, within * prior, in_block, old)
                topics[place["position"]] = new
                counts[old] -= 1
                sizes[old] -= 1
                prior_mass += set_weight(old, old_weight)
                n_listed = add_tokens(new, 1, n_listed)
                sizes[new] += 1
                prior_mass += reweigh(new)

            for entry in range(n_listed):
                counts[listed[entry]] = 0
                prior_mass += reweigh(listed[entry])


@njit(forceinline=True)
def _weigh_post(
    topics: np.ndarray, weights: np.ndarray, start: _Index, end: _Index, old: int
) -> tuple[Any, int]:
    """Of up to 16 tokens, return the weights of those not in `old`, and how many are in it."""
    inside = (1 << min(end - start, LANES)) - 1
    same = simd.lanes_equal(topics, start, old) & inside
    return simd.keep(simd.gather(weights, topics, start), inside ^ same), simd.count_lanes(same)


@njit(forceinline=True)
def _pick(weights: Any, point: np.float32) -> int:
    """Return the lane that holds `point`. If rounding put it past them all, the token stays."""
    reached = simd.lanes_above(simd.running_total(weights), point)
    return simd.first_lane(reached & simd.lanes_above(weights, 0))


@njit(forceinline=True)
def _pick_in_lane(
    topics: np.ndarray, weights: np.ndarray, start: _Index, end: _Index, old: int, point: np.float32
) -> int:
    """A lane of a long post is the sum of every 16th token: choose among those."""
    for position in range(start, end, LANES):
        if topics[position] != old:
            point -= weights[topics[position]]
            if point < 0:
                return topics[position]
    return old


@njit(forceinline=True)
def _pick_from_prior(
    priors: np.ndarray, blocks: np.ndarray, point: np.float32, in_block: np.float32, old: int
) -> Any:
    block = 0
    for start in range(0, len(blocks), LANES):
        running = simd.running_total(simd.load(blocks, start))
        block += LANES - simd.count_lanes(simd.lanes_above(running, point))
        point -= simd.lane_value(running, LANES - 1)
    start = min(block * LANES, len(priors) - LANES)
    weights = simd.load(priors, start)
    lane = _pick(weights, in_block * simd.total(weights))
    return np.uint16(start + lane) if lane < LANES else old
