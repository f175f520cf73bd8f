"""Checks on real posts. The corpora can't be shipped, so these are skipped without them."""

import gzip
import json
import subprocess
import sys
from datetime import UTC, date, datetime
from pathlib import Path

import polars as pl
import pytest

import topictide

SHARED = Path(__file__).parents[2] / "shared"
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not (SHARED / "corpora").is_dir(), reason="no corpora"),
]


def test_the_chains_of_crisis_mix_match_its_events(cli):
    corpus = SHARED / "corpora/crisis_mix.jsonl.gz"
    assert cli("run", corpus, "-o", "crisis.tide", "--slot", "1d").status == 0
    assert cli("export", "crisis.tide", "posts", "-o", "posts.csv").status == 0
    scorer = [sys.executable, SHARED / "tools/score.py", corpus, "posts.csv"]
    scores = json.loads(subprocess.check_output(scorer))
    assert scores["f1"] >= 0.82
    assert scores["ami"] >= 0.89
    assert scores["onsets"] >= 0.9


def test_ebola_is_a_top_story_of_the_health_tweets(cli):
    made = cli("run", SHARED / "corpora/health_tweets.jsonl.gz", "-o", "health.tide")
    assert " 1. Ebola" in made.out
    course = cli("show", "health.tide", "--search", "ebola").out.partition("Other stories")[0]
    for part in ("2014-03-", "Guinea", "Back after", "peak 2014-10-"):
        assert part in course
    with topictide.open("health.tide") as run:
        ebola = run.timeline().filter(pl.col("keywords").list.head(3).list.contains("ebola"))
        (chain,) = ebola.filter(slot=datetime(2014, 3, 24, tzinfo=UTC))["chain"]
        summer = pl.col("slot").dt.date().is_between(date(2014, 5, 15), date(2014, 8, 31))
        assert "back" in ebola.filter(summer, chain=chain)["event"]


def test_the_west_texas_explosion_is_born_apart_from_boston():
    with gzip.open(SHARED / "corpora/crisislex_t6.jsonl.gz", "rt", encoding="utf-8") as lines:
        posts = [p for p in map(json.loads, lines) if "2013-04" < p["time"] < "2013-04-18T02"]
    run = topictide.track(posts, slot="1h", keep_field="label")
    hour = datetime(2013, 4, 18, 1, tzinfo=UTC)
    texas, boston = (
        run.posts().filter(slot=hour, label=label)["chain"].mode()[0]
        for label in ("2013_West_Texas_Explosion", "2013_Boston_Bombings")
    )
    events = dict(run.timeline().filter(slot=hour).select("chain", "event").rows())
    assert (events[texas], events[boston]) == ("born", "continuing")


def test_no_story_of_long_articles_swallows_the_others():
    with topictide.track(SHARED / "corpora/reuters.jsonl.gz", slot="1d") as run:
        assert run.stories()["posts"].max() < len(run.posts()) / 3
