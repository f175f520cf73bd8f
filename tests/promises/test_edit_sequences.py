"""Any sequence of edits and undos keeps one number, and undoing all gives the first tables."""

import shutil
from contextlib import suppress

import polars as pl
import pytest
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import topictide
from tests.stranded import ELECTION, FLOOD, STRIKE
from tests.web.report.pages import data_of
from topictide import TopictideError
from topictide.records import TABLES

ACTIONS = ("merge", "split", "hide", "exclude", "empty", "query", "like", "undo")
QUERIES = ("flood", "comet OR strike", "today -flood", "volcano")
# A step's numbers choose among whatever there is by then.
STEPS = st.lists(
    st.tuples(st.sampled_from(ACTIONS), st.integers(0, 99), st.integers(0, 99)),
    min_size=2,
    max_size=7,
)


def take(run, number, action, first, second):
    def among(choices):
        return [choices[place % len(choices)] for place in (first, second) if len(choices)]

    stories, posts = among(run.stories()["story"]), among(run.posts()["id"])
    actions = {
        "merge": lambda: run.merge(*stories),
        "split": lambda: run.split(*among((ELECTION, FLOOD, STRIKE))),
        "hide": lambda: run.hide(*stories[:1]),
        "exclude": lambda: run.exclude(*posts),
        "empty": lambda: run.exclude(*run.posts(story=stories[:1])["id"]),
        "query": lambda: run.define(f"Mine {number}", among(QUERIES)[0]),
        "like": lambda: run.define(f"Mine {number}", like=posts),
        "undo": lambda: run.undo(*among(run.edits()["edit"])[:1]),
    }
    with suppress(TopictideError):
        actions[action]()


def tables(run):
    views = [run.timeline(level=level) for level in ("story", "strand")]
    return [*(getattr(run, name)() for name in TABLES), *views]


def assert_one_number(cli, path, run):
    stories, posts, timeline = run.stories(), run.posts(), run.timeline(level="story")
    found = stories.filter(pl.col("kind") != "defined")["story", "posts"]
    assert sorted(posts["story"].drop_nulls().value_counts().rows()) == found.rows()
    by_author = run.timeline(level="story", by="author").group_by("story").agg(pl.sum("posts"))
    assert sorted(by_author.rows()) == stories["story", "posts"].rows()
    for story in stories.to_dicts():
        id, label, size = story["story"], story["label"], story["posts"]
        own, course = run.posts(story=id), timeline.filter(story=id)
        assert (size, story["authors"]) == (len(own), own["author"].n_unique())
        assert (story["first_slot"], story["last_slot"]) == (own["slot"][0], own["slot"][-1])
        assert course["slot", "posts"].rows() == sorted(own["slot"].value_counts().rows())
        assert set(course["example_id"].drop_nulls()) <= set(own["id"])
        page = cli("show", path, "--story", id).out
        assert f"#{id} {label}" in page and f"\n{size} post" in page
        assert f"peak {story['peak_slot'].date()}" in page
        assert run.leaders(id)["posts"].sum() == size
    if len(stories):
        figure = run.plot_chain(id)
        assert (figure.layout.title.text, sum(figure.data[0].y)) == (f"{label} #{id}", size)
        if not story["hidden"] and course["example_id"].null_count() == 0:
            assert run.summarize(chain=id)["posts"].sum() == size
    shown = stories.filter(~pl.col("hidden"))["story", "label", "posts"].rows()
    on_the_page = data_of(run.report(path.with_suffix(".html")))["stories"]
    assert sorted((one["story"], one["label"], one["posts"]) for one in on_the_page) == shown


@pytest.mark.slow
@settings(
    max_examples=5,
    deadline=None,
    derandomize=True,
    database=None,
    phases=[Phase.explicit, Phase.generate],  # Shrinking would take minutes.
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(STEPS)
@example([("split", 1, 1), ("merge", 2, 1), ("hide", 0, 0), ("undo", 0, 0)])
@example([("query", 0, 0), ("merge", 1, 0), ("empty", 0, 0)])
@example([("split", 0, 0), ("merge", 0, 1), ("like", 3, 50)])
def test_any_edits_keep_one_number_and_can_be_undone(cli, strands_file, tmp_path, steps):
    path = shutil.copy(strands_file, tmp_path / "news.tide")
    with topictide.open(path) as run:
        first = tables(run)
        for number, step in enumerate(steps):
            take(run, number, *step)
        for name in ("chains", "timeline", "terms"):
            assert_frame_equal(getattr(run, name)(), first[TABLES.index(name)])
        copy = shutil.copy(path, tmp_path / "edited.tide")  # since a summary is stored
        assert_one_number(cli, copy, topictide.open(copy))
        for edit in run.edits()["edit"]:
            run.undo(edit)
        for now, before in zip(tables(run), first, strict=True):
            assert_frame_equal(now, before, check_exact=True)
