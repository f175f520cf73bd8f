"""Lines of CSV split into cells, so that a stray quote spoils no other row."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator

from topictide.sources.base import MAX_RECORD_CHARS


class RowSplitter:
    """Splits the rows of a table whose header has `width` cells."""

    def __init__(self, delimiter: str, width: int = 0, *, padded: bool = False) -> None:
        self.delimiter = delimiter
        self._width = width
        self._padded = padded  # spaces follow each delimiter
        start = rf"(?:^|{re.escape(delimiter)}){' *' if padded else ''}"
        end = rf'" *(?={re.escape(delimiter)}|$)|([^{re.escape(delimiter)}]*))'
        self._cell_patterns = [
            re.compile(rf'{start}(?:"((?:[^"]|"")*+){end}'),
            re.compile(rf'{start}(?:"((?:\\"|(?!{re.escape(delimiter)}").)*?){end}'),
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
                if len(taken) == 1 or not self._swallowed_rows(cells, taken):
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
        # An empty first cell matches with no width, and the scan then goes on at the delimiter.
        return min(readings, key=lambda cells: abs(len(cells) - self._width))

    def _swallowed_rows(self, cells: list[str], lines: list[str]) -> bool:
        """Whether a cell of several lines is better explained by two stray quotes."""
        if len(cells) == self._width:
            return False
        return all(len(self.split_line(line)) == self._width for line in lines if line)


class _LineFeed:
    """Feeds `csv.reader`, and remembers the lines of the current row."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._returned: deque[str] = deque()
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
        line = self._returned.popleft() if self._returned else next(self._lines)
        self._taken.append(line)
        self._size += len(line) + 1
        return line + "\n"
