"""Check the front pages of public streams, and print their top labels for a reader to judge."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path

import topictide
from benchmarks.front_pages import targets
from benchmarks.metered import Metered
from benchmarks.quality.streams import AUDITED, STREAMS, Stream
from topictide.queries import ranking

_STREAMS = {name: stream for name, stream in STREAMS.items() if stream.mix is None} | {
    "crisislex_t6": Stream("crisislex_t6", slot="1h"),
    "news_articles_2017": Stream("news_articles_2017"),
    "snow2014_head": Stream("snow2014_head", slot="15m"),
}
_PARTS = ("ranks", "subjects", "labels", "speed")
_TIMED = ([], ["--slot", "2011-03-11"], ["--search", "libya"], ["--search", '"nuclear plant" -us'])
_LABELS, _TRIALS = 20, 5


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.front_pages", description=__doc__)
    add = parser.add_argument
    add("corpora", type=Path, help="the folder of NAME.jsonl.gz files and audits.json")
    add("runs", type=Path, help="a folder for NAME.tide; a run that is there is used as it is")
    add("--parts", nargs="+", choices=_PARTS, default=_PARTS)
    add("--streams", nargs="+", choices=_STREAMS, default=_STREAMS, help="for the part `labels`")
    options = parser.parse_args()
    subjects = json.loads((options.corpora / "audits.json").read_bytes())

    def file(name: str) -> Path:
        path, stream = options.runs / f"{name}.tide", _STREAMS[name]
        if not path.exists():
            options.runs.mkdir(parents=True, exist_ok=True)
            topictide.track(stream.source(options.corpora), path, slot=stream.slot).close()
        return path

    if "ranks" in options.parts:
        for name, check in ("wire_2011", targets.wire), ("health_tweets", targets.demo):
            _table(name, check(topictide.open(file(name)), subjects[name]))
    if "subjects" in options.parts:
        runs = ((topictide.open(file(name)), subjects[name]) for name in AUDITED)
        figures = [figure for pair in runs for figure in targets.subject_labels(*pair)]
        held = sum(figure.holds for figure in figures)
        _table(f"Labels that name their audited subject: {held} of {len(figures)}", figures)
    if "labels" in options.parts:
        for name in options.streams:
            _labels(name, file(name))
    if "speed" in options.parts:
        _speed(file("wire_2011"))


def _table(title: str, figures: Iterable[targets.Figure]) -> None:
    print(f"\n## {title}\n\n| | Measured | Holds |\n|---|---|---|")
    for target, measured, holds in figures:
        print(f"| {target} | {measured} | {'yes' if holds else 'NO'} |")


def _labels(name: str, path: Path) -> None:
    print(f"\n## {name}\n\n| Label | Kind | Posts | Headline |\n|---|---|---|---|")
    with topictide.open(path)._view() as stories:
        for story in stories.several(ranking.top(stories, _LABELS).stories):
            print(f"| {story.label} | {story.kind} | {story.posts} | {story.headline} |")


def _speed(path: Path) -> None:
    """The best of several trials, beside a Python that only imports what any command must."""
    commands = {
        "python -c 'import polars, numpy, rich.console'": [
            "-c",
            "import polars, numpy, rich.console",
        ]
    }
    commands |= {
        " ".join(["show", *more]): ["-m", "topictide", "show", path, *more] for more in _TIMED
    }
    print("\n## Speed on wire_2011\n\n| Command | Seconds | CPU seconds |\n|---|---|---|")
    for name, arguments in commands.items():
        costs = [Metered(*arguments).finish()[1] for _ in range(_TRIALS)]
        print(f"| `{name}` | {min(c.wall for c in costs):.2f} | {min(c.cpu for c in costs):.2f} |")


if __name__ == "__main__":
    main()
