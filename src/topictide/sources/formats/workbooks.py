"""Excel workbooks, row by row."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from itertools import islice, zip_longest
from pathlib import Path
from typing import IO, Any

from topictide.sources.faults import InputError, check_length, listed, quoted, warn
from topictide.sources.fields.cells import as_text, is_blank
from topictide.sources.fields.columns import Columns, require_columns
from topictide.sources.formats.delimited import HEADER_LINES, distinct_names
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
        (sheet, row, distinct_names([as_text(cell).strip() for cell in cells]))
        for sheet in sheets
        for row, cells in islice(_rows(sheet), HEADER_LINES)
    ]
    if not headers:
        raise InputError("is empty")
    fitting = [header for header in headers if Columns(header[2], options).are_enough]
    sheet, header_row, names = fitting[0] if fitting else max(headers, key=lambda at: len(at[2]))
    require_columns(Columns(names, options), options)
    if others := dict.fromkeys(other.title for other, _, _ in fitting if other is not sheet):
        advice = f"save {listed(others)} apart to read more"
        warn(source, f"only the sheet {quoted(sheet.title)} is read; {advice}")
    for row, cells in _rows(sheet):
        if row > header_row:
            check_length(row, cells)
            yield row, dict(zip_longest(names, map(_unescaped, cells[: len(names)])))


def _rows(sheet: Any) -> Iterator[tuple[int, tuple[Any, ...]]]:
    sheet.reset_dimensions()  # some programs write them wrong
    rows = enumerate(islice(sheet.iter_rows(values_only=True), _EXCEL_ROWS), 1)
    return ((row, cells) for row, cells in rows if not all(map(is_blank, cells)))


def _unescaped(cell: Any) -> Any:
    """Excel writes a carriage return in a cell as _x000D_."""
    return cell.replace("_x000D_", "") if isinstance(cell, str) else cell
