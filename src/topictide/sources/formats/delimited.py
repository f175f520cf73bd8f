"""CSV and TSV as people save them: find the header and the delimiter, then name the cells."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise, starmap, zip_longest
from typing import NamedTuple

from topictide.sources.faults import InputError, listed, warn
from topictide.sources.fields.columns import Columns, require_columns
from topictide.sources.formats.csv_rows import split_rows
from topictide.sources.options import InputOptions
from topictide.sources.record import Record

_DELIMITERS = ",;\t|"
HEADER_LINES = 100
_HEADER_CHARS = 100_000
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d+/\d+/\d+")
_SEP_LINE = re.compile(r'"?sep=([^\w" ])"?[,;\t]*', re.IGNORECASE)


class _Header(NamedTuple):
    row: int
    names: list[str]
    delimiter: str
    padded: bool
    columns: Columns


def records_of(
    head: list[str], lines: Iterator[str], options: InputOptions, source: str
) -> Iterator[Record]:
    """The header is among the lines of `head`, and the other `lines` follow those."""
    header = _find_header(head, options)
    names = header.names
    width = len(names)
    require_columns(header.columns, options)
    text_at = next((names.index(path[0]) for path in header.columns.paths["text"]), width)
    time_at = next((names.index(path[0]) for path in header.columns.paths["time"]), 0)
    lines = chain(head[header.row - 1 :], lines)
    rows = split_rows(lines, header.row, header.delimiter, header.padded, width, time_at)
    _, header_cells = next(rows)
    warned = False
    for row, cells in rows:
        if not any(map(str.strip, cells)):
            continue
        if cells == header_cells:
            yield row, "repeats the header"
            continue
        if len(cells) > width and not _mend(cells, width, text_at, header) and not warned:
            warned = True
            warn(
                source,
                f"line {row} has more cells than the header, and the extra ones are ignored; "
                f"put quotes around text that holds {header.delimiter!r}",
            )
        yield row, dict(zip_longest(names, cells[:width]))


def is_header(line: str, options: InputOptions) -> bool:
    try:
        return _find_header([line], options).columns.are_enough
    except InputError:
        return False


def _find_header(head: list[str], options: InputOptions) -> _Header:
    """The first line that names a text and a time column, else the likeliest one."""
    delimiters = "\t" if options.format == "tsv" else _DELIMITERS
    candidates = []
    for index, line in enumerate(head):
        if declared := _SEP_LINE.fullmatch(line.strip(" ")):
            delimiters = declared[1]
            continue
        for delimiter in sorted(delimiters, key=line.count, reverse=True):
            padded = line.count(delimiter + " ") == line.count(delimiter) > 0
            lines = (line[:_HEADER_CHARS] for line in head[index : index + 5])
            _, cells = next(split_rows(lines, 1, delimiter, padded))
            names = distinct_names([cell.strip() for cell in cells])
            if any(map(str.strip, cells)):
                header = _Header(index + 1, names, delimiter, padded, Columns(names, options))
                if header.columns.are_enough:
                    return header
                candidates.append(header)
    if not candidates:
        raise InputError("is empty")
    header = max(candidates, key=_likeness_to_header)
    if not header.columns.paths["time"] and any(map(_DATE.match, header.names)):
        raise InputError(
            f"has no header row (line {header.row} holds {listed(header.names, 5)}); "
            "add one that names the time and text columns, or see --text-field and --time-field"
        )
    return header


def _likeness_to_header(header: _Header) -> tuple[bool, bool]:
    several = sum(not name.isdigit() for name in header.names if name) > 1
    return several and any(header.columns.paths[role] for role in ("time", "text", "id")), several


def distinct_names(names: list[str]) -> list[str]:
    """Number the repeats of a name, so that the first column keeps it."""
    distinct: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        while name in distinct:
            name = f"{name} {position}".strip()
        distinct[name] = None
    return list(distinct)


def _mend(cells: list[str], width: int, text_at: int, header: _Header) -> bool:
    """Rejoin a text that was typed with delimiters and no quotes. False if cells are left over."""
    while len(cells) > width and not cells[-1].strip():
        cells.pop()
    pieces = slice(text_at, text_at + len(cells) - width + 1)
    if header.padded and text_at == width - 1:
        cells[pieces] = [f"{header.delimiter} ".join(cells[pieces])]
    elif text_at < width and all(starmap(_reads_on, pairwise(cells[pieces]))):
        cells[pieces] = [header.delimiter.join(cells[pieces])]
    return len(cells) == width


def _reads_on(before: str, after: str) -> bool:
    """As in "wet, cold" and "1,000 homes"."""
    return after.startswith(" ") or bool(before[-1:].isdigit() and re.match(r"\d{3}[ ,.]", after))
