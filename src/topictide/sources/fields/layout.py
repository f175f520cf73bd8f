"""How to get each part of a post from records that have one set of keys."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Any

from topictide.sources.faults import RowError
from topictide.sources.fields.cells import as_text
from topictide.sources.fields.columns import Columns, FieldPath, find_columns, first_value
from topictide.sources.fields.times import CLOCK
from topictide.sources.options import InputOptions
from topictide.sources.record import Fields, Findings, Reader

Getter = Callable[[Fields], Any]

_MIDNIGHT = re.compile(r"[T ]0?0:00(?::00(?:\.0+)?)?(?=$|Z|[+-])")
_NUMBER_WITH_CLOCK = re.compile(r"\d{9}|\d{5}[.,]\d+$")  # an epoch time, or Excel's


@dataclass(frozen=True, slots=True)
class Layout:
    columns: Columns
    id: Getter | None
    time: Getter
    text: Getter | None
    title: Getter | None
    author: Getter | None
    has_extras: bool
    platforms: tuple[Reader, ...]  # those whose records have such keys

    def on_platform(self, fields: Fields) -> Findings | None:
        """What the record holds, if it is a known platform's."""
        try:
            for read in self.platforms:
                if findings := read(fields):
                    return findings
        except RowError as error:
            return [str(error)]
        return None


def find_layout(
    options: InputOptions, keys: tuple[Any, ...], platforms: tuple[Reader, ...]
) -> Layout:
    columns = find_columns(keys, options)
    extras = (columns.hashtags, columns.links, columns.images, columns.repost_of, columns.kept)
    return Layout(
        columns,
        _getter(columns.id),
        _time_getter(columns),
        _getter(columns.text),
        _getter(columns.title),
        _getter(columns.author),
        any(extras),
        platforms,
    )


def _getter(paths: list[FieldPath]) -> Getter | None:
    if len(paths) == 1 and len(paths[0]) == 1:
        return itemgetter(paths[0][0])
    return partial(first_value, paths=paths) if paths else None


def _time_getter(columns: Columns) -> Getter:
    """Joins a time that is spread over several columns."""
    if columns.year and columns.month:
        only_a_clock = columns.time == columns.clock and columns.date == columns.day != []
        if columns.time == columns.year or only_a_clock:
            return partial(_join_parts, columns)
    if columns.date and columns.clock:
        return partial(_join_date_and_clock, columns)
    return _getter(columns.time) or (lambda fields: None)


def _join_parts(columns: Columns, fields: Fields) -> str:
    parts = (columns.year, columns.month, columns.day, columns.clock)
    year, month, day, clock = (as_text(first_value(fields, paths)).strip() for paths in parts)
    if clock and not CLOCK.fullmatch(clock):
        return clock
    return f"{'-'.join(filter(None, (year, month, day)))} {clock}" if year else ""


def _join_date_and_clock(columns: Columns, fields: Fields) -> Any:
    date, clock = first_value(fields, columns.date), first_value(fields, columns.clock)
    clock_text = as_text(clock).strip()
    day, *offset = _MIDNIGHT.split(as_text(date).strip())
    if _is_whole_time(day):
        return date
    if day and CLOCK.fullmatch(clock_text):
        return " ".join((day, clock_text, *offset))
    # Beside a date, a column named "time" may hold the whole time.
    if columns.clock[0] in columns.time and len(clock_text) >= 10 and _is_whole_time(clock_text):
        return clock
    return first_value(fields, columns.time)


def _is_whole_time(text: str) -> bool:
    return bool(_NUMBER_WITH_CLOCK.match(text) or CLOCK.search(text))
