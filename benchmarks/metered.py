"""Run Python in a process of its own, and take its CPU time and peak memory.

A process's peak memory starts at its parent's, so this small module stands between the two.
"""

import json
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from typing import NamedTuple

_MAXRSS_PER_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e6 / 1024


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


class Metered:
    """Starts at once. Its output can be read from `stdout` while it runs."""

    def __init__(
        self,
        *arguments: object,
        environment: Mapping[str, str] | None = None,
        python: str = sys.executable,
    ) -> None:
        self._command = [python, *map(str, arguments)]
        # A pipe that nobody reads meanwhile could fill, and stop the process.
        self._messages = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-m", __name__, *self._command],
            stdout=subprocess.PIPE,
            stderr=self._messages,
            env=environment,
        )
        assert self._process.stdout is not None
        self.stdout = self._process.stdout

    def interrupt(self) -> None:
        self._process.send_signal(signal.SIGINT)

    def finish(self) -> tuple[bytes, Cost]:
        """Wait for it. Return the rest of its output, and its cost."""
        with self._process, self._messages:
            output = self.stdout.read()
            failed = self._process.wait()
            self._messages.seek(0)
            messages = self._messages.read().decode(errors="replace")
        if failed:
            sys.exit(f"{' '.join(self._command)} failed:\n{messages}")
        return output, Cost(*json.loads(messages.splitlines()[-1]))


def peak_megabytes(*processes: int) -> float:
    """Return the largest resident size of any one process, of those `resource.RUSAGE_*` names."""
    return max(resource.getrusage(who).ru_maxrss for who in processes) / _MAXRSS_PER_MEGABYTE


def _measure(command: list[str]) -> int:
    began = time.perf_counter()
    signal.signal(signal.SIGINT, lambda number, _: process.send_signal(number))
    process = subprocess.Popen(command)
    if status := process.wait():
        return status
    wall, usage = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    cost = Cost(wall, usage.ru_utime + usage.ru_stime, peak_megabytes(resource.RUSAGE_CHILDREN))
    print(f"\n{json.dumps(cost)}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(_measure(sys.argv[1:]))
