"""Read files and model posts in a process that can be stopped, and takes its memory along."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from topictide.web.app import worker


class Job:
    """`state` has what the worker has told so far, and ends with `done`."""

    def __init__(
        self, task: dict[str, Any], where: Path, ended: Callable[[], object] = int
    ) -> None:
        self.state: dict[str, Any] = {"stage": "Starting", "warnings": []}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", worker.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=where,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            start_new_session=True,  # Ctrl-C is for the server
        )
        self._is_stopped = False
        self._thread = threading.Thread(target=self._follow, args=(task, ended), daemon=True)
        self._thread.start()

    def _follow(self, task: dict[str, Any], ended: Callable[[], object]) -> None:
        last: dict[str, Any] = {"error": "the work ended early; the machine may be out of memory"}
        try:
            with self._process as process:
                assert process.stdin is not None and process.stdout is not None
                process.stdin.write(json.dumps(task).encode() + b"\n")
                process.stdin.flush()
                for told in map(json.loads, process.stdout):
                    if "warning" in told:
                        self.state["warnings"].append(told["warning"])
                    elif told.keys() & {"result", "error"}:
                        last = told
                    else:
                        self.state |= told
        except (OSError, ValueError):  # It was stopped in the middle of a line.
            pass
        if self._is_stopped and "result" not in last:
            last = {"stopped": True}
        if "result" in last:
            ended()
        self.state |= last | {"done": True}

    def wait(self) -> dict[str, Any]:
        self._thread.join()
        return self.state

    def stop(self) -> None:
        """A run is whole after any kill."""
        self._is_stopped = True
        self._process.kill()
        self.wait()
