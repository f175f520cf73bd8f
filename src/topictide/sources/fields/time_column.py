"""A column of times, whose day-month order is decided once for all its rows."""

import datetime as dt
import re
import time
from collections import Counter
from contextlib import suppress
from typing import Any
from zoneinfo import ZoneInfo

from topictide.sources.faults import Ambiguous, RowError, quoted, warn
from topictide.sources.fields.cells import MISSING_WORDS, as_text, plain
from topictide.sources.fields.times import (
    EPOCH,
    MICROSECOND,
    SESSION,
    Undecided,
    may_be_session,
    parse_formatted,
    parse_time,
)
from topictide.sources.options import InputOptions

_DAY = 86_400_000_000
# Slots need room for calendar arithmetic, and year 1 is a placeholder in many exports.
_EARLIEST = (dt.datetime(1000, 1, 1, tzinfo=dt.UTC) - EPOCH) // MICROSECOND
# An order wins early once it alone fits this many more rows, so that no typo decides.
_DECISIVE_LEAD = 20
_ONLY_AN_ORDER = re.compile(r"%([dm])[-/. ]%[dm][-/. ]%[yY](?: %[HI]:%M.*)?")
# Where dates have dots and the clock has 24 hours, the day comes first. AM and PM speak against it.
_DOTTED = re.compile(r"(?<!\d)\d\d?\. ?\d\d?\. ?\d\d")
_TWELVE_HOURS = re.compile(r"(?i)\d\s?[ap]\.?\s?m\b")
_YEAR = re.compile(r"[12]\d{3}(?:\.0)?")
_NO_DAY = re.compile(r"\D*1970(?:\D+0?1|\.0|\D*)")
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"
_MONTH_NUMBERS = {_MONTHS[at : at + 3]: f"{at // 3 + 1:02}" for at in range(0, 36, 3)}
_from_iso, _combine = dt.datetime.fromisoformat, dt.datetime.combine


