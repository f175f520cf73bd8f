"""Time whole runs and the sampler in alternating rounds, and print one table of ratios."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import limits, million, partitions, runs, view
from benchmarks.speed.bench import Bench

PARTS = {
    "runs": runs.whole_runs,
    "small": runs.small_runs,
    "append": runs.appends,
    "reads": view.reads,
    "writes": view.writes,
    "slot": runs.large_slot,
    "day": million.whole_day,
    "sequential": limits.sequential_share,
    "partitions": partitions.two_partitions,
    "samplers": limits.samplers,
    "kernels": limits.released_samplers,
    "floors": limits.floors,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of NAME.jsonl.gz files")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--release", type=Path, help="a checkout of an earlier release")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--slots", type=int, default=96, help="of the million-tweet day")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        bench = Bench(
            options.corpora, Path(folder), options.release, options.repeats, options.slots
        )
        # Both versions compile their kernels before anything is timed.
        warm_up = bench.corpus("snow2014_head")
        bench.run(warm_up)
        if bench.release:
            bench.run(warm_up, PYTHONPATH=str(bench.release / "src"))
        print("| Measure | First | Second | Ratio |\n|---|---|---|---|")
        for part in options.parts:
            for name, first, second in PARTS[part](bench):
                cells = f"{first:,.2f}", f"{second:,.2f}", f"{first / second:.2f}"
                print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
