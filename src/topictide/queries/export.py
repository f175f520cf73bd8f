"""Write a table as CSV, Excel, JSON Lines or Parquet, a piece at a time."""

import logging
import tempfile
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import partial
from io import BytesIO
from math import inf
from pathlib import Path
from typing import Any, BinaryIO

import polars as pl
import polars.selectors as cs

from topictide.errors import TopictideError
from topictide.pipeline.outputs import replacing
from topictide.queries import tables
from topictide.queries.filters import Filters
from topictide.queries.stories import Stories
from topictide.records import TABLES
from topictide.settings import checked, one_of
from topictide.store import zones

Pieces = Iterable[pl.DataFrame]
NOT_XML = r"[\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}]"
_SHEET_ROWS, _CELL_CHARACTERS = 2**20, 2**15 - 1
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_NUMBER = r"^[+-]?\d+(\.\d+)?$"
_TERMINAL_CODES = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
_ESCAPES = r"[\x1b\x90\x9b\x9d]"  # what starts a terminal's command


def write_csv(pieces: Pieces, file: BinaryIO) -> None:
    for place, piece in enumerate(pieces):
        if not place:  # The names are users' text too.
            _write_rows(pl.DataFrame([piece.columns], orient="row"), file)
        _write_rows(piece, file)


def _write_rows(rows: pl.DataFrame, file: BinaryIO) -> None:
    rows = times_as_text(rows).with_columns(cs.list().cast(pl.List(pl.String)).list.join(", "))
    if file.isatty() or not file.seekable():  # a pipe may end in a terminal too
        codes = _TERMINAL_CODES if file.isatty() else _ESCAPES
        rows = rows.with_columns(cs.string().str.replace_all(codes, "\ufffd"))
    # An empty list and a missing value are both an empty cell.
    rows = rows.with_columns(_never_a_formula(cs.string()).replace("", None).name.keep())
    file.write(rows.write_csv(include_header=False).encode())


def _never_a_formula(text: pl.Expr) -> pl.Expr:
    """A spreadsheet takes a leading apostrophe to mean that the cell is text."""
    risky = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
    return pl.when(risky).then(text.str.replace("^", "'")).otherwise(text)


def times_as_text(piece: pl.DataFrame) -> pl.DataFrame:
    """A length of time becomes its seconds."""
    times = (zones.as_text(column) for column in piece.select(cs.datetime()))
    return piece.with_columns(*times, cs.duration().dt.total_seconds())


def _write_json_lines(pieces: Pieces, file: BinaryIO) -> None:
    for piece in pieces:
        file.write(times_as_text(piece).write_ndjson().encode())


def _write_parquet(pieces: Pieces, file: BinaryIO) -> None:
    """Python writes the pieces, since polars hides a full disk among errors of its own."""
    with tempfile.TemporaryDirectory() as folder:
        for place, piece in enumerate(pieces):
            piece.write_parquet(packed := BytesIO(), compression="lz4")
            Path(folder, f"{place:09}.parquet").write_bytes(packed.getbuffer())
        try:
            pl.scan_parquet(sorted(Path(folder).iterdir()), glob=False).sink_parquet(file)
        except pl.exceptions.ComputeError as error:
            raise OSError(str(error).splitlines()[0].rpartition(": ")[2]) from error


def _write_workbook(pieces: Pieces, file: BinaryIO) -> None:
    """Times are those of the run's clock, since a spreadsheet has no zones."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book, size, cut = Workbook(write_only=True), 0, 0
    page = book.create_sheet("table")
    page.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        made = WriteOnlyCell(page, value)
        made.data_type = "s"  # or one that starts with "=" would be a formula
        return made

    try:
        for place, piece in enumerate(pieces):
            if (size := size + len(piece)) >= _SHEET_ROWS:
                raise TopictideError(f"a sheet holds {_SHEET_ROWS - 1:,} rows; write a CSV file")
            rows = piece.with_columns(
                *map(zones.wall_clock, piece.select(cs.datetime())),
                cs.duration().dt.total_seconds(),
                cs.list().cast(pl.List(pl.String)).list.join(", "),
            )
            # A spreadsheet keeps 15 digits of a number, and has no infinity.
            inexact = [
                c.name
                for c in rows.select(cs.integer())
                if not c.is_between(-(10**15), 10**15).all()
            ]
            rows = rows.with_columns(
                pl.col(inexact).cast(pl.String),
                cs.float().replace([-inf, inf], None).fill_nan(None),
            )
            cut += sum(
                int((c.str.len_chars() > _CELL_CHARACTERS).sum()) for c in rows.select(cs.string())
            )
            for part in [pl.DataFrame([piece.columns], orient="row"), rows][bool(place) :]:
                texts = cs.string().str.replace_all(NOT_XML, " ").str.head(_CELL_CHARACTERS)
                for row in part.with_columns(texts).iter_rows():
                    page.append([*map(cell, row)])
    finally:
        book.save(file)  # which also removes its temporary file
    if cut:
        logging.getLogger("topictide").warning(
            f"texts that were cut to the {_CELL_CHARACTERS:,} characters of a cell: {cut:,}; "
            "a CSV file has them whole"
        )


_WRITERS: dict[str, Callable[[Pieces, BinaryIO], None]] = {
    ".csv": write_csv,
    ".xlsx": _write_workbook,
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


def export(
    stories: Stories,
    table: str,
    out: Path | BinaryIO,
    *,
    level: str = "chain",
    by: Any = None,
    fill: bool = False,
    every: Any = None,
    **filters: Any,
) -> None:
    """Write a public table, or the SNOW submission, to a file or as CSV to a stream."""
    checked("table", table, partial(one_of, choices=(*TABLES, "snow")))
    if stories.unfinished:
        logging.getLogger("topictide").warning(f"{stories.name}: some posts are not modelled yet")
    if table == "snow":
        from topictide.queries import snow

        with replacing(out) if isinstance(out, Path) else nullcontext(out) as file:
            file.write(snow.submission(stories).encode())
        return
    pieces: Pieces = tables.batches(stories, table, Filters(**filters))
    if table == "timeline":
        from topictide.queries import breakdown

        pieces = breakdown.timeline(stories, level, by, fill, every)
    write(pieces, out)


def write(pieces: Pieces, out: Path | BinaryIO) -> None:
    if isinstance(out, Path):
        write_file(pieces, out)
    else:
        write_csv(pieces, out)
