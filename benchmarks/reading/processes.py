"""What a child process cost."""

import os
import subprocess
import sys
from typing import NamedTuple


class Usage(NamedTuple):
    cpu_seconds: float
    megabytes: float


def start(*arguments: object) -> subprocess.Popen[bytes]:
    command = [sys.executable, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def finish(process: subprocess.Popen[bytes]) -> tuple[bytes, Usage]:
    """Wait for it. Return the rest of its output, and its CPU time and peak memory."""
    with process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{process.args!r} failed")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return output, Usage(usage.ru_utime + usage.ru_stime, kilobytes / 1024)
