"""The day of a million tweets: against a peer's LDA alone, and against its own first tenth."""

import statistics
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.lda.cases import Case, Documents
from benchmarks.lda.libraries import SAMPLERS
from benchmarks.speed import day
from benchmarks.speed.bench import Bench, Row
from topictide import text
from topictide.settings import Settings
from topictide.topics.window import window_corpus

CASE = Case("the day", day.TOPICS, 0.005)
PEER = "topica-sparse"  # the fastest at 1,000 topics in benchmarks/lda
_SAMPLED_WINDOWS = 3


def whole_day(bench: Bench) -> Iterator[Row]:
    slots = list(day.slots(day.distinct_texts(bench.corpora), bench.slots, day.POSTS_PER_SLOT))
    few = round(len(slots) / 10)
    whole, tenth = (
        day.write(bench.scratch / f"{count}.jsonl", iter(slots[:count]))
        for count in (len(slots), few)
    )
    one, short = bench.in_turn(partial(day.run, whole, 1), partial(day.run, tenth, 1))
    peer = _peer_seconds(slots)
    yield Row(f"The day, CPU s: {PEER}'s LDA alone, our whole run", peer, one.cpu)
    yield Row(f"The day, CPU s: {len(slots)} slots, {few}", one.cpu, short.cpu)
    yield Row(f"The day, peak MB: {len(slots)} slots, {few}", one.megabytes, short.megabytes)


def _peer_seconds(slots: list[list[str]]) -> float:
    """Return the peer's CPU time for every window, from a few, on the tokens that we model."""
    seconds = []
    for last in np.linspace(2, len(slots) - 1, _SAMPLED_WINDOWS).astype(int):
        terms = [text.count_terms(slot) for slot in slots[last - 2 : last + 1]]
        corpus = window_corpus(terms, Settings())[0]
        corpus = corpus.select(np.flatnonzero(corpus.lengths))
        documents = Documents(corpus.tokens, corpus.offsets, len(corpus.vocabulary))
        seconds.append(next(SAMPLERS[PEER](documents, CASE, day.SWEEPS, 0)).seconds)
    # The first two windows are a third and two thirds full.
    return statistics.mean(seconds) * (len(slots) - 1)
