"""Write a table as CSV, JSON Lines or Parquet, a piece at a time."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import polars as pl
import polars.selectors as cs

from topictide.errors import TopictideError

Pieces = Iterable[pl.DataFrame]
_ISO_8601 = "%Y-%m-%dT%H:%M:%S%.f%:z"
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_NUMBER = r"^[+-]?\d+(\.\d+)?$"
_TERMINAL_CODES = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
_ESCAPES = r"[\x1b\x90\x9b\x9d]"  # what starts a terminal's command
_DATABASE = b"SQLite format 3\0"


def write_csv(pieces: Pieces, file: BinaryIO) -> None:
    for place, piece in enumerate(pieces):
        piece = times_as_text(piece).with_columns(cs.list().list.join(", "))
        if file.isatty() or not file.seekable():  # a pipe may end in a terminal too
            codes = _TERMINAL_CODES if file.isatty() else _ESCAPES
            piece = piece.with_columns(cs.string().str.replace_all(codes, "\ufffd"))
        # An empty list and a missing value are both an empty cell.
        piece = piece.with_columns(_never_a_formula(cs.string()).replace("", None).name.keep())
        if not place:
            names = pl.select(_never_a_formula(pl.lit(pl.Series(piece.columns)))).to_series()
            piece.columns = names.to_list()
        file.write(piece.write_csv(include_header=not place).encode())


def _never_a_formula(text: pl.Expr) -> pl.Expr:
    """A spreadsheet takes a leading apostrophe to mean that the cell is text."""
    risky = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
    return pl.when(risky).then(text.str.replace("^", "'")).otherwise(text)


def times_as_text(piece: pl.DataFrame) -> pl.DataFrame:
    return piece.with_columns(cs.datetime().dt.to_string(_ISO_8601))


def _write_json_lines(pieces: Pieces, file: BinaryIO) -> None:
    for piece in pieces:
        file.write(times_as_text(piece).write_ndjson().encode())


def _write_parquet(pieces: Pieces, file: BinaryIO) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for place, piece in enumerate(pieces):
            piece.write_parquet(Path(folder, f"{place:09}.parquet"), compression="lz4")
        pl.scan_parquet(sorted(Path(folder).iterdir()), glob=False).sink_parquet(file)


_WRITERS: dict[str, Callable[[Pieces, BinaryIO], None]] = {
    ".csv": write_csv,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
}


def write_file(pieces: Pieces, path: Path) -> None:
    """Write in the format that the extension names. A failure leaves an older file as it was."""
    writer = _WRITERS.get(path.suffix.lower())
    if writer is None:
        raise TopictideError(f"-o {path}: the name must end in one of {', '.join(_WRITERS)}")
    with replacing(path) as file:
        writer(pieces, file)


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
