"""Other Python processes, for the work that threads can't share because it holds the GIL.

`multiprocessing` would import the user's script again in each. It and loky leave them running
after a kill. These read calls from their standard input, and end when it does.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

_LOST = (EOFError, OSError, ValueError, pickle.UnpicklingError)  # ValueError: a closed pipe
_OBJECTS_PER_COLLECTION = 50_000
_PIPE_BYTES = 2**20  # Each piece of a message has to wait for the parent's GIL.


class Process:
    """Makes pure calls for one thread at a time. If it dies, that thread makes them itself."""

    def __init__(self, warm_up: Callable[[], object]) -> None:
        """It starts on `warm_up` at once."""
        self._is_closed = self._is_warm = False
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "POLARS_MAX_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is for the parent
        )
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        self._calls, self._results = self._process.stdin, self._process.stdout
        for pipe in self._calls, self._results:
            _widen(pipe)
        with suppress(*_LOST):
            _send((warm_up, ()), self._calls)

    def wait_until_warm(self) -> None:
        """Call it before `compute`."""
        if not self._is_warm:
            with suppress(*_LOST):
                _receive(self._results)
        self._is_warm = True

    def compute(self, function: Callable[..., Any], *args: Any) -> Any:
        try:
            _send((function, args), self._calls)
            return _receive(self._results)
        except _LOST:
            if self._is_closed:
                raise
            self._process.kill()
        # If the call was at fault, it fails here too, with its own exception.
        return function(*args)

    def close(self) -> None:
        self._is_closed = True
        self._process.kill()
        with suppress(OSError), self._process:  # It waits, and closes the pipes.
            pass


def _widen(pipe: IO[bytes]) -> None:
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # The system may set a lower limit.
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def _send(value: object, pipe: IO[bytes]) -> None:
    message = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    pipe.writelines([len(message).to_bytes(8), message])
    pipe.flush()


def _receive(pipe: IO[bytes]) -> Any:
    return pickle.loads(pipe.read(int.from_bytes(pipe.read(8))))


def _serve() -> None:
    calls, results = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    while True:  # until the input ends, with an error that nobody is there to read
        function, args = _receive(calls)
        _send(function(*args), results)


if __name__ == "__main__":
    _serve()
