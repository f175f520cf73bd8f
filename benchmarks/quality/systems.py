"""Run each system in a process of its own, on one thread, and take what that process cost."""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

import topictide
from benchmarks.metered import Cost, Metered
from benchmarks.quality.peers import PEERS

LEVELS = ("chain", "story", "strand")
_THREAD_POOLS = ["OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON"]
_ONE_THREAD = {f"{pool}_NUM_THREADS": "1" for pool in _THREAD_POOLS} | {"POLARS_MAX_THREADS": "1"}


class Outcome(NamedTuple):
    posts: pl.DataFrame  # id, slot, title, text, and a column for each level that the system has
    seconds: float
    megabytes: float


def time_topictide(
    stream: Path, run: Path, options: Sequence[str], environment: Mapping[str, str] | None = None
) -> Cost:
    command = ["-m", "topictide", "run", stream, "-o", run, *options]
    return Metered(*command, environment=_environment() | dict(environment or {})).finish()[1]


def run_topictide(stream: Path, settings: Sequence[str], scratch: Path, seed: int) -> Outcome:
    path = scratch / f"{seed}.tide"
    cost = time_topictide(stream, path, [*settings, "--seed", str(seed), "--workers", "1"])
    with topictide.open(path) as run:
        posts = run.posts()
    path.unlink()
    levels = [level for level in LEVELS if level in posts]
    return Outcome(posts.select("id", "slot", "title", "text", *levels), cost.cpu, cost.megabytes)


def can_run(peer: str, python: str) -> bool:
    check = f"import importlib.util as u, sys; sys.exit(u.find_spec('{PEERS[peer][0]}') is None)"
    try:
        return subprocess.run([python, "-c", check], check=False).returncode == 0
    except OSError:
        return False


def run_peer(peer: str, posts: pl.DataFrame, python: str, scratch: Path) -> dict[str, Outcome]:
    """Return the outcome of each setting of its sweep, on the posts that we read."""
    posts = posts.select("id", "slot", "title", "text").sort("slot", maintain_order=True)
    texts = [" ".join(filter(None, parts)) for parts in posts["title", "text"].rows()]
    file = scratch / "posts.json"
    file.write_text(json.dumps({"texts": texts, "slots": [str(slot) for slot in posts["slot"]]}))
    script = Path(__file__).with_name("peers.py")
    lines, cost = Metered(script, peer, file, environment=_environment(), python=python).finish()
    return {
        setting: Outcome(posts.with_columns(chain=pl.Series(groups)), seconds, cost.megabytes)
        for setting, groups, seconds in map(json.loads, lines.splitlines())
    }


def _environment() -> dict[str, str]:
    # An installed package has its bytecode, so a checkout must be free to keep its own.
    return (
        os.environ
        | _ONE_THREAD
        | {"TOKENIZERS_PARALLELISM": "false", "PYTHONDONTWRITEBYTECODE": ""}
    )
