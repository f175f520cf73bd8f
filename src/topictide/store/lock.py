"""One writer at a time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from topictide.errors import TopictideError


@contextmanager
def exclusive(run: Path) -> Iterator[None]:
    """Hold the run's OS lock, which the system lets go of if the process dies."""
    # A file of its own: closing any handle on the database would drop SQLite's locks on it.
    path = Path(f"{run.resolve()}-lock")
    if not path.parent.is_dir():
        raise TopictideError(f"{run}: no such folder; create it, or give another path with -o")
    lock = FileLock(path, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise TopictideError(
            f"{run}: another command is writing to this run; try again when it has ended"
        ) from None
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()
        lock.release()
