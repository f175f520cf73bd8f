"""Run each system in a process of its own, on one thread, and take what that process cost."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.quality.streams import SLOT

OUR_MODES = {"live": [], "hindsight": ["--hindsight"]}
_TOPICTIDE = [sys.executable, "-m", "topictide"]
_METERED = [sys.executable, "-m", "benchmarks.quality.metered"]
_THREAD_POOLS = ["OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON"]
_ONE_THREAD = {f"{pool}_NUM_THREADS": "1" for pool in _THREAD_POOLS} | {"POLARS_MAX_THREADS": "1"}
_MAXRSS_PER_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e6 / 1024


class Outcome(NamedTuple):
    posts: Path  # a CSV file with the columns id, slot and chain
    seconds: float
    megabytes: float


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def time_topictide(stream: Path, run: Path, options: Sequence[str]) -> Cost:
    command = [*_TOPICTIDE, "run", str(stream), "-o", str(run), *options]
    start = time.perf_counter()
    done = subprocess.run(
        [*_METERED, *command], capture_output=True, text=True, env=_environment(), check=False
    )
    wall = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    cpu, maxrss = json.loads(done.stdout)
    return Cost(wall, cpu, maxrss / _MAXRSS_PER_MEGABYTE)


def run_topictide(stream: Path, mode: str, seed: int, scratch: Path) -> Outcome:
    run, posts = (scratch / f"{mode}-{seed}.{suffix}" for suffix in ("tide", "csv"))
    options = ["--slot", SLOT, "--seed", str(seed), "--workers", "1", *OUR_MODES[mode]]
    cost = time_topictide(stream, run, options)
    export = [*_TOPICTIDE, "export", str(run), "posts"]
    with posts.open("wb") as table:
        subprocess.run(export, stdout=table, check=True)
    return Outcome(posts, cost.cpu, cost.megabytes)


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
            posts, megabytes = (
                scratch / f"{cost['mode']}.csv",
                cost["maxrss"] / _MAXRSS_PER_MEGABYTE,
            )
            yield cost["mode"], Outcome(posts, cost["seconds"], megabytes)
    if process.returncode:
        sys.exit("BERTopic failed: its own message is above.")


def _environment() -> dict[str, str]:
    # BERTopic's script forks, which Numba's OpenMP layer and the tokenizers' threads don't allow.
    forkable = {"NUMBA_THREADING_LAYER": "workqueue", "TOKENIZERS_PARALLELISM": "false"}
    return os.environ | _ONE_THREAD | forkable
