"""Whole runs with sentiment and completed hashtags."""

import random

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import topictide
from tests import invented
from tests.compare import BY_SLOT, assert_same_results, table
from topictide.records import SENTIMENTS

OPTIONS = {"slot": "1d", "iterations": 10, "sentiment": True, "complete_tags": True}


def moody_posts():
    chance = random.Random(0)
    posts = invented.posts({"comet": range(4), "election": (0, 1, 3)})
    for post in posts:
        tag = f"#{post['label']}Watch" if chance.random() < 0.6 else ""
        post["text"] += f" {chance.choice(['wonderful', 'awful', ''])} {tag}"
    return posts


@pytest.fixture(scope="module")
def run():
    return topictide.track(moody_posts(), **OPTIONS, workers=1)


def test_each_topic_has_the_sentiment_of_all_its_posts(run):
    posts = run.posts().join(run.topics(), on=["slot", "topic"])
    assert len(posts) == len(moody_posts())
    assert posts["sentiment"].to_list() == posts["sentiment_right"].to_list()
    assert set(posts["sentiment"]) == set(SENTIMENTS)


def test_the_timeline_has_the_shares_of_the_posts(run):
    shares = {name: (pl.col("sentiment") == name).mean() for name in SENTIMENTS}
    expected = run.posts().drop_nulls("chain").group_by("slot", "chain").agg(**shares)
    assert_frame_equal(run.timeline().select(expected.columns), expected, check_row_order=False)


def test_predicted_tags_stand_apart_from_real_ones(run):
    posts = run.posts().filter(pl.col("predicted_tags").list.len() > 0)
    assert set(posts["predicted_tags"].explode()) == {"cometwatch", "electionwatch"}
    assert posts["hashtags"].list.len().max() == 0


def test_nothing_is_added_unless_asked(planted):
    assert planted.posts()["sentiment"].is_null().all()
    assert planted.timeline()["positive"].is_null().all()
    assert planted.posts()["predicted_tags"].list.len().max() == 0


def test_posts_with_the_same_terms_can_differ_in_sentiment():
    texts = ["lovely ferry", "not a lovely ferry", "the :("]
    posts = [invented.post(text, day, text) for day in (0, 1) for text in texts[day:]]
    posts = (
        topictide.track(posts, **OPTIONS, workers=1).posts().filter(pl.col("slot").dt.day() == 1)
    )
    assert posts["sentiment"].to_list() == ["positive", "negative", "negative"]
    assert (posts["topic"].n_unique(), posts["status"][2]) == (3, "empty")


@pytest.mark.parametrize("more", [{}, {"preset": "snow2014"}])
@pytest.mark.parametrize("text", ["the", "🙂", "#flood", "ferry"])
def test_a_run_of_one_odd_post(text, more):
    posts = topictide.track([invented.post(text, 0, "a")], **OPTIONS, **more, workers=1).posts()
    assert posts["sentiment"].to_list() == ["positive" if text == "🙂" else "neutral"]


def test_pieces_equal_the_whole_and_closed_slots_stay(run):
    posts = moody_posts()
    pieces = topictide.track(posts[:110][::-1], **OPTIONS, workers=2)
    for name in BY_SLOT:
        closed = [table(each, name).filter(pl.col("slot").dt.day() <= 2) for each in (pieces, run)]
        assert_frame_equal(*closed, check_exact=True)
    pieces.add(posts[110:], workers=2)
    assert_same_results(pieces, run)


@pytest.mark.parametrize("partitions", [1, 2])
@pytest.mark.slow
def test_a_cluster_gives_the_same_results(partitions):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp", "processes": False}
    options = OPTIONS | {"iterations": 3, "partitions": partitions, "workers": 1}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        remote = topictide.track(moody_posts(), **options, cluster=cluster.scheduler_address)
    assert_same_results(remote, topictide.track(moody_posts(), **options))


def test_show_gives_the_shares(cli):
    topictide.track(moody_posts()[:50], "r.tide", **OPTIONS, workers=1)
    assert "% negative, " in cli("show", "r.tide", "--slot", "2021-03-01").out
