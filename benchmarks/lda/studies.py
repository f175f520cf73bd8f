"""Measurements of our sampler alone: how many sweeps it needs, and what partitions cost."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

from benchmarks.lda.cases import BETA, CASES, Case, load
from benchmarks.lda.report import print_table
from benchmarks.lda.trials import SWEEPS, perplexity
from topictide.topics.lda import fit_topics
from topictide.topics.lda.counts import Counts
from topictide.topics.lda.partition import Partition
from topictide.topics.lda.runners import CallAll

_SWEEP_COUNTS = (10, 20, 50, 100, 200, 500)
_WINDOWS = ((1000, 30), (5000, 70), (15_000, 120), (15_000, 1000))  # Posts and topics.


def convergence(folder: Path) -> None:
    """Print perplexity against sweeps, as a mean over seeds, on corpora the size of a window."""
    rows = []
    for n_posts, n_topics in _WINDOWS:
        case = Case("health_tweets", n_topics, min(0.1, 5 / n_topics))
        train, test = load(folder, case.corpus, n_posts)
        fit = partial(fit_topics, *train, n_topics=n_topics, alpha=case.alpha, beta=BETA)
        seeds = range(max(1, 15_000 // n_posts))
        row = [f"{n_posts:,}", f"{n_topics:,}"]
        for sweeps in _SWEEP_COUNTS:
            models = (fit(sweeps=sweeps, seed=[seed]) for seed in seeds)
            total = sum(perplexity(model.topic_term, case, test) for model in models)
            row.append(f"{total / len(seeds):,.0f}")
        rows.append(row)
    print_table(["Tweets", "Topics", *(f"{n} sweeps" for n in _SWEEP_COUNTS)], rows)


class _Meter:
    """A runner that adds up the partitions' time and the bytes that would travel."""

    def __init__(self) -> None:
        self.all_seconds = self.slowest_seconds = 0.0
        self.sent = self.received = 0

    @contextmanager
    def __call__(self, partitions: list[Partition]) -> Iterator[CallAll]:
        def call_all(method: Callable[..., Any], *args: Any) -> list[Any]:
            results, seconds = [], []
            for partition in partitions:
                start = process_time()
                results.append(method(partition, *args))
                seconds.append(process_time() - start)
            self.all_seconds += sum(seconds)
            self.slowest_seconds += max(seconds)
            if method is Partition.sweep:
                self.sent += sum(map(_size, results))
                self.received += _size(args[0])
            return results

        yield call_all


def _size(counts: Counts) -> int:
    return sum(column.nbytes for column in counts)


def partitions(folder: Path) -> None:
    """Print AD-LDA's perplexity, and its time and traffic per sweep, beside the serial sampler."""
    rows = []
    for case in CASES["tweets-1000"], CASES["news-30"]:
        train, test = load(folder, case.corpus)
        fit = partial(fit_topics, *train, n_topics=case.n_topics, alpha=case.alpha, beta=BETA)
        for n_partitions in 1, 2, 20:
            fit(sweeps=1, seed=[1], partitions=n_partitions)  # Compiling is not timed.
            meter, start = _Meter(), process_time()
            model = fit(sweeps=SWEEPS, seed=[1], partitions=n_partitions, runner=meter)
            seconds = process_time() - start
            times = meter.slowest_seconds, seconds - meter.all_seconds
            per_sweep = (
                *(1000 * time for time in (times if n_partitions > 1 else (seconds, 0))),
                meter.sent / n_partitions / 1000,
                meter.received / 1000,
            )
            score = perplexity(model.topic_term, case, test)
            figures = (f"{figure / SWEEPS:,.1f}" for figure in per_sweep)
            rows.append([case.title, str(n_partitions), f"{score:,.0f}", *figures])
    columns = "Slowest partition, ms", "Summing, ms", "kB from each", "kB to each"
    print_table(["Case", "Partitions", "Perplexity", *columns], rows)


STUDIES = {"convergence": convergence, "partitions": partitions}
