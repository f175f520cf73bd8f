"""Score chains, stories and strands on public streams, and print Markdown tables."""

import argparse
import json
import shlex
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks.quality import audits, scoring, systems, tables
from benchmarks.quality.streams import AUDITED, STREAMS, read
from benchmarks.quality.systems import LEVELS, OUR_MODES, Outcome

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
            }
        if results[name]:
            tables.print_stream(name, results[name], subjects if options.by_subject else ())
    tables.print_summary(results)


def _options(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    add = parser.add_argument
    add("corpora", type=Path, help="the folder of NAME.jsonl.gz files and audits.json")
    add("--streams", nargs="+", choices=STREAMS, default=_SUMMARISED)
    add("--systems", nargs="+", choices=[*OUR_MODES, "bertopic"], default=["live"])
    add("--seeds", type=int, default=3, help="topictide's runs; BERTopic has one")
    add("--jobs", type=int, default=1, help="seeds to run side by side")
    add("--options", type=shlex.split, default=[], help="for topictide: --options='--window 5'")
    add("--by-subject", action="store_true", help="also print each audited subject")
    add("--bertopic-python", default=sys.executable, help="a Python that has BERTopic")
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
    if "bertopic" in options.systems and not systems.has_bertopic(options.bertopic_python):
        parser.error(f"{options.bertopic_python} cannot import bertopic: give --bertopic-python")
    return options


def _outcomes(
    file: Path, slot: str, options: argparse.Namespace, scratch: Path
) -> Iterator[tuple[str, list[Outcome]]]:
    for mode, flags in OUR_MODES.items():
        if mode in options.systems:
            settings = ["--slot", slot, *flags, *options.options]
            with ThreadPoolExecutor(options.jobs) as pool:
                run = partial(systems.run_topictide, file, settings, scratch)
                outcomes = list(pool.map(run, range(options.seeds)))
            yield f"topictide, {mode}", outcomes
    if "bertopic" in options.systems:
        if slot != "1d":
            print(f"Skipping BERTopic on {file.name}: its slots are days.", file=sys.stderr)
            return
        for mode, outcome in systems.run_bertopic(file, options.bertopic_python, scratch):
            yield f"BERTopic, {mode}", [outcome]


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
