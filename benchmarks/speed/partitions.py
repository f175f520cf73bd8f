"""One LDA of five million tokens, in two partitions on two cores against one."""

import pickle
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from statistics import median
from typing import Any

import numpy as np

from benchmarks.lda import cases, trials
from benchmarks.speed.bench import Bench, Row
from topictide.pipeline.cluster.changes import Link
from topictide.topics.lda import fit_topics
from topictide.topics.lda.partition import Partition
from topictide.topics.lda.runners import CallAll, on_threads

TOKENS = 5_000_000
_FEW_SWEEPS = 10


def repeated(documents: cases.Documents) -> cases.Documents:
    """No corpus here is that large, so its documents are drawn again and again."""
    lengths = np.diff(documents.offsets)
    drawn = np.random.default_rng(0).integers(len(lengths), size=int(TOKENS / lengths.mean()))
    own = np.split(documents.tokens, documents.offsets[1:-1])
    tokens = np.concatenate([own[document] for document in drawn])
    return cases.Documents(tokens, np.append(0, lengths[drawn].cumsum()), documents.n_terms)


def two_partitions(bench: Bench) -> Iterator[Row]:
    for case in cases.CASES["tweets-1000"], cases.CASES["news-30"]:
        train, test = cases.load(bench.corpora, case.corpus)
        priors = {"n_topics": case.n_topics, "alpha": case.alpha, "beta": cases.BETA}
        fit = partial(fit_topics, *repeated(train), **priors, seed=[1])
        fit(sweeps=1, partitions=2)  # Compiling is not timed.
        seconds, scores = {1: list[float](), 2: list[float]()}, {}
        for count in [1, 2] * bench.repeats:
            began = time.perf_counter()
            model = fit(sweeps=trials.SWEEPS, partitions=count, runner=on_threads(count))
            seconds[count].append(time.perf_counter() - began)
            scores[count] = trials.perplexity(model.topic_term, case, test)
        yield Row(f"{case.title}, wall s: one partition, two", *map(median, seconds.values()))
        yield Row(f"{case.title}, perplexity: two partitions, one", scores[2], scores[1])
        alone = 1000 * median(seconds[1]) / trials.SWEEPS
        for count in 2, 8, 64:
            meter = Meter()
            fit(sweeps=_FEW_SWEEPS, partitions=count, runner=meter)
            own = f"{case.title}, {count} partitions"
            sequential, slowest, size = (median(meter.sweeps[n][1:]) for n in meter.sweeps)
            yield Row(f"{own}, ms a sweep: sequential, the slowest", sequential, slowest)
            yield Row(f"{own}, ms a sweep: alone, projected", alone, sequential + slowest)
            yield Row(f"{own}, MB a sweep: to each, from all", size, meter.sent)


class Meter:
    """A runner that sweeps the partitions in turn, and notes what each sweep costs."""

    def __init__(self) -> None:
        self.sweeps: dict[str, list[float]] = {"sequential": [], "slowest": [], "received": []}
        self.sent, self._ended, self._links = 0.0, 0.0, defaultdict[int, Link](Link)

    def _megabytes(self, line: int, report: Any) -> float:
        """As it would travel to or from a cluster's worker."""
        return len(pickle.dumps(self._links[line].sent(report))) / 1e6

    @contextmanager
    def __call__(self, partitions: list[Partition]) -> Iterator[CallAll]:
        def call_all(method: Callable[..., Any], *args: Any) -> list[Any]:
            between, spent, results = time.process_time() - self._ended, dict[int, float](), []
            for number, partition in enumerate(partitions):
                began = time.process_time()
                results.append(method(partition, *args))
                spent[number] = time.process_time() - began
            if method is Partition.sweep:
                figures = 1000 * between, 1000 * max(spent.values()), self._megabytes(-1, args[0])
                for own, figure in zip(self.sweeps.values(), figures, strict=True):
                    own.append(figure)
                self.sent = sum(self._megabytes(*each) for each in enumerate(results))
            self._ended = time.process_time()
            return results

        yield call_all
