"""Test the dDTM paper's claims with `--preset ddtm`, and print Markdown tables."""

import argparse
import os
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from threadpoolctl import threadpool_limits

import topictide
from benchmarks.ddtm.cases import CASES, Case, Slot, load
from benchmarks.ddtm.models import ALPHA, MODELS, PEERS
from benchmarks.lda.report import print_table
from topictide import text
from topictide.analysis.evaluate.labels import label_counts, label_rows
from topictide.analysis.evaluate.likelihood import unseen
from topictide.slots import to_datetime
from topictide.topics.lda.heldout import FixedTopics

FIRST_TRAINING_SLOTS = 5
_LABELLED = "crisis_mix"
# The paper takes 30 topics a slot for news, and 5 for its small feed of tweets.
_SETTINGS = {
    "`--preset ddtm`": {"preset": "ddtm"},
    "`--preset ddtm --topics 5`": {"preset": "ddtm", "topics": 5},
    "Defaults": {},
}
_CORPORA = {name: case.corpus for name, case in CASES.items()} | {"chains": _LABELLED}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ddtm", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of NAME.jsonl.gz files")
    parser.add_argument("--tests", nargs="+", choices=_CORPORA, default=list(_CORPORA))
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--slots", type=int, help="how many of the last slots to use, from 6")
    options = parser.parse_args()
    for test in options.tests:
        if not (path := options.corpora / f"{_CORPORA[test]}.jsonl.gz").is_file():
            parser.error(f"{path} is missing")
    if options.slots is not None and options.slots <= FIRST_TRAINING_SLOTS:
        parser.error(f"--slots takes more than {FIRST_TRAINING_SLOTS}")
    os.environ["RAYON_NUM_THREADS"] = "1"
    threadpool_limits(1)
    models = list(filter(_is_installed, options.models))
    for test in options.tests:
        if test in CASES:
            case = CASES[test]._replace(n_slots=options.slots or CASES[test].n_slots)
            _next_slot(load(options.corpora, case), case, models)
        else:
            _chain_quality(options.corpora / f"{_LABELLED}.jsonl.gz")


def _is_installed(model: str) -> bool:
    if model in PEERS and not find_spec(model):
        print(f"Skipping {model}: install the `benchmarks` extra.", file=sys.stderr)
        return False
    return True


def _next_slot(slots: list[Slot], case: Case, models: list[str]) -> None:
    first, last = (to_datetime(slots[end].start, "UTC").date() for end in (0, -1))
    n_posts = sum(len(slot.posts) for slot in slots)
    print(f"### {case.corpus}\n\n{len(slots)} slots of {case.slot}, {first} to {last}, ", end="")
    print(f"{n_posts:,} posts. Log-likelihood per token of slot t + 1: higher is better.\n")
    steps = range(FIRST_TRAINING_SLOTS, len(slots))
    header = ["Model", "All", *(f"t = {t}" for t in steps), "CPU s", "Notes"]
    rows = [[MODELS[name][0], *_cells(name, slots, steps, case)] for name in models]
    print_table(header, rows)


def _cells(model: str, slots: list[Slot], steps: range, case: Case) -> Iterator[str]:
    scores, fits = [], []
    for t in steps:
        training = text.join([slot.modelled for slot in slots[:t]])
        test = unseen(slots[t].terms, training)
        fit = MODELS[model][1](slots[:t], training.vocabulary, case)
        topics = FixedTopics(fit.topic_term, ALPHA, fit.beta)
        scores.append(topics.complete_documents(test.tokens, test.offsets))
        fits.append(fit)
        print(f"{case.corpus}, {model}, t = {t}: {scores[-1]}, {fit[2:]}", file=sys.stderr)
    pooled = tuple(map(sum, zip(*scores, strict=True)))
    yield from (f"{total / n_tokens:.3f}" for total, n_tokens in [pooled, *scores])
    yield f"{sum(fit.seconds for fit in fits):.1f}"
    yield "; ".join(fit.note for fit in fits if fit.note)


def _chain_quality(path: Path) -> None:
    print(f"### {_LABELLED}\n\nDaily slots. Precision and recall count topics.\n")
    names = ["chain_precision", "chain_recall", "bcubed_f1", "ami", "onsets_caught"]
    rows = []
    for title, options in _SETTINGS.items():
        with topictide.track(path, slot="1d", keep_field="label", workers=1, **options) as run:
            # Not `run.evaluate`, which would also fit windows again for figures not shown here.
            with run._database.reading() as session:
                counts = label_counts(session, "label")
            found = dict(row[:2] for row in label_rows(counts, run.themes(), run.slots()["slot"]))
            cells = [f"{found[name].value:.3f}" for name in names]
            rows.append([title, str(len(run.chains())), *cells])
    print_table(["Settings", "Chains", "Precision", "Recall", "B-cubed F1", "AMI", "Onsets"], rows)


if __name__ == "__main__":
    main()
