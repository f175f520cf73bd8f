"""A column of times, whose day-month order is decided once for all its rows."""

import datetime as dt
import re
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from topictide.sources.faults import InputError, RowError, quoted, warn
from topictide.sources.fields.cells import MISSING_WORDS, as_text, plain
from topictide.sources.fields.times import (
    CLOCK,
    EPOCH,
    MICROSECOND,
    MONTHS,
    parse_formatted,
    parse_time,
)
from topictide.sources.options import InputOptions

_DAY = 86_400_000_000
# Slots need room for calendar arithmetic, and year 1 is a placeholder in many exports.
_EARLIEST = (dt.datetime(1000, 1, 1, tzinfo=dt.UTC) - EPOCH) // MICROSECOND
# An order wins early once the other fails this many more rows, so that no typo decides.
_DECISIVE_LEAD = 20
_YEAR_LAST = re.compile(r"(?<![\d/.:-])\d\d?\s*[-/.\s]\s*\d\d?\s*[-/.\s]\s*\d\d")
_DOTTED_DATE = re.compile(r"(?<!\d)\d\d?\. ?\d\d?\. ?\d\d")
_MONTH_NUMBERS = {name[:3].title(): f"{number:02}" for number, name in enumerate(MONTHS, 1)}
_from_iso, _combine = dt.datetime.fromisoformat, dt.datetime.combine


class Undecided(Exception):
    """The time can be read in several ways, and the column hasn't yet shown which is right."""


