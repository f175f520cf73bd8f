"""The order in which the short-post kernel visits tokens.

The terms are dealt to streams of about equal numbers of tokens. A batch has the next token of
each stream, so no two of its tokens share a term. Nor do two share a post.
"""

from typing import NamedTuple

import numpy as np

from topictide.topics.kernels import kernel
from topictide.topics.lda.counts import group_order, group_starts
from topictide.topics.lda.simd import LANES

STREAMS = LANES

# A token: its position, its post and its stream.
_PLACE = np.dtype([(field, "u4") for field in ("at", "start", "length", "stream")])
# A stream leaves a term and takes up the next.
_TURN = np.dtype([(field, "u4") for field in ("stream", "left", "term")])


class Schedule(NamedTuple):
    places: np.ndarray  # Batch after batch, then one batch of padding to look ahead into.
    batch_starts: np.ndarray
    turns: np.ndarray  # Those before each batch.
    turn_starts: np.ndarray


def schedule(tokens: np.ndarray, offsets: np.ndarray, n_terms: int) -> Schedule:
    """A stream's terms are of like frequency, so that the processor can guess where loops end."""
    frequencies = np.bincount(tokens, minlength=n_terms)
    terms = np.argsort(frequencies, kind="stable")[np.count_nonzero(frequencies == 0) :]
    numbers = np.empty(n_terms, np.int32)
    numbers[terms] = np.arange(len(terms))
    term_starts = np.append(0, frequencies[terms].cumsum())
    by_term = group_order(numbers[tokens], term_starts)
    lengths = np.diff(offsets).astype(np.int32)
    posts = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)[by_term]
    firsts = np.searchsorted(term_starts, np.linspace(0, len(tokens), STREAMS + 1))
    cuts = term_starts[firsts]
    batches = np.empty(len(tokens), np.int32)
    _number_batches(posts, cuts[:-1].copy(), cuts[1:], np.full(len(lengths), -1), batches)
    batch_starts = group_starts(batches, 0)
    # Shorter posts go first in a batch, for the same reason.
    order = group_order(lengths[posts], group_starts(lengths[posts], 0))
    order = order[group_order(batches[order], batch_starts)]

    padded = np.zeros(len(tokens) + STREAMS, _PLACE)
    places = padded[: len(tokens)]
    places["stream"] = np.repeat(np.arange(STREAMS, dtype=np.uint8), np.diff(cuts))[order]
    places["at"] = by_term[order]
    places["start"], places["length"] = offsets[posts[order]], lengths[posts[order]]

    turns = np.empty(len(terms), _TURN)
    turns["stream"] = streams = np.repeat(np.arange(STREAMS), np.diff(firsts))
    left = np.arange(len(terms)) - 1
    # A stream begins a sweep where it ended the last one.
    turns["left"] = terms[np.where(left < firsts[streams], firsts[streams + 1] - 1, left)]
    turns["term"], due = terms, batches[term_starts[:-1]]
    turn_starts = group_starts(due, len(batch_starts) - 1)
    return Schedule(padded, batch_starts, turns.take(group_order(due, turn_starts)), turn_starts)


@kernel
def _number_batches(
    posts: np.ndarray, heads: np.ndarray, ends: np.ndarray, latest: np.ndarray, batches: np.ndarray
) -> None:
    batch = done = 0
    while done < len(posts):
        for stream in range(len(heads)):
            head = heads[stream]
            if head < ends[stream] and latest[posts[head]] < batch:
                batches[head] = latest[posts[head]] = batch
                heads[stream] += 1
                done += 1
        batch += 1
