import datetime as dt
import re

import pytest

from topictide.records import Post
from topictide.sources import InputOptions

EPOCH = dt.datetime(1970, 1, 1)


def utc(item):
    if isinstance(item, Post):
        return str(EPOCH + dt.timedelta(microseconds=item.time))
    return item.reason


@pytest.fixture
def times(read):
    def times(*values, **options):
        return [utc(item) for item in read([{"time": v, "text": "a"} for v in values], **options)]

    return times


SPELLINGS = {
    "2018-10-13 20:19:00": [
        "2018-10-13T20:19:00Z",
        "2018-10-14T01:49+05:30",
        "2018-10-13t20:19:00z",
        " 2018-10-13 12:19:00 -0800",
        "2018-10-13 16:19 EDT",
        "2018-10-13 16:19 ET",
        "2018-10-13 22:19 Europe/Paris",
        "2018/10/13 20:19",
        "Sat Oct 13 20:19:00 +0000 2018",
        "Sat Oct 13 13:19:00 PDT 2018",
        "Sat, 13 Oct 2018 20:19:00 GMT",
        "Sat Oct 13 2018 22:19:00 GMT+0200 (Central European Summer Time)",
        "October 13th, 2018 at 8:19\u202fPM",
        "8:19 p.m. · Oct 13, 2018",
        "13-OCT-18 20:19",
        "13. Okt. 2018 um 20:19",
        "13 octobre 2018 à 20h19",
        "13 de outubro de 2018 20:19",
        "2018년 10월 13일 20:19",
        "13/10/2018 20:19",
        "10/13/18 8:19 pm",
        "13.10.2018 20.19",
        "20181013201900",
        "1,539,461,940",
        *(1539461940 * 1000**power for power in range(4)),
        1539461940.0,
        "43386.84652778",
        dt.datetime(2018, 10, 13, 20, 19),
    ],
    "2018-10-13 00:00:00": [
        *("2018-10-13", "13 Oct 2018 12:00 AM", "13.10.18", "2018-10-13+00:00", "2018年10月13日"),
        *(20181013, 43386, dt.date(2018, 10, 13)),
    ],
    "2018-10-12 22:00:00": ["2018-10-13+02:00"],
    "2018-10-01 00:00:00": ["2018-10", "Oct 2018", 201810],
    "1865-01-01 00:00:00": [1865, "1865", 1865.0, "1865-01-01T00:00:00Z", -3313440000],
}


@pytest.mark.parametrize(
    ("value", "expected"), [(value, time) for time, values in SPELLINGS.items() for value in values]
)
def test_spellings(times, value, expected):
    assert times(value) == [expected]


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        *((value, "no time") for value in (None, " ", float("nan"), "NA")),
        *((value, "epoch 0") for value in (0, "0", "1970-01-01T00:00:00Z")),
        *((value, "unreadable") for value in ("12:30", "Oct 10", "2024-02-30", 7, True, "1e99")),
        *((value, "unreadable") for value in ("5 s 2018", "5 d 2018", "5 no 2018")),
        ("2999-01-01T00:00:00Z", "future"),
        ("0001-01-01T00:00:00Z", "before the year 1000"),
        ("1.5392E+12", "rounded by a spreadsheet"),
        ("2018-10-13 20:19 IST", "--timezone"),
        ({"$date": 5}, "--time-field"),
    ],
)
def test_times_that_are_skipped(times, value, reason):
    assert reason in times(value)[0]


def test_the_zone_applies_only_without_an_offset(times):
    values = ("2018-10-13 05:30:00", "13 Oct 2018 5:30 IST", "2018-10-13T00:00Z", 1539388800)
    assert set(times(*values, timezone="Asia/Kolkata")) == {"2018-10-13 00:00:00"}


@pytest.mark.parametrize(("last", "first"), [("25/02/2024", "02-01"), ("02/25/2024", "01-02")])
def test_a_row_far_down_decides_the_order(read, last, first):
    posts = read("date,text\n" + f"01/02/2024,{'a' * 2000}\n" * 2500 + f"{last},b\n")
    assert {utc(post) for post in posts[:-1]} == {f"2024-{first} 00:00:00"}
    assert [post.row for post in posts] == list(range(2, 2503))
    assert len({post.id for post in posts}) == 2501


def test_one_typo_does_not_decide_the_order(times):
    found = times("02/13/2024", "01/02/2024", *["14/02/2024"] * 30, "03/02/2024")
    assert "isn't day first" in found[0]
    assert (found[1], found[-1]) == ("2024-02-01 00:00:00", "2024-02-03 00:00:00")


def test_an_open_order_asks_for_a_format_that_works(read, refusal):
    table = "date,text\n01/02/24 9:15 PM,a\n"
    assert "(row 2); give --time-format '%d/%m/%y' or '%m/%d/%y'" in refusal(table)
    assert utc(read(table, time_format="%m/%d/%y")[0]) == "2024-01-02 21:15:00"


def test_dotted_dates_are_day_first_with_a_warning(times, caplog):
    assert times("01.02.2024") == ["2024-02-01 00:00:00"]
    assert "day first" in caplog.text


@pytest.mark.parametrize("time", ["03.04.2024 9:05 PM", "3.4.24 9:05am", "03.04.2024 9 p.m."])
def test_dotted_dates_with_a_twelve_hour_clock_are_ambiguous(read, refusal, time):
    table = f"date,text\n{time},a\n"
    advice = re.search(r"give --time-format '.*' or '(.*)'", refusal(table))
    assert utc(read(table, time_format=advice[1])[0]).startswith("2024-03-04")


def test_a_given_format(times):
    assert times("240102", "x", time_format="%y%d%m") == [
        "2024-02-01 00:00:00",
        "time 'x' doesn't fit --time-format",
    ]
    assert times("2024 07 EST", time_format="%Y %H %Z") == ["2024-01-01 12:00:00"]
    assert times(2024, time_format="%s") == ["1970-01-01 00:33:44"]


@pytest.mark.parametrize(
    ("values", "first"),
    [
        (["01/02/2024"], "2024-02-01"),
        (["01/02/2024", "01/25/2024"], "2024-01-02"),
        (["2024-01-02T00:00:00Z"], "2024-01-02"),
    ],
)
def test_an_earlier_format_applies_where_it_fits(times, values, first):
    assert times(*values, earlier=InputOptions(time_format="%d/%m/%Y"))[0] == f"{first} 00:00:00"


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Date,Time", "2018-10-13,8:19 PM"),
        ("time,date", "20:19,13/10/2018 00:00"),
        ("publish_date,publish_time", "43386,20:19:00"),
        ("date,time", "2018-10-13,2018-10-13T20:19:00Z"),
        ("date,time", "2018-10-13 20:19,3"),
        ("timestamp,time", "2018-10-13T00:00:00+02:00,22:19"),
        ("timestamp,time", "1539461940,22:19"),
        ("created_at,time", "2018-10-13T20:19:00Z,1600000000"),
        ("year,month,day,time", "2018,Oct,13,20:19"),
    ],
)
def test_a_time_in_several_columns_is_joined(read, header, cells):
    assert utc(read(f"{header},text\n{cells},a\n")[0]) == "2018-10-13 20:19:00"
