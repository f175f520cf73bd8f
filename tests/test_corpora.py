"""Checks on real posts. The corpora can't be shipped, so these are skipped without them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

SHARED = Path(__file__).parents[2] / "shared"
pytestmark = pytest.mark.skipif(not (SHARED / "corpora").is_dir(), reason="no corpora")


def test_the_chains_of_crisis_mix_match_its_events(cli):
    corpus = SHARED / "corpora/crisis_mix.jsonl.gz"
    assert cli("run", corpus, "-o", "crisis.tide", "--slot", "1d").status == 0
    assert cli("export", "crisis.tide", "posts", "-o", "posts.csv").status == 0
    scorer = [sys.executable, SHARED / "tools/score.py", corpus, "posts.csv"]
    scores = json.loads(subprocess.check_output(scorer))
    assert scores["f1"] >= 0.75
    assert scores["ami"] >= 0.85


def test_ebola_is_a_top_story_of_the_health_tweets(cli):
    made = cli("run", SHARED / "corpora/health_tweets.jsonl.gz", "-o", "health.tide")
    assert "ebola" in made.out
    course = cli("show", "health.tide", "--search", "ebola").out.partition("Other stories")[0]
    for part in ("2014-03-", "Guinea", "Back after", "peak 2014-10-"):
        assert part in course
