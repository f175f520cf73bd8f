"""Label times as `zoneinfo` does, which cuts the slots.

polars carries zone data of its own, and that can be a change of the law behind.
"""

import logging
from collections.abc import Iterator
from functools import cached_property, lru_cache
from zoneinfo import available_timezones

import polars as pl

from topictide.slots import duration, to_datetime
from topictide.store.meta import Queries

_ISO_8601 = "%Y-%m-%dT%H:%M:%S%.f%:z"
_DAY = duration("1d")
_MOST_SAMPLES = 1_000


class Zones(Queries):
    @cached_property
    def of_frames(self) -> str:
        """The zone for every column of times, chosen once so that the columns can be joined."""
        if (zone := self._meta.settings().timezone) == "UTC":
            return zone
        ends = """
            SELECT min(time) FROM posts WHERE late = 0 UNION SELECT max(slot_end) FROM slots UNION
            SELECT max(time) FROM posts WHERE late = 0 UNION SELECT min(slot) FROM slots UNION
            SELECT min(time) FROM posts WHERE late = 1"""
        instants = [instant for (instant,) in self._rows(ends) if instant is not None]
        return _for_frames(zone, min(instants, default=0), max(instants, default=0))


@lru_cache(16)
def _for_frames(zone: str, first: int, last: int) -> str:
    """Return `zone`, or else one in which polars shows its clock between these instants."""
    if _shows(zone, zone, first, last):
        return zone
    for other in _candidates(zone, first, last):
        if _shows(other, zone, first, last):
            return other
    _warn_once(zone)
    return zone if _labels([first], zone) is not None else "UTC"


def wall_clock(times: pl.Series) -> pl.Series:
    """Return what the clocks showed, without a zone."""
    if not (zone := _misread_zone(times)):
        return times.dt.replace_time_zone(None)
    return times.cast(pl.Int64).map_elements(
        lambda instant: to_datetime(instant, zone).replace(tzinfo=None), pl.Datetime("us")
    )


def as_text(times: pl.Series) -> pl.Series:
    """Return ISO 8601, with the offset."""
    if not (zone := _misread_zone(times)):
        return times.dt.to_string(_ISO_8601)
    return times.cast(pl.Int64).map_elements(
        lambda instant: to_datetime(instant, zone).isoformat(), pl.String
    )


def _misread_zone(times: pl.Series) -> str | None:
    zone = getattr(times.dtype, "time_zone", None)
    instants = times.cast(pl.Int64).drop_nulls().sort()
    if zone and len(instants) and not _shows(zone, zone, instants[0], instants[-1]):
        return zone
    return None


def _shows(label: str, zone: str, first: int, last: int) -> bool:
    if zone == "UTC":
        return True
    instants = [*range(first, last, max(_DAY, (last - first) // _MOST_SAMPLES)), last]
    clocks = [to_datetime(instant, zone).replace(tzinfo=None) for instant in instants]
    return _labels(instants, label) == clocks


def _labels(instants: list[int], zone: str) -> list[object] | None:
    try:
        times = pl.Series(instants).cast(pl.Datetime("us", zone))
        return times.dt.replace_time_zone(None).to_list()
    except pl.exceptions.PolarsError:  # a zone that it has not heard of
        return None


def _candidates(zone: str, *instants: int) -> Iterator[str]:
    """Fixed offsets come first, since no law changes them."""

    def offsets(name: str) -> list[object]:
        return [to_datetime(instant, name).utcoffset() for instant in instants]

    names = sorted(available_timezones(), key=lambda name: (not name.startswith("Etc/"), name))
    return (name for name in names if offsets(name) == offsets(zone))


@lru_cache
def _warn_once(zone: str) -> None:
    logging.getLogger("topictide").warning(
        f"polars and Python disagree on the clocks of {zone}, so polars' frames can show the right "
        "instants at another hour; upgrade polars, tzdata and the system's time zones"
    )
