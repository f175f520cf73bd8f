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
from topictide.sources.fields.choosing import TIME
from topictide.sources.fields.columns import hints
from topictide.sources.fields.times import EXCEL_DAYS
from topictide.sources.formats.delimited import HEADER_LINES
from topictide.sources.formats.tables import best_header, header_of
from topictide.sources.formats.unpacking import DAMAGED_ZIP
from topictide.sources.options import InputOptions
from topictide.sources.record import Record

_EXCEL_ROWS = 1 << 20
_DAYS_TO_1904 = 1462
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
            yield from _records(book.worksheets, book.epoch.year, options, source)


def _records(sheets: list[Any], epoch: int, options: InputOptions, source: str) -> Iterator[Record]:
    headers = [
        header_of(row, cells, sheet, options)
        for sheet in sheets
        for row, cells in islice(_rows(sheet), HEADER_LINES)
    ]
    best = best_header(headers)
    # People keep a month or an outlet to a sheet.
    alike = {h.origin: h.row for h in headers[::-1] if h.columns.keys == best.columns.keys}
    alike[best.origin] = best.row
    fitting = {
        h.origin.title: None for h in headers if h.columns.are_enough and h.origin not in alike
    }
    if fitting:
        advice = f"its columns differ from those of {quoted(best.origin.title)}, so save it apart"
        warn(source, f"the sheet {listed(fitting)} is not read; {advice}")
    earlier, before = set[int](), 0
    # The library counts from 1904, as old Macs do, only in cells that have a date's format.
    times = [(name,) for name in best.columns.keys if hints(name, TIME)] + best.columns.paths[
        "time"
    ]
    shifted = {path[0] for path in times} if epoch == 1904 else set()
    for sheet in filter(alike.__contains__, sheets):
        own, row = set(), 0
        for row, cells in _rows(sheet):
            if row <= alike[sheet]:
                continue
            check_length(row, cells)
            # Excel writes a carriage return in a cell as _x000D_.
            values = (c.replace("_x000D_", "") if isinstance(c, str) else c for c in cells)
            record = dict(zip(best.columns.keys, chain(values, repeat(None)), strict=False))
            for name in shifted:
                if (
                    type(day := record[name]) in (int, float)
                    and EXCEL_DAYS[0] <= day < EXCEL_DAYS[1]
                ):
                    record[name] += _DAYS_TO_1904
            # A sheet may be a selection from another. Two coders' sheets are rightly alike.
            if len(alike) > 1 and not options.undated:
                own.add(digest := hash(repr(record)))
                if digest in earlier:
                    yield before + row, "repeats a row of an earlier sheet"
                    continue
            yield before + row, record
        earlier, before = earlier | own, before + row


def _rows(sheet: Any) -> Iterator[tuple[int, tuple[Any, ...]]]:
    sheet.reset_dimensions()  # some programs write them wrong
    rows = enumerate(islice(sheet.iter_rows(values_only=True), _EXCEL_ROWS), 1)
    return ((row, cells) for row, cells in rows if not all(map(is_blank, cells)))
