"""python -m benchmarks.report CORPORA [--slots 96]"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.metered import Metered
from benchmarks.speed import day


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--slots", type=int, default=96)
    arguments = parser.parse_args()
    slots = day.slots(day.distinct_texts(arguments.corpora), arguments.slots, day.POSTS_PER_SLOT)
    with tempfile.TemporaryDirectory() as folder:
        stream = day.write(Path(folder, "day.jsonl"), slots)
        modelling = day.run(stream, workers=1).cpu
        report = Metered("-m", "topictide", "report", stream.with_suffix(".tide"))
        seconds = report.finish()[1].cpu
        megabytes = stream.with_suffix(".html").stat().st_size / 1e6
    print("| Page MB | Report CPU s | Run CPU s | Ratio |\n|---|---|---|---|")
    print(f"| {megabytes:.1f} | {seconds:.1f} | {modelling:.1f} | {seconds / modelling:.2f} |")


if __name__ == "__main__":
    main()
