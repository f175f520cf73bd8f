"""What the parts of the speed benchmark share."""

import dataclasses
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.metered import Cost
from benchmarks.quality.systems import time_topictide


class Row(NamedTuple):
    name: str
    first: float
    second: float


@dataclasses.dataclass(frozen=True)
class Bench:
    corpora: Path
    scratch: Path
    release: Path | None  # a checkout of an earlier release
    repeats: int
    slots: int  # of the million-tweet day

    def corpus(self, name: str) -> Path:
        return self.corpora / f"{name}.jsonl.gz"

    def run(self, stream: Path, *options: str, **environment: str) -> Cost:
        """Make `run.tide` anew."""
        (out := self.scratch / "run.tide").unlink(missing_ok=True)
        return time_topictide(stream, out, options, environment)

    def in_turn(self, *trials: Callable[[], Cost]) -> list[Cost]:
        """Return each trial's medians, from rounds in which they alternate."""
        rounds = [[trial() for trial in trials] for _ in range(self.repeats)]
        return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]
