import datetime as dt
import itertools

import pandas as pd
import polars as pl
import pytest

from topictide.sources import InputOptions, read_posts

NOON = dt.datetime(2024, 3, 1, 12)
COLUMNS = {
    "ID": [7.0, None, 8.0, 9.0],
    "Created At": [NOON, None, NOON, None],
    "text": ["a", None, None, "c"],
    "likes": [1, None, None, 3],
}


@pytest.mark.parametrize(
    "make",
    [pd.DataFrame, lambda data: pd.DataFrame(data).convert_dtypes(), pl.DataFrame, pl.LazyFrame],
)
def test_frames_with_gaps(read, make):
    *posts, skipped = read(make(COLUMNS), keep_field=("likes",), timezone="Europe/Paris")
    assert [(p.id, p.time, p.text, p.fields, p.source, p.row) for p in posts] == [
        ("7", 1709290800_000000, "a", {"likes": 1}, "<frame>", 1),
        ("8", 1709290800_000000, "", {"likes": None}, "<frame>", 3),
    ]
    assert (skipped.row, skipped.reason) == (4, "no time")


@pytest.mark.parametrize(
    "index",
    [
        pd.DatetimeIndex(["2024-03-01 01:00"], tz="Europe/Paris"),
        pd.DatetimeIndex(["2024-03-01"], name="seen"),
        pd.PeriodIndex(["2024-03"], freq="M"),
    ],
)
def test_the_index_can_be_the_time(read, index):
    assert (
        read(pd.DataFrame({"text": ["a"], "year": [2024]}, index=index))[0].time
        == 1709251200_000000
    )


@pytest.mark.parametrize("orient", ["columns", "records"])
def test_json_that_pandas_wrote(read, orient):
    frame = pd.DataFrame({"time": [NOON, NOON], "text": ["a", "b"]})
    posts = read(frame.to_json(orient=orient, date_format="iso"))
    assert [(post.time, post.text) for post in posts] == [(1709294400_000000, t) for t in "ab"]


def test_a_lazy_frame_that_fails_is_refused(refusal):
    assert "can't be collected" in refusal(pl.LazyFrame(COLUMNS).select("absent"))


def test_dicts_are_streamed():
    endless = itertools.chain([5], itertools.repeat({"time": NOON, "text": "a"}))
    skipped, post = itertools.islice(read_posts(endless, InputOptions()), 2)
    assert (skipped.reason, post.source, post.row) == ("not a dict but int", "<records>", 2)
