"""Reading and storing raw tweets: against a bare parse, and on ten times the input."""

import json
import sys
import time
from datetime import date, datetime, timedelta
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.metered import Metered
from topictide.records import Post
from topictide.sources import InputOptions, read_posts
from topictide.sources.formats.unpacking import read_bytes
from topictide.store.database import Database

_ROUNDS = 7
_FILES = 500
_TIME = "%a %b %d %H:%M:%S %z %Y"


def parse(path: Path) -> None:
    with path.open(encoding="utf-8") as file:
        for line in file:
            json.loads(line)


def store(path: Path) -> None:
    """What `topictide run` does before it models."""
    with Database(path.with_suffix(".tide")).creating() as session, session.transaction():
        session.ingest.store_records(session.inputs.noting(read_posts(path, InputOptions())), None)


def cost(tweets: str, folder: Path) -> None:
    path = _unpacked(tweets, folder)
    seconds: dict[str, list[float]] = {"parse": [], "store": []}
    for _ in range(_ROUNDS):
        for work in (parse, store):
            began = time.process_time()
            work(path)
            seconds[work.__name__].append(time.process_time() - began)
    bare, ours = median(seconds["parse"]), median(seconds["store"])
    print(f"json.loads {bare:.2f} s, read and store {ours:.2f} s: {ours / bare:.2f} times")


def scaling(tweets: str, folder: Path) -> None:
    once = _unpacked(tweets, folder)
    figures: dict[str, list[tuple[float, float]]] = {"read and store": [], "whole run": []}
    for path in (once, _repeated(once, 10)):
        # Timed inside, since the start of Python would flatter the ratio.
        output, usage = Metered("-m", __name__, path).finish()
        figures["read and store"].append((float(output), usage.megabytes))
        run = ("run", path, "-o", path.with_suffix(".whole.tide"), "--slot", "5m", "--workers", 1)
        usage = Metered("-m", "topictide", *run).finish()[1]
        figures["whole run"].append((usage.cpu, usage.megabytes))
    for name, pair in figures.items():
        _compare(name, pair)


def documents(tweets: str, folder: Path) -> None:
    """A folder of text files, each of twenty tweets, and one of ten times as many."""
    posts = islice(read_posts(tweets, InputOptions()), 2000)
    texts = [post.text for post in posts if isinstance(post, Post)]
    figures = []
    for count in (_FILES, 10 * _FILES):
        (path := folder / f"files-{count}").mkdir()
        for number in range(count):
            text = "\n\n".join(Random(number).sample(texts, 20))
            day = date(2000, 1, 1) + timedelta(number % 3650)
            (path / f"{day} no {number}.txt").write_text(text, encoding="utf-8")
        output, usage = Metered("-m", __name__, path).finish()
        figures.append((float(output), usage.megabytes))
    _compare(f"{_FILES:,} to {10 * _FILES:,} files", figures)


def _compare(name: str, figures: list[tuple[float, float]]) -> None:
    (seconds, memory), (more_seconds, more_memory) = figures
    print(
        f"{name}: {seconds:.2f} s to {more_seconds:.2f} s ({more_seconds / seconds:.1f} times),",
        f"{memory:.0f} MB to {more_memory:.0f} MB ({more_memory / memory:.2f} times)",
    )


def _unpacked(tweets: str, folder: Path) -> Path:
    path = folder / "once.jsonl"
    with path.open("wb") as file:
        file.writelines(read_bytes(Path(tweets)))
    return path


def _repeated(path: Path, copies: int) -> Path:
    """Each copy has new ids and comes two hours later, so the stream is longer but as dense."""
    longer = path.with_name("longer.jsonl")
    with longer.open("w", encoding="utf-8") as file:
        for copy in range(copies):
            with path.open(encoding="utf-8") as lines:
                for tweet in map(json.loads, lines):
                    moved = datetime.strptime(tweet["created_at"], _TIME) + timedelta(
                        hours=2 * copy
                    )
                    id = tweet["id"] + (copy * 7_200_000 << 22)
                    tweet.update(id=id, id_str=str(id), created_at=moved.strftime(_TIME))
                    file.write(json.dumps(tweet) + "\n")
    return longer


if __name__ == "__main__":
    began = time.process_time()
    store(Path(sys.argv[1]))
    print(time.process_time() - began)
