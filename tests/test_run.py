import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import topictide
from tests import invented
from tests.compare import assert_same_results, chain_about
from tests.invented import post
from topictide import TopictideError
from topictide.records import TABLES


def test_the_planted_stories_are_found_and_followed(planted):
    chains = {story: chain_about(planted, story) for story in invented.DAYS}
    assert len(set(chains.values())) == len(chains)
    posts = planted.posts()
    assert posts["chain"].eq_missing(posts["label"].replace_strict(chains)).mean() > 0.95
    events = planted.timeline().filter(chain=chains["flood"])["event"].to_list()
    assert events == ["born", "continuing", "continuing", "back", "continuing", "continuing"]
    states = dict(planted.chains().select("chain", "state").rows())
    assert (states[chains["comet"]], states[chains["strike"]]) == ("dormant", "active")


@pytest.mark.parametrize("frame", [pl.DataFrame, pd.DataFrame])
def test_frames_give_what_files_give(frame, planted):
    assert_same_results(topictide.track(frame(invented.posts()), slot="1d", workers=1), planted)


def test_kept_fields_keep_their_types_and_never_replace_a_column():
    records = [post("river", 0, "a") | {"likes": 1, "topic": "x"}]
    run = topictide.track(records, keep_field=["likes", "topic"])
    run.add([post("dam", 0.1, "b") | {"likes": 2.5}])
    assert run.posts().select("likes", "kept_topic").rows() == [(1.0, "x"), (2.5, None)]


def test_skipped_and_late_records_are_warned_of(run_file, caplog):
    topictide.track([post("river", 1, "late"), {"time": "", "text": "dam"}], run_file)
    assert "run.skipped()" in caplog.text
    assert "1 post came late" in caplog.text


def test_a_misspelt_option_and_a_closed_run(run_file):
    with topictide.open(run_file) as run, pytest.raises(TopictideError, match="'slots'"):
        run.add([], slots="1d")
    with pytest.raises(TopictideError, match="closed"):
        run.posts()


_OF_FORMAT_2 = {"bic", "subjects", "post_subjects"}


# Only hindsight has a BIC curve, the first format had no strands or edits, and neither of the first
# two had subjects.
@pytest.mark.parametrize(
    ("version", "empty"),
    [(1, {"strands", "edits", *_OF_FORMAT_2}), (2, _OF_FORMAT_2), (3, {"bic"})],
)
def test_a_file_of_each_format_opens_and_takes_more_posts(tmp_path, version, empty):
    path = shutil.copy(Path(__file__).parent / f"fixtures/format-{version}.tide", tmp_path)
    with topictide.open(path) as run:
        assert {name for name in TABLES if getattr(run, name)().is_empty()} == empty
        assert "Spring's story" in run.chains()["label"]
        flood = chain_about(run, "flood")
        run.add(invented.posts({"flood": [4], "election": [4]}, seed=1))
        assert run.timeline().filter(chain=flood)["slot"].max().day == 5
        assert run.subjects()["posts"].sum() > 0.9 * len(run.posts())


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ("levee OR dam -boats", "levee OR dam -boats"),
        ("(levee NOT dam", '"(levee" "NOT" dam'),
        ('-mud OR levee or "river rain', '-mud levee "or" "river rain"'),
    ],
)
def test_a_stored_query_keeps_its_meaning(tmp_path, then, now):
    path = shutil.copy(Path(__file__).parent / "fixtures/format-2.tide", tmp_path)
    with closing(sqlite3.connect(path)) as connection, connection:
        query = "UPDATE edits SET arguments = json_replace(arguments, '$.query', ?)"
        connection.execute(query, (then,))
    with topictide.open(path) as run:
        assert run.edits()["query"].drop_nulls().to_list() == [now]
        assert "may be too narrow" in run.methods()
        run.add([post("levee not dam or river rain", 3.9, "new")])
        assert run.edits()["query"].drop_nulls().to_list() == [now]
        assert "new" in run.posts(story="Levees")["id"]
