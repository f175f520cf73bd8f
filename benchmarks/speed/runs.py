"""Ordinary runs: against a release, on two workers, small, appended to, and grown."""

import compileall
import gzip
import itertools
import os
import random
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

import topictide
from benchmarks.metered import Cost, Metered
from benchmarks.quality.systems import time_topictide
from benchmarks.speed import day
from benchmarks.speed.bench import Bench, Row

_ALONE = "--workers", "1"


def whole_runs(bench: Bench) -> Iterator[Row]:
    def report(**environment: str) -> Cost:
        """Of the run that has just been made."""
        command = "-m", "topictide", "report", bench.scratch / "run.tide"
        alone = os.environ | {"POLARS_MAX_THREADS": "1"} | environment
        return Metered(*command, environment=alone).finish()[1]

    for name in ("health_tweets", "wire_2011"):
        run = partial(bench.run, bench.corpus(name))
        trials = [partial(run, "--workers", "2"), partial(run, *_ALONE), report]
        if bench.release:
            old = {"PYTHONPATH": str(bench.release / "src")}
            trials += [partial(run, *_ALONE, **old), partial(report, **old)]
        two, one, page, *released = bench.in_turn(*trials)
        if released:
            yield Row(f"`{name}`, CPU s of `run`: now, the release", one.cpu, released[0].cpu)
            yield Row(f"`{name}`, CPU s of `report`: now, the release", page.cpu, released[1].cpu)
            both = one.cpu + page.cpu, released[0].cpu + released[1].cpu
            yield Row(f"`{name}`, CPU s of both: now, the release", *both)
            peaks = one.megabytes, released[0].megabytes
            yield Row(f"`{name}`, peak MB of `run`: now, the release", *peaks)
        yield Row(f"`{name}`, wall s: one worker, two", one.wall, two.wall)
        yield Row(f"`{name}`, CPU s: two workers, one", two.cpu, one.cpu)


def small_runs(bench: Bench) -> Iterator[Row]:
    stream = _lines(bench, "crisis_mix", 0, 300)
    own = Path(topictide.__file__).parents[1]
    sources = own, bench.release / "src" if bench.release else own

    def first(source: Path) -> Cost:
        """From a copy that has only what pip leaves: no kernels and no tables of words."""
        fresh = Path(mkdtemp(dir=bench.scratch))
        unkept = shutil.ignore_patterns("__pycache__")
        shutil.copytree(source / "topictide", fresh / "topictide", ignore=unkept)
        compileall.compile_dir(fresh, quiet=2)
        return bench.run(stream, PYTHONPATH=str(fresh), NUMBA_CACHE_DIR=str(fresh / "kernels"))

    later = [partial(bench.run, stream, PYTHONPATH=str(source)) for source in sources]
    for warm_up in later:
        warm_up()
    other = "the release" if bench.release else "again"
    for name, trials in ("", later), (", first run", [partial(first, each) for each in sources]):
        yield Row(
            f"300 posts{name}, wall s: now, {other}", *(c.wall for c in bench.in_turn(*trials))
        )


def appends(bench: Bench) -> Iterator[Row]:
    """Both runs end at the same post, so that the same open slot is fitted again."""
    more = _lines(bench, "wire_2011", 150_000, 150_100)

    def append(run: Path) -> Cost:
        return time_topictide(more, Path(shutil.copy(run, bench.scratch / "copy.tide")), _ALONE)

    runs = []
    for size in (150_000, 15_000):
        bench.run(_lines(bench, "wire_2011", 150_000 - size, 150_000), "--slot", "1d", *_ALONE)
        runs.append((bench.scratch / "run.tide").rename(bench.scratch / f"{size}.tide"))
    long, short = bench.in_turn(*(partial(append, run) for run in runs))
    yield Row("Appending 100 posts, CPU s: to 150,000, to 15,000", long.cpu, short.cpu)


def large_slot(bench: Bench) -> Iterator[Row]:
    texts = random.Random(0).sample(day.distinct_texts(bench.corpora), 100_000)
    streams = (day.write(bench.scratch / f"{n}.jsonl", iter([texts[:n]])) for n in (10**5, 10**4))
    large, small = bench.in_turn(
        *(partial(bench.run, s, "--slot", "15m", *_ALONE) for s in streams)
    )
    yield Row("One slot, CPU s: 100,000 distinct posts, 10,000", large.cpu, small.cpu)
    yield Row("One slot, peak MB: 100,000 distinct posts, 10,000", large.megabytes, small.megabytes)


def _lines(bench: Bench, corpus: str, first: int, end: int) -> Path:
    path = bench.scratch / f"{corpus}-{first}-{end}.jsonl"
    with gzip.open(bench.corpus(corpus)) as lines:
        path.write_bytes(b"".join(itertools.islice(lines, first, end)))
    return path
