"""Other Python processes, for the work that threads can't share because it holds the GIL.

`multiprocessing` would import the user's script again in each, and leave them running after a
kill. These read calls from their standard input, and end when it does.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any

from threadpoolctl import threadpool_limits

_Process = subprocess.Popen[bytes]
_LOST = (EOFError, OSError, ValueError, pickle.UnpicklingError)  # ValueError: a closed pipe


class Processes:
    """Makes pure calls for any thread: here until a process is ready, and again if one dies."""

    def __init__(self, count: int, warm_up: Callable[[], object]) -> None:
        self._idle: SimpleQueue[_Process] = SimpleQueue()
        self._is_ready, self._is_closed = Event(), Event()
        self._all = [_start() for _ in range(count)]
        for process in self._all:
            Thread(target=self._prepare, args=(process, warm_up), daemon=True).start()

    def compute(self, function: Callable[..., Any], *args: Any) -> Any:
        if self._is_ready.is_set():
            process = self._idle.get()
            try:
                return _call(process, function, *args)
            except _LOST:
                # If the call was at fault, it fails here too, with its own exception.
                if self._is_closed.is_set():
                    raise
                self._is_ready.clear()
            finally:
                self._idle.put(process)
        return function(*args)

    def close(self) -> None:
        self._is_closed.set()
        for process in self._all:
            process.kill()
            with suppress(OSError), process:  # It waits, and closes the pipes.
                pass

    def _prepare(self, process: _Process, warm_up: Callable[[], object]) -> None:
        with suppress(*_LOST):
            _call(process, warm_up)
            self._idle.put(process)
            self._is_ready.set()


def _start() -> _Process:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "POLARS_MAX_THREADS": "1"},
        start_new_session=True,  # Ctrl-C is for the parent
    )


def _call(process: _Process, function: Callable[..., Any], *args: Any) -> Any:
    assert process.stdin is not None
    assert process.stdout is not None
    pickle.dump((function, args), process.stdin, pickle.HIGHEST_PROTOCOL)
    process.stdin.flush()
    return pickle.load(process.stdout)


def _serve() -> None:
    calls, results = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    while True:  # until the input ends, with an error that nobody is there to read
        function, args = pickle.load(calls)
        pickle.dump(function(*args), results, pickle.HIGHEST_PROTOCOL)
        results.flush()


if __name__ == "__main__":
    import scipy.sparse  # noqa: F401  (the limit reaches only the libraries that are loaded)

    with threadpool_limits(1):
        _serve()
