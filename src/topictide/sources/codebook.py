"""A codebook: a table of subjects' names, each with a few words or example posts."""

import csv
import io
import os
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from topictide.sources.faults import InputError, damage_as
from topictide.sources.fields.cells import as_text, is_blank
from topictide.sources.formats import files
from topictide.sources.formats.decoding import decode
from topictide.sources.formats.frames import frame_records
from topictide.sources.formats.unpacking import DAMAGED_ZIP
from topictide.sources.options import InputOptions
from topictide.sources.reading import naming

_MOST_BYTES, _MOST_ROWS = 5_000_000, 20_000
# Headings, the likeliest first: beside a `name`, a `code` is a number.
_NAMES = ("name", "label", "subject", "topic", "category", "theme", "code")
_WORDS = re.compile(r"(?:seed|key)?[ _-]?(?:word|term|phrase|example|post|text|seed)s?(?![a-z])")
_Row = list[str]


def read_codebook(given: Any) -> Any:
    """Return the names of a file, a frame or dicts, each with its cells. Leave a mapping be."""
    if isinstance(given, str | os.PathLike) and str(given).lower() not in ("", "none"):
        with naming(f"--codebook {os.fsdecode(given)}"):
            return _entries(_rows_of_file(os.fsdecode(given)))
    records: Any = [record for _, record in frame_records(given, InputOptions()) or ()]
    if isinstance(given, list) and all(isinstance(item, Mapping) for item in given):
        records = given
    if not records:
        return given
    with naming("the codebook"):
        return _entries([list(records[0]), *([*map(r.get, records[0])] for r in records)], 0)


def _rows_of_file(name: str) -> Iterable[Iterable[Any]]:
    files.check_file(name)
    if not (path := Path(name)).is_file() or path.stat().st_size > _MOST_BYTES:
        raise InputError(f"is no table of at most {_MOST_BYTES:,} bytes")
    if zipfile.is_zipfile(path):
        import openpyxl

        with damage_as(DAMAGED_ZIP):
            book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), True, data_only=True)
            return list(islice(book.worksheets[0].iter_rows(values_only=True), _MOST_ROWS + 1))
    text = "".join(decode([path.read_bytes()], InputOptions(), name))
    declared = re.match(r'(?i)"?sep=(.).*\n', text)
    csv.field_size_limit(max(csv.field_size_limit(), _MOST_BYTES))
    delimiter = declared[1] if declared and declared[1] in ",;\t|" else _delimiter(text)
    lines = io.StringIO(text[declared.end() :] if declared else text)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _delimiter(text: str) -> str:
    """It is the one that most lines have first, unless a heading shows another."""
    bare = re.sub(r'"([^"]*)"', lambda cell: re.sub(r"\W", "", cell[1]), text)
    heading = rf"(?:{'|'.join(_NAMES)}|{_WORDS.pattern})"
    headed = re.search(rf"(?im)^[,;\t| ]*{heading} *([,;\t|])", bare[:300])
    firsts = Counter(re.findall(r"(?m)^[^,;\t|:\n]*([,;\t|:])", bare))
    return headed[1] if headed else max(firsts, key=firsts.__getitem__, default=",")


def _entries(table: Iterable[Iterable[Any]], header: int | None = None) -> list[tuple[str, _Row]]:
    cells = ([*map(_cell, row)] for row in islice(table, _MOST_ROWS + 1))
    if len(rows := [row for row in cells if "".join(row).strip("`-=")]) > _MOST_ROWS:
        raise InputError(f"has over {_MOST_ROWS:,} rows")
    if header is None:
        header = next((at for at, row in enumerate(rows[:10]) if _is_header(row)), None)
    if header is None:
        # A line above the first with two cells is a title.
        start = next((at for at, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
        first = min((next(at for at, c in enumerate(row) if c) for row in rows[start:]), default=0)
        entries = [*_named(rows[start:], first, None)]
    else:
        headings = [cell.casefold() for cell in rows[header]]
        first = next((headings.index(name) for name in _NAMES if name in headings), 0)
        wanted = [at for at, cell in enumerate(headings) if _WORDS.match(cell) and at != first]
        if wanted and wanted[-1] == len(headings) - 1:  # Words may be typed without quotes.
            wanted += range(len(headings), max(map(len, rows)))
        entries = [*_named(rows[header + 1 :], first, wanted or None)]
    if not entries:
        raise InputError("has no subject; give a row for each, with its name and then its words")
    return entries


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "\n".join(map(_cell, value))
    return "" if is_blank(value) else as_text(value).strip()


def _is_header(row: _Row) -> bool:
    cells = [cell.casefold() for cell in row if cell]
    is_named = not set(cells).isdisjoint(_NAMES)
    return any(map(_WORDS.fullmatch, cells[1:])) or (
        is_named and not any("," in c for c in cells) and len(cells) < 6
    )


def _named(rows: list[_Row], first: int, wanted: list[int] | None) -> Iterator[tuple[str, _Row]]:
    """A row without a name goes on from the one above, as under a merged cell."""
    name = ""
    for row in rows:
        if name := "".join(row[first : first + 1]) or name:
            places = range(first + 1, len(row)) if wanted is None else wanted
            yield name, [row[at] for at in places if at < len(row) and row[at]]
