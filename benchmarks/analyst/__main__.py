"""Measure validation, prediction, stories from examples and edits on public streams."""

import argparse
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

import topictide
from benchmarks.analyst import edits, labelled, prediction
from benchmarks.quality.streams import AUDITED, STREAMS, read

_PARTS = ("intervals", "examples", "predict", "edits")
_LABELLED = "event2012_chatter"
_FOREIGN = 20_000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.analyst", description=__doc__)
    add = parser.add_argument
    add("corpora", type=Path, help="the folder of NAME.jsonl.gz files")
    add("runs", type=Path, help="a folder for NAME.tide; a run that is there is used as it is")
    add("--parts", nargs="+", choices=_PARTS, default=_PARTS)
    add("--streams", nargs="+", choices=STREAMS, default=AUDITED, help="for the part `predict`")
    add("--events", type=int, help="for the part `examples`: so many at random; all by default")
    options = parser.parse_args()
    posts = read(STREAMS[_LABELLED].source(options.corpora))
    labels = {post["id"]: post["label"] for post in posts if post.get("label")}
    chatter = [post["text"] for post in posts if post.get("chatter")][:_FOREIGN]

    with tempfile.TemporaryDirectory() as scratch:

        def copy(name: str) -> Path:
            path, stream = options.runs / f"{name}.tide", STREAMS[name]
            if not path.exists():
                options.runs.mkdir(parents=True, exist_ok=True)
                source = stream.file(options.corpora, Path(scratch))
                topictide.track(source, path, slot=stream.slot).close()
            return shutil.copy(path, Path(scratch, path.name))

        if "intervals" in options.parts:
            _table(f"Intervals on {_LABELLED}", labelled.intervals(copy(_LABELLED), labels))
        if "examples" in options.parts:
            rows = labelled.examples(copy(_LABELLED), labels, options.events)
            _table(f"Five examples on {_LABELLED}", rows)
        if "predict" in options.parts:
            _table("Prediction", (prediction.figures(copy(n), chatter) for n in options.streams))
        if "edits" in options.parts:
            _table("Edits on wire_2011, in seconds", edits.timings(copy("wire_2011")))


def _table(title: str, rows: Iterable[dict[str, object]]) -> None:
    print(f"\n## {title}\n")
    for number, row in enumerate(rows):
        if not number:
            print(f"| {' | '.join(row)} |\n{'|---' * len(row)}|")
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row.values())
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
