"""One spelling of a time, as microseconds since 1970 in UTC."""

import datetime as dt
import re
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from topictide.sources.faults import RowError, quoted
from topictide.sources.fields import calendar_names

EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)
MICROSECOND = dt.timedelta(microseconds=1)

# A parliament's or a school's year: 2011-12, 2020/21, 2019-2020.
SESSION = re.compile(r"(1\d{3}|20\d\d) ?[-/–] ?(\d\d|\d{4})")

_EXCEL_EPOCH = dt.datetime(1899, 12, 30)
EXCEL_DAYS = (10_000, 80_000)  # 1927 to 2119
_ZONE_HOURS = {
    "Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2,
    "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3, "WAT": 1, "SAST": 2, "EAT": 3,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
    "AKST": -9, "AKDT": -8, "HST": -10, "BRT": -3, "PKT": 5, "WIB": 7, "HKT": 8, "SGT": 8,
    "JST": 9, "KST": 9, "AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11,
    "NZST": 12, "NZDT": 13,
}  # fmt: skip
_ZONE_NAMES = {"ET": "US/Eastern", "CT": "US/Central", "MT": "US/Mountain", "PT": "US/Pacific"}
_NO_YEAR = dt.datetime(4, 1, 1)
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?(?:[eE]\+?\d\d?)?")
_GROUPED_NUMBER = re.compile(r"\d{1,3}(?:[,. ]\d{3}){3,}")
_ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d{1,5})?E\+\d\d")
# yyyymm, yyyymmdd, and with a clock only in centuries where no epoch time looks the same.
_DIGITS_DATE = re.compile(
    r"((?:1[5-9]|20)\d\d)(\d\d)(\d\d)?(?:(?<=^(?:19|20).{6})(\d\d)(\d\d)(\d\d)?)?"
)
_DATE_WITH_OFFSET = re.compile(r"^(\d{4}-\d\d-\d\d)(Z|[+-]\d\d:\d\d)$")
CLOCK = re.compile(
    r"""
    (?<![\d:.+]) (?P<hour>\d\d?)
    (?: (?: [:h] | \sh\s | (?<=[ T]\d\d)\. | (?<=[ T]\d)\. )   # not the dots of a leading 13.10.18
        (?P<minute>\d\d) (?: [:.](?P<second>\d\d) (?:[.,](?P<fraction>\d+))? )? (?!\.?\d)
      | (?=\s?[ap]\.?m\b) )
    (?: \s?(?P<half>[ap])\.?\s?m\b\.? )?
    (?: \s?(?!jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun|on\b)
        (?: uhr | h | (?P<zone>[a-z]+/[a-z_/]+|[a-z]{1,5}) ) \b )?
    (?: \s?(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d)|:0)?(?!\d) (?:\s[a-z]{3,5}$)? )?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th|er)\b|[年년月월日일]", re.IGNORECASE)


class Undecided(Exception):
    """Whether the day or the month comes first is not yet known."""


def parse_time(value: Any, zone: dt.tzinfo, order: str | None = None) -> int:
    """Without an `order`, "day" or "month", 13/02/2024 raises `Undecided` with one that fits."""
    try:
        if isinstance(value, dt.datetime):
            moment = value
        elif isinstance(value, dt.date):
            moment = dt.datetime.combine(value, dt.time())
        elif isinstance(value, str | int | float | Decimal):
            moment = _from_text(str(value), order, zone)
        else:
            raise RowError(f"the time is a {type(value).__name__}; name it with --time-field")
        return _microseconds(moment, zone)
    except (ValueError, ArithmeticError):
        raise RowError(f"unreadable time {quoted(value)}; see --time-format") from None


def is_time(value: Any) -> bool:
    try:
        return may_be_session(str(value)) or parse_time(value, dt.UTC) is not None
    except (Undecided, RowError) as error:
        return isinstance(error, Undecided)


def may_be_session(text: str) -> bool:
    if not (years := SESSION.fullmatch(text)):
        return False
    span = int(years[2]) - int(years[1])
    return 0 < span < 10 if years[2][2:] else span % 100 == 1


def parse_formatted(text: str, time_format: str, zone: dt.tzinfo) -> int:
    """`time_format` is in `strptime` codes, or "%s" for epoch seconds."""
    with suppress(ValueError, ArithmeticError, re.error, RowError):
        if time_format == "%s":
            return _microseconds(EPOCH + dt.timedelta(seconds=float(text)), zone)
        if time_format.endswith("%Z"):  # strptime knows few zones, and ignores those
            text, _, name = text.rpartition(" ")
            moment = dt.datetime.strptime(text, time_format[:-2].rstrip())
            return _microseconds(moment, _named_zone(name, moment, zone))
        return _microseconds(dt.datetime.strptime(text, time_format), zone)
    # A format for the date alone, or with other seconds, still says which comes first.
    cut = clock.start() if (clock := CLOCK.search(text)) else len(text)
    try:
        date_format = re.sub("(?<!%)T$", "", re.split("%[HI]", time_format)[0]).rstrip(" ,")
        day = dt.datetime.strptime(text[:cut].rstrip(" T,"), date_format)
    except (ValueError, re.error):
        raise RowError(f"time {quoted(text)} doesn't fit --time-format") from None
    return parse_time(f"{day.date()} {text[cut:]}", zone)


def is_valid_format(time_format: str) -> bool:
    try:
        dt.datetime.strptime("", "" if time_format == "%s" else time_format)
    except (ValueError, re.error) as error:
        return str(error).startswith("time data")  # a sound format, which "" doesn't fit
    return True


def _microseconds(moment: dt.datetime, zone: dt.tzinfo) -> int:
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=zone)
    return (moment - EPOCH) // MICROSECOND


def _from_text(text: str, order: str | None, zone: dt.tzinfo) -> dt.datetime:
    if len(text) > 100:
        raise ValueError(text)
    # The apostrophe and ="..." keep a spreadsheet from reformatting a cell.
    text = " ".join(text.replace("−", "-").split()).strip("'\"=")
    if _ROUNDED_NUMBER.fullmatch(text):
        raise RowError(f"time {quoted(text)} was rounded by a spreadsheet")
    if _GROUPED_NUMBER.fullmatch(text):
        text = re.sub(r"\D", "", text)
    if _NUMBER.fullmatch(text):
        return _from_number(Decimal(text.replace(",", ".")))
    try:
        return dt.datetime.fromisoformat(_DATE_WITH_OFFSET.sub(r"\1T00:00\2", text))
    except ValueError:
        pass
    try:
        return _from_words(text, order, zone)
    except (ValueError, RowError):
        if not (clock := CLOCK.search(text)):
            raise
        if (spelled := calendar_names.with_am_or_pm(text, clock)) == text:
            raise
        return _from_words(spelled, order, zone)


def _from_number(number: Decimal) -> dt.datetime:
    whole = number == int(number)
    if whole and 1000 <= number < 3000:
        return dt.datetime(int(number), 1, 1)
    if EXCEL_DAYS[0] <= number < EXCEL_DAYS[1]:
        return _EXCEL_EPOCH + dt.timedelta(seconds=round(number * 86_400))
    if whole and (digits := _DIGITS_DATE.fullmatch(str(int(number)))):
        year, month, day, hour, minute, second = (int(part or 0) for part in digits.groups())
        return dt.datetime(year, month, day if digits[3] else 1, hour, minute, second)
    if 0 < abs(number) < EXCEL_DAYS[1]:
        raise ValueError(number)  # a counter or a placeholder, not the first day of 1970
    # Seconds, milliseconds, microseconds or nanoseconds: the first to fall before the year 5000.
    number *= 1_000_000
    for _ in range(3):
        if abs(number) >= 10**17:
            number /= 1000
    return EPOCH + int(number) * MICROSECOND


# dateutil reads only the day, once for all its rows. It is ten times as slow on a whole time, and
# reverses the offset of JavaScript's "22:19:00 GMT+0200".
def _from_words(text: str, order: str | None, zone: dt.tzinfo) -> dt.datetime:
    text = re.sub(r" ?(\([^()]*\)|\[[^\[\]]*\])$", "", text)  # "... +0100 (CET)"
    clock = CLOCK.search(text)
    if clock is None:
        return _date(text, order)
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] in "pP" else 0)
    minute, second = int(clock["minute"] or 0), int(clock["second"] or 0)
    if (hour, minute, second) > (24, 0, 0) or minute > 59 or second > 60:
        raise ValueError(text)
    microsecond = int((clock["fraction"] or "")[:6].ljust(6, "0"))
    moment = _date(f"{text[: clock.start()].rstrip('Tt')} {text[clock.end() :]}".strip(), order)
    moment += dt.timedelta(0, hour * 3600 + minute * 60 + second, microsecond)
    if clock["sign"]:
        offset = dt.timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        return moment.replace(tzinfo=dt.timezone(-offset if clock["sign"] == "-" else offset))
    if clock["zone"]:
        return moment.replace(tzinfo=_named_zone(clock["zone"], moment, zone))
    return moment


def _named_zone(name: str, moment: dt.datetime, zone: dt.tzinfo) -> dt.tzinfo:
    """The run's zone settles abbreviations with several meanings, such as IST and CST."""
    for fold in (0, 1):
        local = moment.replace(tzinfo=zone, fold=fold)
        if local.tzname() == name:
            return dt.timezone(local.utcoffset() or dt.timedelta())
    if name.upper() in _ZONE_HOURS:
        return dt.timezone(dt.timedelta(hours=_ZONE_HOURS[name.upper()]))
    try:
        return ZoneInfo(_ZONE_NAMES.get(name, name))
    except (KeyError, OSError):
        raise RowError(f"unknown or ambiguous time zone {quoted(name)}; see --timezone") from None


@lru_cache(maxsize=4096)
def _date(text: str, order: str | None) -> dt.datetime:
    if len(digits := text.strip(" ,،_-")) in (5, 8) and digits.isdecimal():
        return _from_number(Decimal(digits)).replace(tzinfo=None)
    numbers = re.findall(r"\d+", text)
    if not numbers or max(map(len, numbers)) not in (2, 4):
        raise ValueError(text)
    has_an_order = len(numbers) == 3 and len(numbers[0]) < 4
    words = " ".join(re.findall(r"[^\W_]+", _FILLER.sub(" ", text)))
    day = calendar_names.parser().parse(words, _NO_YEAR, dayfirst=has_an_order and order != "month")
    is_year_last = int(numbers[-1]) in (day.year, day.year % 100)
    has_its_year = day.year != _NO_YEAR.year and (is_year_last or len(numbers[0]) == 4)
    if not has_its_year or day.hour or day.minute or words.isdecimal():
        raise ValueError(text)
    if has_an_order and day.month != day.day:
        read_as = "day" if int(numbers[0]) == day.day else "month"
        if order is None:
            raise Undecided(read_as if day.day > 12 else None)
        if read_as != order:
            raise RowError(f"time {quoted(text)} isn't {order} first like the rest of its column")
    return day
