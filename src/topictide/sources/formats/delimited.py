"""CSV and TSV as people save them: find the header and the delimiter, then name the cells."""

import re
from collections.abc import Iterator
from itertools import chain, zip_longest

from topictide.sources.fields.choosing import TIME, hints
from topictide.sources.fields.columns import require_columns
from topictide.sources.formats.csv_rows import split_rows
from topictide.sources.formats.tables import Header, best_header, header_of
from topictide.sources.options import InputOptions
from topictide.sources.record import Record

HEADER_LINES = 100
_HEADER_CHARS = 100_000
_ONLY_NAMES = re.compile(r"(?:[^,;\t|]{0,40}+[,;\t|])++[^,;\t|]{0,40}(?<![.!?])")
_UNSPACED_NAMES = re.compile(r"(?!.*(?:\d{4}|[.:,;] |:\t))(?=.*\S[,;\t]++[\w\"]).*")
_SEP_LINE = re.compile(r'"?sep=([^\w" ])"?[,;\t]*', re.IGNORECASE)


def records_of(
    head: list[str], lines: Iterator[str], options: InputOptions, source: str, by_name: bool = True
) -> Iterator[Record]:
    """The header is among the lines of `head`, and the other `lines` follow those."""
    first_row, columns, (delimiter, padded) = best_header(_headers(head, options))
    if by_name:  # and not by content, for which no rows can be awaited
        require_columns(columns, options)
    names, width = columns.keys, len(columns.keys)
    time_at = next((names.index(path[0]) for path in columns.paths["time"]), 0)
    ends_in_text = columns.paths["text"][:1] == [(names[-1],)]
    lines = chain(head[first_row - 1 :], lines)
    rows = split_rows(lines, first_row, delimiter, padded, width, time_at)
    _, header_cells = next(rows)
    for row, cells in rows:
        # As in a text that was typed with commas and no quotes: "wet, cold".
        if len(cells) > width and ends_in_text and all(cell[:1] == " " for cell in cells[width:]):
            cells[width - 1 :] = [delimiter.join(cells[width - 1 :])]
        if cells == header_cells:
            yield row, "repeats the header"
        elif len(cells) > width and "".join(cells[width:]).strip():
            yield (
                row,
                f"more cells than the header; put quotes around text that holds {delimiter!r}",
            )
        elif any(map(str.strip, cells)):
            yield row, dict(zip_longest(names, cells[:width]))


def is_header(line: str, options: InputOptions) -> bool:
    return any(header.columns.are_enough for header in _headers([line], options))


def is_table(head: list[str], options: InputOptions) -> bool:
    """Prose has commas too, but no line of names: known ones, or unspaced and with a time."""
    lines = [line for at, line in enumerate(head) if not at or _ONLY_NAMES.fullmatch(line)]
    unspaced = (line for line in head[:10] if _UNSPACED_NAMES.fullmatch(line))
    return any(hints(line, TIME) for line in unspaced) or any(is_header(s, options) for s in lines)


def _headers(head: list[str], options: InputOptions) -> Iterator[Header]:
    """Each line, split in each way."""
    delimiters = "\t" if options.format == "tsv" else ",;\t|"
    for index, line in enumerate(head):
        if declared := _SEP_LINE.fullmatch(line.strip(" ")):
            delimiters = declared[1]
            continue
        for delimiter in sorted(delimiters, key=line.count, reverse=True):
            padded = line.count(delimiter + " ") == line.count(delimiter) > 0
            lines = (line[:_HEADER_CHARS] for line in head[index : index + 5])
            _, cells = next(split_rows(lines, 1, delimiter, padded))
            if any(map(str.strip, cells)):
                yield header_of(index + 1, cells, (delimiter, padded), options)
