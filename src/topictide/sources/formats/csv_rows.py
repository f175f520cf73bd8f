"""Lines of CSV split into cells, so that a stray quote spoils no other row."""

import csv
import re
from collections.abc import Iterable, Iterator

from topictide.sources.faults import MAX_RECORD_CHARS


class RowSplitter:
    """Splits the rows of a table with `width` columns, whose times are in column `time_at`."""

    def __init__(
        self, delimiter: str, width: int = 0, time_at: int = 0, *, padded: bool = False
    ) -> None:
        self.delimiter = delimiter
        self._width = width
        self._time_at = time_at
        self._padded = padded  # spaces follow each delimiter
        start = rf"(?:^|{re.escape(delimiter)}){' *' if padded else ''}"
        end = rf'" *(?={re.escape(delimiter)}|$)|([^{re.escape(delimiter)}]*))'
        # Cells quoted by the book, and cells whose inner quotes are bare or follow a backslash.
        self._cell_patterns = [
            re.compile(rf'{start}(?:"((?:[^"]|"")*+){end}'),
            re.compile(rf'{start}(?:"((?>\\"|(?!{re.escape(delimiter)}").)*?){end}'),
        ]

    def rows(self, lines: Iterable[str], first_row: int) -> Iterator[tuple[int, list[str]]]:
        """Each row with the number of its first line."""
        csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARS))
        feed = _LineFeed(iter(lines))
        reader = csv.reader(
            feed, delimiter=self.delimiter, skipinitialspace=self._padded, strict=True
        )
        row = first_row
        while True:
            taken = feed.start_row()
            try:
                cells = next(reader, None)
                if cells is None:
                    return
                if len(taken) == 1 or not self._swallowed_rows(taken):
                    yield row, cells
                    row += len(taken)
                    continue
            except csv.Error:
                pass
            # The last line broke the parse, perhaps by opening a sound cell of its own.
            if len(taken) > 1:
                feed.put_back(taken.pop())
            for line in taken:
                yield row, self.split_line(line)
                row += 1

    def split_line(self, line: str) -> list[str]:
        """One line's cells. A quote that encloses no cell is kept as a character."""
        readings = [
            [bare or re.sub(r'["\\]"', '"', inner) for inner, bare in pattern.findall(line)]
            for pattern in self._cell_patterns
        ]
        return min(reversed(readings), key=lambda cells: abs(len(cells) - self._width))

    def _swallowed_rows(self, lines: list[str]) -> bool:
        """Whether two stray quotes made one cell of lines that each have their own time."""
        first, last = self._shape_of_time(lines[0]), self._shape_of_time(lines[-1])
        return first == last and "0" in first

    def _shape_of_time(self, line: str) -> str:
        cells = self.split_line(line)
        if len(cells) < max(self._width, 2):
            return ""
        return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", cells[self._time_at]))


class _LineFeed:
    """Feeds `csv.reader`, and remembers the lines of the current row."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._returned: list[str] = []
        self._taken: list[str] = []
        self._size = 0

    def start_row(self) -> list[str]:
        self._taken, self._size = [], 0
        return self._taken

    def put_back(self, line: str) -> None:
        self._returned.append(line)

    def __iter__(self) -> "_LineFeed":
        return self

    def __next__(self) -> str:
        if self._size > MAX_RECORD_CHARS:
            raise csv.Error("the quote is never closed")
        line = self._returned.pop() if self._returned else next(self._lines)
        self._taken.append(line)
        self._size += len(line) + 1
        return line + "\n"
