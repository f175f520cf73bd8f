"""One spelling of a time, as microseconds since 1970 in UTC."""

import datetime as dt
import re
from decimal import Decimal
from functools import lru_cache
from typing import Any, Literal
from zoneinfo import ZoneInfo

from topictide.sources.faults import RowError, quoted

Order = Literal["day", "month"]  # which comes first in 01/02/2024

EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)
MICROSECOND = dt.timedelta(microseconds=1)

_EXCEL_EPOCH = dt.datetime(1899, 12, 30)
_EXCEL_DAYS = (10_000, 80_000)  # 1927 to 2119
_ZONE_HOURS = {
    "Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2,
    "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3, "WAT": 1, "SAST": 2, "EAT": 3,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
    "AKST": -9, "AKDT": -8, "HST": -10, "BRT": -3, "PKT": 5, "WIB": 7, "HKT": 8, "SGT": 8,
    "JST": 9, "KST": 9, "AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11,
    "NZST": 12, "NZDT": 13,
}  # fmt: skip
_ZONE_NAMES = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
}
MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
# German, French, Spanish, Italian, Portuguese and Dutch, and three letters of a name will do.
_OTHER_MONTHS = (
    "jänner janvier enero gennaio janeiro januari",
    "février fevrier febrero febbraio fevereiro februari",
    "märz maerz mrz mars marzo março maart mrt",
    "avril abril aprile",
    "mayo maggio maio mei",
    "juin junio giugno junho",
    "juillet julio luglio julho",
    "août aout agosto augustus",
    "septembre septiembre settembre setembro",
    "oktober octobre octubre ottobre outubro",
    "novembre noviembre novembro",
    "dezember décembre decembre diciembre dicembre dezembro",
)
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
    (?: (?: [:h] | (?<=[ T]\d\d)\. | (?<=[ T]\d)\. )   # not the dots of a leading 13.10.18
        (?P<minute>\d\d) (?: [:.](?P<second>\d\d) (?:[.,](?P<fraction>\d+))? )? (?!\.?\d)
      | (?=\s?[ap]\.?m\b) )
    (?: \s?(?P<half>[ap])\.?\s?m\b\.? )?
    (?: \s?(?!jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun|on\b)
        (?: uhr | (?P<zone>[a-z]+/[a-z_/]+|[a-z]{1,5}) ) \b )?
    (?: \s?(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d)|:0)?(?!\d) (?:\s[a-z]{3,5}$)? )?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NUMERIC_DATE = re.compile(r"(\d{1,4}) ?[-/. 年년] ?(\d\d?) ?[-/. 月월] ?(\d{1,4})[.日일]?")
_YEAR_AND_MONTH = re.compile(r"(\d{4})[-/](\d\d?)|(\d\d?)[-/.](\d{4})")


def parse_time(value: Any, zone: dt.tzinfo, order: Order | None = None) -> int:
    """Without `order`, a date such as 01/02/2024 is unreadable."""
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


def parse_formatted(text: str, time_format: str, zone: dt.tzinfo) -> int:
    """`time_format` is in `strptime` codes, or "%s" for epoch seconds."""
    try:
        if time_format == "%s":
            return _microseconds(EPOCH + dt.timedelta(seconds=float(text)), zone)
        if time_format.endswith("%Z"):  # strptime knows few zones, and ignores those
            text, _, name = text.rpartition(" ")
            moment = dt.datetime.strptime(text, time_format[:-2].rstrip())
            return _microseconds(moment, _named_zone(name, moment, zone))
        return _microseconds(dt.datetime.strptime(text, time_format), zone)
    except (ValueError, ArithmeticError, re.error):
        raise RowError(f"time {quoted(text)} doesn't fit --time-format") from None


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


def _from_text(text: str, order: Order | None, zone: dt.tzinfo) -> dt.datetime:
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
        return _from_words(text, order, zone)


def _from_number(number: Decimal) -> dt.datetime:
    whole = number == int(number)
    if whole and 1000 <= number < 3000:
        return dt.datetime(int(number), 1, 1)
    if _EXCEL_DAYS[0] <= number < _EXCEL_DAYS[1]:
        return _EXCEL_EPOCH + dt.timedelta(seconds=round(number * 86_400))
    if whole and (digits := _DIGITS_DATE.fullmatch(str(int(number)))):
        year, month, day, hour, minute, second = (int(part or 0) for part in digits.groups())
        return dt.datetime(year, month, day if digits[3] else 1, hour, minute, second)
    if 0 < abs(number) < _EXCEL_DAYS[1]:
        raise ValueError(number)  # a counter or a placeholder, not the first day of 1970
    # Seconds, milliseconds, microseconds or nanoseconds: the first to fall before the year 5000.
    number *= 1_000_000
    for _ in range(3):
        if abs(number) >= 10**17:
            number /= 1000
    return EPOCH + int(number) * MICROSECOND


# Not dateutil, which reverses the offset of JavaScript's "22:19:00 GMT+0200", nor dateparser, which
# can't read Twitter's "Sat Oct 13 20:19:00 +0000 2018". Both date "Oct 10" in the current year.
def _from_words(text: str, order: Order | None, zone: dt.tzinfo) -> dt.datetime:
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
    moment = _date(
        f"{text[: clock.start()].removesuffix('T').removesuffix('t')} {text[clock.end() :]}", order
    )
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
def _date(text: str, order: Order | None) -> dt.datetime:
    text = re.sub(r"(?i)\b(?:at|on|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)\b\.?|[,·@]", " ", text)
    text = " ".join(text.split()).strip(" -_")
    if numeric := _NUMERIC_DATE.fullmatch(text):
        first, second, third = map(int, numeric.groups())
        if len(numeric[1]) == 4:
            return dt.datetime(first, second, third)
        if order is None or len(numeric[3]) not in (2, 4):
            raise ValueError(text)
        day, month = (first, second) if order == "day" else (second, first)
        return dt.datetime(_full_year(third), month, day)
    if parts := _YEAR_AND_MONTH.fullmatch(text):
        return dt.datetime(int(parts[1] or parts[4]), int(parts[2] or parts[3]), 1)
    if len(text) in (5, 8) and text.isdecimal():
        return _from_number(Decimal(text)).replace(tzinfo=None)
    return _date_with_month_name(text)


def _date_with_month_name(text: str) -> dt.datetime:
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|del?|à|um|às|om)\b", " ", text.lower())
    [name] = re.findall(r"[^\W\d]+", text)
    [month] = [
        number
        for number, names in enumerate(zip(MONTHS, _OTHER_MONTHS, strict=True), 1)
        if len(name) >= 3 and f" {name}" in f" {' '.join(names)}"
    ]
    numbers = re.findall(r"\d+", text)
    if numbers and len(numbers[0]) == 4:
        numbers = [*(numbers[1:] or ["1"]), numbers[0]]
    day, year = numbers
    if len(year) not in (2, 4):
        raise ValueError(text)
    return dt.datetime(_full_year(int(year)), month, int(day))


def _full_year(year: int) -> int:
    """A year of two digits is the latest one that is not ahead of next year."""
    latest = dt.date.today().year + 1
    return year if year > 99 else latest - (latest - year) % 100
