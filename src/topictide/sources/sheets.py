"""A coding sheet, as a spreadsheet has saved it."""

import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from itertools import islice
from typing import Any

from topictide.errors import TopictideError
from topictide.sources.faults import InputError
from topictide.sources.fields.cells import as_text
from topictide.sources.formats import files, folders
from topictide.sources.formats.frames import frame_records
from topictide.sources.options import InputOptions
from topictide.sources.reading import naming
from topictide.sources.record import Record

Rows = dict[int, dict[str, str]]  # by their number in the sheet: the cells, by their heading
_MOST_ROWS = 200_000


def read_sheet(sheet: Any) -> tuple[str, Rows]:
    """Return the name and the rows of a file, a frame or dicts. Headings are in lower case."""
    name = os.fsdecode(sheet) if isinstance(sheet, str | os.PathLike) else None
    with naming(name or "the sheet"), ExitStack() as stack:
        try:
            records = list(islice(_records(sheet, name, stack), _MOST_ROWS + 1))
        except InputError as fault:
            advice = InputError("has no column id or text; give a sheet from `sample`")
            raise advice if "--text-field" in str(fault) else fault from None
        if len(records) > _MOST_ROWS:
            raise InputError(f"has over {_MOST_ROWS:,} rows; give a sheet from `sample`")
    rows = {
        row: {as_text(key).strip().casefold(): as_text(cell).strip() for key, cell in cells.items()}
        for row, cells in records
        if isinstance(cells, Mapping)
    }
    return name or "the sheet", {row: cells for row, cells in rows.items() if any(cells.values())}


def _records(sheet: Any, path: str | None, stack: ExitStack) -> Iterable[Record]:
    options = InputOptions(undated=True)
    if path is not None:
        files.check_file(path)
        if records := files.contents(folders.as_given([path], options)[0], options, stack)[0]:
            return records
        raise InputError("is a folder or an archive; give one sheet from `sample`")
    if not (records := frame_records(sheet, options)) and not isinstance(sheet, list | tuple):
        raise TopictideError(f"a sheet is a path or a frame, not {type(sheet).__name__}")
    return records or enumerate(sheet, 1)
