"""Measure the SNOW 2014 system and its paper's claims, and print Markdown tables."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from threadpoolctl import threadpool_limits

from benchmarks.snow import claims, plots, targets
from benchmarks.snow.cases import CASES, Row

PARTS = {
    "sentiment": (targets.sentiment_recall, None),
    "tags": (targets.tag_accuracy, None),
    "times": (targets.run_times, None),
    "perplexity": (claims.perplexity, plots.perplexity),
    "spaces": (claims.spaces, plots.spaces),
    "fineness": (claims.fineness, plots.fineness),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.snow", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of the corpora")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--plots", type=Path, help="a folder for the plots, such as docs/images")
    parser.add_argument("--record", type=Path, help="a folder that keeps finished parts for reuse")
    options = parser.parse_args()
    files = [options.corpora / case.file for case in CASES.values()]
    for path in [*files, options.plots, options.record]:
        if path is not None and not path.exists():
            parser.error(f"{path} is missing")
    for name in options.parts:
        measure, plot = PARTS[name]
        print(f"### {name}\n")
        rows = []
        with threadpool_limits(1):
            record = options.record and options.record / f"{name}.json"
            for row in _recorded(measure(options.corpora), record):
                if not rows:
                    print(f"| {' | '.join(row)} |\n{'|---' * len(row)}|")
                print(f"| {' | '.join(map(_cell, row.values()))} |", flush=True)
                rows.append(row)
        print()
        if plot and options.plots:
            plot(pl.DataFrame(rows), options.plots)


def _recorded(measurements: Iterator[Row], record: Path | None) -> Iterator[Row]:
    """Yield the rows in `record`, or else measure them and leave them there."""
    if record and record.exists():
        yield from json.loads(record.read_bytes())
        return
    rows = []
    for row in measurements:
        rows.append(row)
        yield row
    if record:
        record.write_text(json.dumps(rows), encoding="utf-8")


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return "" if value is None else str(value)
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 3}f}"


if __name__ == "__main__":
    main()
