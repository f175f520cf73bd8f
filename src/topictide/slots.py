"""Time to slot. Instants are microseconds since 1970 in UTC; a slot is named by its start."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from topictide.settings import MINUTES, MINUTES_PER_DAY, MONTHS, split_length

MINUTE = 60_000_000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_FIRST_MONDAY = datetime(1, 1, 1)
# Slots are cut off here, so that no long slot or window leaves the range of `datetime`.
_EARLIEST = datetime(1, 1, 2)


def to_instant(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(microseconds=1)


def to_datetime(instant: int, timezone: str) -> datetime:
    return (_EPOCH + timedelta(microseconds=instant)).astimezone(ZoneInfo(timezone))


def parse(value: object, zone: str) -> int:
    """Read a time that a user typed, or passed as a date or datetime. No offset means `zone`."""
    text = str(value).strip().upper().replace("/", "-")
    if re.fullmatch(r"\d{4}(-\d\d)?", text):
        text = f"{text}-01-01"[:10]
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise ValueError("give a time such as 2014-08-04 or '2014-08-04 17:30'") from None
    return to_instant(moment if moment.tzinfo else moment.replace(tzinfo=ZoneInfo(zone)))


def duration(length: str) -> int:
    """Return a length such as `15m` in microseconds; a month counts as a twelfth of a year."""
    count, unit = split_length(length)
    minutes = MINUTES.get(unit) or MONTHS[unit] * 365 * MINUTES_PER_DAY // 12
    return count * minutes * MINUTE


class Calendar:
    """The half-open slots of one length in one time zone."""

    def __init__(self, length: str, timezone: str) -> None:
        count, unit = split_length(length)
        self._timezone = timezone
        self._months = count * MONTHS.get(unit, 0)
        self._minutes = count * MINUTES.get(unit, 0)
        self.earliest = self._instant_at(_EARLIEST)

    def bounds(self, instant: int) -> tuple[int, int]:
        """Return the start and end of the slot that holds `instant`."""
        if not 0 < self._minutes <= 60:
            return self._on_wall_clock(instant, self._minutes)
        # Short slots count elapsed time from midnight: an hour that the clocks repeat is two slots.
        day_start, day_end = self._on_wall_clock(instant, MINUTES_PER_DAY)
        step = self._minutes * MINUTE
        start = instant - (instant - day_start) % step
        return start, min(start + step, day_end)

    def start(self, instant: int) -> int:
        return self.bounds(instant)[0]

    def before(self, slot: int, steps: int) -> int:
        """Return the start of the slot `steps` slots before this one."""
        for _ in range(steps):
            if slot <= self.earliest:
                break
            slot = self.start(slot - 1)
        return slot

    def _on_wall_clock(self, instant: int, minutes: int) -> tuple[int, int]:
        wall = to_datetime(instant, self._timezone).replace(tzinfo=None)
        if self._months:
            index = (wall.year * 12 + wall.month - 1) // self._months
        else:
            index = (wall - _FIRST_MONDAY) // timedelta(minutes=minutes)
        # Around a change of the clocks, the wall time can point at a neighbour.
        while index > 0 and self._boundary(index, minutes) > instant:
            index -= 1
        while self._boundary(index + 1, minutes) <= instant:
            index += 1
        return self._boundary(index, minutes), self._boundary(index + 1, minutes)

    def _boundary(self, index: int, minutes: int) -> int:
        if self._months:
            year, month = divmod(max(index * self._months, 12), 12)
            return self._instant_at(datetime(year, month + 1, 1))
        return self._instant_at(_FIRST_MONDAY + timedelta(minutes=index * minutes))

    def _instant_at(self, wall: datetime) -> int:
        return to_instant(max(wall, _EARLIEST).replace(tzinfo=ZoneInfo(self._timezone)))


_MOST_STRAYS = 3
RECENT_POSTS = 100 + _MOST_STRAYS


def latest_credible(times: Sequence[int], length: str) -> int:
    """Return the first of these times, which go from the latest back, that is no stray.

    Strays are a few posts after a gap of over a week, three slots, and twice any gap before it.
    """
    gaps = [later - earlier for later, earlier in pairwise(times)]
    least = max(duration("1w"), 3 * duration(length))
    for strays in range(min(_MOST_STRAYS, (len(times) - 1) // 2), 0, -1):
        before = gaps[strays : strays + RECENT_POSTS - _MOST_STRAYS - 1]
        if gaps[strays - 1] > max(least, 2 * max(before)):
            return times[strays]
    return times[0]


# Each length that `auto` may choose, and the longest span of posts that it suits.
_LONGEST_SPAN = {
    "1m": "20m",
    "5m": "3h",
    "15m": "30h",
    "1h": "4d",
    "1d": "1y",
    "1w": "6y",
    "1mo": "25y",
    "3mo": "50y",
    "1y": "10000y",
}
_ENOUGH_POSTS = 30
_ENOUGH_SLOTS = 6


def choose_length(times: Sequence[int], posts: int, timezone: str) -> str:
    """Choose a slot length from an even, sorted sample of the times of `posts` posts."""
    strays = len(times) // 100
    times = times[strays : len(times) - strays]
    span = times[-1] - times[0]
    finest = duration(_resolution(times, timezone))
    lengths = [
        length
        for length, longest in _LONGEST_SPAN.items()
        if span <= duration(longest) and duration(length) >= finest
    ]
    for length, coarser in pairwise(lengths):
        too_few_slots = span < _ENOUGH_SLOTS * duration(coarser)
        if too_few_slots and duration(length) >= duration("1d"):
            return length
        if posts >= _ENOUGH_POSTS * _occupied(times, Calendar(length, timezone)):
            return length
    return lengths[-1]


def _resolution(times: Sequence[int], timezone: str) -> str:
    """Return the finest slot that means anything: dates without a clock can't fill hours."""
    distinct = set(times)
    for zone in (timezone, "UTC"):
        moments = [to_datetime(instant, zone) for instant in distinct]
        if all(moment.time() == time() for moment in moments):
            if len(moments) < 2 or any(moment.day > 1 for moment in moments):
                return "1d"
            return "1mo" if any(moment.month > 1 for moment in moments) else "1y"
    return "1m"


def _occupied(times: Sequence[int], calendar: Calendar) -> int:
    count, end = 0, times[0]
    for instant in times:
        if instant >= end:
            count, end = count + 1, calendar.bounds(instant)[1]
    return count
