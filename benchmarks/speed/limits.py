"""How far the sampler and a run are from the least that they must do, and what is sequential."""

import gzip
import json
import os
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from statistics import median
from typing import Any
from unittest import mock

import numpy as np
from numba import njit

import topictide
from benchmarks.lda import cases, trials
from benchmarks.lda.libraries import OURS, SAMPLERS
from benchmarks.metered import Metered
from benchmarks.speed import day
from benchmarks.speed.bench import Bench, Row
from topictide import text
from topictide.pipeline import describe, subjects, workers
from topictide.topics.lda import simd
from topictide.topics.lda.draws import generators
from topictide.view import members, search, story_facts, strands

_SWEEPS = trials.SWEEPS


def samplers(bench: Bench) -> Iterator[Row]:
    for case in cases.CASES.values():
        train, test = cases.load(bench.corpora, case.corpus)
        rivals = [name for name in case.rivals if name != "mallet"]
        done = trials.run_case(case, train, test, [OURS, *rivals], bench.repeats, False)
        ours = trials.medians(done, OURS)[-1].seconds
        if peer := trials.fastest_peer(done):
            yield Row(f"Sampler, {case.title}, CPU s: {peer.library}, ours", peer.seconds, ours)


def released_samplers(bench: Bench) -> Iterator[Row]:
    """Ratios to a peer differ much between processors, so this shows what the kernels gained."""

    def seconds(name: str, **environment: str) -> float:
        command = "-m", "benchmarks.speed.one_fit", bench.corpora, name
        return float(Metered(*command, environment=os.environ | environment).finish()[0])

    if bench.release is None:
        return
    old = str(bench.release / "src")
    for name, case in cases.CASES.items():
        rounds = [(seconds(name, PYTHONPATH=old), seconds(name)) for _ in range(bench.repeats)]
        medians = map(median, zip(*rounds, strict=True))
        yield Row(f"Sampler, {case.title}, CPU s: the release, now", *medians)


def floors(bench: Bench) -> Iterator[Row]:
    for case in cases.CASES.values():
        docs = cases.load(bench.corpora, case.corpus)[0]
        fits = [next(SAMPLERS[OURS](docs, case, _SWEEPS, 0)) for _ in range(bench.repeats)]
        sizes = docs.n_terms, case.n_topics
        state = docs.tokens, fits[0].assignments, *sizes, generators(np.ones(1, np.uint64))[0]
        _bare_sweeps(*state, 1)
        floor = median(_seconds(_bare_sweeps, *state, _SWEEPS) for _ in fits)
        ours = median(fit.seconds for fit in fits)
        yield Row(f"Sampler, {case.title}, CPU s: ours, its loads and draws alone", ours, floor)
    stream = bench.corpus("health_tweets")
    (run,) = bench.in_turn(lambda: bench.run(stream, "--workers", "1"))

    def tokenise() -> None:
        with gzip.open(stream) as lines:
            text.count_terms([json.loads(line)["text"] for line in lines])

    floor = median(_seconds(tokenise) for _ in range(bench.repeats))
    yield Row("`health_tweets`, CPU s: a run, reading and tokenising alone", run.cpu, floor)


def sequential_share(bench: Bench) -> Iterator[Row]:
    """What is left of the day's first tenth without the calls that other processes take."""
    texts, spent = day.distinct_texts(bench.corpora), Counter[str]()
    slots = day.slots(texts, round(bench.slots / 10), day.POSTS_PER_SLOT)
    stream = day.write(bench.scratch / "tenth.jsonl", slots)

    def timed(function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            began = time.process_time()
            result = function(*arguments)
            spent["remote"] += time.process_time() - began
            return result

        return call

    def run() -> None:
        options = {"topics": day.TOPICS, "iterations": day.SWEEPS, "workers": 1}
        topictide.track(stream, slot="15m", **options).close()

    topictide.track(bench.corpus("snow2014_head"), workers=1).close()  # loads the kernels
    with ExitStack() as stack:
        for owner, name in (
            (text, "terms_of_slots"),
            (describe, "slot_rows"),
            (workers, "fit_window"),
            *((subjects, name) for name in ("_fitted", "_scored")),
            *((module, "_described") for module in (members, story_facts)),
            (search, "_indexed"),
            (strands, "_summed"),
        ):
            stack.enter_context(mock.patch.object(owner, name, timed(getattr(owner, name))))
        total = _seconds(run)
    yield Row("A tenth of the day, CPU s: sequential work, all", total - spent["remote"], total)


def _seconds(function: Callable[..., Any], *arguments: Any) -> float:
    began = time.process_time()
    function(*arguments)
    return time.process_time() - began


@njit
def _bare_sweeps(
    tokens: np.ndarray,
    topics: np.ndarray,
    n_terms: int,
    n_topics: int,
    state: np.ndarray,
    sweeps: int,
) -> float:
    """For each token: one random draw, and a load and a store of its term's and topic's counts."""
    of_terms, sizes = np.zeros(n_terms, np.float32), np.zeros(n_topics, np.float32)
    uniforms = np.zeros(simd.LANES, np.float32)
    for _ in range(sweeps):
        for token in range(len(tokens)):
            if token % simd.LANES == 0:
                simd.store(uniforms, 0, simd.uniforms(state))
            of_terms[np.uint32(tokens[token])] += uniforms[token % simd.LANES]
            sizes[np.uint32(topics[token])] += np.float32(1)
    return of_terms[0] + sizes[0]
