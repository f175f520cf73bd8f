"""A fork keeps only the thread that made it, so polars would wait for its others for ever."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from topictide.errors import TopictideError

_POLARS_THREAD = re.compile(rb"polars-\d|async-executor")


class _Process:
    has_threads = False  # as of its latest fork
    lost_threads = False


def notice_forks() -> None:
    """Only Linux lists a process's threads, and only there is `fork` ever Python's default."""
    if sys.platform == "linux":
        os.register_at_fork(before=_look, after_in_child=_inherit)


def refuse_a_fork() -> None:
    if _Process.lost_threads:
        raise TopictideError(
            "this process was forked from one that had used polars, and would wait for ever; "
            'start it with multiprocessing.get_context("spawn")'
        )


def _look() -> None:
    for name in Path("/proc/self/task").glob("*/comm") if "polars" in sys.modules else ():
        with suppress(OSError):  # The thread has just ended.
            _Process.has_threads |= bool(_POLARS_THREAD.match(name.read_bytes()))


def _inherit() -> None:
    _Process.lost_threads = _Process.has_threads
