"""CSV and TSV as people save them: find the header and the delimiter, then name the cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, zip_longest

from topictide.sources.faults import MAX_RECORD_CHARS, check_length
from topictide.sources.fields.choosing import TIME
from topictide.sources.fields.columns import RequiredFields, hints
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
        required = RequiredFields(options)
        required.tick_off(dict.fromkeys(columns.keys), columns)
        required.check()
    names, width = columns.keys, len(columns.keys)
    time_at = next((names.index(path[0]) for path in columns.paths["time"]), 0)
    ends_in_text = columns.paths["text"][:1] == [(names[-1],)]
    lines = chain(head[first_row - 1 :], lines)
    rows = _split_rows(lines, first_row, delimiter, padded, width, time_at)
    _, header_cells = next(rows)
    for row, cells in rows:
        # As in a text that was typed with commas and no quotes: "wet, cold".
        if len(cells) > width and ends_in_text and all(cell[:1] == " " for cell in cells[width:]):
            cells[width - 1 :] = [delimiter.join(cells[width - 1 :])]
        if cells == header_cells:
            yield row, "repeats the header"
        elif len(cells) > width and "".join(cells[width:]).strip():
            advice = f"put quotes around text that holds {delimiter!r}"
            yield row, f"more cells than the header; {advice}"
        elif any(map(str.strip, cells)) and cells != ["```"]:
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
            padded = line.count(delimiter + " ") == line.count(delimiter) > 0  # as in "id, text"
            lines = (line[:_HEADER_CHARS] for line in head[index : index + 5])
            _, cells = next(_split_rows(lines, 1, delimiter, padded))
            if any(map(str.strip, cells)):
                yield header_of(index + 1, cells, (delimiter, padded), options)


def _split_rows(
    lines: Iterator[str], row: int, delimiter: str, padded: bool, width: int = 0, time_at: int = 0
) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its first line. A stray quote spoils no other row."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARS))
    taken: list[str] = []  # the lines of the current row

    def feed(again: Iterable[str]) -> Iterator[str]:
        for line in chain(again, lines):
            taken.append(line)
            yield line + "\n"

    def shape_of_time(line: str) -> str:
        cells = _split_line(line, delimiter, padded)
        time = cells[time_at] if len(cells) >= max(width, 2) else ""
        return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", time))

    again: list[str] = []
    while True:
        reader = csv.reader(feed(again), delimiter=delimiter, skipinitialspace=padded, strict=True)
        with suppress(csv.Error):
            for cells in reader:
                if len(taken) > 1:
                    check_length(row, taken)
                    first, last = shape_of_time(taken[0]), shape_of_time(taken[-1])
                    if first == last and "0" in first:
                        break  # two stray quotes made one cell of lines that each have a time
                yield row, cells
                row += len(taken)
                taken.clear()
        if not taken:
            return
        # The last line broke the parse, perhaps by opening a sound cell of its own.
        again = [taken.pop()] if len(taken) > 1 else []
        for line in taken:
            yield row, _split_line(line, delimiter, padded)
            row += 1
        taken.clear()


def _split_line(line: str, delimiter: str, padded: bool) -> list[str]:
    # In a TSV of tweets written without quoting, `csv` drops the quotes of `"Go" she said`, and
    # joins the rows after a quote that never closes. Here such a quote is a character.
    gap, spaces = re.escape(delimiter), " *" if padded else ""
    inside = rf'(?>\\"|(?!{gap}").)'
    # Where one quote finds no end, no later one in that stretch will: take it whole, once.
    cell = rf'(?:^|{gap}){spaces}(?:"({inside}*?)" *(?={gap}|$)|("{inside}*+|[^{gap}]*))'
    cells: list[str] = []
    for inner, bare in re.findall(cell, line):
        cells += re.split(gap + spaces, bare) if bare else [re.sub(r'["\\]"', '"', inner)]
    return cells
