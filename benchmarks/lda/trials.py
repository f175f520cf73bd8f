"""Time each fit in a process of its own, and score the results with one evaluator."""

import json
import multiprocessing
import os
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from benchmarks.lda.cases import BETA, Case, Documents
from benchmarks.lda.libraries import OURS, SAMPLERS, VARIATIONAL, Fit
from benchmarks.metered import peak_megabytes

SWEEPS = 150
EQUAL_QUALITY = 1.02
_CURVE_SWEEPS = (10, 30)
_OWN_CURVE_SWEEPS = (2, 5, 10, 20, 30, 60)
_VARIATIONAL_SECONDS = 12  # No new pass starts after this.
_VARIATIONAL_MAX_TOPICS = 100  # With more, the passes would take up most of the benchmark.


class Trial(NamedTuple):
    library: str
    sweeps: int
    seconds: float
    peak_megabytes: float
    perplexity: float
    log_likelihood: float  # Of the training tokens and their topics, per token.


def run_case(
    case: Case,
    train: Documents,
    test: Documents,
    libraries: list[str],
    repeats: int,
    peer_curves: bool,
) -> list[Trial]:
    """Run every library once, then ours and the fastest peer in turn until both have `repeats`."""
    trials: list[Trial] = []

    def run(library: str, sweeps: int, seed: int) -> None:
        print(f"{case.title}: {library}, seed {seed}", file=sys.stderr)
        with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
            fits, peak = process.submit(_fit, library, train, case, sweeps, seed).result()
        for fit in fits:
            scores = perplexity(fit.topic_term, case, test), _log_likelihood(fit, case, train)
            trials.append(Trial(library, fit.sweeps, fit.seconds, peak, *scores))

    samplers = [library for library in libraries if library in SAMPLERS]
    for library in samplers:
        run(library, SWEEPS, 1)
    rival = fastest_peer(trials)
    for seed in range(2, repeats + 1):
        for library in (OURS, rival.library) if rival else (OURS,):
            run(library, SWEEPS, seed)
    for library in samplers if peer_curves else [OURS]:
        for sweeps in _OWN_CURVE_SWEEPS if library == OURS else _CURVE_SWEEPS:
            run(library, sweeps, 1)
    for library in libraries:
        if library in VARIATIONAL and case.n_topics <= _VARIATIONAL_MAX_TOPICS:
            run(library, SWEEPS, 1)
    return trials


def merge_with_record(path: Path, case: Case, trials: list[Trial]) -> list[Trial]:
    """Add the recorded trials that were not run again, and record the whole."""
    record = json.loads(path.read_text()) if path.exists() else {}
    fresh = {trial[:2] for trial in trials}
    recorded = map(Trial._make, record.get(case.title, []))
    record[case.title] = trials + [trial for trial in recorded if trial[:2] not in fresh]
    path.write_text(json.dumps(record))
    return record[case.title]


def medians(trials: list[Trial], library: str) -> list[Trial]:
    """Return a library's median trial for each number of sweeps, in rising order."""
    figures: dict[int, list[tuple[float, ...]]] = {}
    for trial in trials:
        if trial.library == library:
            figures.setdefault(trial.sweeps, []).append(trial[2:])
    return [
        Trial(library, sweeps, *map(median, zip(*rows, strict=True)))
        for sweeps, rows in sorted(figures.items())
    ]


def fastest_peer(trials: list[Trial]) -> Trial | None:
    """Return the fastest other sampler among those whose perplexity is about as low as ours."""
    ours, *peers = (curve[-1] for name in SAMPLERS if (curve := medians(trials, name)))
    as_good = (peer for peer in peers if peer.perplexity <= ours.perplexity * EQUAL_QUALITY)
    return min(as_good, key=lambda peer: peer.seconds, default=None)


def perplexity(topic_term: csr_array, case: Case, test: Documents) -> float:
    # Imported here so that Numba does not count towards the memory of the other libraries.
    from topictide.topics.lda.heldout import FixedTopics

    topics = FixedTopics(topic_term, case.alpha, BETA)
    return topics.complete_documents(test.tokens, test.offsets).perplexity


def _fit(
    library: str, train: Documents, case: Case, sweeps: int, seed: int
) -> tuple[list[Fit], float]:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    fits = []
    for fit in (SAMPLERS | VARIATIONAL)[library](train, case, sweeps, seed):
        fits.append(fit)
        if fit.seconds > _VARIATIONAL_SECONDS:
            break
    return fits, peak_megabytes(resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)


def _log_likelihood(fit: Fit, case: Case, train: Documents) -> float:
    if fit.assignments is None:
        return np.nan
    lengths = np.diff(train.offsets)
    docs = np.repeat(np.arange(len(lengths)), lengths)
    doc_topic = csr_array(
        (np.ones(len(docs)), (docs, fit.assignments)), (len(lengths), case.n_topics)
    )
    total = _log_dirichlet_multinomial(doc_topic, case.alpha)
    return (total + _log_dirichlet_multinomial(fit.topic_term, BETA)) / len(docs)


def _log_dirichlet_multinomial(counts: csr_array, prior: float) -> float:
    from scipy.special import gammaln

    prior_sum = prior * counts.shape[1]
    cells = gammaln(counts.data + prior) - gammaln(prior)
    return cells.sum() - (gammaln(counts.sum(axis=1) + prior_sum) - gammaln(prior_sum)).sum()
