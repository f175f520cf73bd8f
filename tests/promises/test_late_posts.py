"""Promises 1, 4 and 9 for posts that come after their slot has closed, and for closing itself."""

import random
from unittest.mock import Mock

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import topictide
from tests import invented, stranded
from tests.compare import assert_one_count, assert_same_results, chain_about
from tests.invented import post
from tests.web.report.pages import data_of
from topictide.pipeline import carrying
from topictide.store.database import Database

POSTS = invented.posts()
RECORD = ("topics", "themes", "timeline", "terms", "chains")
FLOOD = "flood river levee rain sandbags"


def track(posts, out=None, **options):
    return topictide.track(posts, out, **{"slot": "1d", "workers": 1} | options)


def sizes(run):
    return dict(run.stories()["story", "posts"].rows())


def test_a_few_count_in_every_view_and_leave_the_record(cli, run_file, planted):
    flood, comet = (chain_about(planted, word) for word in ("flood", "comet"))
    late = [
        post(FLOOD, 1.5, "usual"),
        post(f"{FLOOD} dam", 4.5, "while it was quiet"),
        post(f"{FLOOD} mud", -20.5, "before the run"),
        post("comet telescope orbit tail", 3.5, "other story"),
        post("my cat is asleep", 1.5, "no story"),
    ]
    with topictide.open(run_file) as run:
        mine = run.define("Mine", "levee")
        before = sizes(run)
        assert run.add([one | {"author": "Ann"} for one in late]).late == 5
        rows = run.posts().filter(status="late")
        assert dict(rows["id", "story"].rows()) == dict(
            zip((one["id"] for one in late), (flood, flood, flood, comet, None), strict=True)
        )
        assert sizes(run) == before | {
            id: before[id] + n for id, n in ((flood, 3), (comet, 1), (mine, 3))
        }
        for name in RECORD:
            assert_frame_equal(getattr(run, name)(), getattr(planted, name)(), check_exact=True)
        assert_one_count(run)
        assert run.search("sandbags").filter(story=flood)["matches"].item() == len(
            run.posts(story=flood, search="sandbags")
        )
        assert run.leaders(flood).filter(author="Ann")["posts"].item() == 3
        assert run.summarize(chain=flood)["posts"].sum() == sizes(run)[flood]
        page = data_of(run.report())
        assert {one["story"]: one["posts"] for one in page["stories"]} == sizes(run)
        assert "605 posts" in run.methods() and "5 arrived after" in run.methods()
        assert cli("show", run_file, "--slot", "2021-02-08").status == 0
        assert cli("check", run_file).status == 0


def test_a_late_post_follows_a_split_and_can_be_excluded(strands_file, tmp_path):
    path = tmp_path / "news.tide"
    path.write_bytes(strands_file.read_bytes())
    with topictide.open(path) as run:
        story = run.split(stranded.FLOOD)
        text = run.posts(strand=stranded.FLOOD)["text"][0]
        run.add([post(text, 1.5, "copy")])
        assert run.posts().filter(id="copy")["story", "chain", "strand"].row(0) == (
            story,
            None,
            None,
        )
        assert_one_count(run)
        run.exclude("copy")
        assert run.posts().filter(id="copy")["story"].item() is None
        assert_one_count(run)


@pytest.mark.parametrize("seed", range(3))
def test_two_interleaved_halves_give_the_whole(seed, planted, caplog):
    first = random.Random(seed).sample(POSTS, 300)
    run = track(first)
    run.add([one for one in POSTS if one not in first])
    assert "the slots from 2021-03-01 on were modelled again" in caplog.text
    assert_same_results(run, planted)


def test_late_posts_that_come_a_few_at_a_time_add_up_to_many():
    run, late = track([one for one in POSTS if one["label"] != "comet"]), []
    for start in range(0, 30, 10):
        run.add([one for one in POSTS if one["label"] == "comet"][start : start + 10])
        late.append(len(run.posts().filter(status="late")))
    assert late == [10, 20, 0]
    assert sizes(run)[chain_about(run, "comet")] == 30