class TimeColumn:
    """Reads times. Rows such as 25/01/2024 vote on the order in 01/02/2024."""

    def __init__(self, options: InputOptions, source: str) -> None:
        self.order: str | None = None
        self.in_doubt = False
        self._source, self._notes = source, options.notes
        self.zone = dt.UTC if options.timezone == "UTC" else ZoneInfo(options.timezone)
        self._latest_second = int(time.time()) + 86_400
        self._must_fit = bool(options.time_format)
        earlier = (options.earlier and options.earlier.time_format) or ""
        # An earlier call's order holds unless this input's rows speak against it.
        habit = _ONLY_AN_ORDER.fullmatch(earlier)
        self._habit = habit and {"d": "day", "m": "month"}[habit[1]]
        self._format = options.time_format or ("" if habit else earlier)
        self._votes: Counter[str | None] = Counter()
        self._doubt = 0, ""
        self._are_sessions: bool | None = None
        self._sessions_or_months: set[str] = set()
        self._last = "", 0  # and its microseconds. A dense stream has each time many times over.

    def read(self, value: Any, row: int) -> int:
        """Raises `Undecided` with the time as text, to be read again after `decide`."""
        if type(value) is str and len(value) > 16 and value[10] in "T " and not self._format:
            if value == self._last[0]:
                return self._last[1]
            try:
                moment = _from_iso(_twitters_as_iso(value) if value[3] == " " else value)
                if moment.tzinfo is None:
                    moment = _combine(moment, moment.time(), self.zone)
                seconds = moment.timestamp()
                if 86_400 < seconds < self._latest_second:
                    self._last = value, round(seconds * 1e6)  # a float holds them until 2106
                    return self._last[1]
            except ValueError:
                pass
        elif type(value) is int and not self._format and 10**9 <= value < self._latest_second:
            return value * 1_000_000
        value = plain(value)
        if isinstance(value, dt.date | dict | list):
            micros = parse_time(value, self.zone)
        elif (text := as_text(value).strip()) not in MISSING_WORDS:
            micros = self._read_text(text, row)
        else:
            raise RowError("no time")
        if abs(micros) < _DAY and micros in (0, parse_time("1970", self.zone)):
            text = as_text(value).strip()
            if not _NO_DAY.fullmatch(text) and not SESSION.fullmatch(text):
                raise RowError("time is epoch 0, a placeholder")
        if micros > self._latest_second * 1_000_000:
            raise RowError(f"time {quoted(value)} is in the future")
        if micros < _EARLIEST:
            raise RowError(f"time {quoted(value)} is before the year 1000")
        return micros

    def read_native(self, value: Any, row: int) -> int:
        """A platform's own spelling needs no --time-format, which may be meant for other files."""
        if self._format:
            with suppress(RowError, OverflowError, Undecided):
                value = EPOCH + parse_time(value, self.zone) * MICROSECOND
        return self.read(value, row)

    def order_so_far(self) -> str | None:
        lead = self._votes["day"] - self._votes["month"]
        return self.order or ("day" if lead > 0 else "month" if lead else self._habit)

    def decide(self) -> None:
        """No more rows will come: keep the order that fits more of them, or ask."""
        self.in_doubt = False
        if self._are_sessions is None and (lone := next(iter(self._sessions_or_months), None)):
            self._are_sessions = False
            warn(self._source, f"{quoted(lone)} is read as a month; write a year as {lone[:4]}")
        self.order, (row, text) = self.order_so_far(), self._doubt
        if self.order or not text:
            return
        date = re.search(r"(?<!\d)\d++([-/. ])\D*+\d++\D++(\d+)", text)
        gap, year = (date[1], "%y" if len(date[2]) == 2 else "%Y") if date else ("/", "%Y")
        if not _DOTTED.search(text) or _TWELVE_HOURS.search(text):
            raise Ambiguous(
                f"can't tell whether the day or the month comes first in {quoted(text)} (row {row})"
                f"; give --time-format '%d{gap}%m{gap}{year}' or '%m{gap}%d{gap}{year}'"
            )
        self.order, advice = "day", "--time-format changes that"
        warn(self._source, f"dates such as {quoted(text)} are read day first; {advice}")

    def _read_text(self, text: str, row: int) -> int:
        self._notes.years += bool(_YEAR.fullmatch(text))
        if self._format:
            try:
                return parse_formatted(text, self._format, self.zone)
            except RowError:
                if self._must_fit:
                    raise
        if SESSION.fullmatch(text) and self._is_session(text):
            text, self._notes.years = text[:4], self._notes.years + 1
        try:
            return parse_time(text, self.zone, self.order)
        except Undecided as undecided:
            [only_order] = undecided.args
        self.in_doubt = True
        self._votes[only_order] += 1
        if not self._doubt[1] or (only_order is None and self._votes[None] == 1):
            self._doubt = row, text
        if abs(self._votes["day"] - self._votes["month"]) >= _DECISIVE_LEAD:
            self.decide()
        raise Undecided(text)

    def _is_session(self, text: str) -> bool:
        """2011-12 may be December. Any other such value in its column tells which it is."""
        may_be, may_be_month = may_be_session(text), len(text) == 7 and "00" < text[5:] < "13"
        if may_be and may_be_month:
            self._sessions_or_months.add(text)
        if self._are_sessions is None and (may_be or may_be_month):
            if may_be == may_be_month and len(self._sessions_or_months) < 2:
                self.in_doubt = True
                raise Undecided(text)
            self._are_sessions, self.in_doubt = may_be, False
        return may_be and (bool(self._are_sessions) or not may_be_month)


def _twitters_as_iso(text: str) -> str:
    """Reorder "Wed Oct 10 20:19:24 +0000 2018". Other spellings come out as no time at all."""
    month = _MONTH_NUMBERS.get(text[4:7], "?") if text[19:26] == " +0000 " else "?"
    return f"{text[26:]}-{month}-{text[8:19]}Z"
