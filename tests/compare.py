"""Compare runs."""

import sqlite3
from collections import Counter

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from topictide.records import TABLES
from topictide.store import formats
from topictide.store.session import Session
from topictide.view.refresh import refresh

BY_SLOT = ("posts", "slots", "topics", "themes", "timeline", "terms")


def table(run, name):
    """A table, less the kept label and what tells how its posts arrived."""
    frame = getattr(run, name)()
    if name == "posts":
        return frame.drop("source", "row", "label", "subject", strict=False)
    return frame.drop("subject") if name == "stories" else frame


def by_label(run, name):
    """A subject's id tells when it was first found."""
    frame, labels = getattr(run, name)(), dict(run.subjects()["subject", "label"].rows())
    frame = frame.with_columns(pl.col("subject").replace_strict(labels, return_dtype=pl.String))
    return frame.sort("subject") if name == "subjects" else frame


def _is_fitted_on_all(run):
    with run._database.reading() as session:
        fit = session.subjects.fit()
        return fit.until == session.texts.last_key() and not session.meta.get("erased")


def assert_same_results(actual, expected):
    """Subjects are those of the posts that were there at the last fit, until a refresh."""
    for name in TABLES:
        if name not in ("skipped", "subjects", "post_subjects"):
            assert_frame_equal(table(actual, name), table(expected, name), check_exact=True)
    are_fitted_alike = all(_is_fitted_on_all(run) for run in (actual, expected))
    for name in ("subjects", "post_subjects", "stories") * are_fitted_alike:
        assert_frame_equal(by_label(actual, name), by_label(expected, name), check_exact=True)
    assert_frame_equal(actual.timeline(level="strand"), expected.timeline(level="strand"))


def chain_about(run, word):
    """The chain with most of the posts that hold this word."""
    posts = run.posts()
    return posts.filter(posts["text"].str.contains(word))["chain"].drop_nulls().mode().min()


def assert_one_count(run):
    """The tables of stories count the posts that are stored, and the file is sound."""
    posts, stories, timeline = run.posts(), run.stories(), run.timeline(level="story")
    assert run.slots()["slot", "posts"].rows() == sorted(posts["slot"].value_counts().rows())
    found = stories.filter(stories["kind"] != "defined")
    assert found["story", "posts"].rows() == sorted(
        posts["story"].drop_nulls().value_counts().rows()
    )
    totals = dict(run.slots()["slot", "posts"].rows())
    for story, size, authors in stories["story", "posts", "authors"].rows():
        own, course = run.posts(story=story), timeline.filter(story=story)
        assert (size, authors) == (len(own), own["author"].drop_nulls().n_unique())
        assert course["slot", "posts"].rows() == sorted(own["slot"].value_counts().rows())
        for slot, count, share in course["slot", "posts", "share"].rows():
            assert abs(share - count / totals[slot]) < 1e-9
    for level in "chain", "strand":
        counts = posts.drop_nulls(level).group_by("slot", level).len()
        assert sorted(run.timeline(level=level)["slot", level, "posts"].rows()) == sorted(
            counts.rows()
        )
    assert run.timeline(level="story", by="author")["posts"].sum() == stories["posts"].sum()
    assert_subjects_add_up(run)
    with run._database.reading() as session:
        assert list(session.findings()) == []
    assert_view_is_as_built_afresh(run)


def assert_subjects_add_up(run):
    posts, subjects, shares = run.posts(), run.subjects(), run.post_subjects()
    mains = posts["topictide_subject" if "topictide_subject" in posts.columns else "subject"]
    assert mains.drop_nulls().to_list() == shares.filter("main")["subject"].to_list()
    assert shares["share"].sum() == pytest.approx(mains.count())
    timeline = run.timeline(level="subject") if len(subjects) else None
    for id, size, share in subjects["subject", "posts", "share"].rows():
        course = timeline.filter(subject=id)
        assert size == (mains == id).sum() == course["posts"].sum()
        total = shares.filter(subject=id)["share"].sum()
        assert share * len(posts) == pytest.approx(total, abs=1e-3)
        assert (course["share"] * course["total"]).sum() == pytest.approx(total, abs=1e-3)


def assert_view_is_as_built_afresh(run):
    """Build the view again in a copy of the run, and compare every row."""
    copy = sqlite3.connect(":memory:", isolation_level=None)
    with run._database.peeking() as session:
        assert session.view.are_current()
        session._connection.backup(copy)
    stored, session = _view_of(copy), Session(copy)
    session.meta.put("view_version", None)
    refresh(session)
    for name, rows in _view_of(copy).items():
        assert stored[name] == rows, name


def _view_of(connection):
    names = formats.latest("view").keys() - formats.latest().keys()
    queries = {
        name: f"SELECT * FROM {name}" for name in names if "words" not in name.split("_")[:2]
    }
    # A word's number depends on when it was first met.
    queries["words"] = "SELECT word, plain, key FROM words"
    queries["uses"] = "SELECT doc, offset, word FROM word_uses JOIN words ON number = +term"
    queries["meta"] = "SELECT * FROM meta WHERE key IN ('stream', 'indexed', 'counted')"
    return {name: Counter(map(_rounded, connection.execute(q))) for name, q in queries.items()}


def _rounded(row):
    return tuple(round(cell, 9) if isinstance(cell, float) else cell for cell in row)
