"""The guide's studies, command by command, on parts of their corpora."""

import re
import shlex
from pathlib import Path

import polars as pl
import pytest

import topictide

ROOT = Path(__file__).parents[1]
TWEETS = ROOT.parent / "shared/corpora/health_tweets.jsonl.gz"
SPEECHES = TWEETS.with_name("un_speeches.jsonl.gz")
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


@pytest.mark.slow
@pytest.mark.skipif(not SPEECHES.exists(), reason="no corpora")
def test_the_speeches_end_in_a_tested_trend(cli):
    speeches = pl.read_ndjson(SPEECHES).filter(pl.col("author") < "G")
    year = pl.col("time").str.head(4)
    speeches.select("id", "region", "text", year=year, country="author").write_csv("speeches.csv")
    study = (ROOT / "docs/guide.md").read_text("utf-8").split("\n## From speeches")[1]
    for line in re.findall(r"(?m)^\$ (.+)", study.split("\n## ")[0]):
        program, *words = shlex.split(line)
        if program == "printf":
            Path(words[-1]).write_text(words[0].replace("\\n", "\n"))
        else:
            assert (outcome := cli(*words)).status == 0, outcome.err
    (row,) = topictide.open("un.tide").trends().filter(label="Climate").to_dicts()
    assert row["low"] > 0
