"""Write a file beside a run: whole or not at all, and never over a run or its input."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from topictide.errors import TopictideError
from topictide.store.database import Database
from topictide.store.paths import as_path

_DATABASE = b"SQLite format 3\0"


def destination(out: str | os.PathLike[str], database: Database) -> Path:
    """Return where to write, which must not be the run that is being read, or one of its inputs."""
    path, run = as_path(out), database.path
    if run is not None:
        parts = [f"{os.path.realpath(run)}{suffix}" for suffix in ("-wal", "-shm", "-lock")]
        if os.path.realpath(path) in parts or (path.exists() and path.samefile(run)):
            raise TopictideError(f"-o {out} is the run itself; give another name")
    with database.peeking() as session:
        if path.is_file() and session.inputs.include(path):
            raise TopictideError(f"-o {out} is an input of this run; give another name")
    return path


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Give a file that takes the place of `path` once it is complete."""
    draft = Path(f"{path}-draft.tmp")
    try:
        _refuse_to_replace(path)
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    except OSError as error:
        raise TopictideError(f"-o {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _refuse_to_replace(path: Path) -> None:
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(_DATABASE)) == _DATABASE:
                raise TopictideError(f"-o {path} is a run or a database; give another name")
    elif path.exists() and not path.is_dir():
        raise TopictideError(f"-o {path} is a device or a pipe; give a file's name")
