"""The order in which the short-post kernel visits tokens.

The terms are dealt to streams of about equal numbers of tokens. A batch has the next token of
each stream, so no two of its tokens share a term. Nor do two share a post.
"""

from typing import NamedTuple

import numpy as np

from topictide.topics.kernels import kernel
from topictide.topics.lda.counts import group_order, group_starts

STREAMS = 12  # More would push their rows of counts out of the first-level cache.

# A token: its stream and term, its rank among the term's tokens, its position, and its post.
_PLACE = np.dtype([(field, "u4") for field in ("stream", "term", "rank", "at", "start", "length")])


class Schedule(NamedTuple):
    places: np.ndarray  # Batch after batch, then one batch of padding to look ahead into.
    batch_starts: np.ndarray
    by_term: np.ndarray  # The tokens' positions, term after term.
    term_starts: np.ndarray


def schedule(tokens: np.ndarray, offsets: np.ndarray, n_terms: int) -> Schedule:
    term_starts = group_starts(tokens, n_terms)
    by_term = group_order(tokens, term_starts)
    lengths = np.diff(offsets).astype(np.int32)
    posts = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)[by_term]
    cuts = term_starts[np.searchsorted(term_starts, np.linspace(0, len(tokens), STREAMS + 1))]
    batches = np.empty(len(tokens), np.int32)
    _number_batches(posts, cuts[:-1].copy(), cuts[1:], np.full(len(lengths), -1), batches)
    batch_starts = group_starts(batches, 0)
    # Shorter posts go first in a batch, so that the processor can guess where their loops end.
    order = group_order(lengths[posts], group_starts(lengths[posts], 0))
    order = order[group_order(batches[order], batch_starts)]

    padded = np.zeros(len(tokens) + STREAMS, _PLACE)
    places = padded[: len(tokens)]
    places["stream"] = np.repeat(np.arange(STREAMS, dtype=np.uint8), np.diff(cuts))[order]
    places["at"] = at = by_term[order]
    places["term"] = terms = tokens[at]
    places["rank"] = order - term_starts[terms]
    places["start"], places["length"] = offsets[posts[order]], lengths[posts[order]]
    return Schedule(padded, batch_starts, by_term, term_starts)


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
