"""Run each system in a process of its own, on one thread, and take what that process cost."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

import topictide
from benchmarks.metered import MAXRSS_PER_MEGABYTE, Cost, Metered

LEVELS = ("chain", "story", "strand")
OUR_MODES = {"live": [], "hindsight": ["--hindsight"]}
_THREAD_POOLS = ["OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON"]
_ONE_THREAD = {f"{pool}_NUM_THREADS": "1" for pool in _THREAD_POOLS} | {"POLARS_MAX_THREADS": "1"}


class Outcome(NamedTuple):
    posts: pl.DataFrame  # id, slot, title, text, and a column for each level that the system has
    seconds: float
    megabytes: float


def time_topictide(stream: Path, run: Path, options: Sequence[str]) -> Cost:
    command = ["-m", "topictide", "run", stream, "-o", run, *options]
    return Metered(*command, environment=_environment()).finish()[1]


def run_topictide(stream: Path, settings: Sequence[str], scratch: Path, seed: int) -> Outcome:
    path = scratch / f"{seed}.tide"
    cost = time_topictide(stream, path, [*settings, "--seed", str(seed), "--workers", "1"])
    with topictide.open(path) as run:
        posts = run.posts()
    path.unlink()
    levels = [level for level in LEVELS if level in posts]
    return Outcome(posts.select("id", "slot", "title", "text", *levels), cost.cpu, cost.megabytes)


def has_bertopic(python: str) -> bool:
    check = "import importlib.util as u, sys; sys.exit(u.find_spec('bertopic') is None)"
    try:
        return subprocess.run([python, "-c", check], check=False).returncode == 0
    except OSError:
        return False


def run_bertopic(stream: Path, python: str, scratch: Path) -> Iterator[tuple[str, Outcome]]:
    command: Sequence[str | Path]
    command = [python, Path(__file__).with_name("bertopic_peer.py"), stream, scratch]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=_environment()) as process:
        for cost in map(json.loads, process.stdout or ()):
            posts = pl.read_csv(scratch / f"{cost['mode']}.csv", infer_schema=False)
            megabytes = cost["maxrss"] / MAXRSS_PER_MEGABYTE
            yield cost["mode"], Outcome(posts, cost["seconds"], megabytes)
    if process.returncode:
        sys.exit("BERTopic failed: its own message is above.")


def _environment() -> dict[str, str]:
    # BERTopic's script forks, which Numba's OpenMP layer and the tokenizers' threads don't allow.
    forkable = {"NUMBA_THREADING_LAYER": "workqueue", "TOKENIZERS_PARALLELISM": "false"}
    return os.environ | _ONE_THREAD | forkable
