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
    with naming(name or "the sheet"):
        try:
            records = _records(sheet, name, InputOptions(undated=True))
        except InputError as fault:
            try:  # The texts may have been taken out before the sheet was passed on.
                records = _records(sheet, name, InputOptions(undated=True, text_field="id"))
            except InputError:
                if "--text-field" not in str(fault):
                    raise fault from None
                raise InputError("has no column id or text; give a sheet from `sample`") from None
        if len(records) > _MOST_ROWS:
            raise InputError(f"has over {_MOST_ROWS:,} rows; give a sheet from `sample`")
    rows = {
        row: {as_text(key).strip().casefold(): as_text(cell).strip() for key, cell in cells.items()}
        for row, cells in records
        if isinstance(cells, Mapping)
    }
    return name or "the sheet", {row: cells for row, cells in rows.items() if any(cells.values())}


def _records(sheet: Any, path: str | None, options: InputOptions) -> list[Record]:
    records: Iterable[Record] | None
    if path is not None:
        files.check_file(path)
        with ExitStack() as stack:
            records = files.contents(folders.as_given([path], options)[0], options, stack)[0]
            if records is None:
                raise InputError("is a folder or an archive; give one sheet from `sample`")
            return list(islice(records, _MOST_ROWS + 1))
    if (records := frame_records(sheet, options)) is None:
        if not isinstance(sheet, list | tuple):
            raise TopictideError(f"a sheet is a path or a frame, not {type(sheet).__name__}")
        records = enumerate(sheet, 1)
    return list(islice(records, _MOST_ROWS + 1))
