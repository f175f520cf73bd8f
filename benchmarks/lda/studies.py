"""Measurements of our sampler alone: how many sweeps it needs, and what partitions cost."""

from functools import partial
from pathlib import Path

from benchmarks.lda.cases import BETA, CASES, Case, load
from benchmarks.lda.report import print_table
from benchmarks.lda.trials import SWEEPS, perplexity
from topictide.topics.lda import fit_topics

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


def partitions(folder: Path) -> None:
    """Print AD-LDA's perplexity beside the serial sampler's."""
    rows = []
    for case in CASES["tweets-1000"], CASES["news-30"]:
        train, test = load(folder, case.corpus)
        fit = partial(fit_topics, *train, n_topics=case.n_topics, alpha=case.alpha, beta=BETA)
        for count in 1, 2, 20:
            model = fit(sweeps=SWEEPS, seed=[1], partitions=count)
            rows.append(
                [case.title, str(count), f"{perplexity(model.topic_term, case, test):,.0f}"]
            )
    print_table(["Case", "Partitions", "Perplexity"], rows)


STUDIES = {"convergence": convergence, "partitions": partitions}