class TimeColumn:
    """Reads times. Each way to read them competes on how many rows it fails."""

    def __init__(self, options: InputOptions, source: str) -> None:
        self._source = source
        self._zone = dt.UTC if options.timezone == "UTC" else ZoneInfo(options.timezone)
        self._latest = time.time_ns() // 1000 + _DAY
        self._latest_second = self._latest // 1_000_000
        self._readings: dict[str, Callable[[str], int]] = {}
        earlier_format = options.earlier.time_format if options.earlier else None
        if options.time_format:
            self._readings["given"] = partial(self._read_as_given, options.time_format)
        else:
            if earlier_format:
                self._readings["earlier"] = partial(self._read_as_earlier, earlier_format)
            self._readings["day"] = partial(parse_time, zone=self._zone, order="day")
            self._readings["month"] = partial(parse_time, zone=self._zone, order="month")
        self._has_format = bool(options.time_format or earlier_format)
        self._failures = dict.fromkeys(self._readings, 0)
        self._disputes: dict[str, tuple[int, str]] = {}

    @property
    def decided(self) -> bool:
        return len(self._readings) == 1

    def read(self, value: Any, row: int) -> int:
        """Raises `Undecided` with the time as text, to be read again after `decide`."""
        if type(value) is str and len(value) > 16 and value[10] in "T " and not self._has_format:
            try:
                moment = _from_iso(_twitters_as_iso(value) if value[3] == " " else value)
                if moment.tzinfo is None:
                    moment = _combine(moment, moment.time(), self._zone)
                seconds = moment.timestamp()
                if 86_400 < seconds < self._latest_second:
                    return round(seconds * 1e6)  # a float holds microseconds until 2106
            except ValueError:
                pass
        elif type(value) is int and not self._has_format and 10**9 <= value < self._latest_second:
            return value * 1_000_000
        value = plain(value)
        if isinstance(value, dt.date | dict | list):
            micros = parse_time(value, self._zone)
        elif (text := as_text(value).strip()) not in MISSING_WORDS:
            micros = self._read_text(text, row)
        else:
            raise RowError("no time")
        if micros == 0 or (abs(micros) < _DAY and micros == parse_time("1970", self._zone)):
            raise RowError("time is epoch 0, a placeholder")
        if micros > self._latest:
            raise RowError(f"time {quoted(value)} is in the future")
        if micros < _EARLIEST:
            raise RowError(f"time {quoted(value)} is before the year 1000")
        return micros

    def read_native(self, value: Any, row: int) -> int:
        """A platform's own spelling needs no --time-format, which may be meant for other files."""
        if self._has_format:
            with suppress(RowError, OverflowError):
                value = EPOCH + parse_time(value, self._zone) * MICROSECOND
        return self.read(value, row)

    def decide(self) -> None:
        """No more rows will come: keep the best reading, or ask."""
        if self.decided:
            return
        fewest = min(self._failures[name] for name in self._readings)
        best = [name for name in self._readings if self._failures[name] == fewest]
        if best == ["day", "month"] and self._disputes:
            row, text = self._disputes.get("both") or self._disputes["one"]
            if not _DOTTED_DATE.search(text):
                day_first, month_first = _suggested_formats(text)
                raise InputError(
                    f"can't tell whether the day or the month comes first in {quoted(text)} "
                    f"(row {row}); give --time-format '{day_first}' or '{month_first}'"
                )
            advice = "--time-format changes that"
            warn(self._source, f"dates such as {quoted(text)} are read day first; {advice}")
        self._readings = {best[0]: self._readings[best[0]]}

    def _read_text(self, text: str, row: int) -> int:
        if not self._has_format and not _YEAR_LAST.search(text[:100]):
            return parse_time(text, self._zone)
        if self.decided:
            return self._read_as_decided(text)
        times, errors = {}, []
        for name, reading in self._readings.items():
            try:
                times[name] = reading(text)
            except RowError as error:
                self._failures[name] += 1
                errors.append(error)
        if not times:
            raise errors[-1]
        if not errors and len(set(times.values())) == 1:
            return times.popitem()[1]
        if times.get("day") != times.get("month"):
            self._disputes.setdefault(
                "both" if {"day", "month"} <= set(times) else "one", (row, text)
            )
        if self._has_clear_lead():
            self.decide()
        raise Undecided(text)

    def _has_clear_lead(self) -> bool:
        return abs(self._failures["day"] - self._failures["month"]) >= _DECISIVE_LEAD

    def _read_as_decided(self, text: str) -> int:
        [(name, reading)] = self._readings.items()
        try:
            return reading(text)
        except RowError:
            if name not in ("day", "month"):
                raise
        parse_time(text, self._zone, "month" if name == "day" else "day")  # or else unreadable
        raise RowError(f"time {quoted(text)} isn't {name} first like the rest of its column")

    def _read_as_given(self, time_format: str, text: str) -> int:
        """A format for the date alone, or with other seconds, still says which comes first."""
        try:
            return parse_formatted(text, time_format, self._zone)
        except RowError:
            clock = CLOCK.search(text)
            date_format = re.sub(r"[ T,]*%[HI].*", "", time_format)
            date = text[: clock.start()].rstrip(" T,") if clock else text
            try:
                day = dt.datetime.strptime(date, date_format).date()
            except (ValueError, re.error):
                raise RowError(f"time {quoted(text)} doesn't fit --time-format") from None
            return parse_time(f"{day} {text[clock.start() :] if clock else ''}", self._zone)

    def _read_as_earlier(self, time_format: str, text: str) -> int:
        try:
            return self._read_as_given(time_format, text)
        except RowError:
            return parse_time(text, self._zone)


def _twitters_as_iso(text: str) -> str:
    """Reorder "Wed Oct 10 20:19:24 +0000 2018". Other spellings come out as no time at all."""
    month = _MONTH_NUMBERS.get(text[4:7], "?") if text[19:26] == " +0000 " else "?"
    return f"{text[26:]}-{month}-{text[8:19]}Z"


def _suggested_formats(text: str) -> tuple[str, str]:
    """Formats for the date alone: the clock is read as usual."""
    found = re.search(r"\d+([-/ ])\d+[-/ ](\d+)", text)
    gap, year = (found[1], "%y" if len(found[2]) == 2 else "%Y") if found else ("/", "%Y")
    return gap.join(("%d", "%m", year)), gap.join(("%m", "%d", year))
