"""python -m benchmarks.stream CORPORA [--tests peer workers length] [--slots 96]"""

import argparse
import statistics
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.lda.cases import Case, Documents
from benchmarks.lda.libraries import SAMPLERS
from benchmarks.metered import Cost
from benchmarks.stream import day
from topictide import text
from topictide.settings import Settings
from topictide.topics.window import window_corpus

CASE = Case("the day", day.TOPICS, 0.005)
PEER = "topica-sparse"  # the fastest at 1,000 topics in benchmarks/lda
_SAMPLED_WINDOWS = 3


def peer_seconds(slots: list[list[str]], with_repeats: bool) -> float:
    """Return the peer's CPU time for every window, from a few, on the tokens that we model."""
    settings, seconds = Settings(), []
    for last in np.linspace(2, len(slots) - 1, _SAMPLED_WINDOWS).astype(int):
        terms = [text.count_terms(slot) for slot in slots[last - 2 : last + 1]]
        corpus, copies, _ = window_corpus(terms, settings)
        wanted = (copies.astype(int) if with_repeats else 1) * (corpus.lengths > 0)
        corpus = corpus.select(np.repeat(np.arange(len(corpus)), wanted))
        documents = Documents(corpus.tokens, corpus.offsets, len(corpus.vocabulary))
        seconds.append(next(SAMPLERS[PEER](documents, CASE, settings.iterations, 0)).seconds)
    # The first two windows are a third and two thirds full.
    return statistics.mean(seconds) * (len(slots) - 1)


def show(name: str, cost: Cost) -> None:
    print(f"| {name} | {cost.wall:.1f} | {cost.cpu:.1f} | {cost.megabytes:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    tests = ["peer", "workers", "length"]
    parser.add_argument("--tests", nargs="*", choices=tests, default=tests)
    parser.add_argument("--slots", type=int, default=96)
    arguments = parser.parse_args()
    texts = day.distinct_texts(arguments.corpora)
    slots = list(day.slots(texts, arguments.slots, day.POSTS_PER_SLOT))
    with tempfile.TemporaryDirectory() as folder:
        tenth = day.write(Path(folder, "tenth.jsonl"), iter(slots[: round(len(slots) / 10)]))
        whole = day.write(Path(folder, "whole.jsonl"), iter(slots))
        day.run(day.write(Path(folder, "warm.jsonl"), iter(slots[:2])), 1)  # compiles the kernels
        print("| Run | Wall s | CPU s | Peak MB |\n| --- | --- | --- | --- |")
        show(f"{len(slots)} slots, one worker", one := day.run(whole, 1))
        ratios = []
        if "workers" in arguments.tests:
            show(f"{len(slots)} slots, two workers", two := day.run(whole, 2))
            ratios.append(f"Two workers are {one.wall / two.wall:.2f} times as fast as one.")
        if "length" in arguments.tests:
            show(f"{round(len(slots) / 10)} slots, one worker", short := day.run(tenth, 1))
            ratios.append(
                f"{len(slots) / round(len(slots) / 10):.1f} times the slots take "
                f"{one.cpu / short.cpu:.1f} times the CPU time and "
                f"{one.megabytes / short.megabytes:.2f} times the memory."
            )
    if "peer" in arguments.tests:
        for with_repeats, given in ((True, "every post"), (False, "each distinct text once")):
            seconds = peer_seconds(slots, with_repeats)
            ratios.append(
                f"{PEER}, given {given}, needs {seconds:.0f} CPU s for the fits alone: "
                f"{seconds / one.cpu:.1f} times our whole run."
            )
    print("", *ratios, sep="\n")


if __name__ == "__main__":
    main()
