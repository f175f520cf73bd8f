"""Score chains, stories and strands on public streams, and print Markdown tables."""

import argparse
import json
import shlex
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks.quality import audits, scoring, systems, tables
from benchmarks.quality.peers import PEERS
from benchmarks.quality.streams import AUDITED, STREAMS, read
from benchmarks.quality.systems import LEVELS, Outcome

_Judge = Callable[[pl.DataFrame], dict[str, dict[str, float]]]
_SUMMARISED = list(dict.fromkeys(stream for row in tables.SUMMARY for stream in row.streams))


def main(arguments: list[str] | None = None) -> None:
    options = _options(arguments)
    results = {}
    for name in options.streams:
        subjects = options.subjects[name] if name in AUDITED else {}
        with TemporaryDirectory() as folder:
            file = STREAMS[name].file(options.corpora, Path(folder))
            if subjects:
                judge = partial(_audited, subjects)
            else:
                judge = partial(_scored, pl.DataFrame(read(file), scoring.TRUTH))
            results[name] = {
                system: [tables.Scored(judge(o.posts), o.seconds, o.megabytes) for o in outcomes]
                for system, outcomes in _outcomes(file, STREAMS[name].slot, options, Path(folder))
            } | dict(_peers(name, file, judge, options, Path(folder)))
        if results[name]:
            tables.print_stream(name, results[name], subjects if options.by_subject else ())
    tables.print_summary(results)


def _options(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    add = parser.add_argument
    add("corpora", type=Path, help="the folder of NAME.jsonl.gz files and audits.json")
    add("--streams", nargs="+", choices=STREAMS, default=_SUMMARISED)
    add("--systems", nargs="+", choices=["topictide", *PEERS], default=["topictide"])
    add("--seeds", type=int, default=1, help="topictide's runs; a peer has one")
    add("--jobs", type=int, default=1, help="seeds to run side by side")
    add("--options", type=shlex.split, default=[], help="for topictide: --options='--window 5'")
    add("--by-subject", action="store_true", help="also print each audited subject")
    add("--peer-python", default=sys.executable, help="a Python that has the peers")
    options = parser.parse_args(arguments)
    if min(options.seeds, options.jobs) < 1:
        parser.error("--seeds and --jobs take 1 or more")
    audited = [name for name in options.streams if name in AUDITED]
    patterns = options.corpora / "audits.json"
    files = [STREAMS[name].source(options.corpora) for name in options.streams]
    for path in [*files, patterns] if audited else files:
        if not path.is_file():
            parser.error(f"{path} is missing: see docs/benchmarks.md, or choose other --streams")
    options.subjects = json.loads(patterns.read_bytes()) if audited else {}
    for name in audited:
        if not options.subjects.get(name):
            parser.error(f"{patterns} has no subjects for {name}")
    for peer in PEERS.keys() & options.systems:
        if not systems.can_run(peer, options.peer_python):
            parser.error(f"{options.peer_python} lacks {PEERS[peer][0]}: give --peer-python")
    return options


def _outcomes(
    file: Path, slot: str, options: argparse.Namespace, scratch: Path
) -> Iterator[tuple[str, list[Outcome]]]:
    if "topictide" in options.systems:
        with ThreadPoolExecutor(options.jobs) as pool:
            run = partial(systems.run_topictide, file, ["--slot", slot, *options.options], scratch)
            outcomes = list(pool.map(run, range(options.seeds)))
        yield "topictide", outcomes


def _peers(
    name: str, file: Path, judge: _Judge, options: argparse.Namespace, scratch: Path
) -> Iterator[tuple[str, list[tables.Scored]]]:
    """Yield each peer at the setting that is best by the stream's own figure."""
    peers = [peer for peer in PEERS if peer in options.systems]
    if peers:
        posts = systems.run_topictide(file, ["--slot", STREAMS[name].slot], scratch, 0).posts
    figure = tables.FIRST_FIGURE.get(name, ("", "f1"))[1]
    for peer in peers:
        outcomes = systems.run_peer(peer, posts, options.peer_python, scratch)
        scored = {s: tables.Scored(judge(o.posts), *o[1:]) for s, o in outcomes.items()}
        best = max((result.figures["chain"][figure], s) for s, result in scored.items())[1]
        print(f"On {name}, {peer} is best with {best}.\n")
        yield peer, [scored[best]]


def _scored(truth: pl.DataFrame, posts: pl.DataFrame) -> dict[str, dict[str, float]]:
    return {level: scoring.score(truth, posts, level) for level in LEVELS if level in posts}


def _audited(subjects: audits.Subjects, posts: pl.DataFrame) -> dict[str, dict[str, float]]:
    choices = {level: [level] for level in LEVELS if level in posts}
    if "story" in posts and "strand" in posts:
        choices[tables.EITHER] = ["story", "strand"]
    audit = audits.Audit(subjects, posts)
    return {name: audits.figures(audit.matches(levels)) for name, levels in choices.items()}


if __name__ == "__main__":
    main()
