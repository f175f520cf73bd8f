"""Excel workbooks, row by row."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any

from topictide.sources.faults import InputError, check_length, damage_as, listed, quoted, warn
from topictide.sources.fields.cells import is_blank
from topictide.sources.formats.delimited import HEADER_LINES
from topictide.sources.formats.tables import best_header, header_of
from topictide.sources.formats.unpacking import DAMAGED_ZIP
from topictide.sources.options import InputOptions
from topictide.sources.record import Record

_EXCEL_ROWS = 1 << 20
_MAX_STRING_BYTES = 2_000_000_000  # the table of a workbook's texts is held in memory


def read_records(path: Path, options: InputOptions, source: str) -> Iterator[Record]:
    import openpyxl

    # It warns of styles and extensions that it would lose in saving.
    warnings.filterwarnings("ignore", module="openpyxl")
    with damage_as(DAMAGED_ZIP), path.open("rb") as file:
        sizes = {part.filename: part.file_size for part in zipfile.ZipFile(file).infolist()}
        if sizes.get("xl/sharedStrings.xml", 0) > _MAX_STRING_BYTES:
            raise InputError(f"its texts pass the limit of {_MAX_STRING_BYTES:,} bytes")
        with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
            yield from _records(book.worksheets, options, source)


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
