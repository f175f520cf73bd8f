"""The guide's study, command by command, on the last months of the demo's tweets."""

import re
import shlex
from pathlib import Path

import polars as pl
import pytest

import topictide

ROOT = Path(__file__).parents[1]
TWEETS = ROOT.parent / "shared/corpora/health_tweets.jsonl.gz"
CODER = pl.col("text").str.contains(r"(?i)measles|unvaccinated|anti-vax|exemption")


@pytest.mark.slow
@pytest.mark.skipif(not TWEETS.exists(), reason="no corpora")
def test_the_study_ends_in_a_validated_count(cli):
    tweets = pl.read_ndjson(TWEETS).filter(pl.col("time") >= "2015")
    tweets["id", "time", "author", "text"].write_csv("health_tweets.csv")
    study = (ROOT / "docs/guide.md").read_text("utf-8").split("\n## A study")[1].split("\n## ")[0]
    pages = {}
    for command in map(shlex.split, re.findall(r"(?m)^\$ topictide (.+)", study)):
        if command[0] == "validate":
            pl.read_csv(command[-1]).with_columns(fits=CODER).write_csv(command[-1])
        outcome = cli(*command)
        assert outcome.status == 0, outcome.err
        pages[command[0]] = outcome.out

    assert re.search(r"\n\w+ +2015-01-\d\d \S+ +first", pages["leaders"])
    (row,) = topictide.open("health.tide").validate("sheet.csv").to_dicts()
    assert row["posts"] == len(pl.read_csv("measles.csv"))
    assert row["posts_estimate_low"] <= len(tweets.filter(CODER)) <= row["posts_estimate_high"]
    assert f"a corrected count of {row['posts_estimate']:.0f}" in pages["methods"]
