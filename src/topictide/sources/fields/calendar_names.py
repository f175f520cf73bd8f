"""What months, weekdays and times of day are called, as ICU has it from the CLDR."""

import datetime as dt
import re
from collections import defaultdict
from functools import cache
from typing import Any, cast

_OF_MONTHS = "en de de_AT fr es it pt nl sv da nb pl tr id ru uk"
_OF_HOURS = "en de fr es pt it nl tr el ru ar fa hi bn ur th vi id ms ko ja zh zh_TW"
# Windows and older phones have some of their own.
_SPELLINGS = {3: ("mrz", "mrt", "maerz"), 2: ("fevrier",), 8: ("aout",), 12: ("decembre",)}
_OLD_PERIODS = {"vorm": {*range(12)}, "nachm": {*range(12, 24)}}
_BETWEEN = "de del à às um om kl klo le r г р в о godz pukul"


def _names(pattern: str, language: str, moments: list[Any]) -> list[str]:
    from icu4py.messageformat import MessageFormat

    name = MessageFormat(f"{{at,date,{pattern}}}", language).format
    return [" ".join(name({"at": at}).lower().split()).rstrip(".") for at in moments]


@cache
def parser() -> Any:
    """Return dateutil's. Three letters of a month will do, where they begin no other."""
    from dateutil.parser import parser, parserinfo

    days, months = [dt.date(2000, month, 15) for month in range(1, 13)], dict[str, int]()
    weekdays: set[str] = set()
    for language in _OF_MONTHS.split():
        starts = defaultdict(set)
        for month, name in enumerate(_names("MMMM", language, days), 1):
            for whole in name, *_SPELLINGS.get(month, ()):
                for end in range(3, len(whole) + 1):
                    starts[whole[:end]].add(month)
        months = {start: min(fits) for start, fits in starts.items() if len(fits) == 1} | months
        weekdays.update(_names("EEEE", language, days))
    weekdays |= {name[:end] for name in _names("EEEE", "en", days) for end in (3, 4, 5)}

    class Names(parserinfo):
        JUMP: Any = (*parserinfo.JUMP, *_BETWEEN.split(), *weekdays)
        MONTHS: Any = tuple(tuple(n for n in months if months[n] == m) for m in range(1, 13))
        WEEKDAYS = HMS = AMPM = PERTAIN = cast(Any, ())

        def convertyear(self, year: int, century_specified: bool = False) -> int:
            """Two digits are the latest year that is not ahead of the next."""
            latest = dt.date.today().year + 1
            return year if century_specified or year > 99 else latest - (latest - year) % 100

    return parser(Names())


def with_am_or_pm(text: str, clock: re.Match[str]) -> str:
    """Respell "오후 9:05" or "9:05 abends". `clock` is the match of the time of day."""
    periods, pattern = _periods()
    if not (word := pattern.search(text)) or not clock["minute"]:
        return text
    hours, hour = periods[word[0].lower()], int(clock["hour"]) % 12
    distances = [min(min((h - x) % 24, (x - h) % 24) for x in hours) for h in (hour, hour + 12)]
    half = "pm" if distances[1] < distances[0] else "am"
    bare = f"{text[: word.start()]} {text[word.end() :].lstrip('.')}"
    digits = text[clock.start() : max(clock.end("minute"), clock.end("second"))]
    return " ".join(bare.replace(digits, f"{digits} {half}", 1).split())


@cache
def _periods() -> tuple[dict[str, set[int]], re.Pattern[str]]:
    """The hours that each word is used for, in any of the languages."""
    moments = [dt.datetime(2000, 1, 15, hour, 30) for hour in range(24)]
    hours = [int(hour) for hour in _names("H", "en", moments)]  # as the machine's zone has them
    periods = defaultdict(set, _OLD_PERIODS)
    for language in _OF_HOURS.split():
        for form in "a", "B", "BBBB":
            for hour, word in zip(hours, _names(form, language, moments), strict=True):
                periods[word].add(hour)
    words = "|".join(map(re.escape, sorted(periods, key=len, reverse=True)))
    return periods, re.compile(rf"(?<![a-z])(?:{words})(?![^\W\d])", re.IGNORECASE)
