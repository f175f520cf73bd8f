"""Score topictide and BERTopic on labelled streams, and print Markdown tables."""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.quality.streams import STREAMS
from benchmarks.quality.systems import OUR_MODES, Outcome, has_bertopic, run_bertopic, run_topictide

SYSTEMS = [*OUR_MODES, "bertopic"]
_SCORES = {
    "f1": "F1",
    "precision": "Precision",
    "recall": "Recall",
    "ami": "AMI",
    "onsets": "Onsets",
}
_HEADER = ["System", "Seeds", *_SCORES.values(), "F1 range", "Groups", "CPU s", "Peak MB"]


def main() -> None:
    options = _options()
    if "bertopic" in options.systems and not has_bertopic(options.bertopic_python):
        options.systems = [system for system in options.systems if system != "bertopic"]
        print(
            f"Skipping BERTopic, which {options.bertopic_python} cannot import: "
            "install bertopic, or give --bertopic-python.",
            file=sys.stderr,
        )
    for name in options.streams:
        with TemporaryDirectory() as folder:
            stream = STREAMS[name].file(options.corpora, Path(folder))
            print(f"### {name}\n")
            _print_row(_HEADER)
            _print_row(["---"] * len(_HEADER))
            for system, outcomes in _outcomes(stream, options, Path(folder)):
                _print_row([system, *_cells(outcomes, stream, options.scorer)])
            print()


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of NAME.jsonl.gz files")
    parser.add_argument("--scorer", type=Path, help="default: CORPORA/../tools/score.py")
    parser.add_argument("--streams", nargs="+", choices=STREAMS, default=list(STREAMS))
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--seeds", type=int, default=3, help="topictide's runs; BERTopic has one")
    parser.add_argument(
        "--bertopic-python", default=sys.executable, help="a Python that has BERTopic"
    )
    options = parser.parse_args()
    options.scorer = options.scorer or options.corpora.resolve().parent / "tools" / "score.py"
    sources = [STREAMS[name].source(options.corpora) for name in options.streams]
    for path in [*sources, options.scorer]:
        if not path.is_file():
            parser.error(f"{path} is missing")
    if options.seeds < 1:
        parser.error("--seeds takes 1 or more")
    return options


def _outcomes(
    stream: Path, options: argparse.Namespace, scratch: Path
) -> Iterator[tuple[str, list[Outcome]]]:
    for mode in OUR_MODES:
        if mode in options.systems:
            runs = [run_topictide(stream, mode, seed, scratch) for seed in range(options.seeds)]
            yield f"topictide, {mode}", runs
    if "bertopic" in options.systems:
        for mode, outcome in run_bertopic(stream, options.bertopic_python, scratch):
            yield f"BERTopic, {mode}", [outcome]


def _cells(outcomes: list[Outcome], stream: Path, scorer: Path) -> list[str]:
    scores = [
        json.loads(subprocess.check_output([sys.executable, scorer, stream, outcome.posts]))
        for outcome in outcomes
    ]
    f1 = [score["f1"] for score in scores]
    return [
        str(len(outcomes)),
        *(f"{mean(score[name] for score in scores):.3f}" for name in _SCORES),
        f"{min(f1):.3f} to {max(f1):.3f}" if len(f1) > 1 else "",
        f"{mean(score['groups'] for score in scores):.0f}",
        f"{mean(outcome.seconds for outcome in outcomes):,.1f}",
        f"{max(outcome.megabytes for outcome in outcomes):,.0f}",
    ]


def _print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
