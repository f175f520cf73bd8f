"""Reading the stored view, and the writes that refresh it, against a release."""

import gzip
import itertools
import json
import os
import shutil
import time
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from statistics import median

import topictide
from benchmarks.metered import Cost, Metered
from benchmarks.speed.bench import Bench, Row
from topictide.slots import Calendar

_ALONE = "--workers", "1"
_STORIES = """
import sys, time, topictide
run = topictide.open(sys.argv[1])
began = time.process_time(); run.stories(); print(time.process_time() - began)"""


def reads(bench: Bench) -> Iterator[Row]:
    runs = _made(bench, bench.corpus("health_tweets"), "1w")
    for command, *rest in ("export", "stories"), ("export", "strands"), ("show", "--search=ebola"):
        now, old = bench.in_turn(*(partial(_time, *pair, command, *rest) for pair in runs))
        yield Row(f"`{command} {rest[0]}`, CPU s: now, the release", now.cpu, old.cpu)

    (path, _), (released, environment) = _made(bench, bench.corpus("wire_2011"), "1d")
    whole = float(Metered("-c", _STORIES, released, environment=environment).finish()[0])
    with topictide.open(path) as run:
        story = run.stories().sort("posts")["story"][-1]
        for name, ask in {
            "50 posts of the largest story": partial(run.posts, story=story, limit=50, offset=50),
            "`search('tsunami')`": partial(run.search, "tsunami"),
            "50 posts of that search": partial(run.posts, search="tsunami", limit=50),
        }.items():
            yield Row(f"{name}, CPU ms: now, the release's `stories()`", _ms(ask), 1e3 * whole)


def writes(bench: Bench) -> Iterator[Row]:
    """The long and the short run end at the same post, and get the same next slot."""
    for corpus, slot in ("health_tweets", "1w"), ("wire_2011", "1d"):
        *past, following = _by_slot(bench.corpus(corpus), slot)[:-2]
        more = _saved(bench, "next", [following])
        long = _made(bench, _saved(bench, "long", past), slot)
        short = _made(bench, _saved(bench, "short", past[-len(past) // 10 :]), slot)[0]
        for name, write in ("one more slot", partial(_append, more)), ("a merge", _merge):
            now, old, brief = bench.in_turn(*(partial(write, *pair) for pair in [*long, short]))
            yield Row(f"`{corpus}`, {name}, CPU s: now, the release", now.cpu, old.cpu)
            yield Row(f"`{corpus}`, {name}, CPU s: the whole, a tenth", now.cpu, brief.cpu)


def _made(bench: Bench, stream: Path, slot: str) -> list[tuple[Path, dict[str, str]]]:
    """Return a run of this version and one of the release, each with the way to call its maker."""
    source = bench.release / "src" if bench.release else Path(topictide.__file__).parents[1]
    made = []
    for number, own in enumerate([{}, {"PYTHONPATH": str(source)}]):
        bench.run(stream, "--slot", slot, **own)
        path = (bench.scratch / "run.tide").rename(bench.scratch / f"{stream.stem}{number}.tide")
        made.append((path, {**os.environ, **own}))
    return made


def _time(run: Path, environment: dict[str, str], command: str, *arguments: object) -> Cost:
    return Metered("-m", "topictide", command, run, *arguments, environment=environment).finish()[1]


def _append(posts: Path, run: Path, environment: dict[str, str]) -> Cost:
    return _time(posts, environment, "run", "-o", _copy(run), *_ALONE)


def _merge(run: Path, environment: dict[str, str]) -> Cost:
    """Of the stories in tenth and eleventh place by size."""
    with topictide.open(run) as opened:
        stories = opened.stories().sort("posts", descending=True)["story"][9:11]
    return _time(_copy(run), environment, "edit", "merge", *stories)


def _copy(run: Path) -> Path:
    return Path(shutil.copy(run, run.with_name("copy.tide")))


def _ms(ask: Callable[[], object]) -> float:
    def once() -> float:
        began = time.process_time()
        ask()
        return time.process_time() - began

    return 1e3 * median(once() for _ in range(9))


def _by_slot(corpus: Path, slot: str) -> list[list[bytes]]:
    start = Calendar(slot, "UTC").start

    def slot_of(line: bytes) -> int:
        return start(int(datetime.fromisoformat(json.loads(line)["time"]).timestamp() * 1e6))

    with gzip.open(corpus) as lines:
        return [[*own] for _, own in itertools.groupby(lines, slot_of)]


def _saved(bench: Bench, name: str, slots: list[list[bytes]]) -> Path:
    (path := bench.scratch / f"{name}.jsonl").write_bytes(b"".join(map(b"".join, slots)))
    return path
