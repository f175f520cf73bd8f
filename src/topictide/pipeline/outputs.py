"""Write a file beside a run: whole or not at all, and never over a run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from topictide.errors import TopictideError

_DATABASE = b"SQLite format 3\0"


def destination(out: str | os.PathLike[str], run: Path | None) -> Path:
    """Return where to write, which must not be the run that is being read."""
    path = Path(out).expanduser()
    if run is not None and path.exists() and path.samefile(run):
        raise TopictideError(f"-o {out} is the run itself; give another name")
    return path


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Give a file that takes the place of `path` once it is complete."""
    draft = Path(f"{path}-draft.tmp")
    try:
        _refuse_a_run(path)
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    except OSError as error:
        raise TopictideError(f"-o {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _refuse_a_run(path: Path) -> None:
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(_DATABASE)) == _DATABASE:
                raise TopictideError(f"-o {path} is a run or a database; give another name")
