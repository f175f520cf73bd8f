"""Lines of CSV split into cells, so that a stray quote spoils no other row."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from topictide.sources.faults import MAX_RECORD_CHARS, check_length


def split_rows(
    lines: Iterator[str], row: int, delimiter: str, padded: bool, width: int = 0, time_at: int = 0
) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its first line. If `padded`, spaces follow each delimiter."""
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
    cell = rf'(?:^|{gap}){spaces}(?:"((?>\\"|(?!{gap}").)*?)" *(?={gap}|$)|([^{gap}]*))'
    return [bare or re.sub(r'["\\]"', '"', inner) for inner, bare in re.findall(cell, line)]
