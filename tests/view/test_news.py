import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topictide.view import news


def measured(*courses, volume=None):
    """Each course is a story's distinct texts by slot, or pairs of posts and texts."""
    volume = volume or [1000] * len(courses[0])
    rows = [
        (story, place, *(size if isinstance(size, tuple) else (size, size)), 0)
        for story, course in enumerate(courses)
        for place, size in enumerate(course)
        if size
    ]
    counts = pl.DataFrame(rows, ["story", "place", "posts", "texts", "authors"], orient="row")
    slots = pl.DataFrame({"texts": volume}).with_row_index("place")
    counts = counts.cast({"place": pl.UInt32})
    return counts.hstack(news.by_slot(counts, slots)), slots


def marks(course, volume=None):
    # The first story is there to show that it leaves no trace in the second.
    rows = measured([900] * len(course), course, volume=volume)[0]
    return dict(rows.filter(pl.col("mark") != "continuing", story=1)["place", "mark"].rows())


def order(*courses):
    rows, slots = measured(*courses)
    totals = rows.group_by("story").agg(pl.sum("voices"), slots=pl.len())
    ranked = news.in_the_run(rows.filter("may_rise"), totals, slots).sort("worth", descending=True)
    return ranked["story", "bursts"].rows()


@given(st.lists(st.lists(st.integers(0, 40), min_size=9, max_size=9), min_size=1, max_size=3))
@settings(max_examples=30, deadline=None, derandomize=True)
def test_only_rows_that_may_rise_do(courses):
    rows, slots = measured([1] * 9, *courses)
    weighed = news.weighed(rows, rows.group_by("story").agg(pl.sum("voices")), slots)
    assert weighed.filter(~pl.col("may_rise"))["rise"].sum() == 0


def test_a_weekend_is_no_return():
    week, volume = [30] * 5 + [0] * 2, [1000] * 5 + [50] * 2
    assert marks(week * 4, volume * 4) == {0: "born"}


@pytest.mark.parametrize(
    ("course", "expected"),
    [
        ([20] * 6 + [0] * 5 + [20], {0: "born", 11: "back"}),
        ([2, 0, 0, 0] * 5 + [0, 2], {0: "born"}),
        ([20] * 8 + [90, 140, 140], {0: "born", 8: "surge", 9: "surge"}),
        ([0] * 8 + [25] * 3, {8: "born"}),
        ([2, 3, 2, 1, 2, 300], {0: "born", 5: "born"}),
    ],
)
def test_marks(course, expected):
    assert marks(course) == expected


def test_a_busy_slot_is_no_surge():
    assert marks([20] * 8 + [80], [1000] * 8 + [4000]) == {0: "born"}


def test_a_mark_depends_on_no_later_slot():
    course = [20] * 6 + [0] * 5 + [20, 90]
    assert marks(course).items() <= marks([*course, 0, 5000, 1]).items()


def test_an_event_comes_before_a_larger_steady_subject():
    assert order([30] * 20, [0] * 10 + [80, 40] + [0] * 8) == [(1, True), (0, False)]


def test_many_voices_come_before_one_text_that_is_much_copied():
    quiet = [0] * 10
    assert order([*quiet, (151, 1)], [*quiet, (25, 25)])[0][0] == 1