def test_names_edits_and_samples_follow_their_posts_to_new_ids():
    run = track([one for one in POSTS[::2] if one["label"] != "comet"], keep_field="label")
    flood, election, strike = (chain_about(run, word) for word in ("flood", "election", "strike"))
    run.rename(strike, "Docks")
    run.hide(strike)
    run.merge(flood, election)
    run.exclude(gone := run.posts(story=flood)["id"][0])
    run.define("Mine", "levee")
    sheet = run.sample(flood, 60).with_columns(fits=pl.col("text").str.contains("flood|election"))
    run.validate(sheet)
    run.add(POSTS)
    assert chain_about(run, "strike") != strike and len(run.edits()) == 5
    stories, posts = run.stories(), run.posts()
    assert stories.filter("hidden")["story", "label"].rows() == [
        (chain_about(run, "strike"), "Docks")
    ]
    merged = posts.filter(pl.col("label").is_in(["flood", "election"]), pl.col("id") != gone)
    assert merged["story"].n_unique() == 1 and posts.filter(id=gone)["story"].item() is None
    assert run.posts(story="Mine")["id"].equals(run.posts(search="levee")["id"])
    assert "changed since the draw" in run.methods()
    assert_one_count(run)


def test_a_stop_while_modelling_again_leaves_the_old_stories(tmp_path, monkeypatch, planted):
    run = track(POSTS[::2], tmp_path / "a.tide")
    run.rename(chain_about(run, "comet"), "Sky")
    before = run.stories()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(carrying, "carry_within", Mock(side_effect=KeyboardInterrupt))
        run.add(POSTS[1::2])
    assert run.stories().equals(before)
    with Database(tmp_path / "a.tide").reading() as session:
        assert list(session.findings()) == []
    assert run.add(POSTS[1::2]).stored == 0
    assert run.stories().filter(label="Sky")["posts"].item() == 75
    assert_frame_equal(run.timeline(), planted.timeline())


@pytest.mark.parametrize("strays", [[400], [30, 1500], [365, 366, 367]])
def test_a_stray_date_closes_nothing(strays, cli):
    typos = [post(FLOOD, day, f"typo {day}") for day in strays]
    run = track(POSTS[:310] + typos, "a.tide")
    assert run.stories().filter(state="active")["posts"].sum() > 100
    assert "Latest slot 2021-03-06" in cli("show", "a.tide").out
    for start in range(310, 600, 70):
        assert run.add(POSTS[start : start + 70]).late == 0
    assert_same_results(run, track(POSTS + typos))
    assert run.slots()["partial"].sum() == 1 + len(strays)


def test_a_stream_that_goes_on_after_a_gap_closes_its_slots():
    run = track(POSTS + [post(FLOOD, 400 + n / 9, f"new {n}") for n in range(4)])
    assert run.slots()["partial"].sum() == 1


def test_a_post_between_the_closed_and_the_open_slots_is_in_time():
    early = [one for one in POSTS if not "2021-03-05" <= one["time"] < "2021-03-10"]
    run = track(early)
    assert run.add(POSTS).late == 0
    assert_same_results(run, track(POSTS))


def test_complete_closes_the_last_slot(cli, posts_file, run_file, planted):
    assert cli("run", posts_file, "-o", "new.tide", "--slot", "1d", "--complete").status == 0
    assert cli("run", posts_file, "-o", run_file, "--complete").status == 0
    whole, later = topictide.open("new.tide"), topictide.open(run_file)
    for run in whole, later, later.rebuild(), planted.rebuild(complete=True):
        assert not run.slots()["partial"].any() and "still open" not in run.methods()
        assert_frame_equal(run.timeline(), planted.timeline())
    more = [one | {"id": f"more {n}"} for n, one in enumerate(invented.posts({"flood": (10, 11)}))]
    assert whole.add(more).late == 0
    assert_same_results(whole, track(POSTS + more))
    assert later.add([post(FLOOD, 9.5, "forgotten")]).late == 1


def test_a_period_that_is_rebuilt_has_whole_slots(planted):
    assert not planted.rebuild(until="2021-03-05").slots()["partial"].any()
    assert planted.rebuild(until="2021-03-05 12:00").slots()["partial"].sum() == 1


def test_watch_models_again_only_what_is_worth_it(cli, run_file, tmp_path, monkeypatch):
    old = [post(FLOOD, -day - 1.5, f"imported {day}") for day in range(30)]
    recent = [one | {"id": f"b{one['id']}"} for one in invented.posts({"comet": [8]})]
    with invented.write(tmp_path / "in.jsonl", old + recent).open() as lines:
        monkeypatch.setattr("sys.stdin", lines)
        assert "from 2021-03-09 on were modelled again" in cli("watch", "-", "-o", run_file).err
    run = topictide.open(run_file)
    late = run.posts().filter(status="late")
    assert late["story"].to_list() == [chain_about(run, "flood")] * 30
    assert_one_count(run)
