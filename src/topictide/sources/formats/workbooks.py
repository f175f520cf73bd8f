"""Excel workbooks, row by row."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice, repeat
from pathlib import Path
from typing import IO, Any

from topictide.sources.faults import InputError, check_length, listed, quoted, warn
from topictide.sources.fields.cells import is_blank
from topictide.sources.formats.delimited import HEADER_LINES
from topictide.sources.formats.tables import best_header, header_of
from topictide.sources.formats.unpacking import FREE_BYTES, MAX_RATIO, TOO_PACKED
from topictide.sources.options import InputOptions
from topictide.sources.record import Record

_EXCEL_ROWS = 1 << 20
_MAX_STRING_BYTES = 2_000_000_000  # the table of a workbook's texts is held in memory
# What a damaged file raises in zipfile, in the XML parser, and in openpyxl itself.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError)
_ODD_CONTENT = (LookupError, TypeError, ValueError)


def read_records(path: Path, options: InputOptions, source: str) -> Iterator[Record]:
    import openpyxl

    # It warns of styles and extensions that it would lose in saving.
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        with path.open("rb") as file:
            _check_archive(file, path.stat().st_size)
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                yield from _records(book.worksheets, options, source)
    except (*_DAMAGE, *_ODD_CONTENT):
        raise InputError("the workbook or zip archive is damaged; save or copy it again") from None


def _check_archive(file: IO[bytes], size: int) -> None:
    with zipfile.ZipFile(file) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
    if "xl/workbook.xml" not in sizes:
        raise InputError("is a zip archive but no .xlsx workbook; unpack it, or save it as CSV")
    if sum(sizes.values()) > max(FREE_BYTES, MAX_RATIO * size):
        raise InputError(TOO_PACKED)
    if sizes.get("xl/sharedStrings.xml", 0) > _MAX_STRING_BYTES:
        raise InputError(f"its texts pass the limit of {_MAX_STRING_BYTES:,} bytes; save it as CSV")


def _records(sheets: list[Any], options: InputOptions, source: str) -> Iterator[Record]:
    headers = [
        header_of(row, cells, sheet, options)
        for sheet in sheets
        for row, cells in islice(_rows(sheet), HEADER_LINES)
    ]
    header_row, columns, sheet = best_header(headers)
    fitting = dict.fromkeys(other.origin.title for other in headers if other.columns.are_enough)
    if others := [title for title in fitting if title != sheet.title]:
        advice = f"save {listed(others)} apart to read more"
        warn(source, f"only the sheet {quoted(sheet.title)} is read; {advice}")
    for row, cells in _rows(sheet):
        if row > header_row:
            check_length(row, cells)
            # Excel writes a carriage return in a cell as _x000D_.
            values = (c.replace("_x000D_", "") if isinstance(c, str) else c for c in cells)
            yield row, dict(zip(columns.keys, chain(values, repeat(None)), strict=False))


def _rows(sheet: Any) -> Iterator[tuple[int, tuple[Any, ...]]]:
    sheet.reset_dimensions()  # some programs write them wrong
    rows = enumerate(islice(sheet.iter_rows(values_only=True), _EXCEL_ROWS), 1)
    return ((row, cells) for row, cells in rows if not all(map(is_blank, cells)))
