"""Compare runs."""

from polars.testing import assert_frame_equal

from topictide.records import TABLES

BY_SLOT = ("posts", "slots", "topics", "themes", "timeline", "terms")


def table(run, name):
    """A table, less the kept label and what tells how its posts arrived."""
    frame = getattr(run, name)()
    return frame.drop("source", "row", "label", strict=False) if name == "posts" else frame


def assert_same_results(actual, expected):
    for name in TABLES:
        if name != "skipped":
            assert_frame_equal(table(actual, name), table(expected, name), check_exact=True)
    assert_frame_equal(actual.timeline(level="strand"), expected.timeline(level="strand"))


def chain_about(run, word):
    """The chain with most of the posts that hold this word."""
    posts = run.posts()
    return posts.filter(posts["text"].str.contains(word))["chain"].drop_nulls().mode().min()
