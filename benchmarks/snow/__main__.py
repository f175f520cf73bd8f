"""Measure the SNOW 2014 system and its paper's claims, and print Markdown tables."""

import argparse
from pathlib import Path

import polars as pl
from threadpoolctl import threadpool_limits

from benchmarks.snow import claims, plots, targets
from benchmarks.snow.cases import CASES

PARTS = {
    "sentiment": (targets.sentiment_recall, None),
    "tags": (targets.tag_accuracy, None),
    "times": (targets.run_times, None),
    "perplexity": (claims.perplexity, plots.perplexity),
    "spaces": (claims.spaces, plots.spaces),
    "fineness": (claims.fineness, plots.fineness),
    "chains": (claims.chains, None),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.snow", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of the corpora")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--plots", type=Path, help="a folder for the plots, such as docs/images")
    options = parser.parse_args()
    for path in [*(options.corpora / case.file for case in CASES.values()), options.plots]:
        if path is not None and not path.exists():
            parser.error(f"{path} is missing")
    for name in options.parts:
        measure, plot = PARTS[name]
        print(f"### {name}\n")
        rows = []
        with threadpool_limits(1):
            for row in measure(options.corpora):
                if not rows:
                    print(f"| {' | '.join(row)} |\n{'|---' * len(row)}|")
                print(f"| {' | '.join(map(_cell, row.values()))} |", flush=True)
                rows.append(row)
        print()
        if plot and options.plots:
            plot(pl.DataFrame(rows), options.plots)


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return "" if value is None else str(value)
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 3}f}"


if __name__ == "__main__":
    main()
