"""The stored view follows every write, and is touched only where the write was."""

import random
import shutil
import sqlite3
from contextlib import closing

import polars as pl
import pytest

import topictide
from tests import invented, marked
from tests.compare import assert_same_results, assert_view_is_as_built_afresh, chain_about
from topictide.pipeline import ingest
from topictide.view import story_facts

DAYS = {"flood": range(9), "election": range(2, 12), "comet": (0, 1, 7, 8, 11), "strike": (4, 5)}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_after_any_appends_and_edits_it_equals_one_built_afresh(seed):
    chance, posts = random.Random(seed), marked.marked(invented.posts(DAYS, seed=seed))
    posts.sort(key=lambda post: post["time"])
    cuts = sorted(chance.sample(range(len(posts) // 4, len(posts)), 5))
    run = topictide.track(posts[: cuts[0]], slot="1d", workers=1, sentiment=seed % 2 == 0)
    for start, end in zip(cuts, [*cuts[1:], None], strict=True):
        actions = chance.sample(marked.ACTIONS, 4)
        for _ in marked.edits_at_random(run, chance.random(), actions, start):
            assert_view_is_as_built_afresh(run)
        run.add(posts[start:end], workers=1)
        assert_view_is_as_built_afresh(run)


@pytest.fixture
def described(monkeypatch):
    """The stories that are named anew."""
    ids, store = set(), story_facts.store
    monkeypatch.setattr(
        story_facts,
        "store",
        lambda view, rows, spread: (ids.update(rows["story"]), store(view, rows, spread)),
    )
    return ids


def test_a_write_names_only_the_stories_that_it_changes(run_file, described):
    run = topictide.open(run_file)
    flood, comet = (chain_about(run, word) for word in ("flood", "comet"))
    run.rename(flood, "Water")
    run.hide(comet)
    run.undo()
    assert run.posts(search="flood", limit=3)["story"].to_list() == [flood] * 3
    assert described == set()
    run.exclude(run.posts(story=flood)["id"][0])
    assert described == {flood}


def test_a_reader_of_a_stopped_write_gets_the_view_and_leaves_the_file(run_file, monkeypatch):
    later, whole = invented.posts({"flood": (10, 11)}, seed=5), run_file.with_name("whole.tide")
    shutil.copy(run_file, whole)
    later = [post | {"id": f"later {post['id']}"} for post in later]
    with monkeypatch.context() as patch:
        patch.setattr(ingest, "refresh", lambda *_: None)
        stopped = topictide.track(later, run_file, workers=1)
    before = run_file.read_bytes()
    assert_same_results(stopped, topictide.track(later, whole, workers=1))
    assert stopped.search("flood").equals(topictide.open(whole).search("flood"))
    assert run_file.read_bytes() == before
    stopped.refresh()
    assert_view_is_as_built_afresh(stopped)


def test_a_reader_takes_the_stored_view_as_it_is(run_file):
    with closing(sqlite3.connect(run_file)) as connection, connection:
        connection.execute("UPDATE stories SET label = 'Stored ' || story")
    stories = topictide.open(run_file).stories()
    assert stories["label"].to_list() == [f"Stored {id}" for id in stories["story"]]


def test_a_name_is_an_edit_that_can_be_undone(run_file, cli):
    run = topictide.open(run_file)
    story, label = run.stories()["story", "label"].row(0)
    for name in "First", "Second", "":
        run.rename(story, name)
    assert run.edits()["action", "label"].rows() == [("rename", x) for x in ("First", "Second", "")]
    assert "no edits" in run.methods()
    for name in label, "Second", "First":
        assert run.stories()["label"][0] == name
        outcome = cli("edit", run_file, "undo")
    assert outcome.out == f"Took back edit 1: Named #{story} “First”.\n"
    assert run.stories()["label"][0] == label


@pytest.mark.parametrize("filters", [{}, {"story": 1}, {"search": "flood OR comet"}])
def test_pages_of_posts_add_up(planted, filters):
    whole = planted.posts(**filters)
    pages = [planted.posts(**filters, limit=37, offset=at) for at in range(0, len(whole) + 37, 37)]
    assert len(pages) > 2 and pages[-1].is_empty()
    assert [id for page in pages for id in page["id"]] == whole["id"].to_list()
    with pytest.raises(topictide.TopictideError, match="--limit"):
        planted.posts(limit=-1)


def test_a_subject_that_comes_with_a_new_outlet_is_no_event():
    def by(author, posts):
        return [post | {"author": author, "id": f"{author}{post['id']}"} for post in posts]

    posts = by("old", invented.posts({"election": range(30)}, per_day=20))
    posts += by("old", invented.posts({"flood": range(10, 18)}, per_day=40, seed=1))
    posts = [post | {"id": str(number)} for number, post in enumerate(posts)]
    posts += by("new", invented.posts(dict.fromkeys(["comet", "strike"], range(22, 30)), seed=2))
    run = topictide.track(posts, slot="1d", keep_field="label", workers=1)
    kinds = run.posts().join(run.stories()["story", "kind"], on="story")["label", "kind"]
    found = dict(kinds.group_by("label").agg(pl.col("kind").mode().first()).rows())
    assert found["flood"] == "event"
    assert "event" not in (found["comet"], found["strike"], found["election"])
    assert_view_is_as_built_afresh(run)
