from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topictide.slots import MINUTE, Calendar, choose_length, duration, parse, to_datetime

HOUR = 60 * MINUTE


@pytest.mark.parametrize(
    ("length", "zone", "time", "start", "hours"),
    [
        ("15m", "UTC", "2021-03-03 10:44", "2021-03-03T10:30+00:00", 0.25),
        ("1h", "Asia/Kolkata", "2021-03-03 10:00", "2021-03-03T10:00+05:30", 1),
        ("1h", "Europe/London", "2021-10-31 01:30+01:00", "2021-10-31T01:00+01:00", 1),
        ("1h", "Europe/London", "2021-10-31 01:30+00:00", "2021-10-31T01:00+00:00", 1),
        ("6h", "Europe/London", "2021-03-28 05:00", "2021-03-28T00:00+00:00", 5),
        ("1d", "Europe/London", "2021-03-28 12:00", "2021-03-28T00:00+00:00", 23),
        ("1d", "Europe/London", "2021-10-31 23:59", "2021-10-31T00:00+01:00", 25),
        ("1d", "America/Sao_Paulo", "2018-11-04 12:00", "2018-11-04T01:00-02:00", 23),
        ("1d", "UTC", "1969-12-31 23:59", "1969-12-31T00:00+00:00", 24),
        ("1w", "UTC", "2021-03-07 23:00", "2021-03-01T00:00+00:00", 7 * 24),
        ("1mo", "UTC", "2020-02-29", "2020-02-01T00:00+00:00", 29 * 24),
        ("3mo", "UTC", "2021-06-30", "2021-04-01T00:00+00:00", 91 * 24),
        ("1y", "UTC", "2020-12-31", "2020-01-01T00:00+00:00", 366 * 24),
    ],
)
def test_slots_follow_the_calendar(length, zone, time, start, hours):
    begins, ends = Calendar(length, zone).bounds(parse(time, zone))
    assert to_datetime(begins, zone).isoformat(timespec="minutes") == start
    assert ends - begins == hours * HOUR


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    length=st.sampled_from(["1m", "45m", "1h", "2h", "1d", "3d", "1w", "1mo", "1y"]),
    zone=st.sampled_from(["Europe/London", "Australia/Lord_Howe", "Pacific/Apia"]),
    # Days on which these zones moved their clocks; Samoa left out a whole one.
    day=st.sampled_from(["2021-03-28", "2021-10-31", "2021-04-04", "2021-10-03", "2011-12-30"]),
    offset=st.integers(-36 * 60, 36 * 60),
)
def test_slots_tile_time(length, zone, day, offset):
    calendar, instant = Calendar(length, zone), parse(day, "UTC") + offset * MINUTE
    start, end = calendar.bounds(instant)
    assert start <= instant < end
    assert calendar.bounds(start) == calendar.bounds(end - 1) == (start, end)
    assert calendar.start(end) == end
    assert calendar.before(end, 1) == start


@pytest.mark.parametrize(
    ("step", "count", "posts", "expected"),
    [
        ("1m", 70, 20_000, "5m"),
        ("1m", 24 * 60, 100_000, "15m"),
        ("1h", 30 * 24, 20_000, "1d"),
        ("1d", 3, 100_000, "1d"),
        ("1d", 4 * 365, 60_000, "1w"),
        ("1d", 300, 300, "1mo"),
    ],
)
def test_auto_suits_the_span_and_the_number_of_posts(step, count, posts, expected):
    times = [parse("2015-03-02", "UTC") + n * duration(step) for n in range(count)]
    assert choose_length(times, posts, "UTC") == expected


def test_auto_ignores_stray_dates():
    times = [parse("2021-03-01", "UTC") + n * HOUR for n in range(500)]
    assert choose_length([parse("1999", "UTC"), *times], 20_000, "UTC") == "1d"


def test_typed_times():
    for value in ("2021", "2021-01", "2021/01/01", datetime(2021, 1, 1), "2020-12-31T23:00Z"):
        assert parse(value, "Europe/Paris") == 1_609_455_600_000_000
    with pytest.raises(ValueError, match="such as"):
        parse("soon", "UTC")
